import { isOlder } from "../agents/own_handlers.ts";
import { run } from "../system/process.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** The first Claude Code with each field that Tenter's entries and replies use. */
const FIELDS = {
  if: "2.1.85",
  args: "2.1.139",
  terminalSequence: "2.1.141",
  "additionalContext at Stop": "2.1.163",
};

/** Whether the Claude Code on PATH knows those fields. */
export async function checkClient(): Promise<Diagnosis> {
  const result = await run(["claude", "--version"]).catch(() => undefined);
  const version = result?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) {
    return { level: "info", id: "client", message: "claude is not on PATH, so its version is not known." };
  }
  const lacking = Object.entries(FIELDS).filter(([, since]) => isOlder(version, since));
  if (lacking.length === 0) return { level: "ok", id: "client", message: `Claude Code ${version}` };
  const fields = lacking.map(([field]) => field).join(", ");
  const message = `Claude Code ${version} is too old: it lacks ${fields}.`;
  return { level: "problem", id: "old-client", message, fix: `Update it to ${lacking.at(-1)![1]} or later.` };
}

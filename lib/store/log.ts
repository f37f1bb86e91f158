import { entriesOf, stat, textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { oneLine } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";

export const ACTIONS = ["denied", "asked", "fixed", "reported", "unchecked"] as const;

/** One line of the log. The format is a promise to users: add fields, never change one. */
export interface LogEntry {
  readonly time: string;
  readonly project: string;
  readonly hook: string;
  readonly action: typeof ACTIONS[number];
  readonly rule: string;
  /** The command or file concerned. Never a file's content. */
  readonly subject: string;
}

const FILE_BYTES = 1 << 19;
const FULL_FILES = 3;

function fullFiles(): string[] {
  const names = entriesOf(stateFolder()).map(({ name }) => name);
  return names.filter((name) => /^log-[\d-]+\.jsonl$/.test(name)).map((name) => `${stateFolder()}/${name}`);
}

/** Adds an entry, or does nothing if the log cannot be written. One append is one write, so lines never mix. */
export function appendLog(entry: Omit<LogEntry, "time">): void {
  const path = `${stateFolder()}/log.jsonl`;
  const subject = oneLine(entry.subject, 300);
  attempt(() => {
    Deno.mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    const line = `${JSON.stringify({ time: new Date().toISOString(), ...entry, subject })}\n`;
    Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 });
    if (stat(path)!.size < FILE_BYTES) return;
    // A name of its own, so that two writers who both find the file full overwrite nothing.
    Deno.renameSync(path, `${stateFolder()}/log-${Date.now()}-${Deno.pid}.jsonl`);
    const full = fullFiles().filter((file) => stat(file)!.size >= FILE_BYTES);
    for (const file of fullFiles()) if (file < (full.at(-FULL_FILES) ?? "")) Deno.removeSync(file);
  });
}

/** Every entry, oldest first. A line that a full disk cut short is left out. */
export function readLog(): LogEntry[] {
  const lines = [...fullFiles(), `${stateFolder()}/log.jsonl`]
    .flatMap((path) => textOf(path, Infinity)?.split(/\n|(?=\{"time":)/) ?? []);
  const fields = ["time", "project", "hook", "action", "rule", "subject"];
  return lines.map((line) => line && attempt(() => JSON.parse(line)))
    .filter((entry) => fields.every((field) => typeof entry?.[field] === "string"));
}

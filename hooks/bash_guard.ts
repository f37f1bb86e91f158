import { isEveryday } from "../lib/guard/everyday.ts";
import { peek } from "../lib/host/envelope.ts";
import type { Context } from "../lib/host/hook.ts";
import type { Outcome } from "../lib/host/outcome.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context): Promise<Outcome[]> {
  const { event, cwd, configs: { user, project } } = context;
  // Config can add rules about anything.
  const configured = [user, project].some((config) => config["bash-guard"] ?? config["file-guard"]);
  const text = event.tool_name === "Bash" && peek(event.tool_input, "command");
  if (text && !configured && isEveryday({ text, cwd })) return [];
  // The schema has nothing to add about a Bash command that is text.
  const call = text
    ? { text, dialect: "bash" as const }
    : (await import("../lib/host/event.ts")).shellCall(event);
  return await (await import("../lib/guard/guard.ts")).guardCommand({ ...call, cwd }, context);
}

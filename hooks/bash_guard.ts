import { isEveryday } from "../lib/guard/everyday.ts";
import type { Context } from "../lib/host/hook.ts";
import type { Outcome } from "../lib/host/outcome.ts";
import { shellCall } from "../lib/host/tool_call.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context): Promise<Outcome[]> {
  const { event, cwd, configs: { user, project } } = context;
  const command = { ...await shellCall(event), cwd };
  // Config can add rules about anything.
  const configured = [user, project].some((config) => config["bash-guard"] ?? config["file-guard"]);
  if (command.dialect === "bash" && !configured && isEveryday(command)) return [];
  return await (await import("../lib/guard/guard.ts")).guardCommand(command, context);
}

import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { guardCommand } from "../lib/guard/guard.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context<"before-shell">): Promise<Outcome[]> {
  return await guardCommand(context.event.command, context);
}

import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { guardCommand } from "../lib/guard/guard.ts";
import { shellCall } from "../lib/host/tool_call.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context): Promise<Outcome[]> {
  return await guardCommand({ ...await shellCall(context.event), cwd: context.cwd }, context);
}

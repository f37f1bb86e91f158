import { isEveryday } from "../lib/guard/everyday.ts";
import { policyOf } from "../lib/guard/policy.ts";
import type { Context } from "../lib/host/hook.ts";
import type { Outcome } from "../lib/host/outcome.ts";
import { shellCall } from "../lib/host/tool_call.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context): Promise<Outcome[]> {
  const command = { ...await shellCall(context.event), cwd: context.cwd };
  if (command.dialect === "bash" && !configNeedsRules(context) && isEveryday(command)) return [];
  return await (await import("../lib/guard/guard.ts")).guardCommand(command, context);
}

/** A rule of someone's own can be about any command, and the rule ids that config names are checked once. */
function configNeedsRules({ configs, state }: Context): boolean {
  // The file guard's policy names the ids of both guards.
  const { custom, named } = policyOf(configs, "file-guard");
  return custom.length > 0 || (named.length > 0 && state.claim(["rule ids", ...named]) !== "taken");
}

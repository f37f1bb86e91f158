import { isEveryday } from "../lib/guard/everyday.ts";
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
  const both = [configs.user, configs.project];
  const ids = both.flatMap((config) =>
    Object.keys({ ...config["bash-guard"]?.rules, ...config["file-guard"]?.rules })
  );
  return both.some((config) => config["bash-guard"]?.custom) ||
    (ids.length > 0 && state.claim(["rule ids", ...ids]) !== "taken");
}

import { cancelCall, recordEvent } from "../lib/checkpoints/record.ts";
import { protectionOf } from "../lib/config/protection.ts";
import type { Context } from "../lib/core/hook.ts";
import { configProblem, type Outcome } from "../lib/core/outcome.ts";
import type { Step } from "../lib/effects/effect.ts";
import { stepsWithScripts } from "../lib/effects/programs/programs.ts";
import { isReadOnly } from "../lib/effects/summary.ts";
import { judgeSteps, unknownRules } from "../lib/guard/guard.ts";
import { askInDoubt, refusal } from "../lib/guard/refusal.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context<"before-shell">): Promise<Outcome[]> {
  const { event, configs, cwd } = context;
  const steps = await stepsWithScripts(event.command);
  // The guard needs to know whose work is whose also where the checkpoint hook is not installed.
  const [[worst]] = await Promise.all([judgeSteps(steps, { ...context, context }), recordEvent(context)]);
  if (worst?.verdict === "deny") cancelCall(context);

  const outcomes = unknownRules(configs).map(configProblem);
  const { doubt } = protectionOf(configs, "bash-guard");
  if (worst) outcomes.push(refusal(worst, { cwd, hasOtherCalls: hasSeveralCalls(steps) }));
  else if (doubt && !isReadOnly(steps)) outcomes.push(askInDoubt(doubt));
  return outcomes;
}

/** Whether more than one command was typed. A redirect is part of its command. */
function hasSeveralCalls(steps: readonly Step[]): boolean {
  return new Set(steps.filter(({ call }) => !call.writers && !call.source).map(({ call }) => call.text))
    .size > 1;
}

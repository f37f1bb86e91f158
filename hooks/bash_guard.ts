import { protectionOf } from "../lib/config/protection.ts";
import type { Context } from "../lib/core/hook.ts";
import { configProblem, type Outcome } from "../lib/core/outcome.ts";
import type { Step } from "../lib/effects/effect.ts";
import { stepsWithScripts } from "../lib/effects/programs/programs.ts";
import { isReadOnly } from "../lib/effects/summary.ts";
import { judgeSteps, unknownRules } from "../lib/guard/guard.ts";
import { noteParking } from "../lib/guard/losses/paths.ts";
import { noteOrigins } from "../lib/guard/origins.ts";
import { policyOf } from "../lib/guard/policy.ts";
import { askInDoubt, refusal } from "../lib/guard/refusal.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context<"before-shell">): Promise<Outcome[]> {
  const { event, configs, cwd } = context;
  const steps = await stepsWithScripts(event.command);
  const [worst] = await judgeSteps(steps, context);
  if (worst?.verdict !== "deny") await remember(steps, context);

  const outcomes = unknownRules(configs).map(configProblem);
  const { doubt } = protectionOf(configs, "bash-guard");
  if (worst) outcomes.push(refusal(worst, { cwd, hasOtherCalls: hasSeveralCalls(steps) }));
  else if (doubt && !isReadOnly(steps)) outcomes.push(askInDoubt(doubt));
  return outcomes;
}

/** Whether more than one command was typed. A redirect is part of its command. */
function hasSeveralCalls(steps: readonly Step[]): boolean {
  return new Set(steps.filter(({ call }) => !call.writers).map(({ call }) => call.text)).size > 1;
}

async function remember(steps: readonly Step[], context: Context): Promise<void> {
  const effects = steps.flatMap(({ effects }) => effects);
  noteOrigins(effects, context);
  const world = { ...context, policy: policyOf(context.configs, "bash-guard"), earlier: [], calls: [] };
  for (const effect of effects) if (effect.kind === "move") await noteParking(effect, world);
}

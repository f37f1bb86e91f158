import { guard, unknownRules } from "../lib/guard/guard.ts";
import { noteOrigins, refusal } from "../lib/guard/judge.ts";
import { shellCall } from "../lib/host/event.ts";
import type { Context } from "../lib/host/hook.ts";
import { configProblem, type Outcome } from "../lib/host/outcome.ts";

/** Stops shell commands that would destroy work or leak a secret. */
export default async function bashGuard(context: Context): Promise<Outcome[]> {
  const { steps, findings: [worst] } = await guard(shellCall(context.event), context);
  if (worst?.verdict !== "deny") noteOrigins(steps, context);
  const chained = new Set(steps.filter(({ call }) => !call.writers).map(({ call }) => call.text)).size > 1;
  return [...unknownRules(context.configs).map(configProblem), ...worst ? [refusal(worst, { chained })] : []];
}

// The guard for shell commands: a command's steps in, violations out.
import type { Configs } from "../config/config.ts";
import type { Step } from "../effects/effect.ts";
import { recordedContext } from "./authorship.ts";
import { judge, type Violation } from "./judge.ts";
import { policyOf } from "./policy.ts";
import type { Surroundings } from "./rule.ts";
import { RULES } from "./rules/rules.ts";
import { withUndoEffects } from "./undo_effects.ts";

/** The rules that a shell command breaks, strictest first. */
export async function judgeSteps(steps: readonly Step[], surroundings: Surroundings): Promise<Violation[]> {
  // Which step is the last one is known only once an earlier call that had no after event is recorded.
  if (steps.some(({ call }) => call.program === "tenter")) await recordedContext(surroundings);
  return await judge(steps.map(withUndoEffects), {
    ...surroundings,
    rules: RULES,
    policy: policyOf(surroundings.configs, "bash-guard"),
  });
}

/** A message for each rule id that config names and no rule has. */
export function unknownRules(configs: Configs): string[] {
  const policies = [policyOf(configs, "bash-guard"), policyOf(configs, "file-guard")];
  const known = [...RULES, ...policies[0].custom].map(({ id }) => id);
  const unknown = new Set(policies.flatMap(({ named }) => named).filter((id) => !known.includes(id)));
  return [...unknown].map((id) =>
    `tenter.jsonc: unknown rule "${id}" in "rules"; tenter explain --rules lists them`
  );
}

// The entry to this folder: a command's steps or a file tool's effects in, violations out.
import type { Configs } from "../config/config.ts";
import type { OnFile, Step } from "../effects/effect.ts";
import { recordedContext } from "./authorship.ts";
import { judge, strictestFirst, type Violation } from "./judge.ts";
import { policyOf } from "./policy.ts";
import type { World } from "./rule.ts";
import { FILE_RULES } from "./rules/files.ts";
import { RULES } from "./rules/rules.ts";
import { SECRET_RULES } from "./rules/secrets.ts";
import { SELF_RULES } from "./rules/self.ts";
import { withUndoEffects } from "./undo_effects.ts";

type Surroundings = Omit<World, "policy" | "earlier" | "calls">;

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

/**
 * The rules about secrets, protected paths and hook settings that a file tool breaks, strictest first. Config can
 * exclude a file from them, but for the rule that keeps a mask from replacing a real value.
 */
export async function judgeFileEffects(
  { guarded, excluded }: { guarded: readonly OnFile[]; excluded: readonly OnFile[] },
  surroundings: Surroundings,
): Promise<Violation[]> {
  const world = { ...surroundings, policy: policyOf(surroundings.configs, "file-guard") };
  const rules = [...SECRET_RULES, ...SELF_RULES];
  // A patch can also delete a file, or rename one over another, and is then judged as `rm` and `mv` are.
  const removals = guarded.filter((effect) =>
    effect.kind === "delete" || (effect.kind === "write" && effect.from)
  );
  return strictestFirst([
    ...await judge([{ effects: guarded }], { ...world, rules }),
    ...await judge([{ effects: removals }], { ...world, rules: FILE_RULES }),
    ...await judge([{ effects: excluded }], {
      ...world,
      rules: rules.filter(({ id }) => id === "secret.mask"),
    }),
  ]);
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

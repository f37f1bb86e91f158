// The guard for Claude's file tools. It needs no shell reader, and few of the rules.
import type { OnFile } from "../effects/effect.ts";
import { judge, strictestFirst, type Violation } from "./judge.ts";
import { policyOf } from "./policy.ts";
import type { Surroundings } from "./rule.ts";
import { FILE_RULES } from "./rules/files.ts";
import { SECRET_RULES } from "./rules/secrets.ts";
import { SELF_RULES } from "./rules/self.ts";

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

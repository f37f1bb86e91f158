// What the two config files together make of the rules. The project's cannot loosen what the person's sets.
import { type Configs, isBroken, type Section } from "../config/config.ts";
import { type Call, lineOf, programName } from "../shell/scope.ts";
import { withHome } from "../system/folders.ts";
import { words } from "../system/text.ts";
import { optionsOf } from "../shell/options.ts";

export type Verdict = "deny" | "ask" | "off";

export type OwnRule = NonNullable<Section<"bash-guard">["custom"]>[number];

export interface Policy {
  /** The verdict of a rule for a call. */
  verdictOf(rule: { id: string; verdict: Verdict; personal?: boolean }, call?: Call): Verdict;
  readonly custom: readonly (OwnRule & { readonly personal: boolean })[];
  readonly protected: readonly string[];
  /** The globs that make a path disposable, as far as a rule is concerned. */
  disposable(rule: string): readonly string[];
  /** Rule ids that config names. */
  readonly named: readonly string[];
}

export const STRICTNESS: Readonly<Record<Verdict, number>> = { off: 0, ask: 1, deny: 2 };

/** The policy of a guard. What is set for `bash-guard` holds for `file-guard` too, unless that says otherwise. */
export function policyOf(configs: Configs, guard: "bash-guard" | "file-guard"): Policy {
  const [user, project] = [configs.user, configs.project].map((config) => ({
    ...config["bash-guard"],
    rules: { ...config["bash-guard"]?.rules, ...config[guard]?.rules },
    protected: [...config["bash-guard"]?.protected ?? [], ...config["file-guard"]?.protected ?? []],
  }));
  // A config with a mistake in it may tighten the rules, and cannot loosen them.
  const broken = isBroken(configs, guard);
  return {
    verdictOf({ id, verdict, personal }, call) {
      const isPersonal = personal || (id === "files.protected" && user.protected.length > 0);
      const floor = user.rules[id] ?? (isPersonal ? verdict : undefined);
      if (!broken && (isExempt(call, user.exempt) || (!floor && isExempt(call, project.exempt)))) {
        return "off";
      }
      return strictest([project.rules[id] ?? floor ?? verdict, floor, broken ? verdict : undefined]);
    },
    custom: [user, project].flatMap(({ custom = [] }, index) =>
      custom.map((rule) => ({ ...rule, personal: index === 0 }))
    ),
    protected: [...user.protected, ...project.protected].map(withHome),
    disposable: (rule) =>
      broken
        ? []
        : [...user.disposable ?? [], ...user.rules[rule] ? [] : project.disposable ?? []].map(withHome),
    named: Object.keys({ ...user.rules, ...project.rules }),
  };
}

function strictest(verdicts: readonly (Verdict | undefined)[]): Verdict {
  return (["deny", "ask"] as const).find((verdict) => verdicts.includes(verdict)) ?? "off";
}

function isExempt(call: Call | undefined, patterns: readonly string[] = []): boolean {
  if (!call || patterns.length === 0) return false;
  const matches = (pattern: string) => {
    // Inside a word, `*` stays inside it, so that `rm -rf tmp/*` does not exempt `rm -rf tmp/ ~`.
    const parts = words(pattern).map((word) =>
      word === "*" ? ".*" : word.replace(/\W/g, (c) => (c === "*" ? "\\S*" : `\\${c}`))
    );
    const expression = new RegExp(`^${parts.join(" ")}$`, "s");
    return expression.test(call.text) || expression.test(lineOf(call));
  };
  return patterns.some(matches) || isExempt(call.parent, patterns);
}

/** Spellings that mean one flag in nearly every program. */
const SAME_FLAG: Readonly<Record<string, string>> = {
  r: "r R recursive",
  R: "r R recursive",
  recursive: "r R recursive",
  f: "f force",
  force: "f force",
};

/** Whether a rule from config matches a call. */
export function matchesOwnRule({ program, args = [], pattern }: OwnRule, call: Call): boolean {
  if (program !== undefined && programName(program) !== call.program) return false;
  if (pattern !== undefined && ![lineOf(call), call.text].some((text) => new RegExp(pattern).test(text))) {
    return false;
  }
  const options = optionsOf(call.args);
  return args.every((arg) => {
    if (call.args.some((own, index) => own === arg || `${own}=${call.args[index + 1]}` === arg)) return true;
    const flags = /^--[^=]+$/.test(arg) ? [arg.slice(2)] : /^-\w+$/.test(arg) ? [...arg.slice(1)] : [];
    return flags.length > 0 && flags.every((flag) => options.has(SAME_FLAG[flag] ?? flag));
  });
}

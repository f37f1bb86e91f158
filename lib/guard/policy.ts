// What the two config files together make of the rules. The project's cannot loosen what the person's sets.
import type { Configs, Section } from "../config/config.ts";
import type { Call } from "../shell/scope.ts";
import { homeFolder } from "../system/folders.ts";
import { optionsOf } from "./options.ts";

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
  const fromHome = (globs: readonly string[] = []) =>
    globs.map((glob) => glob.replace(/^~(?=\/|$)/, homeFolder()));
  return {
    verdictOf({ id, verdict, personal }, call) {
      const floor = user.rules[id] ?? (personal ? verdict : undefined);
      if (isExempt(call, user.exempt) || (!floor && isExempt(call, project.exempt))) return "off";
      const wanted = project.rules[id] ?? floor ?? verdict;
      return floor && STRICTNESS[floor] > STRICTNESS[wanted] ? floor : wanted;
    },
    custom: [user, project].flatMap(({ custom = [] }, index) =>
      custom.map((rule) => ({ ...rule, personal: index === 0 }))
    ),
    protected: fromHome([...user.protected, ...project.protected]),
    disposable: (rule) =>
      fromHome([...user.disposable ?? [], ...user.rules[rule] ? [] : project.disposable ?? []]),
    named: Object.keys({ ...user.rules, ...project.rules }),
  };
}

function lineOf({ program, args }: Call): string {
  return [program, ...args].join(" ");
}

function isExempt(call: Call | undefined, patterns: readonly string[] = []): boolean {
  if (!call || patterns.length === 0) return false;
  const matches = (pattern: string) => {
    const parts = pattern.trim().split("*").map((part) =>
      part.replace(/[^\w\s]/g, "\\$&").replace(/\s+/g, " ")
    );
    const expression = new RegExp(`^${parts.join(".*")}$`, "s");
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
  if (program !== undefined && program.toLowerCase() !== call.program && program !== call.file) return false;
  if (pattern !== undefined && ![lineOf(call), call.text].some((text) => new RegExp(pattern).test(text))) {
    return false;
  }
  const options = optionsOf(call.args);
  return args.every((arg) => {
    if (call.args.includes(arg)) return true;
    const flags = /^--[^=]+$/.test(arg) ? [arg.slice(2)] : /^-\w+$/.test(arg) ? [...arg.slice(1)] : [];
    return flags.length > 0 && flags.every((flag) => options.has(SAME_FLAG[flag] ?? flag));
  });
}

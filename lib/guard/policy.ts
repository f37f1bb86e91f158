// Config's exemptions and custom rules, matched against calls.
import type { Configs } from "../config/config.ts";
import { type Guard, type Protection, protectionOf, type Verdict } from "../config/protection.ts";
import { optionsOf } from "../shell/options.ts";
import { type Call, lineOf, programName } from "../shell/scope.ts";
import { words } from "../system/text.ts";

/** A rule from config, with its defaults filled in. */
export type CustomRule = Protection["custom"][number] & {
  readonly id: string;
  readonly verdict: "deny" | "ask";
};

/** What config makes of one guard's rules. */
export interface Policy extends Omit<Protection, "verdictOf" | "custom"> {
  readonly custom: readonly CustomRule[];
  /** The verdict of a rule for a call. */
  verdictOf(rule: { id: string; verdict: Verdict; personal?: boolean }, call?: Call): Verdict;
}

/** The policy of a guard. */
export function policyOf(configs: Configs, guard: Guard): Policy {
  const protection = protectionOf(configs, guard);
  return {
    ...protection,
    custom: protection.custom.map((rule) => ({ id: "custom", verdict: "deny", ...rule })),
    verdictOf: (rule, call) => protection.verdictOf(rule, (exemptions) => isExempt(call, exemptions)),
  };
}

function isExempt(call: Call | undefined, patterns: readonly string[]): boolean {
  if (!call) return false;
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
export function matchesCustomRule({ program, args = [], pattern }: CustomRule, call: Call): boolean {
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

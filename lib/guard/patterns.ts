// Command patterns, such as "kubectl|oc delete ns|namespace". The first word lists programs. Each other word is
// a regular expression for the next operand, `...` skips any operands, `-f|--force` must be among the flags, and
// `!--keep` must not.
import type { Call } from "../shell/scope.ts";
import { isDryRunOrHelp, optionsOf } from "../shell/options.ts";

export const GIT_VALUED_FLAGS = "C c git-dir work-tree namespace";

interface Operand {
  readonly text: string;
  /** It follows a flag, and the program's flags are not known. */
  readonly mayBeValue: boolean;
}

function fits(word: string, text: string): boolean {
  return new RegExp(`^(?:${word})$`).test(text);
}

/** Whether a pattern is about a program. */
export function isPatternFor(pattern: string, program: string): boolean {
  return pattern.includes(program) && pattern.split(" ")[0].split("|").includes(program);
}

/** Whether a call of one of its programs matches a pattern. */
export function matchesPattern(pattern: string, call: Call): boolean {
  const words = pattern.split(" ").slice(1);
  const { flags, operands } = readArguments(call);
  const isGiven = (word: string) => flags.some((flag) => fits(word, flag));
  return words.filter((word) => word[0] === "-").every(isGiven) &&
    !words.filter((word) => word[0] === "!").some((word) => isGiven(word.slice(1))) &&
    startsWith(operands, words.filter((word) => !/^[!-]/.test(word))) &&
    !isDryRunOrHelp(call.args) && call.args.at(-1) !== "help";
}

function readArguments({ program, args }: Call): { flags: string[]; operands: Operand[] } {
  // Programs written in Go spell long flags with one dash, as in `-destroy`. Nobody joins four short ones.
  const spelt = args.map((arg) => arg.replace(/^-(?=[a-z][a-z-]{3})/, "--"));
  const options = optionsOf(spelt, { valued: program === "git" ? GIT_VALUED_FLAGS : "" });
  let position = -1;
  return {
    flags: options.flags.filter(({ value }) => value !== "false").map((
      { name, long },
    ) => (long ? `--${name}` : `-${name}`)),
    operands: options.operands.map((text) => {
      position = spelt.indexOf(text, position + 1);
      return { text, mayBeValue: program !== "git" && /^-[^=]*$/.test(spelt[position - 1] ?? "") };
    }),
  };
}

/** Whether the operands start with the wanted words, leaving out any that may be a flag's value. */
function startsWith(operands: readonly Operand[], wanted: readonly string[]): boolean {
  const skipsAny = wanted[0] === "...";
  const [word, ...rest] = skipsAny ? wanted.slice(1) : wanted;
  if (word === undefined) return true;
  for (const [index, { text, mayBeValue }] of operands.entries()) {
    if (fits(word, text) && startsWith(operands.slice(index + 1), rest)) return true;
    if (!skipsAny && !mayBeValue) return false;
  }
  return false;
}

// Command patterns, such as "kubectl|oc delete ns|namespace". The first word lists programs. Each other word is
// a regular expression for the next operand, `...` skips any operands, `-f|--force` must be among the flags, and
// `!--keep` must not.
import { GIT_VALUED, isDryRunOrHelp, optionsOf } from "../shell/options.ts";
import type { Call } from "../shell/scope.ts";

/** These spell a long flag with one dash, as in `-destroy`. Patterns spell it with two. */
const SINGLE_DASH_PROGRAMS = /^(terraform|tofu|terragrunt|nomad|consul|keytool)$/;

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
  const isGit = program === "git";
  const options = optionsOf(args, {
    valued: isGit ? GIT_VALUED : "",
    singleDash: SINGLE_DASH_PROGRAMS.test(program),
  });
  const given = options.flags.filter(({ value }) => value !== "false");
  return {
    flags: given.map(({ name, long }) => (long ? `--${name}` : `-${name}`)),
    operands: options.operands.map((text, index) => ({
      text,
      mayBeValue: !isGit && options.mayBeValue(index),
    })),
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

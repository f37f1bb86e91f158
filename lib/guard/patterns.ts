// Command patterns, such as "kubectl|oc delete ns|namespace". The first word lists programs. Each other word is
// a regular expression for the next operand, `...` skips any operands, `-f|--force` must be among the flags, and
// `!--keep` must not.
import type { Call } from "../shell/scope.ts";
import { isDryRunOrHelp } from "../shell/options.ts";

const fits = (word: string, arg: string) => new RegExp(`^(?:${word})$`).test(arg);

/** Whether a pattern is about a program. */
export function isFor(pattern: string, program: string): boolean {
  return pattern.includes(program) && pattern.split(" ")[0].split("|").includes(program);
}

/** Whether a call of one of its programs matches a pattern. */
export function matchesPattern(pattern: string, { args }: Call): boolean {
  const words = pattern.split(" ").slice(1);
  const flags = args.filter((arg) => arg[0] === "-" && !arg.endsWith("=false")).map((arg) =>
    arg.split("=")[0]
  );
  // A cluster such as -af also counts as -a and -f.
  const letters = flags.filter((flag) => /^-\w{2,3}$/.test(flag)).flatMap((flag) => [...flag.slice(1)]);
  const spelt = [...flags, ...letters.map((letter) => `-${letter}`)];
  const flagsFit = words.filter((word) => /^!?-/.test(word))
    .every((word) => spelt.some((flag) => fits(word.replace(/^!/, ""), flag)) !== (word[0] === "!"));

  const wanted = words.filter((word) => !/^!?-/.test(word));
  const from = (word: number, start: number): boolean => {
    const skips = wanted[word] === "...";
    if (skips) word++;
    if (word === wanted.length) return true;
    for (let index = start; index < args.length; index++) {
      if (args[index][0] === "-") continue;
      if (fits(wanted[word], args[index]) && from(word + 1, index + 1)) return true;
      // An operand that follows a flag may be that flag's value.
      if (!skips && !/^-[^=]*$/.test(args[index - 1] ?? "")) return false;
    }
    return false;
  };
  return flagsFit && from(0, 0) && !isDryRunOrHelp(args) && args.at(-1) !== "help";
}

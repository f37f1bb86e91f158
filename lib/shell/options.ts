// The one reader of other programs' flags.
import { memoized } from "../system/memoized.ts";
import { words } from "../system/text.ts";

/** One flag of a command line. Each letter of `-rf` is a flag of its own. */
export interface Flag {
  /** Without dashes. */
  readonly name: string;
  readonly long: boolean;
  readonly value?: string;
  /** The flag and its value as arguments, for passing it on. */
  readonly words: readonly string[];
}

/** A command line taken apart. Flags are named without dashes, several to a string: "r R recursive". */
export interface Options {
  readonly operands: readonly string[];
  /** Every flag, in the order in which they were given. */
  readonly flags: readonly Flag[];
  /** How many of the operands came before `--`; undefined without one. */
  readonly beforeDashes?: number;
  /** A long flag also counts when it is abbreviated. */
  has(names: string): boolean;
  /** Only a flag that is spelt out counts. */
  hasExactly(names: string): boolean;
  values(names: string): string[];
  /** The arguments without these flags and their values. */
  without(names: string): string[];
  /** Whether the operand at an index follows a flag with no value, so that it may really be that flag's value. */
  mayBeValue(index: number): boolean;
}

/** How a program spells its flags. */
export interface FlagSyntax {
  /** The flags that take a value. */
  readonly valued?: string;
  /** The first operand ends the flags, as it does for a wrapper. */
  readonly leading?: boolean;
  /** `-name` is one long flag, as it is for go and terraform. */
  readonly singleDash?: boolean;
}

/** The flags before git's subcommand that take a value. Its others take none. */
export const GIT_VALUED = "C c git-dir work-tree namespace config-env";

// The same few lists are asked about for every flag of every call.
const namesIn = memoized(words);

/** Reads flags as getopt does: combined, in any order, with values attached or apart. */
export function optionsOf(
  args: readonly string[],
  { valued = "", leading = false, singleDash = false }: FlagSyntax = {},
): Options {
  const takesValue = namesIn(valued);
  const parts: (Flag | string)[] = [];
  let rest: readonly string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    const isFlag = arg[0] === "-" && arg.length > 1;
    if (arg === "--" || (!isFlag && leading)) {
      rest = args.slice(index);
      break;
    }
    if (!isFlag) parts.push(arg);
    else if (arg[1] === "-" || singleDash) {
      const [, name, attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg)!;
      const apart = attached === undefined && takesValue.includes(name) ? args[++index] : undefined;
      parts.push({
        name,
        long: true,
        value: attached ?? apart,
        words: apart === undefined ? [arg] : [arg, apart],
      });
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = arg[at];
        const value = takesValue.includes(name) ? arg.slice(at + 1) || (args[++index] ?? "") : undefined;
        parts.push({
          name,
          long: false,
          value,
          words: value === undefined ? [`-${name}`] : [`-${name}`, value],
        });
        if (value !== undefined) break;
      }
    }
  }

  const flags = parts.filter((part) => typeof part !== "string");
  const mixed = parts.filter((part) => typeof part === "string");
  const hasDashes = rest[0] === "--";
  const named = (names: string) => flags.filter(({ name }) => namesIn(names).includes(name));
  // A flag that the program is known to have, such as grep's `--file`, is short for no other.
  const abbreviates = ({ name, long }: Flag, names: string) =>
    long && !singleDash && name !== "" && !takesValue.includes(name) &&
    namesIn(names).some((wanted) => wanted.startsWith(name));
  let positions: number[] | undefined;
  return {
    operands: mixed.concat(rest.slice(hasDashes ? 1 : 0)),
    flags,
    beforeDashes: hasDashes ? mixed.length : undefined,
    has: (names) => named(names).length > 0 || flags.some((flag) => abbreviates(flag, names)),
    hasExactly: (names) => named(names).length > 0,
    values: (names) => named(names).flatMap(({ value }) => value ?? []),
    without: (names) =>
      parts.flatMap((part) => {
        if (typeof part === "string") return [part];
        return namesIn(names).includes(part.name) ? [] : part.words;
      }).concat(rest),
    mayBeValue(index) {
      positions ??= [...parts.keys()].filter((at) => typeof parts[at] === "string");
      const isFirstOfRest = index === mixed.length && !hasDashes;
      const before = isFirstOfRest ? parts.at(-1) : parts[positions[index] - 1];
      return typeof before === "object" && before.value === undefined;
    },
  };
}

/** Whether a command line only asks for help, or only shows what it would do. */
export function isDryRunOrHelp(args: readonly string[]): boolean {
  const { flags } = optionsOf(args, { valued: "m message", singleDash: true });
  return flags.some(({ name, value }) =>
    /^(help|dry-?run|what-?if|preview-only|pretend)$/i.test(name) &&
    /^(client|server|true)?$/.test(value ?? "")
  );
}

import { words } from "../system/text.ts";

/** A command line taken apart. Flags are named without dashes, several to a string: "r R recursive". */
export interface Options {
  readonly operands: readonly string[];
  /** Every flag, in the order in which they were given. */
  readonly flags: readonly { readonly name: string; readonly long: boolean; readonly value?: string }[];
  /** How many of the operands came before `--`; undefined without one. */
  readonly beforeDashes?: number;
  /** A long flag also counts when it is abbreviated. */
  has(names: string): boolean;
  values(names: string): string[];
}

/**
 * Reads flags as getopt does: combined, in any order, with values attached or apart. `valued` names the flags
 * that take a value. With `leading`, the first operand ends the flags, as it does for a wrapper.
 */
export function optionsOf(args: readonly string[], { valued = "", leading = false } = {}): Options {
  const takesValue = words(valued);
  const flags: { name: string; long: boolean; value?: string }[] = [];
  let operands: string[] = [];
  let beforeDashes;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    const isFlag = arg[0] === "-" && arg.length > 1;
    if (arg === "--" || (!isFlag && leading)) {
      if (arg === "--") beforeDashes = operands.length;
      operands = operands.concat(args.slice(arg === "--" ? index + 1 : index));
      break;
    }
    if (!isFlag) operands.push(arg);
    else if (arg[1] === "-") {
      const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg)!;
      flags.push({
        name,
        long: true,
        value: attached ?? (takesValue.includes(name) ? args[++index] : undefined),
      });
    } else {
      for (let at = 1; at < arg.length; at++) {
        const value = takesValue.includes(arg[at]) ? arg.slice(at + 1) || (args[++index] ?? "") : undefined;
        flags.push({ name: arg[at], long: false, value });
        if (value !== undefined) break;
      }
    }
  }
  const named = (names: string, { abbreviated }: { abbreviated: boolean }) =>
    flags.filter(({ name, long }) =>
      words(names).some((wanted) =>
        wanted === name || (abbreviated && long && name !== "" && wanted.startsWith(name))
      )
    );
  return {
    operands,
    flags,
    beforeDashes,
    has: (names) => named(names, { abbreviated: true }).length > 0,
    values: (names) => named(names, { abbreviated: false }).flatMap(({ value }) => value ?? []),
  };
}

/** Whether a command line only asks for help, or only shows what it would do. */
export function isDryRunOrHelp(args: readonly string[]): boolean {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return flags.some((arg, index) =>
    /^(--?help|--dry-?run(=(client|server|true))?|--what-if|--preview-only|--pretend|-whatif)$/i.test(arg) &&
    !/^(-m|--message)$/.test(flags[index - 1])
  );
}

// Stands in for @std/cli/parse-args.
import minimist from "minimist";

interface Options {
  readonly boolean?: readonly string[];
  readonly string?: readonly string[];
  /** minimist ignores this, and gives a list only when a flag is repeated. */
  readonly collect?: readonly string[];
  readonly alias?: Readonly<Record<string, string>>;
  readonly unknown?: (arg: string) => boolean;
}

export const parseArgs: (
  args: readonly string[],
  options?: Options,
) => { _: (string | number)[]; [flag: string]: unknown } = minimist;

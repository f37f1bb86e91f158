import { UNKNOWN } from "../../shell/markers.ts";
import type { Call } from "../../shell/scope.ts";
import type { Control, Disk, Effect, EffectOf } from "../effect.ts";
import type { Options } from "../../shell/options.ts";

/** One git subcommand, in the folder that `-C` and its kin lead to. */
export interface Git extends Options {
  readonly call: Call;
  readonly disk: Disk;
  /** The whole working tree, for spreading into an effect. */
  readonly here: { readonly cwd: string; readonly pathspecs: readonly string[] };
  readonly settings: readonly string[];
}

/** Rows by the names of their subcommands: the flags that take a value, and what the subcommand does. */
export type Subcommands = Readonly<
  Record<string, readonly [valued: string, effects: (git: Git) => (Effect | Control)[]]>
>;

/** An unknown word that is at least known to be a path, and not a branch. */
export const SOME_FILE = `./${UNKNOWN}`;

export function bringsCommits({ here }: Git): Effect[] {
  return [{ kind: "move-head", cwd: here.cwd }];
}

/** A subcommand that applies commits, and may stop at a conflict to go on with `--continue`. */
export function appliesCommits(git: Git, operation: EffectOf<"commit">["continues"]): Effect[] {
  const goesOn = git.has("continue") || (operation === "am" && git.has("r resolved"));
  const commit: Effect = { kind: "commit", ...git.here, all: false, only: false, continues: operation };
  return [...bringsCommits(git), ...goesOn ? [commit] : []];
}

/** Changes to files that cannot be named. */
export function rewrites({ here }: Git): Effect[] {
  return [{ kind: "rewrite", cwd: here.cwd }];
}

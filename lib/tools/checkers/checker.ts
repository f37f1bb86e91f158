import { isKnown } from "../../shell/markers.ts";
import type { Options } from "../../shell/options.ts";
import { absolute } from "../../system/paths.ts";
import type { Result } from "../../system/process.ts";
import type { ProjectCommand } from "../project_commands.ts";

/** One error of a type checker. Lines and columns count from 1. */
export interface TypeFinding {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly code: string;
  readonly message: string;
  /** The checker stopped here, so other errors may be hidden behind it. */
  readonly halts?: boolean;
  /** A warning that does not fail the project's own command. */
  readonly tolerated?: boolean;
}

/** One run of a checker on a package, in the project or in a copy of it. */
export interface CheckerJob {
  /** The package's folder, in the tree that is being checked. */
  readonly folder: string;
  readonly isCopy: boolean;
  readonly program: string;
  /** The project's own commands that run this checker in this folder. */
  readonly commands: readonly ProjectCommand[];
  /** A folder outside the project that is kept from one run to the next. */
  readonly cache: string;
  /** The package's source files that git does not ignore, relative to `folder`. `keep` gets the project's path. */
  sources(keep?: (path: string) => boolean): Promise<string[]>;
  /** Whether git ignores a path, given relative to `folder`. */
  isIgnored(path: string): Promise<boolean>;
  /** Another program of the package's environment. */
  find(name: string): string | undefined;
  /** Runs a program in `folder`, within the gate's time budget. */
  run(argv: readonly string[], env?: Readonly<Record<string, string>>): Promise<Result>;
}

/** One row of the table of type checkers. */
export interface Checker {
  readonly name: string;
  /** Checkers of one language are alternatives to each other. */
  readonly language: string;
  readonly program: string;
  /** The files that it reads. */
  readonly sources: RegExp;
  /** The names of the files that hold its settings and nothing else. */
  readonly configFiles?: RegExp;
  /** The names of other files that change what it finds. */
  readonly manifests?: RegExp;
  /** Its table under `[tool]` in pyproject.toml. */
  readonly pyprojectTable?: string;
  /** The start of a comment or an attribute that silences it. */
  readonly suppression?: RegExp;
  /** It compiles every dependency, so a run in a fresh copy takes many times as long. */
  readonly slowWhenCold?: true;
  /** Whether a folder is the top of a package that is set up for it. */
  isConfiguredIn(folder: string): boolean | Promise<boolean>;
  /** Whether one of the project's commands, with these arguments to `program`, is a type check. */
  isCheck?(args: readonly string[]): boolean;
  /** Whether a command above a package that has settings of its own checks a file of that package too. */
  reaches?(command: ProjectCommand, path: string): Promise<boolean>;
  /** Another program that must be installed. */
  readonly needs?: string;
  /** Whether checking this package writes files, so that it must happen in a copy. */
  writes?(folder: string, commands: readonly ProjectCommand[]): Promise<boolean>;
  /** Undefined if its settings leave it no file to check. Throws Unavailable if it gave no answer. */
  check(job: CheckerJob): Promise<TypeFinding[] | undefined>;
}

/** The findings in text output. The pattern's named groups are `path`, `line`, `column`, `code` and `message`. */
export function findingsIn(
  output: string,
  { pattern, folder }: { pattern: RegExp; folder: string },
): TypeFinding[] {
  return [...output.replaceAll("\r\n", "\n").matchAll(pattern)].map((match) => {
    const { path = "", line = "1", column = "1", code = "", message } = match.groups!;
    // Deno gives URLs, in which a drive letter follows a slash.
    const file = path.startsWith("file://")
      ? decodeURIComponent(path.replace(/^file:\/\/(\/(?=\w:))?/, ""))
      : path;
    return { path: absolute(folder, file), line: Number(line), column: Number(column), code, message };
  });
}

/** The flags of a project's command whose names match, as arguments. One with a value from a variable is left out. */
export function flagsMatching({ flags }: Options, names: RegExp): string[] {
  return flags.filter(({ name, words }) => names.test(name) && words.every(isKnown)).flatMap(({ words }) =>
    words
  );
}

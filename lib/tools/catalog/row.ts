// What Tenter knows about a linter or formatter. Rows are data: the guard loads them before every command.

export type JobName = "lint" | "format";

/** Code in lib/tools/drivers, for a tool that needs more than a command line and a pattern. */
export type DriverName = "ruff" | "black" | "biome" | "prettier" | "eslint" | "parser" | "rustfmt" | "deno";

/** Linting or formatting, as one tool does it. Lists of names are words with spaces between them. */
export interface Job {
  /** The subcommands that do this job, for a tool that has several. */
  readonly subcommands?: string;
  /** The ids of the pre-commit hooks that do it. */
  readonly hookIds?: string;
  /** Keys of the tool's TOML config which show that the project uses it for this job. */
  readonly configKeys?: string;
  /** The flags that are passed on from the project's own command. */
  readonly settings?: string;
  /** The arguments. `{file}` is the file's path. */
  readonly args?: readonly string[];
  /** The texts are given as files, after the arguments. Otherwise each comes on stdin. */
  readonly takesFiles?: true;
  /** One finding in the output, with the groups `file`, `line`, `column`, `message`, `code` and `warning`. */
  readonly finding?: RegExp;
  /** The arguments with which Claude can format a file, before the file's name. */
  readonly adviceArgs?: readonly string[];
}

/** When a command line of the tool rewrites files. */
export interface Rewrites {
  /** It does so by default: always, or under these subcommands. */
  readonly byDefault?: true | string;
  /** The flags that make it do so. */
  readonly when?: string;
  /** The flags that make it only check. */
  readonly unless?: string;
}

export interface ToolRow {
  /** The name of its program. */
  readonly name: string;
  /** The paths that it serves. */
  readonly files: RegExp;
  /** The first line of a file without an extension that it serves. */
  readonly shebang?: RegExp;
  /** Paths in the repository that it is never given. */
  readonly skips?: RegExp;

  /** Its config files. One of them shows that the project uses it. */
  readonly configs?: readonly string[];
  /** Files that show the same, and hold more than its settings. */
  readonly markers?: readonly string[];
  /** A file that many tools share, and the text in it that is for this one. */
  readonly sharedConfig?: { readonly name: string; readonly text: RegExp };
  /** Files that it reads, and that show nothing by being there. */
  readonly ignoreFiles?: readonly string[];
  /** Its table under `[tool]` in pyproject.toml. */
  readonly pyprojectTable?: string;
  /** Its key in package.json. */
  readonly packageKey?: string;
  /** The package that a project which uses it depends on. */
  readonly dependency?: string;
  /** It serves a project that does not name it, too. */
  readonly servesEveryProject?: true;
  /** Its config may lie above the repository. */
  readonly looksAboveRepository?: true;

  /** Where a project installs it. Without one, it is looked for in all of those places. */
  readonly ecosystem?: "python" | "node";
  /** It loads config files, plugins or a toolchain that the project supplies as code. */
  readonly runsProjectCode?: true;
  /** Tenter knows the tool, so as not to overrule it, and never starts it. */
  readonly neverRun?: true;
  /** It is too slow for every edit. */
  readonly onlyInGates?: true;
  /** Starting it costs more than giving it a second text that may not be needed. */
  readonly slowToStart?: true;
  /** For a tool from Tenter's config: its program, as written there. */
  readonly configuredProgram?: string;

  /** Its flags that take a value. */
  readonly valued?: string;
  /** Its long flags may have one dash, as in Go. */
  readonly singleDash?: true;
  /** The flag with which warnings fail it. */
  readonly failsOnWarnings?: string;
  readonly rewrites?: Rewrites;
  /** The start of a comment that silences it. */
  readonly suppression?: RegExp;

  readonly lint?: Job;
  readonly format?: Job;
  readonly driver?: DriverName;
  readonly env?: Readonly<Record<string, string>>;
  /** A syntax error in the output, with the same groups as a finding. */
  readonly syntaxError?: RegExp;
  /** The codes of findings that, in an import statement, the next edit may resolve. */
  readonly importCodes?: RegExp;
  /** Output which shows that it did not do what the project's own copy does. */
  readonly misconfigured?: RegExp;
  /** It prints nothing for a file that its config ignores. */
  readonly silentWhenIgnored?: true;
}

/** A programming language, by the names of its source files. */
export interface Language {
  readonly name: string;
  readonly files: RegExp;
}

/** One file of the catalog. Where two tools have an equal claim to format a file, the earlier one does. */
export interface Family {
  readonly languages: readonly Language[];
  readonly tools: readonly ToolRow[];
}

import type { JobName, ToolRow } from "./catalog/row.ts";

/** A text to check as if it were the file at `path`. It has LF line endings and no BOM. */
export interface Source {
  readonly path: string;
  readonly text: string;
}

/** Lines and columns count from 1, and columns count code points. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface TextEdit {
  readonly start: Position;
  readonly end: Position;
  readonly text: string;
}

/** Something that a linter objects to. */
export interface Finding extends Position {
  readonly tool: string;
  readonly endLine: number;
  readonly code: string;
  readonly message: string;
  /**
   * How far it holds Claude up. "commit": it refuses a commit and sends a turn back. "turn": it only sends a turn
   * back. "nothing": it is advice after an edit.
   */
  readonly blocks: "commit" | "turn" | "nothing";
  /**
   * The next edit may resolve an "import" finding, by using the import, and an "import-order" finding, by
   * creating the module.
   */
  readonly kind?: "syntax" | "import" | "import-order";
  /** An import finding whose fix is known to have no side effect. */
  readonly removable?: boolean;
  /** Present when the tool has a safe fix; empty when only the tool itself can apply it. */
  readonly fix?: readonly TextEdit[];
}

/** Formatted text, or the reason why the source does not parse. */
export type Formatted = string | {
  readonly syntax: string;
  readonly line?: number;
  readonly column?: number;
};

/** A flag from the project's own command. */
export interface ToolFlag {
  readonly name: string;
  readonly long: boolean;
  readonly value?: string;
}

/** A tool as one part of a project uses it for one job. */
export interface ResolvedTool {
  readonly row: ToolRow;
  readonly job: JobName;
  /** The folder to run it in. */
  readonly folder: string;
  /** The executable, or the folder of a Node package; undefined when it is not installed. */
  readonly program?: string;
  /** Whether the project has chosen the tool for this job. Ruff also serves projects that have not. */
  readonly configured: boolean;
  /** Whether the project has a config file for it. */
  readonly hasConfig?: boolean;
  /** Settings that the tool would not find by itself. */
  readonly flags: readonly ToolFlag[];
  /** Whether the project's command fails on a warning, on an error only, or never. */
  readonly failsOn: "warning" | "error" | "nothing";
  /** The file is over the tool's own limit. */
  readonly oversized?: boolean;
  /** The path of a file that is not to share a run with others. */
  readonly ownRun?: string;
  /** Why the project's settings for the tool are not known. It is then not run. */
  readonly fault?: string;
}

/** The code that runs one tool. It is given many sources at once, and answers for each in order. */
export interface Driver {
  /** Finds its program for a folder, where that is not the executable of the tool's name. */
  readonly locate?: (folder: string) => string | undefined;
  /** Completes what the row says with what only the tool's own config can; undefined leaves the file out. */
  readonly resolve?: (
    path: string,
    tool: ResolvedTool,
  ) => Promise<ResolvedTool | undefined> | ResolvedTool | undefined;
  readonly lint?: (sources: readonly Source[], tool: ResolvedTool) => Promise<Finding[][]>;
  /** Applies fixes that come without edits, for every finding with one of these codes. */
  readonly fix?: (
    source: Source,
    options: { tool: ResolvedTool; codes: readonly string[] },
  ) => Promise<string>;
  readonly format?: (sources: readonly Source[], tool: ResolvedTool) => Promise<Formatted[]>;
  /** Whether a text is formatted, where the tool can tell that sooner than by formatting it. */
  readonly isFormatted?: (source: Source, tool: ResolvedTool) => Promise<boolean>;
  /** Formats lines `first` to `last`, and as little else as it can. */
  readonly formatLines?: (
    source: Source,
    options: { tool: ResolvedTool; first: number; last: number },
  ) => Promise<Formatted>;
}

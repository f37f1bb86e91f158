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
  /** An import finding may be the first half of a change whose second half is the next edit. */
  readonly kind?: "syntax" | "import";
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

/** A tool as one part of a project uses it. */
export interface ResolvedTool {
  readonly tool: Tool;
  /** The folder to run it in. */
  readonly folder: string;
  /** The executable, or the folder of a Node package; undefined when it is not installed. */
  readonly program?: string;
  /** The file is over the tool's own limit. It gets a run of its own, so that only it goes unchecked. */
  readonly oversized?: boolean;
  /** Whether the project's files name the tool. Ruff also serves projects that do not. */
  readonly configured: boolean;
  /** It could format the file, and the project leaves that to another tool or to none. */
  readonly lintsOnly?: boolean;
  /** The id of its pre-commit hook, where that hook's flags and exclusions are part of the project's settings. */
  readonly preCommit?: string;
  /** Settings that the tool would not find by itself. */
  readonly flags?: readonly string[];
}

type Found = Omit<ResolvedTool, "tool"> | undefined;

/** One external tool. It is given many sources at once, and answers for each in order. */
export interface Tool {
  readonly name: string;
  /** Where and how the project uses the tool for a file, if it does. */
  readonly use: (path: string) => Found | Promise<Found>;
  /** Starting it costs more than giving it a second text that may not be needed. */
  readonly slowToStart?: true;
  readonly lint?: (sources: readonly Source[], use: ResolvedTool) => Promise<Finding[][]>;
  /** Applies fixes that come without edits, for every finding with one of these codes. */
  readonly fix?: (
    source: Source,
    options: { use: ResolvedTool; codes: readonly string[] },
  ) => Promise<string>;
  readonly format?: (sources: readonly Source[], use: ResolvedTool) => Promise<Formatted[]>;
  /** Whether a text is formatted, where the tool can tell that sooner than by formatting it. */
  readonly isFormatted?: (source: Source, use: ResolvedTool) => Promise<boolean>;
  /** Formats lines `first` to `last`, and as little else as it can. */
  readonly formatLines?: (
    source: Source,
    options: { use: ResolvedTool; first: number; last: number },
  ) => Promise<Formatted>;
  /** The command that formats a file, before the file's name. */
  readonly formatCommand?: readonly string[];
}

import type { Flow } from "./builtins.ts";
import type { Call, Scope } from "./scope.ts";
import type { Node } from "./walk.ts";

/** Where a command is made: the state that it starts from, and how it was typed. */
export interface Site {
  readonly scope: Scope;
  readonly frame: Frame;
  readonly text: string;
  readonly globbed?: Call["globbed"];
}

/** What one reading of a command line shares. */
export interface Shell {
  readonly functions: Map<string, Node>;
  /** Every call so far. */
  readonly calls: Call[];
  /** How many more rounds of loops are followed value by value. */
  roundsLeft: number;
  readonly walk: (node: Node, scope: Scope, frame: Frame) => Flow;
  /** Notes a call and what it would do, and writes to the frame what it would print. */
  readonly call: (argv: readonly string[], site: Site, writers?: Call["writers"]) => Flow;
  /** The name of a file that holds a text. */
  readonly asFile: (text: string) => string;
}

/** A command's surroundings. */
export interface Frame extends Pick<Call, "parent" | "capturedBy" | "afterFailure"> {
  readonly shell: Shell;
  readonly stdin: string;
  readonly stdout: string[];
  readonly depth: number;
  /** The functions that are running. */
  readonly inside: readonly string[];
  /** In a pipeline or in the background. */
  readonly concurrent?: boolean;
  /** The first of the shell's calls that belongs to this pipeline. */
  readonly pipeStart?: number;
  /** The values that a loop around this took from a glob. */
  readonly globbed?: ReadonlyMap<string, string>;
  /** The state to read a branch in when nothing seems to reach it. */
  readonly lastScope?: Scope;
}

// What following a command needs to know besides the shell's state.
import type { AndOr, CompoundList, ParsedScript, PipelineNode, Statement } from "unbash";
import { Unavailable } from "../system/unavailable.ts";
import type { Flow } from "./flow.ts";
import type { Call, Scope, ScriptSource } from "./scope.ts";

const MAX_NESTING = 200;

/** A piece of shell syntax that runs something. */
export type ShellNode = ParsedScript | CompoundList | Statement | AndOr | PipelineNode;

/** Gives the text that was typed for a stretch of bash that was translated from another shell. */
export type Original = (span: { readonly pos: number; readonly end: number }) => string;

/** What is at a path by the time a call runs; undefined where nothing is, or nothing is known. */
export type Look = (scope: Scope, word: string) => "folder" | "file" | undefined;

/** Text on its way through a pipe or into a file. It is `typed` if all of it stands in the command itself. */
export interface Stream {
  text: string;
  typed: boolean;
}

/** Where a command is made: the state that it starts from, and how it was typed. */
export interface Site {
  readonly scope: Scope;
  readonly frame: Frame;
  readonly text: string;
  readonly globbed?: Call["globbed"];
}

/** What one reading of a command line shares. */
export interface Shell {
  /** Every call so far. */
  readonly calls: Call[];
  /** How many more rounds of loops are followed value by value. */
  roundsLeft: number;
  readonly walk: (node: ShellNode, scope: Scope, frame: Frame) => Flow;
  /** Notes a call and what it would do, and writes to the frame what it would print. */
  readonly call: (argv: readonly string[], site: Site, writers?: Call["writers"]) => Flow;
  /** The name of a file that holds a text. */
  readonly asFile: (text: string) => string;
  readonly look: Look;
}

/** The states that left through `exit`, `return`, `break` or `continue`, by their exit code. */
export interface Jumps {
  readonly ok: Scope[];
  readonly failed: Scope[];
}

/** What belongs to one shell process. */
export interface ShellProcess {
  readonly functions: Map<string, { readonly body: ShellNode; readonly source?: ScriptSource }>;
  /** What `trap` runs when it ends. */
  readonly traps: ((ends: readonly Scope[]) => void)[];
  readonly exits: Jumps;
}

/** A command's surroundings. */
export interface Frame extends Pick<Call, "parent" | "capturedBy" | "afterFailure" | "shown" | "source"> {
  readonly shell: Shell;
  readonly process: ShellProcess;
  readonly stdin: Stream;
  readonly stdout: Stream;
  readonly depth: number;
  /** How many calls the whole reading may have made by the end of this. */
  readonly maxCalls: number;
  /** When following a script on disk is given up, so that there is time left to judge the rest. */
  readonly giveUpAt?: number;
  /** The functions that are running. */
  readonly inside: readonly string[];
  readonly returns?: Jumps;
  readonly loop?: { readonly breaks: Jumps; readonly continues: Jumps };
  /** In a pipeline or in the background. */
  readonly concurrent?: boolean;
  /** The first of the shell's calls that belongs to this pipeline. */
  readonly pipeStart?: number;
  /** The values that a loop around this took from a glob. */
  readonly globbed?: ReadonlyMap<string, string>;
  /** The state to read a branch in when nothing seems to reach it. */
  readonly lastScope?: Scope;
  readonly original?: Original;
}

export function emptyStream(): Stream {
  return { text: "", typed: true };
}

export function noJumps(): Jumps {
  return { ok: [], failed: [] };
}

/**
 * Whether only the branches that would run are followed. That is so in a script on disk, where the arguments pick
 * one task of many. In a typed command, every branch was written to be run.
 */
export function skipsDeadBranches(frame: Frame): boolean {
  return frame.source !== undefined;
}

export function tooDeep(): Unavailable {
  return new Unavailable(`The command is nested deeper than the limit of ${MAX_NESTING} levels`);
}

/** A frame one level further in. */
export function deeper(frame: Frame): Frame {
  if (frame.depth >= MAX_NESTING) throw tooDeep();
  return { ...frame, depth: frame.depth + 1 };
}

/** Follows `body` as a shell process of its own, and then the traps that it set. */
export function inOwnProcess(frame: Frame, body: (frame: Frame) => Flow): void {
  const process: ShellProcess = { functions: new Map(frame.process.functions), traps: [], exits: noJumps() };
  const ended = body({ ...frame, process, returns: undefined, loop: undefined });
  const ends = [ended, process.exits].flatMap(({ ok, failed }) => [...ok, ...failed]);
  for (const trap of process.traps.splice(0)) trap(ends);
}

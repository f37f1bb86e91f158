// The formatters and linters in Tenter's config, as rows like any other.
import { basename } from "@std/path/posix";
import { memoized } from "../system/memoized.ts";
import type { ToolRow } from "./catalog/row.ts";

const FINDING = /^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?: *(?<message>.+?)\r?$/gm;

function rowFor([program]: readonly string[]): ToolRow {
  return { name: basename(program), configuredProgram: program, files: /^/, runsProjectCode: true };
}

/** The row of a command that reads a text on stdin, and prints it formatted. */
export const formatterRow = memoized((command: readonly string[]): ToolRow => (
  { ...rowFor(command), format: { args: command.slice(1) } }
));

/** The row of a command that reads a text on stdin, and prints `file:line[:column]: message` for each finding. */
export const linterRow = memoized((command: readonly string[]): ToolRow => (
  { ...rowFor(command), lint: { args: command.slice(1), finding: FINDING } }
));

import type { Manifest } from "../host/hook.ts";
import { type Project, projectAt } from "../project/project.ts";

/** A command line, after its flags were checked. */
export interface Request {
  readonly operands: readonly string[];
  readonly manifest: Manifest;
  has(flag: string): boolean;
  /** Every value of a flag that may be repeated. */
  values(flag: string): string[];
}

/** A command for people. It prints, and returns the exit code. */
export type Command = (request: Request) => number | Promise<number>;

/** The project that a command was typed in. */
export function currentProject(): Project {
  return projectAt(Deno.cwd());
}

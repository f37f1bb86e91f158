import { type Configs, loadConfigs } from "../config/config.ts";
import type { Manifest } from "../core/hook.ts";
import { type Project, projectAt } from "../project/project.ts";
import { print } from "../system/stdio.ts";

/** A command line, after its flags were checked. */
export interface Request {
  readonly operands: readonly string[];
  readonly manifest: Manifest;
  has(flag: string): boolean;
  /** Every value of a flag that may be repeated. */
  values(flag: string): string[];
}

/** A command for people. */
export interface CliCommand {
  readonly name: string;
  readonly summary: string;
  /** How help shows its operands, and how many it takes at most. */
  readonly operands?: { readonly usage: string; readonly most: number };
  /** Each flag, with the name of its value if it takes one, and what it does. */
  readonly flags: Readonly<Record<string, string>>;
  /** The exit code after an error, where 1 has another meaning. */
  readonly errorCode?: number;
  /** Prints, and returns the exit code. */
  readonly run: (request: Request) => number | Promise<number>;
}

/** The project that a command was typed in. */
export function currentProject(): Project {
  return projectAt(Deno.cwd());
}

/** The same with its config, whose mistakes are printed as warnings. */
export async function configuredProject(): Promise<{ project: Project; configs: Configs }> {
  const project = currentProject();
  const configs = await loadConfigs(project);
  for (const { message } of configs.problems) print(`tenter: ${message}`, Deno.stderr);
  return { project, configs };
}

// The programs that a line of a script or a recipe starts, for those who need no effects.
import { attempt } from "../system/unavailable.ts";
import { UNKNOWN } from "./markers.ts";
import { assignedIn } from "./scope.ts";
import { readShell } from "./shell.ts";

/** A program with its arguments. What only running the script would tell is marked as unknown. */
export interface SimpleCommand {
  readonly argv: readonly string[];
  /** The variables that the script has set for it. */
  readonly env: Readonly<Record<string, string>>;
  /** Relative to where the script starts. */
  readonly folder: string;
}

/** A folder that is not there, so that globs stay as they are written. */
const NOWHERE = "/\u0001/\u0002/\u0003/\u0004/\u0005";

/** Every command of shell text, in order and once, with redirects left out. The disk is not looked at. */
export function simpleCommandsOf(text: string): SimpleCommand[] {
  const commands = new Map<string, SimpleCommand>();
  attempt(() =>
    readShell(text, {
      cwd: NOWHERE,
      machine: {
        look: () => "folder",
        asFile: () => UNKNOWN,
        execute({ file, args, scope, writers }, runner) {
          const argv = [file, ...args].map((word) => word.replaceAll(NOWHERE, "."));
          const command = { argv, env: assignedIn(scope), folder: folderOf(scope.cwd) };
          if (!writers) commands.set(JSON.stringify(command), command);
          runner.print(UNKNOWN);
          return undefined;
        },
      },
    })
  );
  return [...commands.values()];
}

function folderOf(cwd: string): string {
  const [start, own] = [NOWHERE, cwd].map((path) => path.split("/"));
  if (own[1] !== start[1]) return cwd;
  const shared = start.findLastIndex((name, index) => own[index] === name) + 1;
  return [...start.slice(shared).map(() => ".."), ...own.slice(shared)].join("/") || ".";
}

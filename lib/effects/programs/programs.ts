// The table of programs, and the way into this folder: a command in, its calls and their effects out.
import { isDryRunOrHelp } from "../../shell/options.ts";
import { asBash } from "../../shell/powershell.ts";
import { memoized } from "../../system/memoized.ts";
import { words } from "../../system/text.ts";
import type { Program, ScriptAccess, Step } from "../effect.ts";
import { scriptTextOf } from "../script_files.ts";
import { onMatches } from "../selection.ts";
import { isControl, type ShellText, trace } from "../trace.ts";
import { CMDLET_PROGRAMS } from "./cmdlets.ts";
import { DATABASE_PROGRAMS } from "./databases.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FIND_PROGRAMS } from "./find.ts";
import { GIT_PROGRAMS } from "./git.ts";
import { INTERPRETER_PROGRAMS, SCRIPT_FILE, scriptFile } from "./interpreters.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { SHELL_PROGRAMS, startsScript } from "./shells.ts";
import { TEXT_PROGRAMS } from "./text.ts";
import { TRANSFER_PROGRAMS } from "./transfers.ts";
import { WRAPPER_PROGRAMS } from "./wrappers.ts";

export const PROGRAM_TABLES = [
  TEXT_PROGRAMS,
  WRAPPER_PROGRAMS,
  SHELL_PROGRAMS,
  GIT_PROGRAMS,
  FILE_PROGRAMS,
  FIND_PROGRAMS,
  REMOTE_PROGRAMS,
  TRANSFER_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
  { [SCRIPT_FILE]: scriptFile },
];

export type ShellCommand = ShellText & { readonly dialect: "bash" | "powershell" };

const rowFor = memoized((program: string) => {
  for (const table of PROGRAM_TABLES) {
    const names = Object.keys(table).find((names) =>
      names.includes(program) && words(names).includes(program)
    );
    if (names) return { row: table[names], table };
  }
});

const anyProgram: Program = (call, disk, scripts) => {
  const script = startsScript(call, disk, scripts);
  const found = rowFor(call.program);
  if (script.length > 0 || !found) return script;
  const results = found.row(call, disk, scripts);
  // Flags after an interpreter's code are the code's own, and a command that is started judges its own flags.
  const doesNothing = results.length > 0 && found.table !== INTERPRETER_PROGRAMS && isDryRunOrHelp(call.args);
  return doesNothing ? results.filter(isControl) : results;
};

function read({ text, dialect, cwd }: ShellCommand, scripts: Omit<ScriptAccess, "outputOf">): Step[] {
  const bash = dialect === "powershell" ? asBash(text) : { text };
  return trace({ ...bash, cwd }, { program: anyProgram, scripts })
    .map(({ call, effects }) => ({ call, effects: effects.flatMap(onMatches) }));
}

/** Every call that a command's own text may make, in order, with its effects. */
export function stepsOf(command: ShellCommand): Step[] {
  return read(command, { textOf: () => undefined, loaded: () => undefined });
}

/** The same, with the calls of the package scripts, recipes and script files that it would run. */
export async function stepsWithScripts(command: ShellCommand): Promise<Step[]> {
  const loaded = new Map<string, unknown>();
  const textOf = memoized((path: string) => scriptTextOf(path, command.cwd));
  // Reading is synchronous, so it starts again once what it missed has been loaded.
  for (;;) {
    const missing = new Map<string, () => Promise<unknown>>();
    const steps = read(command, {
      textOf,
      loaded<T>(key: string, load: () => Promise<T>) {
        if (!loaded.has(key)) missing.set(key, load);
        return loaded.get(key) as T | undefined;
      },
    });
    if (missing.size === 0) return steps;
    await Promise.all([...missing].map(async ([key, load]) => loaded.set(key, await load())));
  }
}

// The table of programs, and the way into this folder: a command in, its calls and their effects out.
import { isDryRunOrHelp } from "../../shell/options.ts";
import { asBash } from "../../shell/powershell.ts";
import { memoized } from "../../system/memoized.ts";
import { words } from "../../system/text.ts";
import type { Program, ScriptAccess, Step } from "../effect.ts";
import { isInterpreter, scriptTextOf } from "../script_files.ts";
import { onMatches } from "../selection.ts";
import { isControl, type ShellText, trace } from "../trace.ts";
import { ARCHIVE_PROGRAMS } from "./archives.ts";
import { CMDLET_PROGRAMS } from "./cmdlets.ts";
import { DATABASE_PROGRAMS } from "./databases.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FIND_PROGRAMS } from "./find.ts";
import { FORMATTER_PROGRAMS } from "./formatters.ts";
import { GENERATOR_PROGRAMS } from "./generators.ts";
import { GIT_PROGRAMS } from "./git.ts";
import { INTERPRETER_PROGRAMS, SCRIPT_FILE, scriptFile } from "./interpreters.ts";
import { byOutputFlags } from "./output_flags.ts";
import { PACKAGE_PROGRAMS } from "./packages.ts";
import { RECIPE_PROGRAMS } from "./recipes.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { SHELL_PROGRAMS, startsScript } from "./shells.ts";
import { TASK_RUNNER_PROGRAMS } from "./task_runners.ts";
import { TEXT_PROGRAMS } from "./text.ts";
import { TRANSFER_PROGRAMS } from "./transfers.ts";
import { WRAPPER_PROGRAMS } from "./wrappers.ts";

export const PROGRAM_TABLES = [
  TEXT_PROGRAMS,
  WRAPPER_PROGRAMS,
  SHELL_PROGRAMS,
  PACKAGE_PROGRAMS,
  TASK_RUNNER_PROGRAMS,
  RECIPE_PROGRAMS,
  ARCHIVE_PROGRAMS,
  GENERATOR_PROGRAMS,
  GIT_PROGRAMS,
  FILE_PROGRAMS,
  FORMATTER_PROGRAMS,
  FIND_PROGRAMS,
  REMOTE_PROGRAMS,
  TRANSFER_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
  { [SCRIPT_FILE]: scriptFile },
];

export type ShellCommand = ShellText & { readonly dialect: "bash" | "powershell" };

/** A program may have several rows: deno runs scripts, and formats too. */
const rowsFor = memoized((name: string): Program[] => {
  const program = name.replace(/^create-.*/, "create-*");
  return PROGRAM_TABLES.flatMap((table) =>
    Object.keys(table).filter((names) => names.includes(program) && words(names).includes(program))
      .map((names) => table[names])
  );
});

const anyProgram: Program = (call, disk, scripts) => {
  const script = startsScript(call, disk, scripts);
  if (script.length > 0) return script;
  const known = rowsFor(call.program).flatMap((row) => row(call, disk, scripts));
  const results = known.length > 0 ? known : byOutputFlags(call, disk, scripts);
  // Flags after an interpreter's code are the code's own, and a command that is started judges its own flags.
  const doesNothing = results.length > 0 && !isInterpreter(call.program) && isDryRunOrHelp(call.args);
  return doesNothing ? results.filter(isControl) : results;
};

function read({ text, dialect, cwd }: ShellCommand, scripts: Omit<ScriptAccess, "outputOf">): Step[] {
  const bash = dialect === "powershell" ? asBash(text) : { text };
  return trace({ ...bash, cwd }, { program: anyProgram, scripts })
    .map(({ call, effects }) => ({ call, effects: effects.flatMap(onMatches) }));
}

/** The steps of commands that turned out to run no script. The hooks of one event all ask about the same one. */
const scriptless = new WeakMap<ShellCommand, Step[]>();

/** Every call that a command's own text may make, in order, with its effects. */
export function stepsOf(command: ShellCommand): Step[] {
  return scriptless.get(command) ?? read(command, { textOf: () => undefined, loaded: () => undefined });
}

/** The same, with the calls of the package scripts, recipes and script files that it would run. */
export async function stepsWithScripts(command: ShellCommand): Promise<Step[]> {
  const loaded = new Map<string, unknown>();
  let hasReadScript = false;
  const textOf = memoized((path: string) => {
    const text = scriptTextOf(path, command.cwd);
    hasReadScript ||= text !== undefined;
    return text;
  });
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
    if (!hasReadScript && loaded.size + missing.size === 0) scriptless.set(command, steps);
    if (missing.size === 0) return steps;
    await Promise.all([...missing].map(async ([key, load]) => loaded.set(key, await load())));
  }
}

// A command line as a list of calls and their effects, with a picture of the disk as the command changes it.
import type { Flow } from "../shell/builtins.ts";
import { DOWNLOADED, isKnown, REMOTE, UNKNOWN } from "../shell/markers.ts";
import { asBash } from "../shell/powershell.ts";
import { type Call, pathOf } from "../shell/scope.ts";
import { readShell, type Runner } from "../shell/shell.ts";
import { memoized } from "../system/memoized.ts";
import { words } from "../system/text.ts";
import type { Effect, Program, Step } from "./effect.ts";
import { createLedger } from "./ledger.ts";
import { isRehearsal } from "./options.ts";
import { CMDLET_PROGRAMS } from "./programs/cmdlets.ts";
import { DATABASE_PROGRAMS } from "./programs/databases.ts";
import { FILE_PROGRAMS } from "./programs/files.ts";
import { FIND_PROGRAMS } from "./programs/find.ts";
import { GIT_PROGRAMS } from "./programs/git.ts";
import { INTERPRETER_PROGRAMS } from "./programs/interpreters.ts";
import { REMOTE_PROGRAMS } from "./programs/remote.ts";
import { TEXT_PROGRAMS } from "./programs/text.ts";
import { unlisted, WRAPPER_PROGRAMS } from "./programs/wrappers.ts";

const TABLES = [
  FILE_PROGRAMS,
  TEXT_PROGRAMS,
  FIND_PROGRAMS,
  WRAPPER_PROGRAMS,
  REMOTE_PROGRAMS,
  GIT_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
];

const rowFor = memoized((program: string) =>
  TABLES.flatMap(Object.entries).find(([names]) => names.includes(program) && words(names).includes(program))
    ?.[1] as Program | undefined
);

/** Every call that a command line may make, in order, with its effects. */
export function trace(
  command: string,
  { cwd, dialect }: { cwd: string; dialect: "bash" | "powershell" },
): Step[] {
  const steps: Step[] = [];
  const ledger = createLedger();

  function execute(call: Call, runner: Runner): Flow | undefined {
    const effects: Effect[] = [];
    steps.push({ call, effects });
    const ownScript = call.file.includes("/") && ledger.written(pathOf(call.scope, call.file)) !== undefined;
    const results = ((!ownScript && rowFor(call.program)) || unlisted)(call, ledger);
    // Flags after an interpreter's code are the code's own.
    const rehearsal = results.length > 0 && !call.args.some((arg) => /^-[ce]$/.test(arg)) &&
      isRehearsal(call.args);
    let flow: Flow | undefined;
    let printed = false;
    for (const result of results) {
      if (result.kind === "print") runner.print(result.text);
      else if (result.kind === "run" || result.kind === "script") {
        const options = { scope: result.scope ?? call.scope, stdin: result.stdin };
        if (result.kind === "run" && result.argv.length === 0) continue;
        const ended = result.kind === "run"
          ? runner.command(result.argv, options)
          : runner.script(result.text, options);
        if (result.shared) flow = ended;
      } else {
        if (!rehearsal) { for (const effect of ledger.record(result)) effects.push(effect); }
        continue;
      }
      printed = true;
    }
    if (!printed) runner.print(`${call.stdin.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN}\n`);
    return flow;
  }

  readShell(dialect === "powershell" ? asBash(command) : command, {
    cwd,
    machine: {
      execute,
      asFile: ledger.asFile,
      look(scope, word) {
        const path = pathOf(scope, word);
        return isKnown(path) && !path.startsWith(REMOTE) ? ledger.kindOf(path) : undefined;
      },
    },
  });
  return steps;
}

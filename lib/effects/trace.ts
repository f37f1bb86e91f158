// A command line as a list of calls and their effects, with a picture of the disk as the command changes it.
import type { Flow } from "../shell/builtins.ts";
import { DOWNLOADED, isKnown, REMOTE, UNKNOWN } from "../shell/markers.ts";
import { type Call, hostPath } from "../shell/scope.ts";
import { readShell, type Runner } from "../shell/shell.ts";
import { memoized } from "../system/memoized.ts";
import { words } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Effect, Programs, Step } from "./effect.ts";
import { createLedger } from "./ledger.ts";
import { isDryRunOrHelp } from "../shell/options.ts";
import { unlisted } from "./programs/wrappers.ts";

const MAX_COMMAND_MB = 16;

/** Shell text, and the folder that it starts in. */
export interface ShellText {
  readonly text: string;
  readonly cwd: string;
}

/** The calls that shell text may make, in order, with the effects that `tables` know of. */
export function trace({ text, cwd }: ShellText, tables: readonly Programs[]): Step[] {
  if (text.length > MAX_COMMAND_MB << 20) {
    throw new Unavailable(`The command is over the limit of ${MAX_COMMAND_MB} MB`);
  }
  const rows = tables.flatMap((table) => Object.entries(table));
  const rowFor = memoized((program: string) =>
    rows.find(([names]) => names.includes(program) && words(names).includes(program))?.[1]
  );
  const steps: Step[] = [];
  const ledger = createLedger();

  function execute(call: Call, runner: Runner): Flow | undefined {
    const effects: Effect[] = [];
    steps.push({ call, effects });
    const ownScript = call.file.includes("/") &&
      ledger.written(hostPath(call.scope, call.file)) !== undefined;
    const results = ((!ownScript && rowFor(call.program)) || unlisted)(call, ledger);
    // Flags after an interpreter's code are the code's own.
    const rehearsal = results.length > 0 && !call.args.some((arg) => /^-[ce]$/.test(arg)) &&
      isDryRunOrHelp(call.args);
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
        for (const effect of rehearsal ? [] : ledger.record(result)) effects.push(effect);
        continue;
      }
      printed = true;
    }
    if (!printed) runner.print(`${call.stdin.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN}\n`);
    return flow;
  }

  readShell(text, {
    cwd,
    machine: {
      execute,
      asFile: ledger.asFile,
      look(scope, word) {
        const path = hostPath(scope, word);
        return isKnown(path) && !path.startsWith(REMOTE) ? ledger.kindOf(path) : undefined;
      },
    },
  });
  return steps;
}

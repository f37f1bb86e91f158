// A command line as a list of calls and their effects, with a picture of the disk as the command changes it.
import type { Flow } from "../shell/flow.ts";
import type { Original } from "../shell/frame.ts";
import { DOWNLOADED, isKnown, REMOTE, TOO_MANY, UNKNOWN } from "../shell/markers.ts";
import { type Call, hostPath } from "../shell/scope.ts";
import { readShell, type Runner } from "../shell/shell.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Control, Effect, Program, ScriptAccess, Step } from "./effect.ts";
import { createLedger } from "./ledger.ts";
import { createSecretFollower } from "./leaks/follow.ts";

const MAX_COMMAND_MB = 16;

/** Shell text, and the folder that it starts in. */
export interface ShellText {
  readonly text: string;
  readonly cwd: string;
}

const CONTROLS: readonly string[] = ["print", "run", "script", "at-exit"] satisfies Control["kind"][];

export function isControl(result: Effect | Control): result is Control {
  return CONTROLS.includes(result.kind);
}

/** The calls that shell text may make, in order, with the effects that `program` gives each. */
export function trace(
  { text, cwd, original }: ShellText & { readonly original?: Original },
  { program, scripts }: { program: Program; scripts: Omit<ScriptAccess, "outputOf"> },
): Step[] {
  if (text.length > MAX_COMMAND_MB << 20) {
    throw new Unavailable(`The command is over the limit of ${MAX_COMMAND_MB} MB`);
  }
  const steps: Step[] = [];
  const ledger = createLedger();
  const followSecrets = createSecretFollower();

  function execute(call: Call, runner: Runner): Flow | undefined {
    const effects: Effect[] = [];
    steps.push({ call, effects });
    const results = followSecrets(
      call,
      program(call, ledger, { ...scripts, outputOf: runner.outputOf }),
      ledger,
    );
    assertFollowed(call, results);
    let flow: Flow | undefined;
    for (const result of results) {
      if (!isControl(result)) { for (const effect of ledger.record(result)) effects.push(effect); }
      else if (result.kind === "print") runner.print(result.text, result);
      else if (result.kind === "at-exit") runner.atExit(result.text);
      else {
        const ended = start(result, { call, runner });
        if (result.shared) flow = ended;
      }
    }
    if (!results.some(isControl)) {
      const carried = [DOWNLOADED, TOO_MANY].find((mark) => call.stdin.includes(mark));
      runner.print(`${carried ?? UNKNOWN}\n`);
    }
    return flow;
  }

  function start(
    control: Control & { kind: "run" | "script" },
    { call, runner }: { call: Call; runner: Runner },
  ): Flow | undefined {
    try {
      if (control.kind === "script") return runner.script(control.text, control);
      return control.argv.length > 0 ? runner.command(control.argv, control) : undefined;
    } catch (error) {
      // Whether that matters for a script on disk depends on whose text it is, so it is left to the guard.
      const { source } = control;
      if (!source || !(error instanceof Unavailable) || error.fault === "timeout") throw error;
      steps.push({
        call: { ...call, parent: call, source },
        effects: [{ kind: "unread", reason: error.message }],
      });
    }
  }

  readShell(text, {
    cwd,
    original,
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

/** Throws if a call does something with values that were too many to follow, or is itself one of them. */
function assertFollowed(
  { file, args, scope, stdin, writers }: Call,
  results: readonly (Effect | Control)[],
): void {
  const acts = results.some((result) => !isControl(result));
  const words = acts ? [file, scope.cwd, ...args, ...writers ? [] : [stdin]] : [file];
  if (words.some((word) => word.includes(TOO_MANY))) {
    throw new Unavailable("It acts on more files or values than the limit for following each of them");
  }
}

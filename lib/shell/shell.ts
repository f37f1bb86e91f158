// The entry to this folder: shell text in, calls out. Nothing is ever executed.
import { checkTime } from "../system/deadline.ts";
import { Unavailable } from "../system/unavailable.ts";
import { BUILTINS, eitherWay, type Flow, type Look, succeeding } from "./builtins.ts";
import type { Frame, Shell } from "./frame.ts";
import { UNKNOWN } from "./markers.ts";
import { type Call, programName, type Scope } from "./scope.ts";
import { deeper, walk, walkScript } from "./walk.ts";

const MAX_CALLS = 100_000;
const MAX_LOOP_ROUNDS = 3_000;

/** Programs that hardly ever fail, so that `mkdir x && cd x; …` is taken to continue in x. */
const RELIABLE = /^(mkdir|rm|cp|mv|touch|echo|printf|cat|tee|pwd|git|chmod|mktemp|true|:)$/;

/** How a program starts other commands, and what it prints. */
export interface Runner {
  print(text: string): void;
  /** Follows one command. */
  command(argv: readonly string[], options: { scope: Scope; stdin?: string }): Flow;
  /** Follows shell text. */
  script(text: string, options: { scope: Scope; stdin?: string }): Flow;
}

/** Whoever knows what programs do. */
export interface Machine {
  /** Notes a call. It returns a flow only where the call changes the calling shell, as `eval` does. */
  execute(call: Call, runner: Runner): Flow | undefined;
  readonly look: Look;
  readonly asFile: Shell["asFile"];
}

/** Hands every call that a command line may make to `machine`, in order. */
export function readShell(text: string, { cwd, machine }: { cwd: string; machine: Machine }): void {
  const shell: Shell = {
    functions: new Map(),
    calls: [],
    roundsLeft: MAX_LOOP_ROUNDS,
    walk,
    asFile: machine.asFile,
    call([file, ...args], { scope, frame, text, globbed }, writers) {
      const { stdin, parent, capturedBy, afterFailure } = frame;
      // A quoted ">" is a program's name, and no redirect.
      const program = writers ? file : programName(file).replace(/^[<>]/, "\\$&");
      const inherited = { stdin, parent, capturedBy, afterFailure };
      const call: Call = { program, file, args, scope, text, globbed, writers, ...inherited };
      if (shell.calls.push(call) > MAX_CALLS) {
        throw new Unavailable(`It runs more than the limit of ${MAX_CALLS} commands`);
      }
      checkTime();

      const child = (stdin = call.stdin): Frame => ({ ...frame, stdin, parent: call });
      const flow = machine.execute(call, {
        print: (text) => void frame.stdout.push(text),
        command: (argv, { scope, stdin }) =>
          shell.call(argv, { scope, frame: deeper(child(stdin)), text, globbed }),
        script: (text, { scope, stdin }) => walkScript(text, scope, child(stdin)),
      });
      if (flow) return flow;
      const builtin = BUILTINS.get(call.program);
      return builtin?.(call, machine.look) ??
        (RELIABLE.test(call.program) ? succeeding(scope) : eitherWay(scope));
    },
  };
  walkScript(text, { cwd }, { shell, stdin: UNKNOWN, stdout: [], depth: 0, inside: [] });
}

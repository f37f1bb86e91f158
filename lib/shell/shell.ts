// The entry to this folder: shell text in, calls out. Nothing is ever executed.
import { checkTime } from "../system/deadline.ts";
import { Unavailable } from "../system/unavailable.ts";
import { BUILTINS } from "./builtins.ts";
import { distinct, eitherWay, type Flow, succeeding } from "./flow.ts";
import { deeper, emptyStream, inOwnProcess, noJumps } from "./frame.ts";
import type { Frame, Look, Original, Shell, Site } from "./frame.ts";
import { UNKNOWN } from "./markers.ts";
import { type Call, programName, type Scope, type ScriptSource } from "./scope.ts";
import { walk, walkScript } from "./walk.ts";

const MAX_CALLS = 100_000;
const MAX_CALLS_IN_SCRIPT = 20_000;
const SECONDS_FOR_SCRIPT = 4;
const MAX_LOOP_ROUNDS = 20_000;

/** Programs that hardly ever fail, so that `mkdir x && cd x; …` is taken to continue in x. */
const RELIABLE = /^(mkdir|rm|cp|mv|touch|echo|cat|tee|pwd|git|chmod|mktemp)$/;

/** How a program starts another command. What is not given is as for the program itself. */
export interface Start {
  readonly scope?: Scope;
  readonly stdin?: string;
  /** It runs in the calling shell, and can change its folder and variables. */
  readonly shared?: boolean;
  /** The file that it stands in. */
  readonly source?: ScriptSource;
  readonly original?: Original;
}

/** How a program starts other commands, and what it prints. */
export interface Runner {
  /** With `typed`, the text stands in the command itself. */
  print(text: string, options?: { typed?: boolean }): void;
  /** Follows one command. */
  command(argv: readonly string[], start: Start): Flow;
  /** Follows shell text. */
  script(text: string, start: Start): Flow;
  /** Follows shell text whose output the program takes for itself, and returns that. */
  outputOf(text: string, start: Start): string;
  /** Follows shell text when the calling shell ends. */
  atExit(text: string): void;
}

/** Whoever knows what programs do. */
export interface Machine {
  /** Notes a call. It returns a flow only where the call changes the calling shell, as `eval` does. */
  execute(call: Call, runner: Runner): Flow | undefined;
  readonly look: Look;
  readonly asFile: Shell["asFile"];
}

/** Hands every call that a command line may make to `machine`, in order. */
export function readShell(
  text: string,
  { cwd, machine, original }: { cwd: string; machine: Machine; original?: Original },
): void {
  const shell: Shell = {
    calls: [],
    roundsLeft: MAX_LOOP_ROUNDS,
    walk,
    asFile: machine.asFile,
    look: machine.look,
    call(argv, site, writers) {
      const { scope, frame } = site;
      const call = callOf(argv, { site, writers });
      if (shell.calls.push(call) > frame.maxCalls) {
        const limit = frame.source ? MAX_CALLS_IN_SCRIPT : MAX_CALLS;
        throw new Unavailable(`It runs more than the limit of ${limit} commands`);
      }
      if (Date.now() > (frame.giveUpAt ?? Infinity)) {
        throw new Unavailable(`It could not be followed within the limit of ${SECONDS_FOR_SCRIPT} s`);
      }
      checkTime();
      return machine.execute(call, runnerFor(call, site)) ?? BUILTINS.get(call.program)?.(call, frame) ??
        (RELIABLE.test(call.program) ? succeeding(scope) : eitherWay(scope));
    },
  };
  const top: Frame = {
    shell,
    process: { functions: new Map(), traps: [], exits: noJumps() },
    stdin: { text: UNKNOWN, typed: false },
    stdout: emptyStream(),
    shown: true,
    depth: 0,
    maxCalls: MAX_CALLS,
    inside: [],
    original,
  };
  inOwnProcess(top, (frame) => walkScript(text, { cwd }, frame));
}

function callOf(
  [file, ...args]: readonly string[],
  { site: { scope, frame, text, globbed }, writers }: { site: Site; writers: Call["writers"] },
): Call {
  const { stdin, parent, capturedBy, afterFailure, shown, source } = frame;
  return {
    // A quoted ">" is a program's name, and no redirect.
    program: writers ? file : programName(file).replace(/^[<>]/, "\\$&"),
    file,
    args,
    scope,
    text,
    globbed,
    writers,
    stdin: stdin.text,
    stdinIsTyped: stdin.typed,
    parent,
    capturedBy,
    afterFailure,
    shown,
    source,
  };
}

function runnerFor(call: Call, { frame, text, globbed }: Site): Runner {
  const { shell } = frame;
  const childFrame = ({ stdin, source, original }: Start): Frame => ({
    ...frame,
    parent: call,
    stdin: stdin === undefined || stdin === call.stdin ? frame.stdin : { text: stdin, typed: false },
    source: source ?? frame.source,
    original,
    giveUpAt: frame.giveUpAt ?? (source && Date.now() + SECONDS_FOR_SCRIPT * 1000),
    maxCalls: source ? Math.min(frame.maxCalls, shell.calls.length + MAX_CALLS_IN_SCRIPT) : frame.maxCalls,
  });
  const inChildShell = (script: string, { scope = call.scope }: Start, child: Frame) =>
    inOwnProcess({ ...child, inside: [] }, (frame) => walkScript(script, scope, frame));
  return {
    print(text, { typed = false } = {}) {
      frame.stdout.text += text;
      frame.stdout.typed &&= typed || text === "";
    },
    command: (argv, start) =>
      shell.call(argv, { scope: start.scope ?? call.scope, frame: deeper(childFrame(start)), text, globbed }),
    script(script, start) {
      if (!start.shared) {
        inChildShell(script, start, childFrame(start));
        return eitherWay(call.scope);
      }
      // `return` ends a sourced file, and in `eval` it ends the function around it.
      const returns = noJumps();
      const child = { ...childFrame(start), returns: start.source ? returns : frame.returns };
      const { ok, failed } = walkScript(script, start.scope ?? call.scope, child);
      return { ok: distinct([...ok, ...returns.ok]), failed: distinct([...failed, ...returns.failed]) };
    },
    outputOf(script, start) {
      const stdout = emptyStream();
      inChildShell(script, start, { ...childFrame(start), stdout, shown: false });
      return stdout.text;
    },
    atExit(script) {
      frame.process.traps.push((ends) => {
        for (const scope of distinct(ends.length > 0 ? ends : [call.scope])) {
          walkScript(script, { ...scope, opaque: true }, childFrame({}));
        }
      });
    },
  };
}

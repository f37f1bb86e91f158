import { basename } from "@std/path/posix";
import { adopt, endChild, expectOrphans } from "./children.ts";
import { checkTime } from "./deadline.ts";
import { launch, which } from "./programs.ts";
import { oneLine } from "./text.ts";
import { reasonOf, Unavailable } from "./unavailable.ts";

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  /** Added to the environment. Undefined keeps the person's own value where Tenter would set another. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly seconds?: number;
  /** For a project's own tests and commands: only the end of the output is kept, and orphans are hunted down. */
  readonly killOrphans?: boolean;
  /** With `killOrphans`: more of the output is kept, for a runner that reports on stdout. */
  readonly wholeOutput?: boolean;
}

export interface Result {
  readonly name: string;
  readonly code: number;
  readonly bytes: Uint8Array;
  readonly stdout: string;
  readonly stderr: string;
}

const MAX_OUTPUT_MB = 64;
const TAIL_BYTES = 1 << 20;
const PIPE_GRACE_MS = 100;

/** Variables that would colour a tool's output, divert it, or point git at another repository. */
const UNSET = [
  "FORCE_COLOR",
  "CLICOLOR_FORCE",
  "RUFF_OUTPUT_FILE",
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
];
const SET = { NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1", PYTHONUTF8: "1" };

/** The one way to run a program: from an argument list, with closed stdin and a deadline. */
export async function run(argv: readonly string[], options: RunOptions = {}): Promise<Result> {
  const { killOrphans = false } = options;
  const seconds = Math.min(options.seconds ?? 10, checkTime());
  const name = basename(argv[0]).replace(/\.(exe|cmd|bat)$/i, "");
  const child = spawn(argv, options);
  if (killOrphans) expectOrphans();
  if (options.input !== undefined) {
    const writer = child.stdin.getWriter();
    // A tool may exit without reading; its exit code tells why.
    writer.write(new TextEncoder().encode(options.input)).then(() => writer.close()).catch(() => {});
  }

  const { promise: stopped, reject: stop } = Promise.withResolvers<never>();
  const flooded = () => stop(new Unavailable(`${name} printed more than ${MAX_OUTPUT_MB} MB`));
  const keepsTail = killOrphans && !options.wholeOutput;
  const [out, err] = [child.stdout, child.stderr].map((pipe) =>
    collect(pipe, keepsTail ? undefined : flooded)
  );
  after(seconds * 1000).then(() =>
    stop(new Unavailable(`${name} did not finish in ${Math.ceil(seconds)} s`, "timeout"))
  );
  try {
    const { code, signal } = await Promise.race([child.status, stopped]);
    // An orphan can hold the pipes open long after the program has ended. One quiet spell may only mean that
    // this process was busy, so it takes two in a row to give up on more output.
    const closed = Promise.all([out.done, err.done]);
    for (let quiet = 0, seen = -1; !await Promise.race([closed, after(PIPE_GRACE_MS), stopped]);) {
      expectOrphans();
      [quiet, seen] = [seen === out.reads() + err.reads() ? quiet + 1 : 0, out.reads() + err.reads()];
      if (quiet === 2) break;
    }
    if (signal && !killOrphans) throw new Unavailable(`${name} was ended by ${signal}`);
    const bytes = out.bytes();
    return { name, code, bytes, stdout: decode(bytes), stderr: decode(err.bytes()) };
  } finally {
    endChild(child);
  }
}

/** The error for a program that ended in a way that is no answer. */
export function failure({ name, code, stderr, stdout }: Result): Unavailable {
  return new Unavailable(`${name} failed (exit ${code}): ${oneLine(stderr || stdout, 300)}`, "setup");
}

function spawn([name, ...rest]: readonly string[], { cwd, env, input }: RunOptions): Deno.ChildProcess {
  for (const variable of UNSET) Deno.env.delete(variable);
  const path = /[/\\]/.test(name) ? which(name, [cwd ?? Deno.cwd()]) : which(name);
  if (!path) throw new Unavailable(`${name} was not found`, "setup");
  const { program, ...how } = launch([path, ...rest]);
  const stdin = input === undefined ? "null" : "piped";
  const pipes = { stdin, stdout: "piped", stderr: "piped" } as const;
  const variables = Object.entries({ ...SET, ...env }).filter(([, value]) => value !== undefined);
  const options = { ...how, ...pipes, cwd, env: Object.fromEntries(variables) as Record<string, string> };
  try {
    return adopt(() => new Deno.Command(program, options).spawn());
  } catch (error) {
    throw new Unavailable(`${name} could not be started: ${reasonOf(error)}`, "setup");
  }
}

/** `setTimeout` would load Node's timers on Deno 2.9, which takes 3.5 ms. */
function after(ms: number): Promise<void> {
  return new Promise((resolve) =>
    AbortSignal.timeout(Math.ceil(ms)).addEventListener("abort", () => resolve())
  );
}

/** Gathers what a pipe delivers. Without `flooded`, only the tail is kept. */
function collect(
  pipe: ReadableStream<Uint8Array>,
  flooded?: () => void,
): { done: Promise<void>; bytes(): Uint8Array; reads(): number } {
  const chunks: Uint8Array[] = [];
  let [size, reads] = [0, 0];
  const done = (async () => {
    // Left to itself, a stream would take 64 KB for each read, however little arrives.
    const reader = pipe.getReader({ mode: "byob" });
    for (let buffer = new ArrayBuffer(1 << 16);; reads++) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      chunks.push(value.slice());
      size += value.length;
      buffer = value.buffer;
      while (!flooded && size - chunks[0].length > TAIL_BYTES) size -= chunks.shift()!.length;
      if (size > MAX_OUTPUT_MB << 20) return flooded?.();
    }
  })();
  const bytes = () => {
    const all = new Uint8Array(size);
    chunks.reduce((offset, chunk) => (all.set(chunk, offset), offset + chunk.length), 0);
    return all;
  };
  return { done, bytes, reads: () => reads };
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

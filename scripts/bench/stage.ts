// What the benchmark's comparisons share.
import { bundle, compile } from "../compile.ts";
import { BINARY, BUNDLE, createSandbox, PROMPT, type RunOptions, type Sandbox } from "../sandbox.ts";
import { nodeModules, pythonFolder } from "../tools.ts";
import { CACHE, EXE, must } from "../workspace.ts";
import type { Contender } from "./measure.ts";

export interface Stage {
  readonly box: Sandbox;
  /** The command line that `tenter install` registered for a hook on an event. */
  handler(event: string, hook: string): string[];
  /** Prepares a run that gets this event. */
  sends(fields: Record<string, unknown>): () => RunOptions;
}

/** Runs a comparison in a fresh project with Tenter installed. */
export async function staged(
  body: (stage: Stage) => Promise<void>,
  flags: readonly string[] = [],
): Promise<void> {
  const box = createSandbox();
  try {
    await box.tenter(["install", ...flags]);
    const { hooks } = JSON.parse(box.read(".claude/settings.local.json"));
    const handler = (event: string, hook: string) => {
      const entries: { command: string; args: string[] }[] = hooks[event].flatMap((
        group: { hooks: unknown[] },
      ) => group.hooks);
      const { command, args } = entries.find(({ args }) => args.includes(hook))!;
      return [command, ...args];
    };
    await body({ box, handler, sends: (fields) => () => ({ input: box.event(fields) }) });
  } finally {
    box.remove();
  }
}

const emptyBundle = bundle("scripts/bench/empty.ts");
const emptyBinary = compile(emptyBundle, { output: `${CACHE}/empty${EXE}` });
const nothing = () => ({ input: "{}" });

export const EMPTY: Contender = { name: "empty program", argv: [emptyBinary], prepare: nothing };
export const EMPTY_CURRENT: Contender = {
  name: "empty bundle on Deno 2.9",
  argv: BUNDLE.with(-1, emptyBundle),
  prepare: nothing,
};

/** Prepares a run as the first of its turn. */
export function inNewTurn(box: Sandbox, prepare: Contender["prepare"]): Contender["prepare"] {
  return async (round) => {
    await box.hook("stop-gate", PROMPT);
    return await prepare!(round);
  };
}

/** A registered handler as a bundle on the current Deno. */
export function onCurrentDeno(argv: readonly string[]): string[] {
  return argv.flatMap((arg) => (arg === BINARY ? BUNDLE : arg));
}

/** The text of a module of Python's standard library. */
export function pythonModule(name: string): string {
  return must([
    `${pythonFolder()}/python`,
    "-c",
    `import inspect, ${name}; print(inspect.getsource(${name}), end="")`,
  ]);
}

/** About 500 lines of someone else's JavaScript. */
export function realScript(): string {
  return Deno.readTextFileSync(`${nodeModules()}/eslint/lib/rules/prefer-const.js`);
}

// Reads someone else's hook, and the scripts that it names. Nothing of it is run.
import type { FoundHandler } from "../agents/settings.ts";
import { stepsOf } from "../effects/programs/programs.ts";
import type { Project } from "../project/project.ts";
import { isKnown } from "../shell/markers.ts";
import { type Call, shellPath } from "../shell/scope.ts";
import { textOf } from "../system/files.ts";
import { absolute, below } from "../system/paths.ts";
import { commandLine } from "../system/text.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** Made-up folders, which show what a path was built from. */
const PROJECT_DIR = "/project-folder";
const ANY_CWD = "/any/working/folder";

const SHELLS = /^(sh|bash|zsh|dash|source|\.)$/;
const SCRIPT_RUNNERS = /^(python|node|tsx|ts-node|bun|deno|uv|ruby|perl|php)$/;
const SCRIPT_NAME = /\/|\.(sh|py|[cm]?[jt]s|rb|pl)$/;
const MAX_SCRIPT_BYTES = 1 << 20;

/** A script that a hook names. */
export interface HookScript {
  /** As it was written. */
  readonly typed: string;
  /** Where it is for a conversation that starts at the project's root. */
  readonly path: string;
  readonly isRelative: boolean;
  /** No interpreter is named, so it needs the executable bit. */
  readonly runsItself: boolean;
  readonly text?: string;
}

/** The hook's command, or one of its scripts, without comments. */
export interface HookCode {
  readonly script?: HookScript;
  readonly text: string;
  /** Empty where it is not shell. */
  readonly calls: readonly Call[];
}

/** Someone else's hook, as far as reading shows. */
export interface OtherHook {
  readonly handler: FoundHandler;
  readonly command: string;
  readonly scripts: readonly HookScript[];
  readonly code: readonly HookCode[];
  /** Whether the shell would split `$CLAUDE_PROJECT_DIR` at a space. */
  readonly hasUnquotedProjectDir: boolean;
}

/** What is wrong with a hook. `at` is where in its code. */
export type HookFault = Pick<Diagnosis, "id" | "message" | "fix"> & {
  readonly level?: "info";
  readonly at?: { code: HookCode; offset: number };
};

/** Looks for one kind of fault. `ours` names the hooks of Tenter's that run. */
export type HookCheck = (hook: OtherHook, ours: readonly string[]) => HookFault[];

/** The calls that a shell text itself spells out; none if it does not parse. */
async function callsOf(text: string, projectDir = PROJECT_DIR): Promise<Call[]> {
  try {
    const steps = await stepsOf({
      text: `CLAUDE_PROJECT_DIR='${projectDir}'\n${text}`,
      cwd: ANY_CWD,
      dialect: "bash",
    });
    return steps.map(({ call }) => call).filter(({ source }) => !source);
  } catch {
    return [];
  }
}

/** Reads a handler of type "command". */
export async function readHook(handler: FoundHandler, { root }: Project): Promise<OtherHook> {
  const { command, args } = handler.entry as { command: string; args?: unknown };
  const fillIn = (arg: unknown) => String(arg).replaceAll("${CLAUDE_PROJECT_DIR}", PROJECT_DIR);
  const text = Array.isArray(args) ? commandLine([command, ...args].map(fillIn)) : command;
  const calls = await callsOf(text);
  const named = calls.flatMap((call) => scriptOf(call, root) ?? []);
  const scripts = named.filter(({ path }, index) =>
    named.findIndex((other) => other.path === path) === index
  );
  const scriptCode = await Promise.all(scripts.filter(isReadable).map(codeOf));

  const isSplit = ({ file, args }: Call) =>
    !/^(echo|printf)$/.test(file) && [file, ...args].some((word) => /(^|=)\/project$/.test(word));
  const hasUnquotedProjectDir = (await callsOf(text, "/project folder")).some(isSplit);
  return { handler, command, scripts, code: [{ text, calls }, ...scriptCode], hasUnquotedProjectDir };
}

/** The script that a call runs, if it runs one. */
function scriptOf({ program, args, file, parent, scope }: Call, root: string): HookScript | undefined {
  const isShell = SHELLS.test(program);
  if (isShell && args.includes("-c")) return undefined;
  const typed = isShell ? args.find((arg) => !arg.startsWith("-")) : file;
  const runsItself = !isShell && !SCRIPT_RUNNERS.test(parent?.program ?? "");
  if (!typed || !(runsItself ? typed.includes("/") : SCRIPT_NAME.test(typed))) return undefined;
  const resolved = shellPath(scope, typed);
  if (!isKnown(resolved)) return undefined;
  const fromCwd = below(ANY_CWD, resolved);
  const inProject = fromCwd ?? below(PROJECT_DIR, resolved);
  const path = inProject === undefined ? resolved : absolute(root, inProject);
  return { typed, path, isRelative: fromCwd !== undefined, runsItself, text: textOf(path, MAX_SCRIPT_BYTES) };
}

function isReadable({ text, path }: HookScript): boolean {
  return text !== undefined && !text.includes("\0") && !path.includes("/node_modules/");
}

async function codeOf(script: HookScript): Promise<HookCode> {
  const source = script.text!.replaceAll("\r\n", "\n");
  const text = source.replace(/^[ \t]*(#|\/\/).*$|[ \t]# [^"'\n]*$/gm, "");
  const isShell = source.startsWith("#!")
    ? /^#!.*\b(ba|z|da)?sh\b/.test(source)
    : !/\.(py|[cm]?[jt]s|rb|pl|ps1)$/.test(script.path);
  return { script, text, calls: isShell ? await callsOf(text) : [] };
}

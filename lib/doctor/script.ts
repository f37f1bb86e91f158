// Reads someone else's hook, and the scripts that it names. Nothing of it is run.
import { stepsOf } from "../effects/programs/programs.ts";
import type { Project } from "../project/project.ts";
import type { Registered } from "../agents/settings.ts";
import { isKnown } from "../shell/markers.ts";
import { type Call, shellPath } from "../shell/scope.ts";
import { textOf } from "../system/files.ts";
import { absolute, below } from "../system/paths.ts";
import { commandLine } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** Stand-ins that show how a path was made. The space shows whether the variable was quoted. */
const PROJECT_DIR = "/project folder";
const ANY_CWD = "/any/working/folder";

const SHELLS = /^(sh|bash|zsh|dash|source|\.)$/;
const SCRIPT_RUNNERS = /^(python|node|tsx|ts-node|bun|deno|uv|ruby|perl|php)$/;

/** A script that a hook names. */
export interface HookScript {
  /** As it was written, and where it is for a conversation that starts at the project's root. */
  readonly typed: string;
  readonly path: string;
  readonly relative: boolean;
  /** Started by itself, so that it needs the executable bit. */
  readonly direct: boolean;
  readonly text?: string;
}

/** The hook's command, or one of its scripts, without comments. */
export interface Code {
  readonly script?: HookScript;
  readonly text: string;
  /** Empty where it is not shell. */
  readonly calls: readonly Call[];
}

export interface Reading {
  readonly registered: Registered;
  readonly command: string;
  readonly scripts: readonly HookScript[];
  readonly code: readonly Code[];
  /** Whether `$CLAUDE_PROJECT_DIR` is split at a space. */
  readonly splits: boolean;
}

/** `at` is where in a script the fault lies. */
export type Fault = Pick<Diagnosis, "id" | "message" | "fix"> & {
  readonly level?: "info";
  readonly at?: { code: Code; offset: number };
};

export type Recipe = (reading: Reading, ours: readonly string[]) => Fault[];

function callsOf(text: string): Call[] {
  const steps = attempt(() =>
    stepsOf({ text: `CLAUDE_PROJECT_DIR='${PROJECT_DIR}'\n${text}`, cwd: ANY_CWD, dialect: "bash" })
  );
  return steps?.map(({ call }) => call) ?? [];
}

/** Reads a handler of type "command". */
export function readHandler(registered: Registered, { root }: Project): Reading {
  const { command, args } = registered.handler as { command: string; args?: unknown[] };
  const execForm = Array.isArray(args) &&
    commandLine(
      [command, ...args.map(String)].map((arg) => arg.replaceAll("${CLAUDE_PROJECT_DIR}", PROJECT_DIR)),
    );
  const calls = callsOf(execForm || command);
  // For finding the scripts, read it as it works in a project with no space in its path.
  const whole = execForm
    ? calls
    : callsOf(command.replace(/^/, `CLAUDE_PROJECT_DIR=${PROJECT_DIR.replace(" ", "_")}\n`));
  const scripts = whole.flatMap((call): HookScript[] => {
    const word = SHELLS.test(call.program)
      ? !call.args.includes("-c") && call.args.find((arg) => arg[0] !== "-")
      : call.file;
    const interpreted = word !== call.file || SCRIPT_RUNNERS.test(call.parent?.program ?? "");
    if (
      !word || !isKnown(shellPath(call.scope, word)) ||
      !(interpreted ? /\/|\.(sh|py|[cm]?[jt]s|rb|pl)$/ : /\//).test(word)
    ) return [];
    const seen = shellPath(call.scope, word).replace(PROJECT_DIR.replace(" ", "_"), PROJECT_DIR);
    const inside = below(ANY_CWD, seen) ?? below(PROJECT_DIR, seen);
    const path = inside === undefined ? seen : absolute(root, inside);
    return [{
      typed: word,
      path,
      relative: below(ANY_CWD, seen) !== undefined,
      direct: !interpreted,
      text: textOf(path, 1 << 20),
    }];
  });
  const distinct = [...new Map(scripts.toReversed().map((script) => [script.path, script])).values()];

  const code = distinct.flatMap((script): Code[] => {
    if (script.text === undefined || script.text.includes("\0") || script.path.includes("/node_modules/")) {
      return [];
    }
    const text = script.text.replaceAll("\r\n", "\n").replace(/^[ \t]*(#|\/\/).*$|[ \t]# [^"'\n]*$/gm, "");
    const isShell = /^#!.*\b(ba|z|da)?sh\b/.test(script.text) ||
      (!script.text.startsWith("#!") && !/\.(py|[cm]?[jt]s|rb|pl|ps1)$/.test(script.path));
    return [{ script, text, calls: isShell ? callsOf(text) : [] }];
  });
  const splits = calls.some(({ file, args }) =>
    [file, ...args].some((word) => /(^|=)\/project$/.test(word)) && !/^(echo|printf)$/.test(file)
  );
  return {
    registered,
    command,
    scripts: distinct,
    code: [{ text: execForm || command, calls: whole }, ...code],
    splits,
  };
}

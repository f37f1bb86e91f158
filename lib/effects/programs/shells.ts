// Shells, and the scripts that they are given.
import { DOWNLOADED, isKnown, UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import { bound, type Call, hostPath, type Scope, type ScriptSource } from "../../shell/scope.ts";
import type { Control, Disk, Program, Programs, ScriptAccess } from "../effect.ts";
import { isInterpreter } from "../script_files.ts";
import { pipedFileIn } from "./text.ts";

/** A script's text. One that was typed has no `source`. */
export interface ScriptText {
  readonly text: string;
  readonly source?: ScriptSource;
}

/** The code on stdin, or in a file that the same command wrote or that is on disk. */
export function codeIn(
  call: Call,
  { file, disk, scripts }: { file: string | undefined; disk: Disk; scripts: ScriptAccess },
): ScriptText | undefined {
  if (file === undefined || file === "-" || file === "/dev/stdin") {
    return codeOf(call.stdin, { call, disk, scripts });
  }
  return codeAt(hostPath(call.scope, file), { call, disk, scripts });
}

/** Text as code. It may be a file's content, as it is in `eval "$(cat file)"`. */
function codeOf(text: string, where: { call: Call; disk: Disk; scripts: ScriptAccess }): ScriptText {
  const file = pipedFileIn(text);
  return (file && codeAt(file, where)) || { text };
}

function codeAt(
  path: string,
  { call, disk, scripts }: { call: Call; disk: Disk; scripts: ScriptAccess },
): ScriptText | undefined {
  const written = disk.written(path);
  const copied = written === undefined ? path : pipedFileIn(written);
  if (!copied) return { text: written! };
  const text = isRunning(call, { file: copied }) ? undefined : scripts.textOf(copied);
  return text === undefined ? undefined : { text, source: { file: copied } };
}

/** Whether a script is what leads to a call, twice over. Once may be a script that starts itself with other arguments. */
export function isRunning(call: Call, { file, part }: ScriptSource): boolean {
  const running = new Set<ScriptSource>();
  for (let inner: Call | undefined = call; inner; inner = inner.parent) {
    if (inner.source?.file === file && inner.source.part === part) running.add(inner.source);
  }
  return running.size > 1;
}

/** A child shell: it has its own `$0` and arguments, and does not inherit `set -e` or `set -u`. */
export function childScope(scope: Scope, [name = "bash", ...args]: readonly string[]): Scope {
  return bound(bound({ ...scope, exitsOnError: false, exitsOnUnset: false }, "0", [name]), "@", args);
}

export const shell: Program = (call, disk, scripts) => {
  const options = optionsOf(call.args, { valued: "o O rcfile init-file", leading: true });
  if (options.has("n version")) return [];
  const { operands } = options;
  const isInline = options.has("c command");
  const fromFile = !isInline && !options.has("s");
  const code = isInline
    ? codeOf(operands[0] ?? "", { call, disk, scripts })
    : codeIn(call, { file: fromFile ? operands[0] : undefined, disk, scripts });
  if (!code) return [];
  const scope = childScope(
    call.scope,
    isInline ? operands.slice(1) : fromFile ? operands : ["bash", ...operands],
  );
  const stdin = code.text === call.stdin ? UNKNOWN : call.stdin;
  return [{ kind: "script", ...code, scope: { ...scope, exitsOnError: options.has("e") }, stdin }];
};

/** Runs text in the calling shell. Where the text is unknown, it may have set any variable. */
function inThisShell(code: ScriptText | undefined, scope: Scope): Control[] {
  const opaque = code === undefined || !isKnown(code.text);
  return [{ kind: "script", text: "", ...code, scope: opaque ? { ...scope, opaque } : scope, shared: true }];
}

/** What a call does whose program is a script, or was downloaded. Nothing for any other. */
export const startsScript: Program = (call, disk, scripts) => {
  const { file, args, parent } = call;
  if (file.includes(DOWNLOADED) && parent) return [{ kind: "run-download" }];
  // An interpreter has read its script already, and starts it only so that it may be known by name.
  if (!file.includes("/") || (parent && isInterpreter(parent.program) && parent.args.includes(file))) {
    return [];
  }
  const code = codeIn(call, { file, disk, scripts });
  // A downloaded program is not a script that was piped into a shell.
  if (!code || (code.text.startsWith(DOWNLOADED) && !file.endsWith("sh"))) return [];
  const [, shebang = "sh"] = /^#! *(?:\S*env +(?:-S *)?)?(\S.*)/.exec(code.text) ?? [];
  return [{ kind: "run", argv: [...shebang.trim().split(/\s+/), file, ...args] }];
};

export const SHELL_PROGRAMS: Programs = {
  "sh bash zsh dash ksh ash fish": shell,
  eval: (call, disk, scripts) =>
    inThisShell(codeOf(call.args.join(" "), { call, disk, scripts }), call.scope),
  "source .": (call, disk, scripts) => {
    const [file = "", ...args] = call.args;
    const scope = args.length > 0 ? bound(call.scope, "@", args) : call.scope;
    return inThisShell(codeIn(call, { file, disk, scripts }), scope);
  },
  trap: ({ args }) => [{ kind: "at-exit", text: optionsOf(args).operands[0] ?? "" }],
};

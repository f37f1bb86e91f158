import { basename } from "@std/path/posix";
import { homeFolder } from "../system/folders.ts";
import { absolute, below, contains } from "../system/paths.ts";
import { isKnown, REMOTE, UNKNOWN } from "./markers.ts";

/** Another machine or a container. Paths outside `mounts` lie below `disk`. */
export interface Elsewhere {
  readonly disk: string;
  readonly mounts: readonly { readonly inside: string; readonly outside: string }[];
}

/** Another machine, whose files cannot be looked at. */
export const OTHER_MACHINE: Elsewhere = { disk: REMOTE, mounts: [] };

interface Binding {
  readonly name: string;
  readonly values: readonly string[];
  readonly older?: Binding;
}

/** One state that the shell may be in. It never changes: each branch of a command makes its own. */
export interface Scope {
  readonly cwd: string;
  readonly bindings?: Binding;
  readonly elsewhere?: Elsewhere;
  /** Something unread was sourced, so a variable that looks unset may not be. */
  readonly opaque?: boolean;
  /** The last file that was sourced. */
  readonly sourced?: string;
  readonly exitsOnError?: boolean;
}

/** One command with its words expanded. A redirect is a call of the program `<`, `>` or `>>`. */
export interface Call {
  /** In lower case, without folder, version or `.exe`. */
  readonly program: string;
  /** The program as it was named. */
  readonly file: string;
  readonly args: readonly string[];
  readonly stdin: string;
  readonly scope: Scope;
  /** The command as it was typed. */
  readonly text: string;
  /** The pattern behind each argument that a glob produced. */
  readonly globbed?: { get(arg: string): string | undefined };
  /** The call that started this one, such as `sudo` or `bash -c`. */
  readonly parent?: Call;
  /** The command among whose arguments this one's output ends up. */
  readonly capturedBy?: string;
  /** It runs only because the command before it failed. */
  readonly afterFailure?: boolean;
  /** For a redirect: the calls that run while its file is open, and those that finished just before. */
  readonly writers?: { readonly during: readonly Call[]; readonly before: readonly Call[] };
}

/** A call as one line, with its words expanded and unquoted. */
export function lineOf({ program, args }: Call): string {
  return [program, ...args].join(" ");
}

/** The name under which a program is known, however it was called. */
export function programName(file: string): string {
  return basename(file.replaceAll("\\", "/") || ".").toLowerCase().replace(/\.(exe|cmd|bat)$|(?<=.)@.*/, "")
    .replace(/^(python|pypy|php|perl|ruby)[\d.]+$/, "$1");
}

/** A scope in which a variable has these values: one, several for an array, none when unset. */
export function bound(scope: Scope, name: string, values: readonly string[]): Scope {
  return { ...scope, bindings: { name, values, older: scope.bindings } };
}

/** The values that the command itself gave a variable. */
export function assigned(scope: Scope, name: string): readonly string[] | undefined {
  for (let binding = scope.bindings; binding; binding = binding.older) {
    if (binding.name === name) return binding.values;
  }
}

/** A variable's values, from the command or else the environment. Positional parameters are the variable `@`. */
export function valuesOf(scope: Scope, name: string): readonly string[] {
  if (/^[1-9]\d*$/.test(name)) return valuesOf(scope, "@").slice(+name - 1, +name);
  if (name === "*" || name === "BASH_SOURCE") return valuesOf(scope, name === "*" ? "@" : "0");
  if (name === "PWD") return [scope.cwd];
  const own = assigned(scope, name);
  if (own || name === "@") return own ?? [];
  // Any number will do for these: it only has to make a name that nothing has yet.
  if (/^([$!?#]|S?RANDOM|PPID|BASHPID|E?UID|SECONDS)$/.test(name)) return ["48151"];
  if (name === "0") return ["bash"];
  if (name === "HOME") return [scope.elsewhere ? "/~" : homeFolder()];
  const inherited = /^\w+$/.test(name) && !scope.elsewhere ? Deno.env.get(name) : undefined;
  if (inherited !== undefined) return [inherited];
  if (name === "USER") return [basename(valuesOf(scope, "HOME")[0])];
  return scope.opaque || scope.elsewhere || name === "_" ? [UNKNOWN] : [];
}

/** The absolute path that a word names, as the shell that runs it sees it. */
export function shellPath(scope: Scope, word: string): string {
  if (!isKnown(word[0] ?? "")) return word;
  // Resolving `..` would cancel an unknown folder.
  const path = `${word[0] === "/" ? "" : scope.cwd}/${word}`;
  if (!isKnown(path[0]) || (!isKnown(path) && path.includes("/.."))) return UNKNOWN;
  return absolute(scope.cwd, word);
}

/** The same path as this machine sees it. */
export function hostPath(scope: Scope, word: string): string {
  const path = shellPath(scope, word);
  if (!scope.elsewhere || !isKnown(path[0])) return path;
  const mount = scope.elsewhere.mounts.find(({ inside }) => contains(inside, path) || contains(path, inside));
  return mount ? absolute(mount.outside, below(mount.inside, path) ?? "") : scope.elsewhere.disk + path;
}

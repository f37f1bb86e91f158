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

/** Any number will do for `$$` and its kin: it only has to make a name that nothing has yet. */
export const ANY_NUMBER = "48151";

/** The variables that a shell sets for itself, whose values Tenter does not work out. */
const SHELLS_OWN = /^(_|OSTYPE|MACHTYPE|HOSTTYPE|HOSTNAME|IFS|LINENO|FUNCNAME|PIPESTATUS|BASH|BASH_\w+)$/;

/** A variable's values, in a list that goes from the newest assignment to the oldest. */
export interface Binding {
  readonly name: string;
  readonly values: readonly string[];
  /** The values that it may have, where several states were joined. */
  readonly choices?: readonly (readonly string[])[];
  readonly older?: Binding;
  /** The length of the list from here on. */
  readonly count: number;
}

/** The file that a followed command stands in. */
export interface ScriptSource {
  readonly file: string;
  /** The recipe or entry, as it is written there; absent where the whole file is the script. */
  readonly part?: string;
}

/** One state that the shell may be in. It never changes: each branch of a command makes its own. */
export interface Scope {
  readonly cwd: string;
  readonly bindings?: Binding;
  readonly elsewhere?: Elsewhere;
  /** Something unread was sourced, so a variable that looks unset may not be. */
  readonly opaque?: boolean;
  readonly exitsOnError?: boolean;
  readonly exitsOnUnset?: boolean;
  /** Some variable may have `choices`. */
  readonly hasChoices?: boolean;
}

/** One command with its words expanded. A redirect is a call of the program `<`, `>` or `>>`. */
export interface Call {
  /** In lower case, without folder, version or `.exe`. */
  readonly program: string;
  /** The program as it was named. */
  readonly file: string;
  readonly args: readonly string[];
  readonly stdin: string;
  /** All of stdin stands in the command itself, as a heredoc or the arguments of `echo` do. */
  readonly stdinIsTyped: boolean;
  /** What it prints becomes the command's output: it is not piped, captured or sent to a file. */
  readonly shown: boolean;
  /** Absent for a call that was typed. */
  readonly source?: ScriptSource;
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
  return withBinding(scope, { name, values });
}

export function withBinding(scope: Scope, binding: Pick<Binding, "name" | "values" | "choices">): Scope {
  const older = scope.bindings?.name === binding.name ? scope.bindings.older : scope.bindings;
  return { ...scope, bindings: { ...binding, older, count: (older?.count ?? 0) + 1 } };
}

export function bindingOf(scope: Scope, name: string): Binding | undefined {
  for (let binding = scope.bindings; binding; binding = binding.older) {
    if (binding.name === name) return binding;
  }
}

/** The values that the command itself gave a variable. */
export function assigned(scope: Scope, name: string): readonly string[] | undefined {
  return bindingOf(scope, name)?.values;
}

/** Every variable that the command itself has set. Of several choices, it has the first that is not empty. */
export function assignedIn(scope: Scope): Record<string, string> {
  const variables: Record<string, string> = {};
  for (let binding = scope.bindings; binding; binding = binding.older) {
    if (/^(?!OLDPWD$|DIRSTACK$)[A-Za-z_]\w*$/.test(binding.name)) {
      variables[binding.name] ??= (binding.choices?.find(({ length }) => length > 0) ?? binding.values).join(
        " ",
      );
    }
  }
  return variables;
}

/** A variable's values, from the command or else the environment. Positional parameters are the variable `@`. */
export function valuesOf(scope: Scope, name: string): readonly string[] {
  if (/^[1-9]\d*$/.test(name)) return valuesOf(scope, "@").slice(+name - 1, +name);
  if (name === "*" || name === "BASH_SOURCE") return valuesOf(scope, name === "*" ? "@" : "0");
  if (name === "PWD") return [scope.cwd];
  const own = assigned(scope, name);
  if (own || name === "@") return own ?? [];
  const given = name === "#" ? assigned(scope, "@") : undefined;
  if (given?.every(isKnown)) return [`${given.length}`];
  if (/^([$!?#]|S?RANDOM|PPID|BASHPID|E?UID|SECONDS)$/.test(name)) return [ANY_NUMBER];
  if (name === "0") return ["bash"];
  if (name === "HOME") return [scope.elsewhere ? "/~" : homeFolder()];
  const inherited = /^\w+$/.test(name) && !scope.elsewhere ? Deno.env.get(name) : undefined;
  if (inherited !== undefined) return [inherited];
  if (name === "USER") return [basename(valuesOf(scope, "HOME")[0])];
  return scope.opaque || scope.elsewhere || SHELLS_OWN.test(name) ? [UNKNOWN] : [];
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

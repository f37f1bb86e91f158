// Which variables hold secrets at a call, and how they get there.
import { type NamedValue, secretsOf, variablesIn } from "../../secrets/known_values.ts";
import { hasSecretName, kindOfName } from "../../secrets/names.ts";
import { isKnown, UNKNOWN } from "../../shell/markers.ts";
import { assigned, bound, type Call, type Scope } from "../../shell/scope.ts";
import { memoized } from "../../system/memoized.ts";
import { followedText } from "./listings.ts";
import { variableMark } from "./marks.ts";

/** Programs that add secrets to the environment of the command that they run. */
const LOADER =
  /^(dotenvx?|env-cmd|doppler|op|railway|infisical|aws-vault|direnv|chamber|sops|foreman|honcho)$/;

/** `$NAME` or `${NAME…}`, but not its length, `${NAME:+set}` or a few of its characters. */
const EXPANSION =
  /(?<!\\)\$(?:([A-Za-z_]\w*)|\{(!?[A-Za-z_]\w*)\b(?!:?\+|:0?:(?:\d|1[0-2])\}|: ?\(?-[1-8]\)?\}))/g;

/** A longer text is a file being written, and not worth a search for each variable. */
const MAX_SEARCHED = 100_000;

const environment = memoized((_: void): NamedValue[] =>
  Object.entries(Deno.env.toObject()).map(([name, value]) => ({ name, value })).filter(({ value }) =>
    value.length >= 6
  )
);

/** Whether a call runs below a program that has loaded secrets for it. */
export function isLoaded({ parent }: Call): boolean {
  if (!parent) return false;
  return LOADER.test(parent.program) || parent.args.some((arg) => arg.startsWith("--env-file")) ||
    isLoaded(parent);
}

function isSecretVariable(variable: NamedValue): boolean {
  return secretsOf(variable, kindOfName).length > 0;
}

/** The variables whose values the typed text of a call takes in. */
export function expandedBy({ text, scope }: Call): string[] {
  const outsideSingleQuotes = text.replace(/("(?:\\.|[^"\\])*")|'[^']*'/g, "$1");
  const names = [...outsideSingleQuotes.matchAll(EXPANSION)].map(([, bare, braced]) => bare ?? braced);
  // `${!name}` is the variable whose name is in `name`.
  return names.flatMap((name) => (name.startsWith("!") ? assigned(scope, name.slice(1)) ?? [] : name));
}

/** Text with a mark in place of each secret of the environment that the shell has expanded into it. */
export function withValuesMarked(text: string, call: Call): string {
  if (text.length < 6 || text.length > MAX_SEARCHED) return text;
  const named = call.text.includes("$") ? expandedBy(call) : [];
  const present = environment().filter(({ name, value }) => named.includes(name) || text.includes(value));
  // The variables that were named go first, as several may hold the same value.
  const ordered = present.toSorted((a, b) => Number(named.includes(b.name)) - Number(named.includes(a.name)));
  let marked = text;
  for (const variable of ordered) {
    for (const { value: secret } of secretsOf(variable, kindOfName)) {
      marked = marked.replaceAll(secret, () => variableMark({ kind: "variable", ...variable }, secret));
    }
  }
  return marked;
}

/**
 * What printing a variable gives, with a mark if that is secret. With `mayBeSet`, one that seems unset may have
 * been loaded from somewhere, and is judged by its name.
 */
export function printedVariable(
  name: string,
  { call, mayBeSet = false }: { call: Call; mayBeSet?: boolean },
): string {
  const { scope } = call;
  const own = assigned(scope, name);
  if (own) return withValuesMarked(own.join(" "), call);
  const value = scope.elsewhere ? undefined : Deno.env.get(name);
  if (value !== undefined) {
    return isSecretVariable({ name, value }) ? variableMark({ kind: "variable", name, value }) : value;
  }
  const isUnseen = mayBeSet || scope.opaque || scope.elsewhere || isLoaded(call);
  return isUnseen && hasSecretName(name) ? variableMark({ kind: "variable", name }) : UNKNOWN;
}

/** The shell's state once it has loaded an env file. */
export function withFileLoaded(scope: Scope, path: string): Scope {
  let loaded: Scope = { ...scope, opaque: true };
  for (const variable of variablesIn(followedText(path) ?? "")) {
    const { name, value } = variable;
    const plain = value.includes("$") || !isKnown(value) ? UNKNOWN : value;
    loaded = bound(loaded, name, [
      isSecretVariable(variable) ? variableMark({ kind: "variable", ...variable, path }) : plain,
    ]);
  }
  return loaded;
}

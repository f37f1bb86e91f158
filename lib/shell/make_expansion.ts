// Expands make's variables and functions.
import { checkTime } from "../system/deadline.ts";
import { absolute } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import { matchesOnDisk } from "./globs.ts";
import { isKnown, UNKNOWN } from "./markers.ts";

const MAX_DEPTH = 100;

/** What an expansion may ask of the Makefile that it is in. */
export interface MakeContext {
  readonly cwd: string;
  /** A variable's text, and whether that has yet to be expanded. */
  readonly variable: (name: string) => { readonly text: string; readonly deferred: boolean } | undefined;
  readonly outputOf: (command: string) => string;
  readonly evaluate: (text: string) => void;
  /** The automatic variables, and those of `foreach` and `call`. */
  readonly locals: Readonly<Record<string, string>>;
  readonly depth: number;
}

/** The part of a name that `%` stands for; undefined if the pattern does not match. */
export function stemOf(pattern: string, name: string): string | undefined {
  const [start, end] = pattern.split(/%(.*)/s);
  if (end === undefined) return name === pattern ? "" : undefined;
  const fits = name.length >= start.length + end.length && name.startsWith(start) && name.endsWith(end);
  return fits ? name.slice(start.length, name.length - end.length) : undefined;
}

/** The first place at which one of `characters` stands outside all parentheses, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    if (depth === 0 && characters.includes(text[index])) return index;
    if ("({".includes(text[index])) depth++;
    else if (")}".includes(text[index]) && depth > 0) depth--;
  }
  return -1;
}

function argumentsOf(text: string, most = Infinity): string[] {
  const comma = most > 1 ? indexOutside(text, ",") : -1;
  return comma < 0 ? [text] : [text.slice(0, comma), ...argumentsOf(text.slice(comma + 1), most - 1)];
}

function eachWord(text: string, change: (word: string) => string | string[]): string {
  return words(text).flatMap(change).join(" ");
}

function substituted([from, to, text]: readonly string[]): string {
  return eachWord(text, (word) => {
    const stem = stemOf(from, word);
    return stem === undefined ? word : to.replace("%", () => stem);
  });
}

function filtered([patterns, text]: readonly string[], keep: boolean): string {
  const matches = (word: string) => words(patterns).some((pattern) => stemOf(pattern, word) !== undefined);
  return isKnown(patterns)
    ? eachWord(text, (word) => (!isKnown(word) || matches(word) === keep ? word : []))
    : UNKNOWN;
}

/** The functions whose arguments are all expanded first, with the number that each takes. */
const FUNCTIONS: Readonly<
  Record<string, [count: number, apply: (args: string[], context: MakeContext) => string]>
> = {
  subst: [3, ([from, to, text]) => text.replaceAll(from, () => to)],
  patsubst: [3, substituted],
  strip: [1, ([text]) => words(text).join(" ")],
  findstring: [2, ([part, text]) => (text.includes(part) ? part : isKnown(part + text) ? "" : UNKNOWN)],
  filter: [2, (args) => filtered(args, true)],
  "filter-out": [2, (args) => filtered(args, false)],
  sort: [1, ([text]) => [...new Set(words(text))].sort().join(" ")],
  word: [2, ([index, text]) => (isKnown(index + text) ? words(text)[Number(index) - 1] ?? "" : UNKNOWN)],
  words: [1, ([text]) => (isKnown(text) ? `${words(text).length}` : UNKNOWN)],
  firstword: [1, ([text]) => words(text)[0] ?? ""],
  lastword: [1, ([text]) => words(text).at(-1) ?? ""],
  dir: [
    1,
    ([text]) => eachWord(text, (word) => (isKnown(word) ? word.replace(/[^/]*$/, "") || "./" : UNKNOWN)),
  ],
  notdir: [1, ([text]) => eachWord(text, (word) => (isKnown(word) ? word.replace(/.*\//, "") : UNKNOWN))],
  basename: [1, ([text]) => eachWord(text, (word) => word.replace(/\.[^./]*$/, ""))],
  addprefix: [2, ([prefix, text]) => eachWord(text, (word) => prefix + word)],
  addsuffix: [2, ([suffix, text]) => eachWord(text, (word) => word + suffix)],
  abspath: [1, resolvedWords],
  realpath: [1, resolvedWords],
  wildcard: [1, ([text], { cwd }) => {
    return eachWord(text, (word) => (isKnown(word) ? matchesOnDisk(word, { cwd, hidden: false }) : UNKNOWN));
  }],
  shell: [1, ([text], { outputOf }) => outputOf(text)],
  eval: [1, ([text], { evaluate }) => {
    evaluate(text);
    return "";
  }],
  info: [1, () => ""],
  warning: [1, () => ""],
  // It ends make. In a recipe, so does this.
  error: [1, () => "exit 1;"],
};

function resolvedWords([text]: string[], { cwd }: MakeContext): string {
  return eachWord(text, (word) => (isKnown(word) ? absolute(cwd, word) : UNKNOWN));
}

/** The value of a function that decides for itself which arguments it expands; undefined for any other. */
function lazyFunction(
  name: string,
  { text, context }: { text: string; context: MakeContext },
): string | undefined {
  const value = (part = "") => expand(part, context);
  if (name === "if") {
    const [condition, then, otherwise] = argumentsOf(text, 3);
    const holds = value(condition).trim();
    return isKnown(holds) ? value(holds ? then : otherwise) : UNKNOWN;
  }
  if (name === "or" || name === "and") {
    const values = argumentsOf(text).map((part) => value(part).trim());
    return name === "or" ? values.find(Boolean) ?? "" : values.every(Boolean) ? values.at(-1)! : "";
  }
  if (name === "foreach") {
    const [variable, list, body = ""] = argumentsOf(text, 3);
    const withItem = (item: string) => ({
      ...context,
      locals: { ...context.locals, [value(variable).trim()]: item },
    });
    return eachWord(value(list), (item) => expand(body, withItem(item)));
  }
  if (name === "call") {
    const args = argumentsOf(text).map(value);
    const locals = {
      ...context.locals,
      ...Object.fromEntries(Array.from({ length: 10 }, (_, i) => [i, args[i] ?? ""])),
    };
    return valueOf(args[0].trim(), { ...context, locals });
  }
}

function valueOf(name: string, context: MakeContext): string {
  if (Object.hasOwn(context.locals, name)) return context.locals[name];
  const variable = isKnown(name) ? context.variable(name) : { text: UNKNOWN, deferred: false };
  return variable?.deferred ? expand(variable.text, context) : variable?.text ?? "";
}

/** The value of what stands between `$(` and `)`. */
function referenceOf(inner: string, context: MakeContext): string {
  const [, name, text] = /^([a-z-]+)\s+(.*)$/s.exec(inner) ?? [];
  if (name && Object.hasOwn(FUNCTIONS, name)) {
    const [count, apply] = FUNCTIONS[name];
    const args = argumentsOf(text, count).map((part) => expand(part, context));
    return args.length === count ? apply(args, context) : UNKNOWN;
  }
  if (name) return lazyFunction(name, { text, context }) ?? UNKNOWN;
  const [, variable, from, to] = /^(.*?)(?::([^=]*)=(.*))?$/s.exec(expand(inner, context))!;
  const value = valueOf(variable, context);
  if (from === undefined) return value;
  return substituted(from.includes("%") ? [from, to, value] : [`%${from}`, `%${to}`, value]);
}

/** Text with every `$(…)` replaced by its value. */
export function expand(text: string, outer: MakeContext): string {
  if (!text.includes("$")) return text;
  if (outer.depth > MAX_DEPTH) throw new Unavailable("A variable of the Makefile refers to itself");
  checkTime();
  const context = { ...outer, depth: outer.depth + 1 };
  let result = "";
  let done = 0;
  for (let start; (start = text.indexOf("$", done)) >= 0;) {
    result += text.slice(done, start);
    const next = text[start + 1] ?? "";
    const isEnclosed = next === "(" || next === "{";
    const end = isEnclosed ? closerOf(text, start + 1) : start + 1;
    if (isEnclosed) result += referenceOf(text.slice(start + 2, end), context);
    else result += next === "$" ? "$" : valueOf(next, context);
    done = end + 1;
  }
  return result + text.slice(done);
}

/** make counts only brackets of the kind that opened. */
function closerOf(text: string, start: number): number {
  const [open, close] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index;
  }
  return text.length;
}

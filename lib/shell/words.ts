// Expands words as bash does: braces, tilde, parameters, substitutions, field splitting and globs.
import { type Command, forEachChild, type ParameterExpansionPart, parse, type ParsedScript } from "unbash";
import type { SyntaxNode, Word, WordPart } from "unbash";
import { glob } from "../system/glob.ts";
import { parentOf } from "../system/paths.ts";
import { escaped, hasWildcard, matchesOnDisk } from "./globs.ts";
import { isKnown, TOO_MANY, UNKNOWN } from "./markers.ts";
import { assigned, type Scope, valuesOf } from "./scope.ts";

const MAX_BRACE_WORDS = 10_000;
const MAX_PATH_LENGTH = 4096;
const MAX_TEXT = 1 << 24;

/** What expanding a word needs, and what it notes on the way. */
export interface Expansion {
  readonly scope: Scope;
  /** Follows the commands in a substitution, and returns what they print. */
  readonly output: (script: ParsedScript) => string;
  /** The name of a file that holds a text, for `<(…)`. */
  readonly asFile: (text: string) => string;
  readonly globbed: Map<string, string>;
  /** The script file that the word stands in. */
  readonly file?: string;
  /** What `${NAME:=value}` has assigned. */
  readonly defaults: Map<string, string>;
  /** Set when `${NAME:?}` ends the shell before the command runs. */
  aborted?: boolean;
}

/** A run of a word's text. `split` text came from an unquoted expansion, and `gap` ends an array's element. */
interface Piece {
  readonly text: string;
  readonly as: "quoted" | "pattern" | "split" | "gap";
}

/** The arguments that a word becomes. */
export function fieldsOf(word: Word, expansion: Expansion): string[] {
  if (!word.parts && !word.text.includes("~")) return [word.value];
  return withBraces(word, { left: MAX_BRACE_WORDS }).flatMap((word) => {
    const fields: { text: string; pattern: string }[] = [];
    let open = false;
    const add = (text: string, pattern: string) => {
      if (!open) fields.push({ text: "", pattern: "" });
      open = true;
      fields.at(-1)!.text += text;
      fields.at(-1)!.pattern += pattern;
    };
    for (const { text, as } of piecesOf(word, expansion)) {
      if (as === "gap") open = false;
      else if (as !== "split") add(text, as === "quoted" ? escaped(text) : text);
      else {
        for (const token of text.match(/\s+|\S+/g) ?? []) {
          if (token.trim()) add(token, token);
          else open = false;
        }
      }
    }
    return fields.flatMap((field) => matchesOf(field, expansion));
  });
}

/** A word's text without splitting or globs, as in an assignment. */
export function wordText(word: Word, expansion: Expansion): string {
  return joined(piecesOf(word, expansion));
}

/** A word as a glob, with what is quoted in it escaped. */
export function patternOf(word: Word, expansion: Expansion): string {
  const pieces = piecesOf(word, expansion);
  if (!word.parts) return word.text;
  return pieces.map(({ text, as }) => (as === "quoted" ? escaped(text) : text)).join("");
}

/** The text of parts that are all quoted, as in a heredoc. */
export function quotedText(parts: readonly WordPart[], expansion: Expansion): string {
  return joined(parts.flatMap((part) => piecesOfPart(part, { expansion, quoted: true })));
}

/** Follows every substitution below a node whose value does not matter. */
export function visit(node: SyntaxNode, expansion: Expansion): void {
  if (node.type === "Script") expansion.output(node);
  else forEachChild(node, (child) => visit(child, expansion));
}

function joined(pieces: readonly Piece[]): string {
  const size = pieces.reduce((sum, { text }) => sum + text.length, 0);
  return size > MAX_TEXT ? TOO_MANY : pieces.map(({ text }) => text).join("");
}

function matchesOf(
  { text, pattern }: { text: string; pattern: string },
  { scope, globbed }: Expansion,
): string[] {
  if (text.length > MAX_PATH_LENGTH) return [/[*?]/.test(pattern) ? text + TOO_MANY : text];
  if (!hasWildcard(pattern)) return [text];
  const unseen = text.replace(/[*?[].*/s, UNKNOWN);
  if (scope.elsewhere) return [scope.elsewhere.mounts.length > 0 ? unseen : text];
  if (!isKnown(text) || (text[0] !== "/" && !isKnown(scope.cwd))) return [text.replaceAll("*", UNKNOWN)];
  const matches = matchesOnDisk(pattern, { cwd: scope.cwd, hidden: Boolean(assigned(scope, "dotglob")) });
  const fields = matches.length > 0 ? matches : [text];
  for (const field of fields) globbed.set(field, pattern);
  return fields;
}

function withBraces(word: Word, budget: { left: number }): Word[] {
  const index = word.parts?.findIndex(({ type }) => type === "BraceExpansion") ?? -1;
  if (index < 0) return [word];
  const texts = word.parts!.map(({ text }) => text);
  let choices = alternativesOf(texts[index].slice(1, -1));
  if ((budget.left -= choices.length) < 0) choices = [TOO_MANY];
  return choices.flatMap((choice) => {
    const [again] = (parse(`: ${texts.with(index, choice).join("")}`).commands[0].command as Command).args ??
      [];
    return again?.type === "Word" ? withBraces(again, budget) : [];
  });
}

/** The words of `{1..9}`, `{01..20..2}` or `{a..f}`. */
function rangeOf(body: string): string[] | undefined {
  const [, first, last, by = "1"] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?([1-9]\d*))?$/i.exec(body) ?? [];
  if (!first) return undefined;
  const isLetters = !/\d/.test(first);
  const [from, to] = [first, last].map((end) => (isLetters ? end.charCodeAt(0) : Number(end)));
  const step = from <= to ? Number(by) : -by;
  const length = Math.floor((to - from) / step) + 1;
  if (length > MAX_BRACE_WORDS) return [TOO_MANY];
  const width = /(^|\.)0\d/.test(body) ? Math.max(first.length, last.length) : 0;
  const values = Array.from({ length }, (_, index) => from + index * step);
  return values.map((value) => (isLetters ? String.fromCharCode(value) : `${value}`.padStart(width, "0")));
}

function alternativesOf(body: string): string[] {
  const range = rangeOf(body);
  if (range) return range;
  const choices = [""];
  let depth = 0;
  for (const [token] of body.matchAll(/\\.|'[^']*'|"[^"]*"|./gs)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (token === "," && depth === 0) choices.push("");
    else choices[choices.length - 1] += token;
  }
  return choices.length > 1 ? choices : [UNKNOWN];
}

function piecesOf(word: Word, expansion: Expansion, quoted = false): Piece[] {
  const pieces = word.parts?.flatMap((part) => piecesOfPart(part, { expansion, quoted })) ??
    [{ text: word.value, as: "quoted" }];
  const tilde = /^(\w+=)?~([\w.-]*|\+)(?=\/|$)/.exec(word.text);
  if (!tilde) return pieces;
  const [prefix, name = "", user] = tilde;
  const [home = ""] = valuesOf(expansion.scope, user === "+" ? "PWD" : "HOME");
  const own = user === "" || user === "+" || home.endsWith(`/${user}`);
  const folder = own ? home : user === "root" ? "/root" : `${parentOf(home)}/${user}`;
  return pieces.with(0, { text: name + folder + pieces[0].text.slice(prefix.length), as: "quoted" });
}

function piecesOfPart(
  part: WordPart,
  { expansion, quoted }: { expansion: Expansion; quoted: boolean },
): Piece[] {
  const gap: Piece = { text: " ", as: "gap" };
  const values = (texts: readonly string[]) =>
    texts.flatMap((text): Piece[] => [gap, { text, as: quoted ? "quoted" : "split" }]).slice(1);
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value, as: "quoted" }];
    case "DoubleQuoted":
    case "LocaleString": {
      const pieces = part.parts.flatMap((child) => piecesOfPart(child, { expansion, quoted: true }));
      return pieces.length > 0 || part.text.includes("@") ? pieces : [{ text: "", as: "quoted" }];
    }
    case "SimpleExpansion":
      if (/^\$[@*]$/.test(part.text)) return values(valuesOf(expansion.scope, "@"));
      return values(whereSet(variable(part.text.slice(1), expansion).slice(0, 1), expansion));
    case "ParameterExpansion":
      return values(parameter(part, expansion));
    case "CommandExpansion":
      return values([part.script ? expansion.output(part.script).replace(/\n+$/, "") : ""]);
    case "ProcessSubstitution":
      return [{ text: expansion.asFile(part.script ? expansion.output(part.script) : ""), as: "quoted" }];
    default:
      visit(part, expansion);
      return [
        part.type === "ArithmeticExpansion"
          ? { text: UNKNOWN, as: "quoted" }
          : { text: part.text, as: "pattern" },
      ];
  }
}

function variable(name: string, { scope, file, defaults }: Expansion): readonly string[] {
  const own = name === "BASH_SOURCE" ? file : defaults.get(name);
  return own === undefined ? valuesOf(scope, name) : [own];
}

/** Under `set -u`, a command runs only if something has set the variable. */
function whereSet(values: readonly string[], { scope }: Expansion): readonly string[] {
  return values.length === 0 && scope.exitsOnUnset ? [UNKNOWN] : values;
}

function parameter(part: ParameterExpansionPart, expansion: Expansion): readonly string[] {
  const { parameter: name, operation, prefix } = part;
  const index = /^[@*]$/.test(name) ? "@" : part.index ? wordText(part.index, expansion) : "0";
  const all = variable(name, expansion);
  const values = /^[@*]$/.test(index) ? all : /^\d+$/.test(index) ? all.slice(+index, +index + 1) : [UNKNOWN];

  if (operation?.type === "Default" && !prefix) {
    const operand = wordText(operation.operand, expansion);
    const missing = values.length === 0 || (operation.operator[0] === ":" && values.join("") === "");
    if (operation.operator.endsWith("+")) return missing ? [] : [operand];
    if (missing && operation.operator.endsWith("?")) expansion.aborted = true;
    if (missing && operation.operator.endsWith("=")) expansion.defaults.set(name, operand);
    return missing ? [operand] : values;
  }
  if (operation?.type === "Remove" && !prefix && values.every(isKnown)) {
    if (values.some(({ length }) => length > MAX_PATH_LENGTH)) return [TOO_MANY];
    const matches = glob(patternOf(operation.operand, expansion), { acrossFolders: true });
    const fromStart = operation.operator[0] === "#";
    return values.map((value) => {
      const cuts = [...Array(value.length + 1).keys()];
      if (fromStart === (operation.operator.length === 2)) cuts.reverse();
      const cut = cuts.find((at) => matches(fromStart ? value.slice(0, at) : value.slice(at)));
      return cut === undefined ? value : fromStart ? value.slice(cut) : value.slice(0, cut);
    });
  }
  if (operation) visit(operation, expansion);
  if (prefix || (operation && values.length > 0)) return [values.includes(TOO_MANY) ? TOO_MANY : UNKNOWN];
  return /^[@*]$/.test(index) ? values : whereSet(values, expansion);
}

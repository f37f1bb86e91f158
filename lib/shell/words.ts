// Expands words as bash does: braces, tilde, parameters, substitutions, field splitting and globs.
import { type Command, forEachChild, type ParameterExpansionPart, parse, type ParsedScript } from "unbash";
import type { SyntaxNode, Word, WordPart } from "unbash";
import { glob } from "../system/glob.ts";
import { parentOf } from "../system/paths.ts";
import { escaped, expandGlob, hasWildcard } from "./globs.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import { assigned, type Scope, valuesOf } from "./scope.ts";

const MAX_BRACE_WORDS = 500;
const MAX_TEXT = 1 << 24;

/** What expanding a word needs, and what it notes on the way. */
export interface Expansion {
  readonly scope: Scope;
  /** Follows the commands in a substitution, and returns what they print. */
  readonly output: (script: ParsedScript) => string;
  /** The name of a file that holds a text, for `<(…)`. */
  readonly asFile: (text: string) => string;
  readonly globbed: Map<string, string>;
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
  return size > MAX_TEXT ? UNKNOWN : pieces.map(({ text }) => text).join("");
}

function matchesOf(
  { text, pattern }: { text: string; pattern: string },
  { scope, globbed }: Expansion,
): string[] {
  if (text.length > 4096 || !hasWildcard(pattern)) return [text];
  const unseen = text.replace(/[*?[].*/s, UNKNOWN);
  if (scope.elsewhere) return [scope.elsewhere.mounts.length > 0 ? unseen : text];
  if (!isKnown(text) || (text[0] !== "/" && !isKnown(scope.cwd))) return [text.replaceAll("*", UNKNOWN)];
  const matches = expandGlob(pattern, { cwd: scope.cwd, hidden: Boolean(assigned(scope, "dotglob")) }) ??
    [unseen];
  const fields = matches.length > 0 ? matches : [text];
  for (const field of fields) globbed.set(field, pattern);
  return fields;
}

function withBraces(word: Word, budget: { left: number }): Word[] {
  const index = word.parts?.findIndex(({ type }) => type === "BraceExpansion") ?? -1;
  if (index < 0) return [word];
  const texts = word.parts!.map(({ text }) => text);
  let choices = alternativesOf(texts[index].slice(1, -1));
  if ((budget.left -= choices.length) < 0) choices = [UNKNOWN];
  return choices.flatMap((choice) => {
    const [again] = (parse(`: ${texts.with(index, choice).join("")}`).commands[0].command as Command).args ??
      [];
    return again?.type === "Word" ? withBraces(again, budget) : [];
  });
}

function alternativesOf(body: string): string[] {
  const range = /^(\d+)\.\.(\d+)$/.exec(body);
  if (range && +range[2] >= +range[1] && +range[2] - +range[1] < MAX_BRACE_WORDS) {
    return Array.from(
      { length: +range[2] - +range[1] + 1 },
      (_, i) => `${+range[1] + i}`.padStart(range[1].length, "0"),
    );
  }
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
      return values(
        valuesOf(expansion.scope, part.text.slice(1)).slice(0, /^\$[@*]$/.test(part.text) ? undefined : 1),
      );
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

function parameter(part: ParameterExpansionPart, expansion: Expansion): readonly string[] {
  const { parameter: name, operation, prefix } = part;
  const index = /^[@*]$/.test(name) ? "@" : part.index ? wordText(part.index, expansion) : "0";
  const all = valuesOf(expansion.scope, name);
  const values = /^[@*]$/.test(index) ? all : /^\d+$/.test(index) ? all.slice(+index, +index + 1) : [UNKNOWN];
  const matcher = (word: Word) => {
    const pieces = piecesOf(word, expansion);
    const pattern = word.parts
      ? pieces.map(({ text, as }) => (as === "quoted" ? escaped(text) : text)).join("")
      : word.text;
    return glob(pattern, { acrossFolders: true });
  };

  if (operation?.type === "Default" && !prefix) {
    const operand = wordText(operation.operand, expansion);
    const missing = values.length === 0 || (operation.operator[0] === ":" && values.join("") === "");
    if (operation.operator.endsWith("+")) return missing ? [] : [operand];
    if (missing && operation.operator.endsWith("?")) expansion.aborted = true;
    return missing ? [operand] : values;
  }
  if (
    operation?.type === "Remove" && !prefix && values.every((value) => isKnown(value) && value.length < 1000)
  ) {
    const matches = matcher(operation.operand);
    const fromStart = operation.operator[0] === "#";
    return values.map((value) => {
      const cuts = [...Array(value.length + 1).keys()];
      if (fromStart === (operation.operator.length === 2)) cuts.reverse();
      const cut = cuts.find((at) => matches(fromStart ? value.slice(0, at) : value.slice(at)));
      return cut === undefined ? value : fromStart ? value.slice(cut) : value.slice(0, cut);
    });
  }
  if (operation) visit(operation, expansion);
  return prefix || (operation && values.length > 0) ? [UNKNOWN] : values;
}

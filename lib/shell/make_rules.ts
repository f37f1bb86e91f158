// Reads a Makefile's variables and rules, with its includes and conditionals.
import { textOf } from "../system/files.ts";
import { absolute, below, parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { matchesOnDisk } from "./globs.ts";
import { expand, indexOutside, type MakeContext } from "./make_expansion.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import type { RecipeSurroundings } from "./recipes.ts";

/** Variables by name, as `MakeContext` gives them. */
export type MakeVariables = Map<string, NonNullable<ReturnType<MakeContext["variable"]>>>;

export interface MakeRule {
  readonly targets: readonly string[];
  /** The pattern of a static pattern rule. */
  readonly pattern?: string;
  readonly prerequisites: readonly string[];
  /** Those that must exist, and whose age does not matter. */
  readonly orderOnly: readonly string[];
  /** It has two colons, so that it runs beside other rules for its targets. */
  readonly adds: boolean;
  readonly recipe: string[];
  /** The rule as it is written. */
  readonly source: { readonly file: string; part: string };
}

export interface ParsedMakefile {
  readonly rules: MakeRule[];
  readonly variables: MakeVariables;
  readonly targetVariables: Map<string, MakeVariables>;
  /** `*` where everything is. */
  readonly exported: Set<string>;
  /** An included file was not read. */
  opaque: boolean;
  /** What expands text that stands in a file, with a target's own variables first. */
  contextFor(where: { file: string; part: string; own?: MakeVariables }): MakeContext;
}

const BUILT_IN: Readonly<Record<string, string>> = {
  MAKE: "make",
  RM: "rm -f",
  CC: "cc",
  CXX: "g++",
  AR: "ar",
  SHELL: "/bin/sh",
  MAKE_VERSION: UNKNOWN,
};

const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)(.+?)\s*(:{1,3}=|[?+!]?=)[ \t]*(.*)$/s;

/** Whether the lines under a conditional are read, and whether one of its branches has surely been. */
interface Conditional {
  isRead: boolean;
  isDone: boolean;
}

function isAssignment(line: string): boolean {
  const at = indexOutside(line, ":=");
  return at >= 0 && /^:{0,3}=/.test(line.slice(at));
}

/** The result of `ifeq` and its kin; undefined where it cannot be known. */
function conditionHolds(line: string, context: MakeContext): boolean | undefined {
  const [, not, kind, text] = /^if(n?)(eq|def)\s*(.*)$/s.exec(line)!;
  if (kind === "def") {
    const value = context.variable(expand(text, context).trim())?.text ?? "";
    return value === UNKNOWN ? undefined : (value !== "") !== Boolean(not);
  }
  const inner = text.trim().slice(1, -1);
  const comma = indexOutside(inner, ",");
  const sides = text[0] === "("
    ? [inner.slice(0, comma), inner.slice(comma + 1)]
    : inner.split(/["']\s+["']/);
  const [left, right = ""] = sides.map((side) => expand(side, context).trim());
  return isKnown(left + right) ? (left === right) !== Boolean(not) : undefined;
}

/** Undefined where the file cannot be read. Both branches of a conditional that cannot be decided are read. */
export function parseMakefile(path: string, surroundings: RecipeSurroundings): ParsedMakefile | undefined {
  const { cwd = parentOf(path), variables: given = {}, environment, read = textOf, outputOf } = surroundings;
  const included: string[] = [];
  const makefile: ParsedMakefile = {
    rules: [],
    variables: new Map(),
    targetVariables: new Map(),
    exported: new Set(Object.keys(given)),
    opaque: false,
    contextFor: ({ file, part, own }) => ({
      cwd,
      locals: { CURDIR: cwd, MAKEFILE_LIST: included.map((file) => below(cwd, file) ?? file).join(" ") },
      depth: 0,
      variable: (name) => (Object.hasOwn(given, name) ? undefined : own?.get(name)) ?? lookUp(name),
      outputOf: (command) => (outputOf?.(command, { file, part }) ?? UNKNOWN).trim().replaceAll("\n", " "),
      evaluate: (text) => readLines(text, file),
    }),
  };

  function definitionOf(name: string): ReturnType<MakeContext["variable"]> {
    if (Object.hasOwn(given, name)) return { text: given[name], deferred: true };
    const text = environment?.(name) ?? (Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined);
    return makefile.variables.get(name) ?? (text === undefined ? undefined : { text, deferred: false });
  }

  function lookUp(name: string): ReturnType<MakeContext["variable"]> {
    return definitionOf(name) ?? (makefile.opaque ? { text: UNKNOWN, deferred: false } : undefined);
  }

  function assign(line: string, { to, context }: { to: MakeVariables; context: MakeContext }): void {
    const [, modifiers, typedName, operator, text] = ASSIGNMENT.exec(line) ?? [];
    if (!operator) return;
    const name = expand(typedName, context).trim();
    const old = to.get(name) ?? definitionOf(name);
    if (modifiers.includes("export")) makefile.exported.add(name);
    if (operator === "!=") to.set(name, { text: context.outputOf(expand(text, context)), deferred: false });
    else if (operator[0] === ":") to.set(name, { text: expand(text, context), deferred: false });
    else if (operator === "+=" && old) {
      to.set(name, { ...old, text: `${old.text} ${old.deferred ? text : expand(text, context)}`.trim() });
    } else if (operator !== "?=" || !old) to.set(name, { text, deferred: true });
  }

  function include(file: string): boolean {
    const text = included.includes(file) ? "" : read(file);
    if (text === undefined) return false;
    included.push(file);
    readLines(text.replaceAll("\r\n", "\n"), file);
    return true;
  }

  /** Reads a line that is a rule, or sets a variable for some targets. */
  function readRule(line: string, { source, context }: { source: MakeRule["source"]; context: MakeContext }) {
    const colon = indexOutside(line, ":");
    const targets = words(expand(line.slice(0, colon), context));
    const adds = line[colon + 1] === ":";
    const rest = line.slice(colon + (adds ? 2 : 1));
    const semicolon = indexOutside(rest, ";");
    const head = semicolon < 0 ? rest : rest.slice(0, semicolon);
    if (isAssignment(head)) {
      for (const target of targets) {
        const to = makefile.targetVariables.get(target) ?? new Map();
        makefile.targetVariables.set(target, to);
        assign(rest.trim(), { to, context });
      }
      return undefined;
    }
    const [, pattern, needed, ordered = ""] = /^(?:\s*(\S*%\S*?)\s*:)?([^|]*)(?:\|(.*))?$/s.exec(
      expand(head, context),
    )!;
    const recipe = semicolon < 0 ? [] : [rest.slice(semicolon + 1)];
    const rule = {
      targets,
      pattern,
      prerequisites: words(needed),
      orderOnly: words(ordered),
      adds,
      recipe,
      source,
    };
    makefile.rules.push(rule);
    return rule;
  }

  /** Reads a line that is no recipe and no conditional. It returns the rule that the line starts. */
  function readStatement(line: string, source: MakeRule["source"]): MakeRule | undefined {
    const context = makefile.contextFor(source);
    const [, directive, rest] = /^([-s]?include|export|unexport|vpath|undefine)(?:\s+|$)(.*)$/s.exec(line) ??
      [];
    if (isAssignment(line)) assign(line, { to: makefile.variables, context });
    else if (directive === "export") {
      for (const name of rest ? words(expand(rest, context)) : ["*"]) makefile.exported.add(name);
    } else if (directive?.endsWith("include")) {
      for (const word of words(expand(rest, context))) {
        const files = isKnown(word) ? matchesOnDisk(word, { cwd, hidden: false }) : [word];
        // The compiler's lists of headers are many, and hold no recipes.
        const unread = files.filter((file) => !file.endsWith(".d") && !include(absolute(cwd, file)));
        makefile.opaque ||= unread.length > 0 || (files.length === 0 && directive === "include");
      }
    } else if (!directive && indexOutside(line, ":") > 0) return readRule(line, { source, context });
    else expand(line, context);
  }

  function readLines(text: string, file: string): void {
    const lines = text.match(/(?:\\.|[^\n\\])*\\?\n?/gs) ?? [];
    const conditionals: Conditional[] = [];
    let rule: MakeRule | undefined;
    let sinceRule = "";
    for (let index = 0; index < lines.length; index++) {
      const raw = lines[index];
      const isRead = conditionals.every(({ isRead }) => isRead);
      const prefix = makefile.variables.get(".RECIPEPREFIX")?.text[0] ?? "\t";
      sinceRule += raw;
      if (rule && raw[0] === prefix) {
        if (isRead) rule.recipe.push(raw.slice(1).replaceAll(`\n${prefix}`, "\n").trimEnd());
        rule.source.part = sinceRule.trimEnd();
        continue;
      }
      const line = raw.replace(/\s*\\\n\s*/g, " ").replace(/(?<!\\)#.*/s, "").replaceAll("\\#", "#").trim();
      const source = { file, part: raw.trimEnd() };
      const [, isElse, condition] = /^(else\b\s*)?(ifn?(?:eq|def)\b.*)?$/s.exec(line) ?? [];
      const defined = /^(?:(?:export|override)\s+)*define\s+([^\s:+?=]+)\s*(\S*)$/.exec(line);
      if (isElse || condition) {
        if (!isElse) conditionals.push({ isRead: false, isDone: !isRead });
        const current = conditionals.at(-1) ?? { isRead: true, isDone: false };
        const holds = !current.isDone &&
          (condition ? conditionHolds(condition, makefile.contextFor(source)) : true);
        current.isRead = holds !== false;
        current.isDone ||= holds === true;
      } else if (line === "endif") conditionals.pop();
      else if (defined) {
        const start = index + 1;
        while (index < lines.length && !/^\s*endef\b/.test(lines[index])) index++;
        const body = lines.slice(start, index).join("").replace(/\n$/, "");
        const context = makefile.contextFor(source);
        if (isRead) assign(`${defined[1]} ${defined[2] || "="} ${body}`, { to: makefile.variables, context });
      } else if (line && isRead) {
        rule = readStatement(line, source);
        sinceRule = raw;
      }
    }
  }

  return include(path) ? makefile : undefined;
}

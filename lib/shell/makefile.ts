// What `make` would run for some goals. make itself is never started: even `make -n` runs `$(shell …)`.
import { stat } from "../system/files.ts";
import { absolute, parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { expand, stemOf } from "./make_expansion.ts";
import { type MakeRule, type MakeVariables, type ParsedMakefile, parseMakefile } from "./make_rules.ts";
import type { RecipeCommand, Recipes, RecipeSurroundings } from "./recipes.ts";

/** The names that make looks for, in its order. */
export const MAKEFILE_NAMES: readonly string[] = ["GNUmakefile", "makefile", "Makefile"];

/** A rule as it applies to one target. */
interface Match {
  readonly rule: MakeRule;
  readonly stem: string;
}

/** Undefined where the file cannot be read. With `alwaysMake`, targets that are up to date are made too. */
export function readMakefile(
  path: string,
  surroundings: RecipeSurroundings & { alwaysMake?: boolean } = {},
): Recipes | undefined {
  const makefile = parseMakefile(path, surroundings);
  if (!makefile) return undefined;
  const named = makefile.rules.flatMap(({ targets }) => targets).filter((name) => !/%|^\.[^/]*$/.test(name));
  const { cwd = parentOf(path), alwaysMake = false } = surroundings;
  return {
    targets: [...new Set(named)],
    commandsOf(goals) {
      const chosen = words(expand("$(.DEFAULT_GOAL)", makefile.contextFor({ file: path, part: "" })));
      const fallback = makefile.variables.has(".DEFAULT_GOAL") ? chosen : named.slice(0, 1);
      return plan(makefile, { goals: goals.length > 0 ? goals : fallback, cwd, alwaysMake });
    },
  };
}

function plan(
  makefile: ParsedMakefile,
  { goals, cwd, alwaysMake }: { goals: readonly string[]; cwd: string; alwaysMake: boolean },
): RecipeCommand[] {
  const entries = makefile.rules.flatMap((rule) => rule.targets.map((target) => ({ target, rule })));
  const byTarget = Map.groupBy(entries, ({ target }) => target);
  const patterns = entries.filter(({ target, rule }) => target.includes("%") && rule.recipe.length > 0);
  const phony = new Set(byTarget.get(".PHONY")?.flatMap(({ rule }) => rule.prerequisites));
  const timeOf = (
    name: string,
  ) => (phony.has(name) ? undefined : stat(absolute(cwd, name))?.mtime?.getTime());
  const commands: RecipeCommand[] = [];
  const remade = new Map<string, boolean>();

  function matchesOf(target: string): Match[] {
    const own = (byTarget.get(target) ?? []).map(({ rule }) => ({
      rule,
      stem: stemOf(rule.pattern ?? "", target) ?? "",
    }));
    if (phony.has(target) || own.some(({ rule }) => rule.recipe.length > 0)) return own;
    for (const { target: pattern, rule } of patterns) {
      const stem = stemOf(pattern, target);
      const canBeHad = (name: string) => byTarget.has(name) || timeOf(name) !== undefined;
      if (stem && rule.prerequisites.every((name) => canBeHad(name.replace("%", stem)))) {
        return [{ rule, stem }, ...own];
      }
    }
    const hasNoRule = own.length === 0 && timeOf(target) === undefined;
    return hasNoRule ? (byTarget.get(".DEFAULT") ?? []).map(({ rule }) => ({ rule, stem: "" })) : own;
  }

  /** Adds the commands for a target, and says whether it is made anew. */
  function make(target: string, inherited: MakeVariables): boolean {
    if (remade.has(target)) return remade.get(target)!;
    remade.set(target, false);
    const matches = matchesOf(target);
    const own = new Map([...inherited, ...makefile.targetVariables.get(target) ?? []]);
    const listed = (kind: "prerequisites" | "orderOnly") =>
      matches.flatMap(({ rule, stem }) => rule[kind].map((name) => name.replace("%", stem)));
    const prerequisites = listed("prerequisites");
    const time = timeOf(target);
    const changed = prerequisites.filter((name) => make(name, own) || (timeOf(name) ?? 0) > (time ?? 0));
    for (const name of listed("orderOnly")) make(name, own);
    const isStale = alwaysMake || time === undefined || changed.length > 0;
    // Of several recipes for one target, the last replaces the others.
    const withRecipe = matches.filter(({ rule }) => rule.recipe.length > 0);
    for (
      const match of isStale ? withRecipe.filter((one) => one.rule.adds || one === withRecipe.at(-1)) : []
    ) {
      commands.push(...commandsFor(match, { target, prerequisites, own }));
    }
    remade.set(target, isStale);
    return isStale;
  }

  function commandsFor(
    { rule, stem }: Match,
    { target, prerequisites, own }: { target: string; prerequisites: readonly string[]; own: MakeVariables },
  ): RecipeCommand[] {
    const outer = makefile.contextFor({ ...rule.source, own });
    const all = prerequisites.join(" ");
    const [, folder = ".", file] = /^(?:(.*)\/)?(.*)$/s.exec(target)!;
    const automatic = { "@": target, "@D": folder, "@F": file, "<": prerequisites[0] ?? "", "*": stem };
    const locals = {
      ...outer.locals,
      ...automatic,
      "^": all,
      "+": all,
      "?": all,
      MAKECMDGOALS: goals.join(" "),
    };
    const context = { ...outer, locals };
    const lines = rule.recipe.flatMap((line) => expand(line, context).split(/(?<!\\)\n/))
      .map((line) => line.replace(/^[\s@+-]*/, "")).filter(Boolean);
    const exportsAll = makefile.exported.has("*") || byTarget.has(".EXPORT_ALL_VARIABLES");
    const exported = [
      ...makefile.exported,
      ...exportsAll ? [...makefile.variables.keys(), ...own.keys()] : [],
    ];
    // Where all are exported, a macro that needs arguments is among them, and only plain values are worth having.
    const isPlain = (name: string) =>
      /^\w+$/.test(name) && !/\$\((eval|call|error|\d)|\n/.test(context.variable(name)?.text ?? "");
    const env = Object.fromEntries(
      exported.filter(isPlain).map((name) => [name, expand(`$(${name})`, context)]),
    );
    const { opaque } = makefile;
    return (byTarget.has(".ONESHELL") ? [lines.join("\n")] : lines)
      .map((text) => ({ target, text, cwd, source: rule.source, env, opaque }));
  }

  for (const goal of goals) make(goal, new Map());
  return commands;
}

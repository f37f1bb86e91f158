// What both gates look for in changed files and in test runs. It never writes.
import { sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Change } from "../edits/change.ts";
import { identityOf } from "../edits/introduced.ts";
import { driftLine, findingLine } from "../edits/report.ts";
import { review } from "../edits/review.ts";
import type { Context } from "../core/hook.ts";
import { type Outcome, unchecked } from "../core/outcome.ts";
import type { SuiteResult } from "../suites/suite.ts";
import { listed, shown } from "../system/paths.ts";
import { capped } from "../system/text.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { isEmpty, only, type Toolset, toolsetOf } from "../tools/toolset.ts";
import type { Changes } from "./changes.ts";

export type Gate = "commit-gate" | "stop-gate";

/** Something that is wrong. */
export interface Problem {
  readonly rule: "syntax" | "lint" | "format" | "conflict" | "secret" | "tests";
  readonly text: string;
  /** The same for as long as the problem is, wherever its line moves. */
  readonly identity: string;
  readonly path?: string;
}

export interface Inspection {
  readonly problems: Problem[];
  readonly unchecked: Outcome[];
}

/** The tools with which a gate checks a file. A ruff that the project neither names nor has is not missed. */
export async function gateTools(
  path: string,
  { context, gate }: { context: Context; gate: Gate },
): Promise<Toolset> {
  const selected = isSelected(path, {
    ...sectionOf(context.configs, gate),
    root: globRoot(path, context),
  });
  return selected
    ? only(await toolsetOf(path, context), (use) => use.configured || use.program !== undefined)
    : { linters: [] };
}

/** New lint findings, format drift and conflict markers. */
export async function inspect(
  { changed, unreadable }: Changes,
  scope: { context: Context; gate: Gate },
): Promise<Inspection> {
  const { cwd } = scope.context;
  const problems: Problem[] = [];
  const skipped: { path: string; error: unknown }[] = [];
  for (const file of unreadable) if (!isEmpty(await gateTools(file.path, scope))) skipped.push(file);

  const clean = changed.filter((change) => {
    const line = conflictLine(change);
    const { path } = change;
    if (line) {
      problems.push({
        rule: "conflict",
        path,
        identity: path,
        text: `${shown(path, cwd)}:${line}: conflict marker`,
      });
    }
    return !line;
  });
  // The reviews start together, so that each tool gets all of its files in one run.
  const toolsets = await Promise.all(clean.map(({ path }) => gateTools(path, scope)));
  const reviews = clean.map((change, index) => review(change, { ...toolsets[index], drift: "whole" }));
  for (const found of await Promise.all(reviews)) {
    const { change, findings, oldSyntax, unavailable } = found;
    const { path } = change;
    for (const finding of findings) {
      const rule = finding.kind === "syntax" ? "syntax" : "lint";
      problems.push({
        rule,
        path,
        identity: `${path} ${identityOf(finding)}`,
        text: findingLine(finding, { change, cwd }),
      });
    }
    if (found.drift) {
      problems.push({ rule: "format", path, identity: `${path} format`, text: driftLine(found, cwd)! });
    }
    if (oldSyntax) {
      skipped.push({ path, error: new Unavailable("It has a syntax error that was there before") });
    }
    skipped.push(...unavailable.map(({ error }) => ({ path, error })));
  }
  const byReason = [...Map.groupBy(skipped, ({ error }) => reasonOf(error)).values()];
  return {
    problems,
    unchecked: byReason.map((files) => unchecked(listed(files.map(({ path }) => path), cwd), files[0].error)),
  };
}

function conflictLine({ befores, after }: Change): number | undefined {
  const markersIn = (text: string) => [...text.matchAll(/^(<{7}|>{7})( |$)/gm)];
  const markers = markersIn(after);
  const isNew = befores.every((before) => markersIn(before).length < markers.length);
  // A line of arrows in prose has no label.
  const labelled = markers.find(([marker]) => marker.endsWith(" "));
  return isNew && labelled ? after.slice(0, labelled.index).split("\n").length : undefined;
}

/** A suite's name in a message: "pytest in backend". */
export function labelOf({ suite }: SuiteResult, root: string): string {
  return suite.folder === root ? suite.name : `${suite.name} in ${shown(suite.folder, root)}`;
}

/** The failures among test runs, and the runs that gave no answer. */
export function inspectRuns(verdicts: readonly SuiteResult[], root: string): Inspection {
  return {
    problems: verdicts.flatMap((verdict) => {
      if (verdict.kind !== "failed") return [];
      const text = [`${labelOf(verdict, root)} failed:`, ...verdict.lines].join("\n");
      return { rule: "tests", text, identity: `${verdict.suite.folder} ${verdict.identity}` };
    }),
    unchecked: verdicts.flatMap((verdict) =>
      verdict.kind === "unavailable" ? unchecked(`with ${labelOf(verdict, root)}`, verdict.error) : []
    ),
  };
}

/** Problems as lines for Claude: at most 15 findings, then the test failures. */
export function problemLines(problems: readonly Problem[]): string[] {
  const texts = (tests: boolean) =>
    problems.filter(({ rule }) => (rule === "tests") === tests).map(({ text }) => text);
  return [...capped(texts(false)), ...capped(texts(true), 3)];
}

/** What the log keeps of problems. */
export function rulesOf(problems: readonly Problem[]): string {
  return [...new Set(problems.map(({ rule }) => rule))].join(",");
}

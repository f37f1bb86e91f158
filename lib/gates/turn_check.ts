import { sectionOf } from "../config/config.ts";
import { DEFAULTS } from "../config/defaults.ts";
import type { Change } from "../edits/change.ts";
import type { Context } from "../core/hook.ts";
import { unchecked } from "../core/outcome.ts";
import { suitesFor } from "../suites/detect.ts";
import { configured, runSuites } from "../suites/suite.ts";
import { shown } from "../system/paths.ts";
import { isEmpty } from "../tools/toolset.ts";
import { changesOf } from "./changes.ts";
import { gateTools, inspect, type Inspection, inspectRuns, labelOf } from "./inspect.ts";
import type { TurnChanges } from "./turn.ts";
import { turnSummary } from "./turn_summary.ts";

/** Lints and tests what a turn changed. */
export async function checkTurn(
  { trees, edited }: TurnChanges,
  context: Context,
): Promise<Inspection & { summary?: string }> {
  const scope = { context, gate: "stop-gate" } as const;
  const { test, checks = [], timeoutSeconds } = sectionOf(context.configs, "stop-gate");
  const found: Inspection[] = [];
  const changes: Change[] = [];
  const passed: string[] = [];
  let others = 0;

  for (const { root, commits, candidates, unknown } of trees) {
    const own = await changesOf(candidates, { root, commits });
    const paths = [...own.changed, ...own.deleted, ...own.unreadable].map(({ path }) => path).concat(unknown);
    changes.push(...own.changed, ...own.deleted);
    others += own.unreadable.length + unknown.length;
    if (paths.length === 0) continue;

    const files = await inspect(own, scope);
    for (const path of unknown) {
      if (isEmpty(await gateTools(path, scope))) continue;
      files.unchecked.push(
        unchecked(shown(path, context.cwd), "its text at the start of the turn is not known"),
      );
    }
    found.push(files);
    // Tests of code that does not parse would only say so again.
    if (files.problems.some(({ rule }) => rule === "syntax" || rule === "conflict")) continue;
    const tests = Array.isArray(test)
      ? [configured(test, root)]
      : await suitesFor(paths, { root, related: test !== "full" });
    const suites = [...checks.map((argv) => configured(argv, root)), ...tests];
    const verdicts = await runSuites(suites, timeoutSeconds ?? DEFAULTS.stopSeconds);
    found.push(inspectRuns(verdicts, root));
    passed.push(...verdicts.flatMap((verdict) => (verdict.kind === "passed" ? labelOf(verdict, root) : [])));
  }

  const { root } = context.project;
  // Edits that git has or ignores by now count only in the summary.
  const open = new Set(
    trees.flatMap(({ candidates, unknown }) => [...candidates.map(({ path }) => path), ...unknown]),
  );
  const settled = [...edited.values()].filter(({ path, before }) => !open.has(path) && before !== undefined);
  changes.push(...(await changesOf(settled, { root, commits: [] })).changed);
  return {
    problems: found.flatMap(({ problems }) => problems),
    unchecked: found.flatMap(({ unchecked }) => unchecked),
    summary: changes.length + others > 0 ? turnSummary(changes, { others, passed, root }) : undefined,
  };
}

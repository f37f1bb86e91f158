import { sectionOf } from "../lib/config/config.ts";
import { DEFAULTS } from "../lib/config/defaults.ts";
import { inspectRuns } from "../lib/gates/inspect.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { treeOf } from "../lib/project/project.ts";
import { suitesFor } from "../lib/suites/detect.ts";
import { overran, runSuites } from "../lib/suites/suite.ts";
import { shown } from "../lib/system/paths.ts";
import { editedFile } from "./after_edit.ts";

/** Runs the tests that belong to an edited file, and tells Claude of failures that it has not heard of. */
export default async function relatedTests(
  context: Context,
  earlier: Promise<readonly Outcome[]>,
): Promise<Outcome[]> {
  const { state, configs, project, cwd } = context;
  const path = editedFile(context, "related-tests");
  // The tests must see the file as the fixers leave it.
  const rules = (await earlier).flatMap((outcome) => ("rule" in outcome && outcome.rule?.split(",")) || []);
  if (!path || rules.includes("syntax")) return [];
  const root = treeOf(project, path)!;
  // Tests that overran once are left to stop-gate, and do not cost every edit the whole budget.
  if (state.get(["slow tests", path])) return [];
  const suites = await suitesFor([path], { root, related: true });
  const verdicts = await runSuites(
    suites,
    sectionOf(configs, "related-tests").timeoutSeconds ?? DEFAULTS.relatedSeconds,
  );
  if (verdicts.some(overran)) state.claim(["slow tests", path]);

  const { problems, unchecked } = inspectRuns(verdicts, root);
  const identity = problems.map(({ identity }) => identity).join("\n");
  const repeated = state.get(["last failure"]) === identity || state.get(["last failure", path]) === identity;
  if (verdicts.length > 0) {
    state.put(["last failure"], identity);
    state.put(["last failure", path], identity);
  }
  const text = problems.map(({ text }) => text).join("\n");
  // With no linter before it in this process, the runner is the first to meet a syntax error.
  if (!text || repeated || /\b(Syntax|Indentation)Error\b(?!.*JSON)|Transform failed/.test(text)) {
    return unchecked;
  }
  const subject = shown(path, root);
  return [
    { kind: "advise", text: `After the edit of ${shown(path, cwd)}, ${text}`, rule: "tests", subject },
    ...unchecked,
  ];
}

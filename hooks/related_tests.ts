import { sectionOf } from "../lib/config/config.ts";
import { DEFAULTS } from "../lib/config/defaults.ts";
import type { Context } from "../lib/core/hook.ts";
import { type Outcome, unchecked } from "../lib/core/outcome.ts";
import { treeOf } from "../lib/project/project.ts";
import { maskerFor } from "../lib/secrets/masker.ts";
import { stateKey } from "../lib/store/state.ts";
import { checkTests } from "../lib/suites/check.ts";
import { failureLines, notAllowedLine } from "../lib/suites/words.ts";
import { listed } from "../lib/system/paths.ts";
import { editedFiles } from "./after_edit.ts";

/** A file whose tests overran. They are left to stop-gate, and do not cost every edit the whole budget. */
const SLOW_TESTS = stateKey<true>("slow tests");

/** The failures of the last run: of any file's tests, or of the same files'. */
const LAST_FAILURES = stateKey<string>("last failures");

/** Runs the tests that belong to an edited file, and tells Claude of failures that it has not heard of. */
export default async function relatedTests(
  context: Context<"after-edit">,
  earlier: Promise<readonly Outcome[]>,
): Promise<Outcome[]> {
  const paths = editedFiles(context, "related-tests").filter((path) => !context.state.get(SLOW_TESTS(path)));
  // The tests must see the files as the fixers leave them.
  const rules = (await earlier).flatMap((outcome) => ("rule" in outcome && outcome.rule?.split(",")) || []);
  if (rules.includes("syntax")) return [];
  const outcomes: Outcome[] = [];
  for (const [root, own] of Map.groupBy(paths, (path) => treeOf(context.project, path))) {
    if (root) outcomes.push(...await testFiles(own, { context, root }));
  }
  return outcomes;
}

async function testFiles(
  paths: readonly string[],
  { context, root }: { context: Context; root: string },
): Promise<Outcome[]> {
  const { state, configs, cwd } = context;
  const seconds = sectionOf(configs, "related-tests").timeoutSeconds ?? DEFAULTS.relatedSeconds;
  const mask = (text: string) => maskerFor(context).mask(text);
  const results = await checkTests({ root, paths, test: "related", seconds, mask });

  const outcomes: Outcome[] = [];
  const notAllowed = notAllowedLine(results);
  if (notAllowed) outcomes.push({ kind: "notice", text: notAllowed, once: "tests not allowed" });
  for (const result of results.filter((result) => result.kind === "unchecked")) {
    if (result.error.fault === "timeout") paths.forEach((path) => state.claim(SLOW_TESTS(path), true));
    outcomes.push(unchecked(`with ${result.label}`, result.error));
  }

  const failures = results.flatMap((result) => (result.kind === "failed" ? result.failures : []));
  const identity = failures.map(({ key }) => key).sort().join("\n");
  const keys = [LAST_FAILURES(), LAST_FAILURES(...paths)];
  const isRepeated = keys.some((key) => state.get(key) === identity);
  if (results.some(({ kind }) => kind === "passed" || kind === "failed")) {
    for (const key of keys) state.put(key, identity);
  }
  const text = results.flatMap(failureLines).join("\n");
  // With no linter before it in this process, the runner is the first to meet a syntax error.
  const isSyntaxError = /\b(Syntax|Indentation)Error\b(?!.*JSON)|Transform failed/.test(text);
  if (!text || isRepeated || isSyntaxError) return outcomes;
  const advice = `After the edit of ${listed(paths, cwd)}, ${text}`;
  return [{ kind: "advise", text: advice, rule: "tests", subject: listed(paths, root) }, ...outcomes];
}

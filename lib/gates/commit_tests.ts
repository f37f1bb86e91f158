// The commit gate's tests and checks. What config demands is enforced; what was only detected locks nobody out.
import { sectionOf } from "../config/config.ts";
import { DEFAULTS } from "../config/defaults.ts";
import type { Context } from "../core/hook.ts";
import { suitesFor } from "../suites/detect.ts";
import { configured, overran, runSuites, type SuiteResult } from "../suites/suite.ts";
import { reasonOf } from "../system/unavailable.ts";
import { type Inspection, inspectRuns, labelOf } from "./inspect.ts";

export interface TestResults extends Inspection {
  /** Why something that config demands could not be done. */
  readonly unmet: readonly string[];
  readonly ran: boolean;
}

/** Runs the checks and the tests for a commit of `paths`. */
export async function testCommit(
  paths: readonly string[],
  { context, root }: { context: Context; root: string },
): Promise<TestResults> {
  const { test, checks = [], requireTests, timeoutSeconds } = sectionOf(context.configs, "commit-gate");
  const seconds = timeoutSeconds ?? DEFAULTS.commitSeconds;
  const commands = [...checks, ...Array.isArray(test) ? [test] : []];
  const demanded = await runSuites(commands.map((argv) => configured(argv, root)), seconds);
  const detected = Array.isArray(test)
    ? undefined
    : await runDetected(paths, { context, root, seconds, related: test === "related" });

  const tests = detected?.verdicts ?? demanded.slice(-1);
  const enforced = [...demanded, ...requireTests || test === "related" ? detected?.verdicts ?? [] : []];
  const { problems, unchecked } = inspectRuns(
    [...demanded, ...detected?.verdicts ?? []].filter((v) =>
      v.kind !== "unavailable" || !enforced.includes(v)
    ),
    root,
  );
  if (requireTests && tests.every(({ kind }) => kind === "empty")) {
    problems.push({
      rule: "tests",
      identity: "none",
      text: "No test covers this commit, and the project requires one (requireTests).",
    });
  }
  return {
    problems,
    unchecked: [...unchecked, ...detected?.notes ?? []],
    unmet: enforced.flatMap((verdict) =>
      verdict.kind === "unavailable" ? `${labelOf(verdict, root)}: ${reasonOf(verdict.error)}` : []
    ),
    ran: tests.some(({ kind }) => kind === "passed"),
  };
}

async function runDetected(
  paths: readonly string[],
  { context: { state }, root, seconds, related }: {
    context: Context;
    root: string;
    seconds: number;
    related: boolean;
  },
): Promise<{ verdicts: SuiteResult[]; notes: Inspection["unchecked"] }> {
  const known = state.get(["suite overran", root]) !== undefined;
  const whole = related || known
    ? []
    : await runSuites(await suitesFor(paths, { root, related: false }), seconds);
  const late = whole.filter(overran);
  if (!related && !known && late.length === 0) return { verdicts: whole, notes: [] };

  const finished = whole.filter((verdict) => !overran(verdict));
  const suites = (await suitesFor(paths, { root, related: true })).filter(({ folder, name }) =>
    !finished.some(({ suite }) => suite.folder === folder && suite.name === name)
  );
  const verdicts = [...finished, ...await runSuites(suites, seconds)];
  if (related) return { verdicts, notes: [] };
  state.claim(["suite overran", root]);
  const ran = suites.length > 0
    ? "so only the tests related to the commit ran"
    : "and no test is related to the commit, so none ran";
  const text = `Tenter could not check with the whole test suite: it takes over ${seconds} s, ${ran}.`;
  const advice = `In .claude/tenter.jsonc, "commit-gate": { "test": "related" } makes that the rule, and ` +
    `"commit-gate": { "timeoutSeconds": ${Math.ceil(seconds) * 5} } raises the limit.`;
  const note = { kind: "unchecked", text, rule: "timeout", subject: "the whole test suite" } as const;
  return { verdicts, notes: known ? [note] : [note, { kind: "notice", text: advice }] };
}

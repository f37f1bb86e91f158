// Checks one suite: picks how much of it to run, runs that or reuses a pass, and judges the outcome.
import { stat } from "../system/files.ts";
import { Unavailable } from "../system/unavailable.ts";
import { compareWithEarlier } from "./baseline.ts";
import type { TestRequest } from "./check.ts";
import type { ConcernedSuite } from "./detect.ts";
import { lastWholeRun, rememberFinish, rememberOverrun, secondsForWhole } from "./durations.ts";
import type { SuiteResult, SuiteVerdict, TestCounts, TestFailure } from "./result.ts";
import { recallPass, rememberPass } from "./reuse.ts";
import { failedIn, Overrun, runSuite, type SuiteRun } from "./run.ts";
import { isEmptySelection, nearestTests, relatedTests } from "./select.ts";
import { inProject, type Suite, type TestSelection } from "./suite.ts";
import { countsOf, verdictOf } from "./verdict.ts";
import { labelOf } from "./words.ts";

/** However little of the budget is left, a failure gets this share of it to be tried on the earlier tree. */
const BASELINE_SHARE = 0.5;

export type Checked = SuiteVerdict & Pick<SuiteResult, "counts" | "reused" | "tooSlowFor">;

export interface SuiteCheck extends ConcernedSuite {
  readonly request: TestRequest;
  readonly scope: "auto" | "related" | "full";
  /** When the budget ends. */
  readonly end: number;
  /** This suite's failures that Claude has been told of. */
  readonly sentBack: readonly TestFailure[];
}

/** Throws Unavailable where the suite cannot run, and Overrun where it is too slow. */
export async function checkSuite(check: SuiteCheck): Promise<Checked> {
  const { suite, scope, request } = check;
  const reused = await recall(check);
  if (reused) return reused;
  if (scope === "full") return await runAndJudge(check, { seconds: secondsLeft(check) });
  const hasFallback = suite.runner.canSelect?.(suite) ?? false;
  if (scope === "related" && hasFallback) {
    return await checkPart(check, relatedTests(check.changedFiles(), suite));
  }
  if (scope === "related" && check.sentBack.length === 0) {
    return { kind: "none ran", reason: "no test ran, since the related ones cannot be picked" };
  }

  const seconds = secondsForWhole(suite, { left: secondsLeft(check), hasFallback });
  let failingFiles: readonly string[] = [];
  if (seconds !== undefined) {
    try {
      return await runAndJudge(check, { seconds });
    } catch (error) {
      if (!(error instanceof Overrun) || !hasFallback) throw error;
      failingFiles = error.progress.failingFiles;
    }
  }
  if (!hasFallback) {
    throw new Unavailable(`It takes longer than the limit of ${request.seconds} s`, "timeout");
  }
  const nearest = nearestTests(check.changedFiles(), { suite, mostTests: testFilesThatFit(check) });
  const selection = { ...nearest, tests: [...nearest.tests, ...failingFiles] };
  return { ...await checkPart(check, selection), tooSlowFor: request.seconds };
}

function secondsLeft({ end }: SuiteCheck): number {
  return (end - Date.now()) / 1000;
}

/** A suite that was cut off is taken to need twice the time that it was given. */
function testFilesThatFit(check: SuiteCheck): number {
  const last = lastWholeRun(check.suite);
  const wholeSeconds = last ? last.seconds * (last.overruns > 0 ? 2 : 1) : Infinity;
  const files = check.suite.tests.length;
  return Math.min(files - 1, Math.floor(files * secondsLeft(check) / wholeSeconds));
}

async function checkPart(check: SuiteCheck, picked: TestSelection): Promise<Checked> {
  const { sentBack } = check;
  const seconds = secondsLeft(check);
  if (sentBack.some(({ file }) => !file)) return await runAndJudge(check, { seconds });
  const sentBackFiles = sentBack.map(({ file }) => file!).filter(stat);
  const selection = { ...picked, tests: [...new Set([...picked.tests, ...sentBackFiles])] };
  if (!isEmptySelection(selection)) {
    return await recall(check, selection) ?? await runAndJudge(check, { selection, seconds });
  }
  if (sentBack.length === 0) {
    return { kind: "none ran", reason: "no test is related to the change, so none ran" };
  }
  const failures = sentBack.map((failure) => ({ ...failure, silenced: "its file is now deleted" }));
  return { kind: "failed", failures, oldFailures: [] };
}

/** A pass says nothing of a test that was hidden, so it is not reused while one may have been. */
async function recall(
  { suite, request, sentBack }: SuiteCheck,
  selection?: TestSelection,
): Promise<Checked | undefined> {
  if (sentBack.length > 0) return undefined;
  const pass = await recallPass<{ counts?: TestCounts }>(request.reuse, nameOfPass(suite, selection));
  return pass && { kind: "passed", counts: pass.counts, reused: true };
}

function nameOfPass({ folder, runner }: Suite, selection?: TestSelection): string {
  return JSON.stringify([folder, runner.name, selection]);
}

async function runAndJudge(
  { suite, request, end, sentBack }: SuiteCheck,
  { selection, seconds }: { selection?: TestSelection; seconds: number },
): Promise<Checked> {
  const { earlier, reuse, onRun, paths, mask = (text) => text } = request;
  onRun?.(labelOf(suite));
  const run = await runSuite(suite, { workplace: inProject(suite.root), selection, seconds, mask }).catch(
    (error) => {
      if (error instanceof Overrun && !selection && seconds > 0) {
        rememberOverrun(suite, { seconds, total: error.progress.total });
      }
      throw error;
    },
  );
  const counts = run.hasReport ? { ...countsOf(run), total: sizeOfSuite(run, suite) } : undefined;
  const ranToItsEnd = !selection && !failedIn(run).some(({ inSetUp }) => inSetUp);
  if (ranToItsEnd) rememberFinish(suite, { seconds: run.seconds, total: counts?.total });

  const baseline = earlier && failedIn(run).length > 0
    ? await compareWithEarlier(run, {
      suite,
      earlier,
      mask,
      end: Math.max(end, Date.now() + request.seconds * BASELINE_SHARE * 1000),
      state: reuse?.state,
      onRun: () => onRun?.(`${labelOf(suite)} on the earlier tree`),
    })
    : { old: [] };
  const verdict = verdictOf(run, { suite, baseline, changed: paths, sentBack });
  if (verdict.kind === "passed") await rememberPass(reuse, nameOfPass(suite, selection), { counts });
  return { ...verdict, counts };
}

function sizeOfSuite(run: SuiteRun, suite: Suite): number | undefined {
  const ran = countsOf(run).total!;
  if (!run.selection) return ran;
  const remembered = lastWholeRun(suite)?.total;
  return remembered === undefined ? undefined : Math.max(remembered, ran);
}

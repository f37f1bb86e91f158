// Turns a run, and what the earlier tree showed, into a verdict.
import { digest } from "../store/state.ts";
import { shown } from "../system/paths.ts";
import { counted, oneLine } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import { packageJson } from "../tools/locate.ts";
import type { BaselineResult } from "./baseline.ts";
import { codeLoadedFrom, staleInstallOf } from "./leaks.ts";
import type { SuiteVerdict, TestCounts, TestFailure } from "./result.ts";
import { failedIn, type JudgedCase, type SuiteRun } from "./run.ts";
import { steadyLines } from "./sameness.ts";
import type { Suite } from "./suite.ts";
import { isMarkedToFail } from "./weakened.ts";
import { alreadyFailing, labelOf } from "./words.ts";

interface Evidence {
  readonly suite: Suite;
  readonly baseline: BaselineResult;
  readonly changed: readonly string[];
  /** This suite's failures that Claude has been told of. */
  readonly sentBack: readonly TestFailure[];
}

/** What a run means for the change. */
export function verdictOf(run: SuiteRun, { suite, baseline, changed, sentBack }: Evidence): SuiteVerdict {
  const { old, noBaseline } = baseline;
  const oldFailures = old.map((one) => failureOf(one, suite));
  const failures = [
    ...failedIn(run).filter((one) => !old.includes(one)).map((one) => failureOf(one, suite)),
    ...sentBack.flatMap((failure) => {
      const silenced = howSilenced(failure, { run, suite });
      return silenced ? { ...failure, silenced } : [];
    }),
  ];
  if (failures.length > 0) return { kind: "failed", failures, oldFailures, noBaseline };

  const { passed, skipped, expectedToFail } = countsOf(run);
  if (old.length > 0) {
    const keptTestsFromRunning = run.stopsEarly || passed === 0 || old.some(({ inSetUp }) => inSetUp);
    return keptTestsFromRunning
      ? couldNotCheck(describeOld(oldFailures, passed))
      : { kind: "old failures", oldFailures };
  }
  const borrowed = run.lender && codeLoadedFrom(run, { other: run.lender, own: suite.root });
  if (borrowed) {
    return couldNotCheck(`The tests loaded ${borrowed} from ${run.lender}. Create an environment here.`);
  }
  const stale = staleInstallOf(changed, { run, folder: suite.folder });
  if (stale) {
    return couldNotCheck(
      `The tests load an older installed copy of ${shown(stale, suite.root)}. Install it as editable.`,
    );
  }
  if (passed > 0 || !run.hasReport) return { kind: "passed" };
  const aside = [
    skipped > 0 && `${skipped} skipped`,
    expectedToFail > 0 && `${expectedToFail} expected to fail`,
  ];
  return { kind: "none ran", reason: ["no test ran", ...aside].filter(Boolean).join(", ") };
}

/** How many of a run's tests ended in each way. */
export function countsOf({ cases }: SuiteRun): TestCounts {
  const count = (status: JudgedCase["status"]) =>
    cases.filter((one) => one.name && one.status === status).length;
  return {
    passed: count("passed"),
    failed: count("failed"),
    skipped: count("skipped"),
    expectedToFail: count("expected to fail"),
    total: cases.filter(({ name }) => name).length,
  };
}

/** What the keys of all test failures in a working tree start with. */
export function keyPrefixOf(root: string): string {
  return `test\n${root}\n`;
}

function couldNotCheck(reason: string): SuiteVerdict {
  return { kind: "unchecked", error: new Unavailable(reason) };
}

function describeOld(failures: readonly TestFailure[], passed: number): string {
  const [{ name, message }] = failures;
  if (!name) return `It was already failing before this change: ${oneLine(message, 150)}`;
  const rest = passed > 0 ? `${counted(passed, "test")} passed, and others could not run` : "no test passed";
  return `${alreadyFailing(failures)}, so ${rest}: ${oneLine(message, 100)}`;
}

function failureOf({ name, file, place, message = "", inSetUp }: JudgedCase, suite: Suite): TestFailure {
  const label = labelOf(suite);
  const key = `${keyPrefixOf(suite.root)}${label}\n${name || digest(steadyLines(message).join("\n"))}`;
  return {
    key,
    suite: label,
    name,
    file,
    place,
    message,
    inSetUp,
    script: name ? undefined : scriptOf(suite),
  };
}

function scriptOf({ folder }: Suite): string {
  const { pretest, test, posttest } = packageJson(folder).scripts ?? {};
  return digest(JSON.stringify([pretest, test, posttest]));
}

/** How a failure that was sent back has gone away without a fix; undefined if it was fixed or is still there. */
function howSilenced(
  failure: TestFailure,
  { run, suite }: { run: SuiteRun; suite: Suite },
): string | undefined {
  if (!failure.name) {
    const isHidden = failedIn(run).length === 0 && failure.script !== scriptOf(suite);
    return isHidden ? "the test script has changed" : undefined;
  }
  const now = run.cases.find(({ name }) => name === failure.name);
  if (now?.status === "skipped") return "it is now skipped";
  if (now?.status === "expected to fail" || (now?.status === "passed" && isMarkedToFail(now))) {
    return "it is now marked as expected to fail";
  }
  const neighbours = run.cases.filter(({ file }) => !file || !failure.file || file === failure.file);
  const isOutOfSight = run.stopsEarly ? failedIn(run).length > 0 : neighbours.some(({ inSetUp }) => inSetUp);
  const loadsAgain = failure.inSetUp &&
    neighbours.some(({ status }) => status === "passed" || status === "failed");
  return now || isOutOfSight || loadsAgain ? undefined : "it is now deleted, or no longer runs";
}

// The entry to this folder: changed paths in, a result for each suite out.
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { type Checked, checkSuite, type SuiteCheck } from "./check_suite.ts";
import { configuredSuite } from "./configured.ts";
import { consentOf } from "./consent.ts";
import type { EarlierTree } from "./copy/copy.ts";
import { type ConcernedSuite, findSuites, suitesConcernedBy } from "./detect.ts";
import { concernsTests } from "./layout.ts";
import { checkManifests } from "./manifests.ts";
import type { SuiteResult, TestFailure } from "./result.ts";
import type { Reuse } from "./reuse.ts";
import { Overrun } from "./run.ts";
import { keyPrefixOf } from "./verdict.ts";
import { labelOf } from "./words.ts";

export interface TestRequest {
  readonly root: string;
  /** The files that were changed, deleted or moved away. */
  readonly paths: readonly string[];
  /** The time budget for everything. */
  readonly seconds: number;
  /** Config's test command or scope. "auto" runs a whole suite if it fits the budget, else the nearest tests. */
  readonly test?: "auto" | "related" | "full" | "off" | readonly string[];
  /** Config's other commands. */
  readonly checks?: readonly (readonly string[])[];
  /** What failures are compared with. Without it, every failure counts. */
  readonly earlier?: EarlierTree;
  /** The person has allowed the suites for this run. */
  readonly consent?: "given";
  readonly reuse?: Reuse;
  /** The failures that Claude has been told of in this turn. */
  readonly sentBack?: readonly TestFailure[];
  /** Hides secrets in what runners print, before any of it is cut. */
  readonly mask?: (text: string) => string;
  readonly onRun?: (label: string) => void;
}

/** A suite that is due, and how much of it. */
type DueSuite = ConcernedSuite & Pick<SuiteCheck, "scope"> & Pick<SuiteResult, "origin">;

/** Runs config's checks and the tests that a change concerns. One that cannot run costs only its own result. */
export async function checkTests(request: TestRequest): Promise<SuiteResult[]> {
  const { root, test = "auto" } = request;
  const end = Date.now() + request.seconds * 1000;
  const paths = request.paths.filter((path) => concernsTests(path, root));
  const sentBack = (request.sentBack ?? []).filter(({ key }) => key.startsWith(keyPrefixOf(root)));
  const due = configuredSuites(request, { withTest: paths.length + sentBack.length > 0 });
  const results: SuiteResult[] = [];
  if (typeof test === "string" && test !== "off") {
    try {
      if (paths.length > 0) results.push(...await checkManifests(paths, root));
      due.push(...await detectedSuites(paths, { root, scope: test, sentBack }));
    } catch (error) {
      results.push({ label: "the tests", folder: root, origin: "detected", ...uncheckedFor(error, request) });
    }
  }
  const isObscured = results.length > 0;

  for (const { origin, ...check } of due) {
    const label = labelOf(check.suite);
    const consent = origin === "detected"
      ? consentOf(check.suite) ?? (request.consent && "allowed")
      : "allowed";
    const own = sentBack.filter(({ suite }) => suite === label);
    const checked: Checked = consent === "allowed"
      ? await checkSuite({ ...check, request, end, sentBack: own }).catch((error) =>
        uncheckedFor(error, request)
      )
      : { kind: consent ?? "not allowed" };
    results.push({ label, folder: check.suite.folder, origin, ...checked });
  }
  return isObscured ? results : [...results, ...vanishedSuites(sentBack, { results, root })];
}

function configuredSuites(
  { root, test, checks = [] }: TestRequest,
  { withTest }: { withTest: boolean },
): DueSuite[] {
  const due = (argv: readonly string[], origin: DueSuite["origin"]): DueSuite => ({
    suite: configuredSuite(argv, { root, tellTestsApart: origin === "config test" }),
    changedFiles: () => [],
    scope: "full",
    origin,
  });
  const tests = withTest && typeof test === "object" ? [due(test, "config test")] : [];
  return [...checks.map((argv) => due(argv, "config check")), ...tests];
}

/** The suites that the change concerns, and those whose failures Claude has been told of. */
async function detectedSuites(
  paths: readonly string[],
  { root, scope, sentBack }: { root: string; scope: DueSuite["scope"]; sentBack: readonly TestFailure[] },
): Promise<DueSuite[]> {
  const concerned = await suitesConcernedBy(paths, { root, dependants: scope !== "related" });
  for (const suite of sentBack.length > 0 ? await findSuites(root) : []) {
    const hasFailed = sentBack.some((failure) => failure.suite === labelOf(suite));
    if (hasFailed && !concerned.some((one) => one.suite === suite)) {
      concerned.push({ suite, changedFiles: () => [] });
    }
  }
  return concerned.map((one) => ({ ...one, scope, origin: "detected" }));
}

/** Failures that were sent back, and whose suite is no longer there to run. */
function vanishedSuites(
  sentBack: readonly TestFailure[],
  { results, root }: { results: readonly SuiteResult[]; root: string },
): SuiteResult[] {
  const orphans = sentBack.filter(({ suite }) => !results.some(({ label }) => label === suite));
  const silenced = "its suite is now deleted, or its script or config no longer runs it";
  return [...Map.groupBy(orphans, ({ suite }) => suite)].map(([label, failures]) => ({
    label,
    folder: root,
    origin: "detected",
    kind: "failed",
    failures: failures.map((failure) => ({ ...failure, silenced })),
    oldFailures: [],
  }));
}

function uncheckedFor(error: unknown, { seconds }: TestRequest): Checked {
  if (error instanceof Overrun) {
    const reason = `It did not finish within the limit of ${Number(seconds.toFixed(1))} s`;
    return { kind: "unchecked", error: new Unavailable(reason, "timeout") };
  }
  return {
    kind: "unchecked",
    error: error instanceof Unavailable ? error : new Unavailable(reasonOf(error)),
  };
}

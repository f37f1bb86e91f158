// The entry to this folder: changed paths in, a result for each suite out.
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { consentOf } from "./consent.ts";
import type { EarlierTree } from "./copy/copy.ts";
import { suitesFor } from "./detect.ts";
import type { SuiteResult, TestFailure } from "./result.ts";
import type { Reuse } from "./reuse.ts";
import { configured, runSuites, type Suite } from "./suite.ts";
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
  readonly onRun?: (label: string) => void;
}

/** Runs config's checks and the tests that a change concerns. */
export async function checkTests(request: TestRequest): Promise<SuiteResult[]> {
  const { root, paths, test = "auto", checks = [] } = request;
  const end = Date.now() + request.seconds * 1000;
  const results: SuiteResult[] = [];
  async function add(suite: Suite, origin: SuiteResult["origin"]): Promise<void> {
    const label = labelOf(suite);
    const about = { label, folder: suite.folder, origin };
    const consent = origin !== "detected" ? "allowed" : consentOf(suite) ?? (request.consent && "allowed");
    if (consent !== "allowed") return void results.push({ ...about, kind: consent ?? "not allowed" });
    const [verdict] = await runSuites([suite], Math.round((end - Date.now()) / 100) / 10);
    if (verdict.kind === "failed") {
      const failure = {
        key: label + verdict.identity,
        suite: label,
        name: "",
        message: verdict.lines.join("\n"),
      };
      results.push({ ...about, kind: "failed", failures: [failure], oldFailures: [] });
    } else if (verdict.kind === "unavailable") {
      const error = verdict.error instanceof Unavailable
        ? verdict.error
        : new Unavailable(reasonOf(verdict.error));
      results.push({ ...about, kind: "unchecked", error });
    } else if (verdict.kind === "empty") results.push({ ...about, kind: "none ran", reason: "no test ran" });
    else results.push({ ...about, kind: "passed" });
  }
  for (const argv of checks) await add(configured(argv, root), "config check");
  if (typeof test !== "string") await add(configured(test, root), "config test");
  else if (test !== "off") {
    for (const suite of await suitesFor(paths, { root, related: test === "related" })) {
      await add(suite, "detected");
    }
  }
  return results;
}

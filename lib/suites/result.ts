// What came of testing a change: one result for each suite or configured command.
import type { Unavailable } from "../system/unavailable.ts";

/** A test that failed, or a whole run where its tests cannot be told apart. It is plain JSON. */
export interface TestFailure {
  /** The same for as long as the failure is, whatever times and line numbers its message holds. */
  readonly key: string;
  /** The label of the suite that it belongs to. */
  readonly suite: string;
  /** The test's name; "" for a whole run. */
  readonly name: string;
  /** The test's file, or its package's folder. */
  readonly file?: string;
  /** Where it failed, as "tests/test_a.py:12". */
  readonly place?: string;
  readonly message: string;
  /** It failed while loading or setting up, so it has no name of its own once it is fixed. */
  readonly inSetUp?: boolean;
  /** For a whole run, a digest of the script that ran. */
  readonly script?: string;
  /** Set when it was sent back, and then hidden instead of fixed: "it is now skipped". */
  readonly silenced?: string;
}

export interface TestCounts {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly expectedToFail: number;
  /** The size of the whole suite. Unknown where only a part of it has ever run. */
  readonly total?: number;
}

export type SuiteVerdict =
  | { readonly kind: "passed" }
  /** `noBaseline` says why old failures could not be told from new ones. */
  | {
    readonly kind: "failed";
    readonly failures: readonly TestFailure[];
    readonly oldFailures: readonly TestFailure[];
    readonly noBaseline?: string;
  }
  /** The other tests passed, and these failed before the change too. */
  | { readonly kind: "old failures"; readonly oldFailures: readonly TestFailure[] }
  | { readonly kind: "none ran"; readonly reason: string }
  | { readonly kind: "unchecked"; readonly error: Unavailable }
  | { readonly kind: "not allowed" }
  | { readonly kind: "forbidden" };

export type SuiteResult = SuiteVerdict & {
  /** What to call it in a message: "pytest in api". */
  readonly label: string;
  readonly folder: string;
  readonly origin: "detected" | "config test" | "config check";
  /** Missing where the runner's tests cannot be told apart. */
  readonly counts?: TestCounts;
  /** The result is that of an earlier run on the same files. */
  readonly reused?: boolean;
  /** Set when only the nearest tests ran because the whole suite takes longer than this many seconds. */
  readonly tooSlowFor?: number;
};

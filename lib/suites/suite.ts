import { run } from "../system/process.ts";
import { Unavailable } from "../system/unavailable.ts";
import { failuresIn } from "./summary.ts";

/** One run of tests or of a check. */
export interface Suite {
  /** What to call it in a message, such as "pytest". */
  readonly name: string;
  readonly root: string;
  readonly runner: { readonly name: string };
  readonly folder: string;
  /** Throws Unavailable where the project lacks what it takes. */
  readonly command: () => readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Tells an ending that means "no tests", or a broken set-up, from a failure. */
  readonly explain?: (code: number, output: string) => "empty" | Unavailable | undefined;
}

export type SuiteResult =
  | { readonly kind: "passed" | "empty"; readonly suite: Suite }
  /** `identity` is the same whenever the same tests fail. */
  | {
    readonly kind: "failed";
    readonly suite: Suite;
    readonly lines: readonly string[];
    readonly identity: string;
  }
  | { readonly kind: "unavailable"; readonly suite: Suite; readonly error: unknown };

/** Keeps test runners from watching, writing snapshots, shortening their lines and downloading anything. */
const ENV = { CI: "true", COLUMNS: "200", COREPACK_ENABLE_NETWORK: "0", npm_config_update_notifier: "false" };

/** A suite that config spells out. */
export function configured(argv: readonly string[], folder: string): Suite {
  return {
    name: argv.join(" "),
    runner: { name: argv.join(" ") },
    root: folder,
    folder,
    command: () => argv,
  };
}

/** Whether a suite was cut off by its time budget. */
export function overran(verdict: SuiteResult): boolean {
  return verdict.kind === "unavailable" && verdict.error instanceof Unavailable &&
    verdict.error.fault === "timeout";
}

/** Runs suites one after another, within one budget of time. */
export async function runSuites(suites: readonly Suite[], budget: number): Promise<SuiteResult[]> {
  const end = Date.now() + budget * 1000;
  const late = () => new Unavailable(`It did not finish within the limit of ${budget} s`, "timeout");
  const verdicts: SuiteResult[] = [];
  for (const suite of suites) {
    const seconds = (end - Date.now()) / 1000;
    const verdict = await (seconds > 0 ? runSuite(suite, seconds) : Promise.reject(late()))
      .catch((error): SuiteResult => ({ kind: "unavailable", suite, error }));
    verdicts.push(overran(verdict) ? { kind: "unavailable", suite, error: late() } : verdict);
  }
  return verdicts;
}

async function runSuite(suite: Suite, seconds: number): Promise<SuiteResult> {
  const options = { cwd: suite.folder, env: { ...ENV, ...suite.env }, seconds, killOrphans: true };
  const { code, stdout, stderr } = await run(suite.command(), options);
  const output = `${stdout}\n${stderr}`;
  const explained = suite.explain?.(code, output);
  if (explained instanceof Unavailable) throw explained;
  if (explained || code === 0) return { kind: explained ?? "passed", suite };
  return { kind: "failed", suite, ...failuresIn(output.replaceAll(`${suite.folder}/`, ""), code) };
}

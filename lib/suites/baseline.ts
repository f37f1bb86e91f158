// Tells a run's old failures from its new ones, by running the failing tests on a copy of the earlier tree.
import { type State, stateKey } from "../store/state.ts";
import { stat } from "../system/files.ts";
import { listed, shown } from "../system/paths.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { without } from "../system/without.ts";
import { identityOfSuite } from "./consent.ts";
import { copyOf, type EarlierTree, type TreeCopy } from "./copy/copy.ts";
import { codeLoadedFrom, installedCopiesOf } from "./leaks.ts";
import { failedIn, type JudgedCase, Overrun, runSuite, type SuiteRun } from "./run.ts";
import { inProject, type Suite, type TestSelection, type Workplace } from "./suite.ts";

/** Starting a runner takes a while, so a run that was quicker than this is simply repeated. */
const QUICK_SECONDS = 2;

type KnownFailure = Pick<JudgedCase, "name" | "signature">;

/** The failures that an earlier tree is known to have. */
const EARLIER_FAILURES = stateKey<KnownFailure[]>("earlier test failures");

export interface BaselineSettings {
  readonly suite: Suite;
  readonly earlier: EarlierTree;
  readonly end: number;
  readonly mask: (text: string) => string;
  readonly state?: State;
  readonly onRun?: () => void;
}

export interface BaselineResult {
  readonly old: readonly JudgedCase[];
  /** Why some failures could not be tried on the earlier tree. */
  readonly noBaseline?: string;
}

/** The failures of `run` that the earlier tree has too. Whatever cannot be shown to be old is not. */
export async function compareWithEarlier(run: SuiteRun, settings: BaselineSettings): Promise<BaselineResult> {
  const { suite, earlier, state } = settings;
  const key = EARLIER_FAILURES(earlier.id, identityOfSuite(suite));
  const known = state?.get(key) ?? [];
  const old = new Set(failedIn(run).filter((failure) => isAmong(failure, known)));
  let noBaseline;
  try {
    if (old.size < failedIn(run).length) noBaseline = await findOldFailures(run, { ...settings, old });
  } catch (error) {
    noBaseline = error instanceof Overrun
      ? "the earlier tree's tests did not finish in time"
      : reasonOf(error);
  }
  const learnt = [...old].filter((failure) => !isAmong(failure, known));
  if (learnt.length > 0) {
    state?.put(key, [...known, ...learnt.map(({ name, signature }) => ({ name, signature }))]);
  }
  return { old: [...old], noBaseline };
}

/** Adds to `old`. Returns why the earlier tree gave no answer, if it gave none. */
async function findOldFailures(
  run: SuiteRun,
  { suite, earlier, end, mask, onRun, old }: BaselineSettings & { old: Set<JudgedCase> },
): Promise<string | undefined> {
  onRun?.();
  const copy = await copyOf(suite.root, earlier);
  // Nothing says which language a command from config runs, unless it is a known runner.
  const doubt = copy.doubtsIn(suite.folder)
    .find(({ language }) => !suite.runner.observe || language === suite.runner.language);
  if (doubt) return doubt.reason;
  const existed = (path: string) => stat(copy.pathIn(path)) !== undefined;
  const open = () =>
    failedIn(run).filter((failure) => !old.has(failure) && existed(failure.file ?? suite.folder));
  if (open().length === 0) return undefined;
  const runIn = (workplace: Workplace, selection?: TestSelection) =>
    runSuite(suite, { workplace, selection, mask, seconds: (end - Date.now()) / 1000 });

  async function tryOnEarlier(selection?: TestSelection): Promise<SuiteRun> {
    const present = selection &&
      { tests: selection.tests.filter(existed), sources: selection.sources.filter(existed) };
    const before = await runIn(copy, present);
    assertRanOldCode(before, { copy, suite });
    for (const failure of open()) if (isAmong(failure, failedIn(before))) old.add(failure);
    return before;
  }

  const narrow = failingFiles(open(), { run, suite });
  let before = await tryOnEarlier(narrow ?? run.selection);
  const caseBefore = ({ name }: JudgedCase) => before.cases.find((one) => one.name === name);
  const failedOtherwise = () =>
    open().filter((failure) => failure.name && caseBefore(failure)?.status === "failed");
  const passedAlone = narrow ? open().filter((failure) => caseBefore(failure)?.status === "passed") : [];

  // One more run shows whether a test fails only after others, and whether its message differs every time.
  if (passedAlone.length + failedOtherwise().length > 0) {
    const again = failedIn(await runIn(inProject(suite.root), narrow ?? run.selection));
    const failsAgain = ({ name }: JudgedCase) => again.some((one) => one.name === name);
    if (!passedAlone.every(failsAgain)) before = await tryOnEarlier(run.selection);
    for (const failure of failedOtherwise()) {
      const isUnsteady = failsAgain(failure) && !isAmong(failure, again);
      if (isUnsteady && kindOf(failure) === kindOf(caseBefore(failure)!)) old.add(failure);
    }
  }
  const brokeDown = failedIn(before).find((one) =>
    one.inSetUp && !failedIn(run).some(({ name }) => name === one.name)
  );
  const lacksOutput = copy.outputLeftOut.length > 0 &&
    (brokeDown || failedOtherwise().length > 0 || open().some(({ inSetUp }) => inSetUp));
  if (open().every((failure) => caseBefore(failure)?.status === "passed")) return undefined;
  if (lacksOutput) return `${listed(copy.outputLeftOut, suite.root)} may be built from the current code`;
  return brokeDown && "the earlier tree's tests could not be loaded";
}

function isAmong(failure: KnownFailure, others: readonly KnownFailure[]): boolean {
  return others.some(({ name, signature }) =>
    name === failure.name && without(failure.signature, signature).length === 0
  );
}

/** The first word of a message, which is usually the class of its error. */
function kindOf({ message = "" }: JudgedCase): string {
  return message.split(/\s/)[0];
}

/** Only the files that hold `failures`; undefined where that cannot be run, or would save little. */
function failingFiles(
  failures: readonly JudgedCase[],
  { run, suite }: { run: SuiteRun; suite: Suite },
): TestSelection | undefined {
  const files = new Set(failures.map(({ file }) => file));
  const share = run.cases.filter(({ file }) => files.has(file)).length / run.cases.length;
  const savesTime = run.seconds > QUICK_SECONDS && share < 0.5;
  if (!savesTime || files.has(undefined) || !suite.runner.canSelect?.(suite)) return undefined;
  return { tests: [...files].filter((file) => file !== undefined), sources: [] };
}

/** A run that reached the current code would make new failures look old. */
function assertRanOldCode(run: SuiteRun, { copy, suite }: { copy: TreeCopy; suite: Suite }): void {
  const changed = copy.differing;
  const printed = changed.find((path) => run.rawText.includes(path));
  const leaked = (printed && shown(printed, suite.root)) ??
    codeLoadedFrom(run, { other: run.lender ?? suite.root, own: copy.root }) ??
    codeLoadedFrom(run, { other: suite.root, own: copy.root });
  if (leaked) throw new Unavailable(`the earlier tree's tests reached the current ${leaked}`);
  const [installed] = installedCopiesOf(changed, { run, folder: suite.folder });
  if (installed) {
    throw new Unavailable(`the tests load an installed copy of ${shown(installed.path, suite.root)}`);
  }
}

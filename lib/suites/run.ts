// Runs a suite once, in one workplace, and reads what came of it.
import { digest } from "../store/state.ts";
import { portable } from "../system/paths.ts";
import { type Result, run } from "../system/process.ts";
import { temporaryFolder } from "../system/scratch.ts";
import { clipped, plain } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import { steadyLines, steadyMessage } from "./sameness.ts";
import type {
  Job,
  Observation,
  RunProgress,
  RunReport,
  Suite,
  TestCase,
  TestSelection,
  Workplace,
} from "./suite.ts";
import { failuresIn } from "./summary.ts";

const MAX_MESSAGE_LINES = 12;

/** Of a message, this many characters decide whether it is the same as another. */
const MAX_COMPARED = 20_000;

/** Tests run as they would for the person, without the defaults that linters get. */
const ENV = { NO_COLOR: undefined, PYTHONUTF8: undefined };

/** A case as the project sees it, with its paths relative to the root. A whole run that failed has no name. */
export interface JudgedCase extends TestCase {
  /** Digests of how it failed. An earlier failure is the same one if it has them all. */
  readonly signature: readonly string[];
}

export interface SuiteRun extends Omit<RunReport, "cases" | "fault"> {
  readonly cases: readonly JudgedCase[];
  /** Whether the runner reported on its tests one by one. */
  readonly hasReport: boolean;
  readonly selection?: TestSelection;
  readonly seconds: number;
  /** What it printed and how its tests failed, with the workplace's own paths. */
  readonly rawText: string;
  readonly lender?: string;
}

export interface RunSettings {
  readonly workplace: Workplace;
  /** In the project's paths. */
  readonly selection?: TestSelection;
  readonly seconds: number;
  /** Hides secrets. It sees text before any is cut, since half a secret is not recognised. */
  readonly mask: (text: string) => string;
}

/** A run was cut off. */
export class Overrun extends Unavailable {
  constructor(readonly progress: RunProgress = { failingFiles: [] }) {
    super("It did not finish in time", "timeout");
  }
}

/** The steps at a workspace's root that have run in this process, since its packages share them. */
const finishedSteps = new Map<string, Result>();

/** Throws Unavailable if the suite cannot start or its environment is at fault, and Overrun if it is too slow. */
export async function runSuite(suite: Suite, settings: RunSettings): Promise<SuiteRun> {
  const { workplace, selection } = settings;
  const started = Date.now();
  const inWorkplace = (paths: readonly string[]) => paths.map((path) => workplace.pathIn(path));
  const job: Job = {
    suite,
    workplace,
    folder: workplace.pathIn(suite.folder),
    command: suite.runner.command(suite, workplace),
    selection: selection && { tests: inWorkplace(selection.tests), sources: inWorkplace(selection.sources) },
    scratch: temporaryFolder(),
  };
  const observation = suite.runner.observe?.(job) ?? { argv: job.command.argv, report: () => undefined };
  const { result, report } = await execute(job, { observation, end: started + settings.seconds * 1000 });
  if (report?.fault) throw report.fault;
  const output = `${result.stdout}\n${result.stderr}`;
  if (!report) assertStarted(result.code, output);

  const relative = (text: string) => workplace.asProject(plain(text)).replaceAll(`${suite.root}/`, "");
  const readable = (text: string) => settings.mask(relative(text));
  const cases = numbered(report?.cases ?? []).map((raw) =>
    judgedCase(raw, { workplace, relative, readable })
  );
  if (result.code !== 0 && !report?.foundNoTests && !cases.some(({ status }) => status === "failed")) {
    cases.push(wholeFailure(readable(output.slice(-(1 << 20))), result.code));
  }
  return {
    ...report,
    cases,
    hasReport: report !== undefined,
    selection,
    seconds: (Date.now() - started) / 1000,
    rawText: [output, ...(report?.cases ?? []).map(({ message, place }) => `${place} ${message}`)].join("\n"),
    lender: job.command.lender,
  };
}

async function execute(
  { command, workplace, folder }: Job,
  { observation, end }: { observation: Observation; end: number },
): Promise<{ result: Result; report?: RunReport }> {
  async function start(argv: readonly string[], { cwd, env }: { cwd: string; env?: Observation["env"] }) {
    const seconds = (end - Date.now()) / 1000;
    if (seconds <= 0) throw new Overrun();
    const environment = { ...ENV, ...workplace.env, ...command.env, ...env };
    try {
      const wholeOutput = observation.reportsOnStdout;
      return await run(argv, { cwd, env: environment, seconds, killOrphans: true, wholeOutput });
    } catch (error) {
      const isLate = error instanceof Unavailable && error.fault === "timeout";
      throw isLate ? new Overrun(observation.progress?.()) : error;
    }
  }
  for (const step of command.before ?? []) {
    const name = JSON.stringify(step);
    const result = finishedSteps.get(name) ?? await start(step.argv, { cwd: step.cwd });
    finishedSteps.set(name, result);
    if (result.code !== 0) return { result };
  }
  const result = await start(observation.argv, { cwd: folder, env: observation.env });
  return { result, report: observation.report(result) };
}

/** A script whose program is missing says nothing about the code. */
function assertStarted(code: number, output: string): void {
  const missing = /^sh: (?:\d+: |line \d+: )?(.*: (?:command )?not found)|^('.*' is not recognized)/m.exec(
    output,
  );
  if (missing && (code === 127 || missing[2]) && code !== 0) {
    throw new Unavailable(missing[1] ?? missing[2], "setup");
  }
}

/** Tests that share a name are told apart by their order. */
function numbered(cases: readonly TestCase[]): TestCase[] {
  const seen = new Map<string, number>();
  return cases.map((one) => {
    const count = (seen.get(one.name) ?? 0) + 1;
    seen.set(one.name, count);
    return count === 1 ? one : { ...one, name: `${one.name} #${count}` };
  });
}

function judgedCase(
  raw: TestCase,
  { workplace, relative, readable }: {
    workplace: Workplace;
    relative: (text: string) => string;
    readable: (text: string) => string;
  },
): JudgedCase {
  const located = {
    ...raw,
    name: relative(raw.name),
    file: raw.file && workplace.asProject(portable(raw.file)),
  };
  if (raw.status !== "failed") return { ...located, signature: [] };
  const messages = [raw.message ?? "", ...raw.laterMessages ?? []].map((text) =>
    readable(text.slice(0, MAX_COMPARED))
  );
  const lines = messages[0].split("\n").filter((line) => line.trim()).slice(0, MAX_MESSAGE_LINES);
  return {
    ...located,
    place: raw.place && relative(portable(raw.place)),
    message: lines.map((line) => clipped(line.trimEnd(), 200)).join("\n"),
    laterMessages: undefined,
    signature: messages.map((text) => digest(steadyMessage(text))),
  };
}

function wholeFailure(output: string, code: number): JudgedCase {
  return {
    name: "",
    status: "failed",
    inSetUp: true,
    message: failuresIn(output, code).lines.join("\n"),
    signature: [`exit ${code}`, ...steadyLines(output).map(digest)],
  };
}

/** The cases of a run that failed. */
export function failedIn({ cases }: SuiteRun): JudgedCase[] {
  return cases.filter(({ status }) => status === "failed");
}

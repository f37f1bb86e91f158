// The one set of checks behind both gates and `tenter check`. A part that fails costs only that part.
import { maskerFor } from "../secrets/masker.ts";
import { checkTests, type TestRequest } from "../suites/check.ts";
import type { SuiteResult } from "../suites/result.ts";
import { failureLines } from "../suites/words.ts";
import { listed } from "../system/paths.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { languageOf } from "../tools/catalog/catalog.ts";
import { isEmpty } from "../tools/toolset.ts";
import { type FileChange, type Portion, portionsOf } from "./changes.ts";
import type { Comparison } from "./comparison.ts";
import { checkFiles, type FileResult, gateTools } from "./file_checks.ts";
import { isSourceOrSettings } from "./file_kinds.ts";
import { type Gap, isFatal, type Problem } from "./problem.ts";
import type { GateSettings } from "./settings.ts";
import { checkTypes, type TypeResult } from "./type_checks.ts";

const LARGE_BYTES = 1 << 20;

export interface CheckOptions extends Pick<TestRequest, "consent" | "reuse" | "sentBack" | "onRun"> {
  readonly settings: GateSettings;
  /** Sees each portion of files while its texts are in memory, and may find problems of its own. */
  readonly onPortion?: (portion: Portion) => Promise<Problem[]> | Problem[];
  /** Whether the problems found so far make type checkers and tests pointless. */
  readonly skipsRuns: (problems: readonly Problem[]) => boolean;
}

export interface Report {
  /** The files that differ. A renamed one counts once. */
  readonly paths: readonly string[];
  /** The texts of those that hold code or settings. */
  readonly sources: readonly FileChange[];
  readonly problems: readonly Problem[];
  /** What linters and formatters could not check. */
  readonly gaps: readonly Gap[];
  readonly types: readonly TypeResult[];
  readonly suites: readonly SuiteResult[];
  /** Changed source files that no linter, formatter or type checker has checked. */
  readonly unserved: readonly string[];
  /** A linter or type checker was left out, because the repository is not trusted. */
  readonly withheldTools: boolean;
  /** Set when type checkers or tests were not started, because of what had been found before. */
  readonly isCutShort: boolean;
}

/** Finds what is wrong in the later tree and was not in the earlier one. */
export async function runChecks(comparison: Comparison, options: CheckOptions): Promise<Report> {
  const { settings, skipsRuns } = options;
  const { paths, sources, problems, linting } = await readPortions(comparison, options);
  const touched = [...paths, ...sources.flatMap(({ renamedFrom }) => renamedFrom ?? [])];

  const start = Date.now();
  const isPointless = linting.then((files) => files.some(({ problems }) => problems.some(isFatal)));
  const runsTypes = paths.length > 0 && settings.types !== false;
  const typed = runsTypes
    ? await checkTypes(comparison, { ...options, paths: touched, sources, isPointless })
    : [];
  const secondsSpent = Math.floor((Date.now() - start) / 1000);
  const files = await linting;
  const types = await isPointless ? [] : typed;
  problems.push(...[...files, ...types].flatMap(({ problems }) => problems));

  const isCutShort = skipsRuns(problems);
  const seconds = secondsSpent === 0 ? settings.seconds : Math.max(1, settings.seconds - secondsSpent);
  const suites = isCutShort || (paths.length === 0 && !options.sentBack?.length)
    ? []
    : await runSuites(comparison, { ...options, paths: touched, seconds });
  problems.push(...suites.flatMap(failuresOf));

  const typeChecked = new Set(types.flatMap(({ paths }) => paths));
  const unserved = files.filter(({ isChecked }) => !isChecked).map(({ path }) => path)
    .filter((path) => languageOf(path) && settings.selects(path) && !typeChecked.has(path));
  const withheldTools = [...files, ...types].some(({ isWithheld }) => isWithheld);
  const gaps = gapsIn(files, settings);
  return { paths, sources, problems, gaps, types, suites, unserved, withheldTools, isCutShort };
}

/** Reads and lints each portion. It does not wait for the last one's `linting`, so that type checkers can start. */
async function readPortions(comparison: Comparison, { settings, onPortion }: CheckOptions) {
  const unread = settings.gate === "stop-gate" ? await largeDataIn(comparison, settings) : new Set<string>();
  const paths = [...unread];
  const sources: FileChange[] = [];
  let linting = Promise.resolve<FileResult[]>([]);
  const problems: Problem[] = [];
  const toRead = comparison.files.filter(({ path }) => !unread.has(path));
  for await (const portion of portionsOf({ ...comparison, files: toRead })) {
    const linted = await linting;
    paths.push(...[...portion.changes, ...portion.unreadable].map(({ path }) => path));
    sources.push(
      ...portion.changes.filter(({ path, renamedFrom }) => renamedFrom || isSourceOrSettings(path)),
    );
    problems.push(...await onPortion?.(portion) ?? []);
    linting = checkFiles(portion, { settings, isMerging: comparison.isMerging })
      .then((files) => [...linted, ...files]);
  }
  return { paths: [...new Set([...paths, ...comparison.otherChanges])], sources, problems, linting };
}

function gapsIn(files: readonly FileResult[], { context }: GateSettings): Gap[] {
  const failed = files.flatMap(({ path, errors }) => errors.map((error) => ({ path, error })));
  return [...Map.groupBy(failed, ({ error }) => reasonOf(error)).values()].map((group) => ({
    subject: listed(group.map(({ path }) => path), context.cwd),
    error: group[0].error,
  }));
}

/** The large files that no tool serves. Only a commit is worth reading them for, to find secrets and markers. */
async function largeDataIn({ files }: Comparison, settings: GateSettings): Promise<Set<string>> {
  const data = new Set<string>();
  for (const { path } of files.filter(({ size }) => size > LARGE_BYTES)) {
    const tools = await gateTools(path, settings).catch(() => undefined);
    if (tools && isEmpty(tools) && !languageOf(path)) data.add(path);
  }
  return data;
}

async function runSuites(
  comparison: Comparison,
  { settings, paths, seconds, consent, reuse, sentBack, onRun }: CheckOptions & {
    paths: string[];
    seconds: number;
  },
): Promise<SuiteResult[]> {
  const { root } = comparison;
  const { trusted, baseline = true } = settings;
  // Without trust no command from config runs, and a detected suite has no consent.
  const test = trusted || settings.test === "off" ? settings.test : "auto";
  try {
    return await checkTests({
      root,
      paths,
      seconds,
      consent,
      reuse,
      sentBack,
      onRun,
      test,
      checks: trusted ? settings.checks : [],
      mask: (text) => maskerFor(settings.context).mask(text),
      earlier: baseline ? comparison.earlierTrees[0] : undefined,
    });
  } catch (error) {
    const origin = settings.checks?.length || Array.isArray(settings.test) ? "config test" : "detected";
    return [{
      kind: "unchecked",
      label: "the tests",
      folder: root,
      origin,
      error: new Unavailable(reasonOf(error)),
    }];
  }
}

function failuresOf(result: SuiteResult): Problem[] {
  if (result.kind !== "failed") return [];
  const keys = result.failures.map(({ key, silenced }) => (silenced ? `${key} silenced` : key));
  return [{ rule: "tests", text: failureLines(result).join("\n"), identity: keys.sort().join("\n") }];
}

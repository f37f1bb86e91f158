// Runs the project's type checkers on the packages that a change touches, and keeps the errors that are new.

import { recallPass, rememberPass, type Reuse } from "../suites/reuse.ts";
import { shown } from "../system/paths.ts";
import { Unavailable } from "../system/unavailable.ts";
import { checkersFor, matters, type PackageChecker, startsChecker } from "../tools/checkers/checkers.ts";
import type { FileChange } from "./changes.ts";
import { type CheckerRun, type QuotedFinding, runChecker } from "./checker_runs.ts";
import type { Comparison } from "./comparison.ts";
import type { Gap, Problem } from "./problem.ts";
import { budgetOf, type GateSettings } from "./settings.ts";
import { forgetOverruns, isTooSlow, recordOverrun } from "./slow_checkers.ts";
import { checkWorkingTree, compareWithEarlier } from "./type_baseline.ts";

/** What came of one checker in one package. */
export interface TypeResult {
  /** "mypy in api". */
  readonly label: string;
  /** The changed files that it checked. */
  readonly paths: readonly string[];
  readonly problems: readonly Problem[];
  readonly gap?: Gap;
  /** For the line at the end of a turn. */
  readonly summary?: string;
  /** It passed on a working tree that has other code than the later tree. */
  readonly sawOtherCode?: boolean;
  /** It did not run, because the repository is not trusted. */
  readonly isWithheld?: boolean;
}

interface TypeOptions {
  readonly settings: GateSettings;
  readonly paths: readonly string[];
  readonly sources: readonly FileChange[];
  /** The linters, which run meanwhile, may find that a file does not parse. Nothing more is started then. */
  readonly isPointless: Promise<boolean>;
  readonly reuse?: Reuse;
  readonly onRun?: (label: string) => void;
}

/** The check of one package. `deadline` is a time, in milliseconds. */
export interface TypeCheck extends TypeOptions {
  readonly comparison: Comparison;
  readonly target: PackageChecker;
  readonly label: string;
  readonly deadline: number;
}

const NO_ERRORS = "no errors";

/** Runs the checkers one after another, within the gate's budget. It never throws. */
export async function checkTypes(comparison: Comparison, options: TypeOptions): Promise<TypeResult[]> {
  const { root } = comparison;
  const { settings } = options;
  const paths = options.paths.filter(settings.selects);

  let targets: PackageChecker[];
  try {
    targets = await checkersFor(paths, root);
  } catch (error) {
    return [{ label: "types", paths: [], problems: [], gap: { subject: "types", error } }];
  }
  const deadline = Date.now() + settings.seconds * 1000;
  const results: TypeResult[] = [];
  for (const target of targets) {
    const { checker, folder } = target;
    const label = folder === root ? checker.name : `${checker.name} in ${shown(folder, root)}`;
    const result = await checkPackage({ ...options, comparison, target, label, deadline });
    const hasRun = !result.gap && !result.isWithheld;
    results.push({ label, paths: hasRun ? target.paths : [], problems: [], ...result });
    if (await options.isPointless) break;
  }
  return results;
}

async function checkPackage(check: TypeCheck): Promise<Partial<TypeResult>> {
  const { settings, target, label, reuse, deadline } = check;
  const hadMostOfBudget = (deadline - Date.now()) / 1000 > settings.seconds / 2;
  const subject = { root: settings.root, label };
  if (!settings.trusted) return { isWithheld: true };
  // It runs once, as config spells it out.
  if (settings.checks?.some((argv) => startsChecker(argv, { target, folder: settings.root }))) return {};
  if (!target.program) {
    const error = new Unavailable(`${target.checker.name} was not found in the project or on PATH`, "setup");
    return { gap: { subject: `with ${label}`, error, once: true } };
  }
  if (settings.gate === "stop-gate" && isTooSlow(subject, settings.seconds)) {
    return { summary: `${label}: too slow, so it runs only at commits`, paths: [] };
  }

  try {
    const differs = check.comparison.leftOut.some((path) => matters(path, target.checker));
    const name = `types ${target.checker.name} ${target.folder}`;
    if (!differs && await recallPass(reuse, name)) return { summary: `${label}: ${NO_ERRORS}` };
    const result = await findNewErrors(check, { differs });
    if (!differs && result.summary === NO_ERRORS) await rememberPass(reuse, name, true);
    return { ...result, summary: result.summary && `${label}: ${result.summary}` };
  } catch (error) {
    if (!isTimeout(error)) return { gap: { subject: `with ${label}`, error } };
    if (hadMostOfBudget) recordOverrun(subject, settings.seconds);
    const late = new Unavailable(`It did not finish within the limit of ${settings.seconds} s`, "timeout");
    return { gap: { subject: `with ${label}`, error: late } };
  }
}

function isTimeout(error: unknown): boolean {
  return error instanceof Unavailable && error.fault === "timeout";
}

/** `differs` says that the working tree has other code than the later tree. */
async function findNewErrors(
  check: TypeCheck,
  { differs }: { differs: boolean },
): Promise<Partial<TypeResult>> {
  const { comparison: { root }, settings, label } = check;
  check.onRun?.(label);
  const start = Date.now();
  const { run, sawOtherCode } = await checkLaterTree(check, { differs });
  const secondsTaken = (Date.now() - start) / 1000;
  if (secondsTaken < budgetOf("stop-gate", settings.context) / 2) forgetOverruns({ root, label });
  if (run.isEmpty || await check.isPointless) return { paths: [] };
  const errors = errorsOf(run);
  const result = errors.length > 0 ? await compareWithEarlier(errors, check) : { summary: NO_ERRORS };
  return { ...result, sawOtherCode };
}

function errorsOf({ findings }: CheckerRun): QuotedFinding[] {
  return findings.filter(({ tolerated }) => !tolerated);
}

/** Where the working tree is not the later tree, a copy of that is checked, if it can be done quickly and well. */
async function checkLaterTree(
  check: TypeCheck,
  { differs }: { differs: boolean },
): Promise<{ run: CheckerRun; sawOtherCode?: boolean }> {
  const { comparison: { root, laterTree, leftOut }, target, deadline } = check;
  const { checker, folder, commands } = target;
  const checkCopy = () => runChecker(target, { root, tree: laterTree, deadline });
  if (await checker.writes?.(folder, commands)) return { run: await checkCopy() };
  if (!differs) return { run: await checkWorkingTree(check) };

  if (!checker.slowWhenCold) {
    const run = await checkCopy();
    if (errorsOf(run).length === 0 || !run.lacksOutput) return { run };
  }
  const run = await checkWorkingTree(check);
  if (checker.slowWhenCold && errorsOf(run).length > 0) return { run: await checkCopy() };
  const findings = run.findings.filter(({ path }) => !leftOut.includes(path));
  return { run: { ...run, findings }, sawOtherCode: true };
}

// Runs the project's type checkers on the packages that a change touches, and keeps the errors that are new.

import { stateKey } from "../store/state.ts";
import type { EarlierTree } from "../suites/copy/copy.ts";
import { recallPass, rememberPass, type Reuse } from "../suites/reuse.ts";
import { shown } from "../system/paths.ts";
import { oneLine } from "../system/text.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { checkersFor, matters, type PackageChecker } from "../tools/checkers/checkers.ts";
import type { FileChange } from "./changes.ts";
import { type CheckerRun, environmentStamp, type QuotedFinding, runChecker } from "./checker_runs.ts";
import type { Comparison } from "./comparison.ts";
import { onChangedLines, sayingOf, unexcused, withoutPersons } from "./new_type_errors.ts";
import { type Gap, type Problem, without } from "./problem.ts";
import { budgetOf, type GateSettings } from "./settings.ts";
import { forgetOverruns, isTooSlow, recordOverrun } from "./slow_checkers.ts";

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
  readonly reuse?: Reuse;
  readonly onRun?: (label: string) => void;
}

interface TypeCheck extends TypeOptions {
  readonly comparison: Comparison;
  readonly target: PackageChecker;
  readonly label: string;
  readonly deadline: number;
}

const NO_ERRORS = "no errors";

/** By checker, package, tree and environment. */
const EARLIER_RUN = stateKey<CheckerRun>("earlier type errors");

/** Runs the checkers one after another, within the gate's budget. It never throws. */
export async function checkTypes(comparison: Comparison, options: TypeOptions): Promise<TypeResult[]> {
  const { root } = comparison;
  const { settings } = options;
  const paths = options.paths.filter(settings.selects);
  const deadline = Date.now() + settings.seconds * 1000;
  let targets: PackageChecker[];
  try {
    targets = await checkersFor(paths, root);
  } catch (error) {
    return [{ label: "types", paths: [], problems: [], gap: { subject: "types", error } }];
  }
  const results: TypeResult[] = [];
  for (const target of targets) {
    const { checker, folder } = target;
    const label = folder === root ? checker.name : `${checker.name} in ${shown(folder, root)}`;
    const result = await checkPackage({ ...options, comparison, target, label, deadline });
    const hasRun = !result.gap && !result.isWithheld;
    results.push({ label, paths: hasRun ? target.paths : [], problems: [], ...result });
  }
  return results;
}

async function checkPackage(check: TypeCheck): Promise<Partial<TypeResult>> {
  const { settings, target, label, reuse, deadline } = check;
  const subject = { root: settings.root, label };
  if (!settings.trusted) return { isWithheld: true };
  if (!target.program) {
    const error = new Unavailable(`${target.checker.name} was not found in the project or on PATH`, "setup");
    return { gap: { subject: `with ${label}`, error, once: true } };
  }
  if (settings.gate === "stop-gate" && isTooSlow(subject, settings.seconds)) {
    return { summary: `${label}: too slow, so it runs only at commits`, paths: [] };
  }

  const hadMostOfBudget = (deadline - Date.now()) / 1000 > settings.seconds / 2;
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
  const { errors, sawOtherCode } = await laterErrors(check, { differs });
  const secondsTaken = (Date.now() - start) / 1000;
  if (secondsTaken < budgetOf("stop-gate", settings.context) / 2) forgetOverruns({ root, label });
  return {
    ...errors.length > 0 ? await compareWithEarlier(errors, check) : { summary: NO_ERRORS },
    sawOtherCode,
  };
}

/** The errors of the later tree. Where the working tree is not that tree, a copy is checked if that can be done well. */
async function laterErrors(
  { comparison: { root, laterTree, leftOut }, target, deadline }: TypeCheck,
  { differs }: { differs: boolean },
): Promise<{ errors: QuotedFinding[]; sawOtherCode?: boolean }> {
  const { checker, folder, commands } = target;
  const errorsOf = ({ findings }: CheckerRun) => findings.filter(({ tolerated }) => !tolerated);
  const inCopy = () => runChecker(target, { root, tree: laterTree, deadline });
  if (await checker.writes?.(folder, commands)) return { errors: errorsOf(await inCopy()) };

  if (differs && !checker.slowWhenCold) {
    const copied = await inCopy();
    const errors = errorsOf(copied);
    if (errors.length === 0 || !copied.lacksOutput) return { errors };
  }
  const errors = errorsOf(await runChecker(target, { root, deadline }));
  if (!differs) return { errors };
  if (checker.slowWhenCold && errors.length > 0) return { errors: errorsOf(await inCopy()) };
  return { errors: errors.filter(({ path }) => !leftOut.includes(path)), sawOtherCode: true };
}

async function compareWithEarlier(
  errors: readonly QuotedFinding[],
  check: TypeCheck,
): Promise<Partial<TypeResult>> {
  const { comparison, settings, sources: changes, label } = check;
  const couldNotCheck = (reason: string) => ({
    gap: { subject: `with ${label}`, error: new Unavailable(reason) },
  });
  let fresh = withoutPersons(errors.filter(({ path }) => settings.selects(path)), changes);
  let noBaseline: string | undefined;
  /** Why the earlier tree may have had errors that it did not show. */
  let blindSpot: string | undefined;
  for (const tree of settings.baseline === false ? [] : comparison.earlierTrees) {
    if (fresh.length === 0) break;
    try {
      const earlier = await earlierRun(tree, check);
      noBaseline = earlier.doubt;
      if (earlier.doubt) continue;
      fresh = unexcused(fresh, { earlier: earlier.findings, changes });
      const [fixed] = without(earlier.findings.filter(({ halts }) => halts), errors, sayingOf);
      if (fixed) blindSpot = `the earlier tree stopped it at ${lineOf(fixed, check)}`;
    } catch (error) {
      blindSpot = `the earlier tree gave no answer: ${reasonOf(error)}`;
    }
  }

  const surelyNew = blindSpot ? onChangedLines(fresh, changes) : fresh;
  if (surelyNew.length > 0) return { problems: problemsOf(surelyNew, { check, noBaseline }) };
  if (fresh.length > 0) {
    return couldNotCheck(`${lineOf(fresh[0], check)} may be new or old, since ${blindSpot}`);
  }
  const halt = errors.find(({ halts }) => halts);
  return halt
    ? couldNotCheck(`An older error stops it: ${lineOf(halt, check)}`)
    : { summary: "no new errors" };
}

/** What the checker says of an earlier tree. It is asked once per conversation. */
async function earlierRun(tree: EarlierTree, check: TypeCheck): Promise<CheckerRun> {
  const { comparison: { root }, target, settings, deadline, label } = check;
  const key = EARLIER_RUN(target.checker.name, target.folder, tree.id, environmentStamp(target, root));
  const known = settings.context.state.get(key);
  if (known) return known;
  check.onRun?.(`${label}, before the change`);
  const run = await runChecker(target, { root, tree, deadline });
  settings.context.state.put(key, run);
  return run;
}

function lineOf({ path, line, column, code, message }: QuotedFinding, { settings }: TypeCheck): string {
  return `${shown(path, settings.context.cwd)}:${line}:${column}: ${oneLine(`${code} ${message}`, 300)}`;
}

function problemsOf(
  findings: readonly QuotedFinding[],
  { check, noBaseline }: { check: TypeCheck; noBaseline?: string },
): Problem[] {
  const { name } = check.target.checker;
  const problems = findings.map((finding): Problem => ({
    rule: "types",
    path: finding.path,
    line: finding.line,
    text: `${lineOf(finding, check)} (${name})`,
    identity: `${finding.path} ${sayingOf(finding)}`,
  }));
  if (!noBaseline) return problems;
  const text = `There was no baseline for ${check.label}, so an older error counts too: ${noBaseline}.`;
  return [{ rule: "types", text, identity: "no baseline" }, ...problems];
}

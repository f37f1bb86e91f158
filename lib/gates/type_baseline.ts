// Tries a checker's errors on the earlier trees, and words those that are new.
import { stateKey } from "../store/state.ts";
import { shown } from "../system/paths.ts";
import { oneLine } from "../system/text.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { without } from "../system/without.ts";
import { type CheckerRun, environmentStamp, type QuotedFinding, runChecker } from "./checker_runs.ts";
import type { ComparedTree } from "./comparison.ts";
import { onChangedLines, sayingOf, unexcused, withoutPersons } from "./new_type_errors.ts";
import type { Problem } from "./problem.ts";
import { ignoredAmong } from "./stored_files.ts";
import type { TypeCheck, TypeResult } from "./type_checks.ts";

const MISSING_IMPORT = /^Cannot find (module|implementation)|could not be resolved/;

/** By checker, package, content of the tree and environment. */
const CHECKER_RUN = stateKey<CheckerRun>("checker run");

async function keyOf(tree: ComparedTree, { target, comparison: { root } }: TypeCheck) {
  return CHECKER_RUN(
    target.checker.name,
    target.folder,
    await tree.contentId(),
    environmentStamp(target, root),
  );
}

/**
 * Checks the working tree, and keeps the answer. This tree is the next turn's or commit's earlier one, which then
 * needs no cold run in a copy.
 */
export async function checkWorkingTree(check: TypeCheck): Promise<CheckerRun> {
  const { comparison: { root, workingTree }, target, deadline, reuse } = check;
  const [run, key] = await Promise.all([
    runChecker(target, { root, deadline }),
    reuse && keyOf(workingTree, check).catch(() => undefined),
  ]);
  if (key) reuse?.state.put(key, run);
  return run;
}

async function checkEarlierTree(tree: ComparedTree, check: TypeCheck): Promise<CheckerRun> {
  const { comparison: { root }, target, deadline, reuse, label } = check;
  const key = await keyOf(tree, check);
  const known = reuse?.state.get(key);
  if (known) return known;
  check.onRun?.(`${label} on the earlier tree`);
  const run = await runChecker(target, { root, tree, deadline });
  reuse?.state.put(key, run);
  return run;
}

/** The result for a later tree that has errors. */
export async function compareWithEarlier(
  errors: readonly QuotedFinding[],
  check: TypeCheck,
): Promise<Partial<TypeResult>> {
  const { comparison, settings, sources: changes, label } = check;
  const couldNotCheck = (reason: string) => ({
    gap: { subject: `with ${label}`, error: new Unavailable(reason) },
  });
  // Stale build output has errors that no commit can mend, and the earlier tree's copy may lack it.
  const ignored = await ignoredAmong(errors.map(({ path }) => path), comparison.root);
  const relevant = withoutPersons(
    errors.filter(({ path }) => settings.selects(path) && !ignored.has(path)),
    changes,
  );
  let fresh = relevant;
  let noBaseline: string | undefined;
  /** Why the earlier tree may have had errors that it did not show. */
  let blindSpot: string | undefined;
  /** Why errors that the earlier tree shows too may be the change's doing all the same. */
  let upgrade: string | undefined;
  for (const tree of settings.baseline === false ? [] : comparison.earlierTrees) {
    if (fresh.length === 0) break;
    try {
      const earlier = await checkEarlierTree(tree, check);
      noBaseline ??= earlier.doubt;
      if (earlier.doubt) continue;
      upgrade ??= earlier.upgrade;
      fresh = unexcused(fresh, { earlier: earlier.findings, changes });
      const gone = without(earlier.findings.filter(({ tolerated }) => !tolerated), errors, sayingOf);
      const repaired = gone.find(({ halts }) => halts);
      if (repaired) blindSpot = `the earlier tree stopped it at ${lineOf(repaired, check)}`;
      else if (earlier.lacksOutput && gone.some(({ message }) => MISSING_IMPORT.test(message))) {
        blindSpot = "the earlier tree lacks the build output that it imports";
      }
    } catch (error) {
      const reason = `the earlier tree gave no answer (${reasonOf(error)})`;
      // Projects live with old type errors, but hardly with code that does not compile.
      if (fresh.every(({ halts }) => halts)) noBaseline = reason;
      else blindSpot = reason;
    }
  }

  const surelyNew = blindSpot ? onChangedLines(fresh, changes) : fresh;
  if (surelyNew.length > 0) return { problems: problemsOf(surelyNew, { check, noBaseline }) };
  if (fresh.length > 0) {
    return couldNotCheck(`${lineOf(fresh[0], check)} may be new or old, since ${blindSpot}`);
  }
  const halt = errors.find(({ halts }) => halts);
  if (halt) return couldNotCheck(`An older error stops it: ${lineOf(halt, check)}`);
  if (upgrade) {
    const example = lineOf(relevant[0], check);
    return couldNotCheck(`Its errors may be old or an upgrade's doing, since ${upgrade}: ${example}`);
  }
  return { summary: "no new errors" };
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

// Holds a change to the standard of a commit, for the commit gate and for `tenter check`.
import { named } from "../effects/places.ts";
import { isIgnored, statusOf } from "../git/git.ts";
import { incomingOf, operationOf, type Repository, repositoryOf } from "../git/repository.ts";
import { isSecret } from "../secrets/files.ts";
import { digest } from "../store/state.ts";
import { concernsTests } from "../suites/layout.ts";
import type { SuiteResult } from "../suites/result.ts";
import type { Reuse } from "../suites/reuse.ts";
import { listed } from "../system/paths.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { languageOf } from "../tools/catalog/catalog.ts";
import { isEmpty } from "../tools/toolset.ts";
import type { Portion } from "./changes.ts";
import { type CheckOptions, type Report, runChecks } from "./checks.ts";
import { type Commit, committedFiles, onlyContinues, pendingRemovals, pendingWrites } from "./commit.ts";
import type { Comparison } from "./comparison.ts";
import { gateTools } from "./file_checks.ts";

import { compareWithCommits } from "./git_comparison.ts";
import { type Gap, isFatal, type Problem } from "./problem.ts";
import { type CommittedSecret, secretsIn } from "./secrets.ts";
import type { GateSettings } from "./settings.ts";

export interface CommitReport extends Report {
  /** What may or may not be a credential. */
  readonly doubts: readonly Problem[];
  /** Why something that config demands could not be done. These suites are not among `suites`. */
  readonly unmet: readonly string[];
  /** Tells one attempt at a commit from another. */
  readonly contentId: string;
}

/** Of a data file, this much tells well enough whether it has changed. */
const MAX_DIGESTED = 200_000;

const NO_TEST: Problem = {
  rule: "tests",
  identity: "none",
  text: "No test covers this commit, and the project requires one (requireTests).",
};

/**
 * Looks at what a command writes before it commits. `unseen` says what keeps the commit from being checked. A
 * file that no tool serves may be written, and then only its new text is searched for secrets.
 */
export async function reviewPendingWrites(
  commit: Commit,
  settings: GateSettings,
): Promise<{ unseen?: string; secrets: Problem[] }> {
  const { context, root } = settings;
  const isMerging = operationOf(repositoryOf(root)!) !== undefined;
  const secrets: Problem[] = [];
  for (const { path, text } of await pendingWrites(commit, root)) {
    if (!path) return { unseen: "changes or picks files in a way that cannot be foreseen", secrets };
    if (await isIgnored(root, path)) continue;
    const isChecked = isMerging || isSecret(path) || (languageOf(path) && settings.selects(path)) ||
      !isEmpty(await gateTools(path, settings));
    if (isChecked) return { unseen: `writes ${named(path, context.cwd)}`, secrets };
    const found = await secretsIn([{ path, added: false, after: text }], { context, root });
    secrets.push(...found.filter(({ verdict }) => verdict === "refuse").map(secretProblem));
  }
  return { secrets };
}

/** Checks what a command will commit. */
export async function checkCommit(
  commit: Commit,
  { repository, settings, reuse }: { repository: Repository; settings: GateSettings; reuse: Reuse },
): Promise<CommitReport> {
  const { root } = repository;
  const { context } = settings;
  const status = await statusOf(root);
  const commits = status.head ? [status.head, ...incomingOf(repository)] : [];
  const comparison = await compareWithCommits(await committedFiles(commit, root), {
    repository,
    status,
    commits,
    context,
  });
  if (onlyContinues(commit, root)) return await checkResolution(comparison, settings);
  const leftOut = [...comparison.leftOut, ...pendingRemovals(commit, root)];
  return await checkAsCommit({ ...comparison, leftOut }, { settings, reuse });
}

/** A commit in the middle of a rebase or the like need not pass tests, and most of it is not Claude's work. */
async function checkResolution(comparison: Comparison, settings: GateSettings): Promise<CommitReport> {
  const report = await checkAsCommit(comparison, {
    settings: { ...settings, types: false, test: "off", checks: [] },
  });
  return {
    ...report,
    problems: report.problems.filter((problem) => isFatal(problem) || problem.rule === "secret"),
  };
}

/** Runs every check, looks for secrets, and applies `requireTests`. */
export async function checkAsCommit(
  comparison: Comparison,
  options: Omit<CheckOptions, "onPortion" | "skipsRuns"> & Partial<Pick<CheckOptions, "skipsRuns">>,
): Promise<CommitReport> {
  const { root } = comparison;
  const { settings } = options;
  const doubts: Problem[] = [];
  const gaps: Gap[] = [];
  let contentId = root;
  async function findSecrets({ changes, unreadable }: Portion): Promise<Problem[]> {
    for (const { path, after } of changes) {
      contentId = digest([contentId, path, after.length, after.slice(0, MAX_DIGESTED)].join());
    }
    // What git stores of an encrypted file gives nothing away.
    const files = [...changes.filter(({ encrypted }) => !encrypted), ...unreadable].filter(({ deleted }) =>
      !deleted
    );
    try {
      const found = await secretsIn(files, { context: settings.context, root });
      doubts.push(...found.filter(({ verdict }) => verdict === "ask").map(secretProblem));
      return found.filter(({ verdict }) => verdict === "refuse").map(secretProblem);
    } catch (error) {
      gaps.push({ subject: "for secrets", error });
      return [];
    }
  }

  const report = await runChecks(comparison, {
    skipsRuns: (problems) => problems.length > 0,
    ...options,
    onPortion: findSecrets,
  });
  const unmet = report.suites.filter((result) => isUnmet(result, settings));
  return {
    ...report,
    problems: [...report.problems, ...lacksRequiredTest(report, settings) ? [NO_TEST] : []],
    gaps: [...report.gaps, ...gaps, ...workingTreeGap(report, { comparison, settings })],
    suites: report.suites.filter((result) => !unmet.includes(result)),
    unmet: unmet.map((result) => `${result.label}: ${whyUnmet(result)}`),
    doubts,
    contentId,
  };
}

function secretProblem({ path, line, text }: CommittedSecret): Problem {
  return { rule: "secret", path, line, text, identity: text };
}

function isUnmet({ kind, origin }: SuiteResult, { requireTests = false }: GateSettings): boolean {
  if (origin !== "detected") return kind === "unchecked";
  return requireTests && (kind === "unchecked" || kind === "not allowed" || kind === "forbidden");
}

function whyUnmet(result: SuiteResult): string {
  if (result.kind === "unchecked") return reasonOf(result.error);
  return "the person has not allowed these tests to run. `tenter tests allow` changes that.";
}

function lacksRequiredTest({ suites, paths, isCutShort }: Report, settings: GateSettings): boolean {
  const isProse = !paths.some((path) => concernsTests(path, settings.root));
  if (!settings.requireTests || settings.test === "off" || isCutShort || isProse) return false;
  return suites.every(({ kind, origin }) => origin === "config check" || kind === "none ran");
}

/** Tests see the working tree, so any other code in it than the commit's leaves them short of an answer. */
function workingTreeGap(
  { suites, types }: Report,
  { comparison, settings }: { comparison: Comparison; settings: GateSettings },
): Gap[] {
  const differing = comparison.leftOut.filter((path) => languageOf(path));
  const passed = [
    ...suites.some(({ kind }) => kind === "passed" || kind === "old failures") ? ["The tests"] : [],
    ...types.filter(({ sawOtherCode, summary }) => sawOtherCode && summary).map(({ label }) => label),
  ];
  if (differing.length === 0 || passed.length === 0) return [];
  const files = listed(differing, settings.context.cwd);
  const reason = `${passed.join(" and ")} passed on the working tree, which differs from it in ${files}`;
  return [{ subject: "the commit as it will be", error: new Unavailable(reason, "setup"), once: true }];
}

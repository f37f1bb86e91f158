import { fingerprintOf } from "../lib/checkpoints/fingerprint.ts";
import { hasUnusableSetting, loadConfigs } from "../lib/config/config.ts";
import type { Context } from "../lib/core/hook.ts";
import { everyTime, type Outcome, unchecked } from "../lib/core/outcome.ts";
import { placeOf } from "../lib/effects/places.ts";
import { stepsWithScripts } from "../lib/effects/programs/programs.ts";
import { type Commit, commitsIn } from "../lib/gates/commit.ts";
import { checkCommit, type CommitReport, reviewPendingWrites } from "../lib/gates/commit_checks.ts";
import type { GateContext } from "../lib/gates/comparison.ts";
import { consentNotices, gapOutcomes, oldFailureLines } from "../lib/gates/notes.ts";
import { type Problem, problemLines, rulesOf } from "../lib/gates/problem.ts";
import { type GateSettings, settingsOf } from "../lib/gates/settings.ts";
import { projectAt, treeOf } from "../lib/project/project.ts";
import { isKnown } from "../lib/shell/markers.ts";
import { stateKey } from "../lib/store/state.ts";
import { reasonOf, Unavailable } from "../lib/system/unavailable.ts";

const REFUSED = stateKey<true>("refused commit");

const NOTHING_RAN = "No part of the command ran, its git add included.";

/** Refuses a commit with new findings, type errors, drift, conflict markers, a secret or a test that it breaks. */
export default async function commitGate(context: Context<"before-shell">): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const commit of commitsIn(await stepsWithScripts(context.event.command))) {
    outcomes.push(...await judge(commit, context));
  }
  return outcomes;
}

async function judge(commit: Commit, outer: Context): Promise<Outcome[]> {
  const { repository } = commit;
  if (!repository) return judgeWithoutRepository(commit, outer);
  const { root } = repository;
  const other = treeOf(outer.project, root) ? undefined : projectAt(root);
  const context = other ? { ...outer, project: other, configs: await loadConfigs(other) } : outer;
  const settings = settingsOf("commit-gate", { context, root, project: outer.project });
  try {
    const { unseen, secrets } = await reviewPendingWrites(commit, settings);
    if (unseen) return [refusePending(unseen, { context, identity: JSON.stringify(commit.effects) })];
    const reuse = { state: context.state, stamp: () => fingerprintOf(context, root) };
    const report = await checkCommit(commit, { repository, settings, reuse });
    return outcomesOf({ ...report, problems: [...secrets, ...report.problems] }, settings);
  } catch (error) {
    if (!demandsAnything(settings)) return [everyTime(unchecked("the commit", error))];
    return [askAbout([reasonOf(error)])];
  }
}

function judgeWithoutRepository({ cwd, last }: Commit, context: GateContext): Outcome[] {
  if (!isKnown(cwd)) {
    const error = new Unavailable("The folder that it is made in cannot be worked out");
    const settings = settingsOf("commit-gate", { context, root: context.project.root });
    return [demandsAnything(settings) ? askAbout([error.message]) : unchecked("the commit", error)];
  }
  // A repository that the command makes for an experiment is not the project's business.
  if (!last.fresh || placeOf(cwd, context.project) === "temporary") return [];
  return [refusePending("creates the repository", { context, identity: cwd })];
}

function demandsAnything({ requireTests, checks = [], test, context }: GateSettings): boolean {
  return Boolean(requireTests) || checks.length > 0 || Array.isArray(test) ||
    hasUnusableSetting(context.configs, "commit-gate");
}

/** What config demands is enforced. What was only detected locks nobody out, and the person is told each time. */
function outcomesOf(report: CommitReport, settings: GateSettings): Outcome[] {
  const { problems, doubts, unmet } = report;
  const { context } = settings;
  const notes: Outcome[] = [
    ...gapOutcomes(report, { repeat: true }),
    ...settings.requireTests ? [] : consentNotices(report, settings),
    ...oldFailureLines(report.suites).map((line): Outcome => ({ kind: "notice", text: `Tenter: ${line}.` })),
    ...slowSuiteNotices(report),
  ];
  if (problems.length > 0) return [refuse(report, context), ...notes];
  if (doubts.length > 0) notes.unshift(askAboutSecrets(doubts));
  const mistakes = hasUnusableSetting(context.configs, "commit-gate")
    ? ["Tenter's config has a mistake"]
    : [];
  return unmet.length + mistakes.length > 0 ? [askAbout([...unmet, ...mistakes]), ...notes] : notes;
}

function slowSuiteNotices({ suites }: CommitReport): Outcome[] {
  return suites.filter(({ tooSlowFor }) => tooSlowFor).map(({ label, tooSlowFor }) => ({
    kind: "notice",
    text: `Tenter: ${label} takes over ${tooSlowFor} s, so only the nearest tests run before a commit. ` +
      'In .claude/tenter.jsonc, "timeoutSeconds" under "commit-gate" raises the limit.',
    once: `too slow ${label}`,
  }));
}

function askAbout(unmet: readonly string[]): Outcome {
  const lines = ["Tenter could not run what the config demands before a commit:", ...unmet, NOTHING_RAN];
  return { kind: "ask", text: lines.join("\n"), rule: "unchecked", subject: "git commit" };
}

function askAboutSecrets(doubts: readonly Problem[]): Outcome {
  const lines = ["This commit may give a credential away:", ...problemLines(doubts), NOTHING_RAN];
  return { kind: "ask", text: lines.join("\n"), rule: "secret", subject: "git commit" };
}

function refuse({ problems, contentId }: CommitReport, context: GateContext): Outcome {
  const lines = [
    "Tenter refused the commit:",
    ...problemLines(problems),
    `${NOTHING_RAN} Fix this, then run it again.`,
  ];
  const identity = JSON.stringify([contentId, problems.map(({ identity }) => identity)]);
  return recordRefusal(lines.join("\n"), { context, rule: rulesOf(problems), identity });
}

function refusePending(
  reason: string,
  { context, identity }: { context: GateContext; identity: string },
): Outcome {
  const text = `Tenter cannot check this commit, because the same command first ${reason}. ` +
    `${NOTHING_RAN} Run the other steps first, then the commit on its own.`;
  return recordRefusal(text, { context, rule: "pending", identity });
}

/** A commit that is tried again unchanged goes to the person, who may want a red commit. */
function recordRefusal(
  text: string,
  { context, rule, identity }: { context: GateContext; rule: string; identity: string },
): Outcome {
  const logged = { rule, subject: "git commit" };
  if (context.state.claim(REFUSED(identity), true) !== "taken") return { kind: "block", text, ...logged };
  const again = "This commit was refused before and has not changed. Only a person can let it through.";
  return { kind: "ask", text: `${again}\n${text}`, ...logged };
}

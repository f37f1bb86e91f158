// What the stop gate does when a turn ends: it sends problems back to Claude, or tells the person how things stand.
import { fingerprintOf } from "../lib/checkpoints/fingerprint.ts";
import { markChecked, type UncheckedWork, uncheckedWork } from "../lib/checkpoints/turn.ts";
import { sectionOf } from "../lib/config/config.ts";
import type { Context } from "../lib/core/hook.ts";
import { type Outcome, unchecked } from "../lib/core/outcome.ts";
import type { Portion } from "../lib/gates/changes.ts";
import { type Report, runChecks } from "../lib/gates/checks.ts";
import { lineCountsOf } from "../lib/gates/line_counts.ts";
import { consentNotices, gapOutcomes } from "../lib/gates/notes.ts";
import { isFatal, type Problem, problemLines, rulesOf } from "../lib/gates/problem.ts";
import { settingsOf } from "../lib/gates/settings.ts";
import { compareTurn } from "../lib/gates/turn_comparison.ts";
import { turnSummary } from "../lib/gates/turn_summary.ts";
import { type Key, type State, stateKey } from "../lib/store/state.ts";
import type { TestFailure } from "../lib/suites/result.ts";
import { listed } from "../lib/system/paths.ts";
import { capped } from "../lib/system/text.ts";
import { Unavailable } from "../lib/system/unavailable.ts";

type StopContext = Context<"stop" | "subagent-stop">;

/** The agent's own limit on a stop hook starts again with every tool call, so the gate needs one. */
const MAX_REPORTS = 3;

/** By turn: a set of problems that Claude has heard of. */
const REPORTED = stateKey<true>("stop report");
/** By turn: the first, second and third report. */
const NTH_REPORT = stateKey<true>("nth stop report");
/** By turn and working tree: the failing tests that Claude has heard of. */
const SENT_BACK = stateKey<readonly TestFailure[]>("tests sent back");
/** The problems with which the last turn ended. */
const LEFT_FAILING = stateKey<string>("left failing")();
/** By turn: a summary that the person has seen. A wake-up ends the same turn once more. */
const SUMMARY = stateKey<true>("turn summary");

/** Checks a turn's work. The turn goes on if one of the outcomes is advice. */
export async function endTurn(context: StopContext): Promise<Outcome[]> {
  const { state, project } = context;
  const work = await uncheckedWork(context);
  const { reports, lines, notes } = await checkTrees(work, context);
  const blindSpots = work.fault ? [unchecked("all of this turn", new Unavailable(work.fault, "setup"))] : [];
  const all = [...reports.values()];
  const problems = all.flatMap(({ problems }) => problems);
  const mayBeOld = lacksBaseline(all, context);
  const wasGivenUp = mayBeOld && problems.every(({ rule }) => rule === "tests") &&
    state.get(LEFT_FAILING) === identityOf(problems);
  if (problems.length > 0 && !wasGivenUp && claimReport(problems, { context, turnId: work.turnId })) {
    for (const [root, report] of reports) {
      recordSentBack(report, { state, key: SENT_BACK(work.turnId, root) });
    }
    return [sendBack(problems, { work, context, mayBeOld }), ...blindSpots];
  }

  markChecked(context);
  if (all.length > 0) state.put(LEFT_FAILING, identityOf(problems));
  // What a subagent did in the project's own tree is in the summary of the whole turn.
  const isSummarized = context.event.kind === "stop" || !reports.has(project.root);
  const summary = isSummarized
    ? await turnSummary(all, { lines, root: project.root }).catch(() => undefined)
    : undefined;
  const failing = problems.length > 0
    ? ["Still failing:", ...capped(problemLines(problems).join("\n").split("\n"), 8)]
    : [];
  const text = [summary, ...failing].filter(Boolean).join("\n");
  const isNews = text !== "" && state.claim(SUMMARY(work.turnId, text), true) !== "taken";
  const summaries: Outcome[] = isNews ? [{ kind: "notice", text }] : [];
  return [...summaries, ...blindSpots, ...notes];
}

async function checkTrees({ trees, turnId }: UncheckedWork, context: StopContext) {
  const reports = new Map<string, Report>();
  const notes: Outcome[] = [];
  const lines = { added: 0, removed: 0, files: 0 };
  function countLines({ changes }: Portion): Problem[] {
    for (const { added, removed } of changes.map(lineCountsOf)) {
      lines.added += added;
      lines.removed += removed;
      lines.files++;
    }
    return [];
  }
  for (const tree of trees) {
    const { root } = tree;
    const sentBack = context.state.get(SENT_BACK(turnId, root)) ?? [];
    if (tree.files.length + sentBack.length === 0) continue;
    const settings = settingsOf("stop-gate", { context, root });
    try {
      const report = await runChecks(await compareTurn(tree, context), {
        settings,
        reuse: { state: context.state, stamp: () => fingerprintOf(context, root) },
        sentBack,
        onPortion: countLines,
        // Tests of code that does not parse or compile would only say so again.
        skipsRuns: (problems) => problems.some((problem) => isFatal(problem) || problem.rule === "types"),
      });
      reports.set(root, report);
      notes.push(...gapOutcomes(report, { repeat: false }), ...consentNotices(report, settings));
    } catch (error) {
      notes.push(unchecked(`the changes in ${root}`, error));
    }
  }
  return { reports, lines, notes };
}

/** Whether failing tests could not be tried on the earlier tree. They may be those that the last turn gave up on. */
function lacksBaseline(reports: readonly Report[], { configs }: StopContext): boolean {
  const isOff = sectionOf(configs, "stop-gate").baseline === false;
  return reports.flatMap(({ suites }) => suites).some((suite) =>
    suite.kind === "failed" && (isOff || suite.noBaseline)
  );
}

function recordSentBack(
  { suites }: Report,
  { state, key }: { state: State; key: Key<readonly TestFailure[]> },
): void {
  const failures = suites.flatMap((suite) => (suite.kind === "failed" ? suite.failures : []));
  const byKey = new Map([...state.get(key) ?? [], ...failures].map((failure) => [failure.key, failure]));
  state.put(key, [...byKey.values()]);
}

function sendBack(
  problems: readonly Problem[],
  { work, context, mayBeOld }: { work: UncheckedWork; context: StopContext; mayBeOld: boolean },
): Outcome {
  const lines = [
    "Tenter found problems in what changed during this turn. Fix them before you finish:",
    ...problemLines(problems),
  ];
  const faulty = new Set(problems.map(({ path }) => path));
  const doubtful = work.trees.flatMap(({ files }) => files)
    .filter(({ path, author }) => author === "unknown" && faulty.has(path)).map(({ path }) => path);
  if (doubtful.length > 0) {
    lines.push(
      `Tenter cannot tell who changed ${listed(doubtful, context.cwd, 5)}. ` +
        "If the change is the person's or another conversation's, leave it alone.",
    );
  }

  if (mayBeOld) lines.push("If a failure has nothing to do with this turn, say so and stop.");
  return { kind: "advise", text: lines.join("\n"), rule: rulesOf(problems), subject: "end of turn" };
}

function identityOf(problems: readonly Problem[]): string {
  return problems.map(({ identity }) => identity).sort().join("\n");
}

/** Claude hears of each distinct set of problems once, and of three sets in a turn at most. */
function claimReport(
  problems: readonly Problem[],
  { context: { state, event }, turnId }: { context: StopContext; turnId: string },
): boolean {
  const identity = identityOf(problems);

  const claim = state.claim(REPORTED(turnId, identity), true);
  if (claim === "unwritable") return !event.continued;
  if (claim === "taken") return false;
  for (let count = 1; count <= MAX_REPORTS; count++) {
    if (state.claim(NTH_REPORT(turnId, `${count}`), true) === "first") return true;
  }
  return false;
}

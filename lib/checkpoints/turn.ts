// The stop gate's question: what has changed since the last turn that was checked, and by whom?
import type { Context } from "../core/hook.ts";
import { repositoryOf } from "../git/repository.ts";
import { treeOf } from "../project/project.ts";
import { stateKey } from "../store/state.ts";
import { listed, parentOf } from "../system/paths.ts";
import { reasonOf } from "../system/unavailable.ts";
import { isRunning, openCallsIn } from "./calls.ts";
import { type Checkpoint, rootOf, rootsFor, takeCheckpoint, versionsAt } from "./checkpoint.ts";
import { compareCheckpoints } from "./compare.ts";
import {
  baselineOf,
  copierFor,
  HAS_HOLE,
  LAST_ACTIVITY,
  seesEveryCall,
  TURN,
  type Turn,
} from "./conversation.ts";
import { crowdsChangedSince } from "./crowds.ts";
import { snapshotWith } from "./earlier_tree.ts";
import { newestPrunedStep } from "./prune.ts";
import { recordEvent } from "./record.ts";
import type { Snapshot } from "./snapshot.ts";
import { type RecordedStep, stepsSince } from "./steps.ts";
import { whileWriting } from "./store_lock.ts";
import { fromDifference, fromHistory, isChanged, type StepChange } from "./turn_files.ts";
import { isUnknown, type Version } from "./version.ts";

/** When a subagent's own stop was checked. */
const SUBAGENT_CHECKED = stateKey<number>("subagent checked");

type StopContext = Context<"stop" | "subagent-stop">;

export interface UncheckedFile {
  readonly path: string;
  readonly author: "claude" | "unknown";
  readonly byEditTool: boolean;
  /** None for a new file. The first is from just before the turn changed it; the others a merge or the like brought. */
  readonly befores: readonly Version[];
  readonly after: Version | null;
  /** What the person, or a checkout, did to it after that. What these brought in is not the turn's. */
  readonly personsEdits: readonly { readonly before: Version | null; readonly after: Version | null }[];
}

export interface UncheckedTree {
  readonly root: string;
  readonly isRepository: boolean;
  /** None where the turn has taken back all that it did. */
  readonly files: readonly UncheckedFile[];
  /** The tree as it would be without the turn's changes. */
  readonly earlier: Snapshot;
}

export interface UncheckedWork {
  /** The same until the turn has been checked and the person gives a new prompt. */
  readonly turnId: string;
  /** Why there may be more. */
  readonly fault?: string;
  readonly trees: readonly UncheckedTree[];
}

/** All that an agent has changed, or may have, and that no stop has let through yet. */
export async function uncheckedWork(context: StopContext): Promise<UncheckedWork> {
  const { fault } = await recordEvent(context);
  const turn = context.state.get(TURN());
  const baseline = turn && baselineOf(context, turn);
  const turnId = [turn?.id, context.event.subagent].filter(Boolean).join(" ");
  try {
    const work = await whileWriting(() => findWork(context, { turn, baseline }));
    const missing = baseline ? baseline.fault : "It has no note of how the turn began";
    return { turnId, trees: work.trees, fault: fault ?? missing ?? work.fault };
  } catch (error) {
    return { turnId, trees: [], fault: reasonOf(error) };
  }
}

/** Notes that a stop was let through. The person's next prompt then starts a new turn. */
export function markChecked({ event, state }: StopContext): void {
  const turn = state.get(TURN());
  if (event.kind === "subagent-stop") state.put(SUBAGENT_CHECKED(event.subagent ?? ""), Date.now());
  else if (turn && !hasRunningSubagents(event)) state.put(TURN(), { ...turn, checked: Date.now() });
}

function hasRunningSubagents({ background }: StopContext["event"]): boolean {
  return background.some(({ kind }) => kind === "agent");
}

async function findWork(
  context: StopContext,
  { turn, baseline }: { turn?: Turn; baseline?: Checkpoint },
): Promise<Omit<UncheckedWork, "turnId">> {
  const { project, event, cwd } = context;
  const steps = stepsSince(project, turn?.started ?? 0);
  const changes = steps.filter(({ conversation }) => conversation === event.conversation)
    .flatMap((step) => step.changes.map((change): StepChange => ({ ...change, step })))
    .filter(({ path }) => treeOf(project, path))
    .sort((a, b) => timeOf(a) - timeOf(b));
  const histories = Map.groupBy(changes, ({ path }) => path);
  const recorded = [...histories].filter(([, history]) => isDue(history, context)).map(([path]) => path);
  if (event.kind === "subagent-stop" && recorded.length === 0 && seesEveryCall(context)) return { trees: [] };

  const copier = copierFor(context);
  const roots = new Set([
    ...rootsFor(project, [cwd, ...recorded.map((path) => parentOf(path))]),
    ...baseline?.roots ?? [],
  ]);
  const scanned = await takeCheckpoint(project, {
    roots: [...roots].filter((root) => treeOf(project, root)),
    copier,
  });
  const named: Record<string, Version | null> = {};
  for (const path of recorded) {
    const isListed = scanned.trees.some(({ files }) => path in files);
    if (!isListed) named[path] = await copier.copy(path);
  }
  const now = { ...scanned, named };

  const wasPruned = (newestPrunedStep() ?? -1) >= (turn?.started ?? 0);
  const trustsGaps = seesEveryCall(context) && !wasPruned && !context.state.get(HAS_HOLE(turn?.id ?? ""));
  const isSuspect = suspectsIn(context, { steps, trustsGaps });
  const { differences = [] } = baseline && isSuspect
    ? await compareCheckpoints({ ...baseline, named: {} }, { after: scanned, copier })
    : {};
  const afters = await versionsAt(now, recorded);
  const starts = baseline
    ? await versionsAt(baseline, trustsGaps ? unknownAtFirst(recorded, histories) : recorded)
    : undefined;
  const files = [
    ...recorded.map((path) =>
      fromHistory(histories.get(path)!, { after: afters.get(path)!, start: starts?.get(path), trustsGaps })
    ),
    ...differences.filter(({ path, isBrought }) => !histories.has(path) && !isBrought && isSuspect!(path))
      .map(fromDifference),
  ];

  const trees = [...Map.groupBy(files, ({ path }) => rootOf(project, parentOf(path))!)].map(
    ([root, touched]) => {
      const files = touched.filter(isChanged);
      const earlier = Object.fromEntries(files.map(({ path, befores }) => [path, befores.at(-1) ?? null]));
      return {
        root,
        isRepository: repositoryOf(root)?.root === root,
        files,
        earlier: snapshotWith(now, { root, files: earlier }),
      };
    },
  );
  return { trees, fault: now.fault ?? await blindSpotOf(context, { turn, now, recorded: histories.keys() }) };
}

/** Says where the turn's calls may have changed files that no checkpoint saw. */
async function blindSpotOf(
  context: StopContext,
  { turn, now, recorded }: { turn?: Turn; now: Checkpoint; recorded: Iterable<string> },
): Promise<string | undefined> {
  const { state, cwd } = context;
  const wasIdle = seesEveryCall(context) && (state.get(LAST_ACTIVITY()) ?? 0) < (turn?.started ?? 0);
  if (!turn || wasIdle) return undefined;
  const crowds = await crowdsChangedSince(now.trees, { since: turn.started, seen: new Set(recorded) });
  if (crowds.length === 0) return undefined;
  return `There are too many untracked files in ${listed(crowds, cwd)} to follow what changed there. ` +
    "Commit them, or have git ignore them.";
}

function timeOf({ step, spansOthers }: StepChange): number {
  return spansOthers ? step.started : step.ended;
}

function unknownAtFirst(paths: readonly string[], histories: ReadonlyMap<string, StepChange[]>): string[] {
  return paths.filter((path) => isUnknown(histories.get(path)![0].before));
}

/** Whether a file's changes are for this stop to check. */
function isDue(history: readonly StepChange[], context: StopContext): boolean {
  const { event, state, project, cwd } = context;
  const authored = history.filter(({ author }) => author !== "nobody");
  if (event.kind === "subagent-stop") return authored.some(({ step }) => step.subagent === event.subagent);
  const checkedAt = ({ step }: StepChange) => state.get(SUBAGENT_CHECKED(step.subagent!)) ?? 0;
  const delegated = authored.filter(({ step }) => step.subagent !== undefined);
  const unfinished = delegated.filter((change) => checkedAt(change) < change.step.ended);
  const isStillAtWork = ({ step }: StepChange) =>
    event.background.some(({ kind, id }) => kind === "agent" && id === step.subagent) ||
    (hasRunningSubagents(event) && !state.get(SUBAGENT_CHECKED(step.subagent!)));
  if (delegated.some(isStillAtWork)) return false;
  // What a subagent did in a worktree of its own was checked there.
  const isElsewhere = treeOf(project, history[0].path) !== treeOf(project, cwd);
  return authored.length > (isElsewhere ? delegated.length - unfinished.length : 0);
}

/** A test for the paths at which a change outside this agent's steps may not be the person's, if there are any. */
function suspectsIn(
  { project, event, cwd }: StopContext,
  { steps, trustsGaps }: { steps: readonly RecordedStep[]; trustsGaps: boolean },
): ((path: string) => boolean) | undefined {
  const ownTree = treeOf(project, cwd);
  const isHere = (path: string) => treeOf(project, path) === ownTree;
  if (event.kind === "subagent-stop") return !trustsGaps && ownTree !== project.root ? isHere : undefined;
  if (hasRunningSubagents(event)) return undefined;
  if (!trustsGaps) return isHere;
  const isStranger = ({ conversation }: { conversation?: string }) => conversation !== event.conversation;
  if (openCallsIn(project).some((call) => isStranger(call) && isRunning(call) && isHere(call.cwd))) {
    return isHere;
  }
  const theirs = steps.filter((step) => step.kind !== "undo" && isStranger(step))
    .flatMap(({ changes }) => changes.filter(({ author, path }) => author !== "nobody" && isHere(path)));
  const paths = new Set(theirs.map(({ path }) => path));
  return paths.size > 0 ? (path) => paths.has(path) : undefined;
}

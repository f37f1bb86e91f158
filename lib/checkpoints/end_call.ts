// Turns an open call into a step: what changed, who did it, and what was lost.
import type { Context } from "../core/hook.ts";
import { treeOf } from "../project/project.ts";
import { lstat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { contains } from "../system/paths.ts";
import { attribute, type Ending } from "./authorship.ts";
import type { OpenCall } from "./calls.ts";
import { type Checkpoint, takeCheckpoint, UNLISTED, versionsAt } from "./checkpoint.ts";
import { entriesFor } from "./claims.ts";
import { compareCheckpoints, type Difference } from "./compare.ts";
import { copierFor, LOSS, noteUnrecordedCall, PROMPTED_AT } from "./conversation.ts";
import { databaseOf, filesOfDatabase, isDatabase } from "./databases.ts";
import { type Journal, journalOf } from "./journal.ts";
import { describeLoss, lossesOf, vanishedFolders, vanishedOddNames } from "./losses.ts";
import { type FileChange, labelOf, newStepId, type RecordedStep, saveStep } from "./steps.ts";
import { isUnknown, renameKeyOf, sameContent, textIdOf } from "./version.ts";

/** How far down the list an applied stash is looked for. */
const APPLIED_STASHES = 3;

export interface CallEnd {
  readonly call: OpenCall;
  readonly before: Checkpoint;
  readonly ending: Ending;
  /** The call goes on in the background. */
  readonly continues?: boolean;
  /** Whether a loss is the call's doing, as far as anyone can tell. */
  readonly mayHaveLost?: boolean;
}

/** Takes the checkpoint after a call, and saves a step if anything changed. */
export async function recordStep(
  context: Context,
  { call, before, ending, continues, mayHaveLost = true }: CallEnd,
): Promise<{ step?: RecordedStep; after: Checkpoint }> {
  const { project, state } = context;
  const copier = copierFor(context);
  const unlisted = before.trees.filter(({ root, leftOut }) => leftOut[root] === UNLISTED).map(({ root }) =>
    root
  );
  const after = await takeCheckpoint(project, {
    roots: before.roots.filter((root) => !unlisted.includes(root)),
    files: Object.keys(before.named),
    copier,
    urgent: context.event.kind.startsWith("before-"),
  });
  if (before.fault || after.fault) noteUnrecordedCall(context);
  const stashes = call.intent.unstashes ? call.intent.stashesBefore?.slice(0, APPLIED_STASHES) : undefined;
  const { differences, movedHeads } = await compareCheckpoints(before, { after, copier, stashes });
  const journalAt = memoized((_: void) => journalOf(project, call.conversation));
  const own = differences.map((difference) => withoutOwnSources(difference, journalAt()));
  const changes = await markWritten(attribute(own, { call, ending, project }), { context, call });
  const neverCopied = mayHaveLost
    ? [...vanishedFolders(before, call), ...vanishedOddNames(before, { after, call })]
    : [];
  if (changes.length + neverCopied.length === 0 && !call.intent.transfers?.length) return { after };

  const journal = journalAt();
  const promptedAt = state.get(PROMPTED_AT()) ?? 0;
  // The step matters more than the word about it, so git's failure to answer must not cost it.
  const lostFiles = mayHaveLost
    ? await lossesOf(changes, { project, call, before, after, journal, promptedAt }).catch(() => [])
    : [];
  const lost = [...lostFiles, ...neverCopied];
  const step: RecordedStep = {
    id: newStepId(),
    kind: call.intent.kind,
    label: labelOf(call.intent),
    started: call.started,
    ended: Date.now(),
    tree: treeOf(project, call.cwd),
    conversation: call.conversation,
    subagent: call.subagent,
    background: continues || undefined,
    meanwhile: call.background && true,
    movedHeads,
    changes: await markMoved(changes, { call, before }),
    companions: await companionsOf(changes, before),
    folderModes: removedFolderModes(before),
    lost: lost.length > 0 ? lost : undefined,
  };
  // Scratch files would bury the steps that matter.
  const isScratch = ({ path, before }: FileChange) =>
    !treeOf(project, path) && call.intent.scratch?.includes(path) &&
    (!before || journal.claimTo(path, before));
  const isWorthKeeping = step.lost || !changes.every(isScratch);
  if (isWorthKeeping) saveStep(project, step);
  if (step.lost) {
    state.put(LOSS(step.id), { id: step.id, text: describeLoss(step, call.cwd), subagent: call.subagent });
  }
  journal.add(await entriesFor({ project, call, before, changes, journal }));
  return { step: isWorthKeeping ? step : undefined, after };
}

/** Claude's own content stays its own when it comes back from a stash or another branch. */
function withoutOwnSources(difference: Difference, journal: Journal): Difference {
  const { path, after, brought, isBrought } = difference;
  if (!brought) return difference;
  const others = brought.filter((version) => !journal.claimTo(path, version));
  return { ...difference, brought: others, isBrought: journal.claimTo(path, after) ? undefined : isBrought };
}

function removedFolderModes({ trees }: Checkpoint): Record<string, number> | undefined {
  const modes = trees.flatMap(({ privateFolders = {} }) => Object.entries(privateFolders));
  const removed = modes.filter(([folder]) => !lstat(folder)?.isDirectory);
  return removed.length > 0 ? Object.fromEntries(removed) : undefined;
}

/** Marks the files whose new content comes from the command's text, and is no other file's. */
async function markWritten(
  changes: readonly FileChange[],
  { context: { event }, call }: { context: Context; call: OpenCall },
): Promise<FileChange[]> {
  const { written = [], writesOthers } = call.intent;
  let isWritten = (path: string) => written.includes(path);
  if (writesOthers && changes.length > 0 && event.kind === "after-shell") {
    // The event's folder is the one that the command ended in.
    const finds = (await import("./intent.ts")).writtenBy({ ...event.command, cwd: call.cwd });
    isWritten = (path) => written.includes(path) || finds(path);
  }
  const earlierContents = new Set(changes.map(({ before }) => textIdOf(before)));
  return changes.map((change) => {
    const { path, before, after, author } = change;
    const isNew = after?.type === "file" && !sameContent(before, after) &&
      !(after.id && earlierContents.has(textIdOf(after)));
    return isNew && author !== "nobody" && isWritten(path) ? { ...change, written: true } : change;
  });
}

/** Marks the files that the call moved, by its own word or by all appearances. */
async function markMoved(
  changes: readonly FileChange[],
  { call, before }: Pick<CallEnd, "call" | "before">,
): Promise<FileChange[]> {
  const moves = call.intent.transfers?.filter(({ how }) => how === "moved") ?? [];
  const vanished = new Map(
    changes.flatMap(({ path, before, after }) =>
      before?.stamp && !after ? [[renameKeyOf(before), path]] : []
    ),
  );
  const sources = changes.map(({ path, after }) => {
    if (!after) return undefined;
    const move = moves.findLast(({ to }) => contains(to, path));
    return move ? move.from + path.slice(move.to.length) : vanished.get(renameKeyOf(after));
  });
  // A source that is known to be as it was gave nothing away: the file is a copy, or was added to a moved folder.
  const changed = new Set(changes.map(({ path }) => path));
  const others = await versionsAt(before, sources.flatMap((path) => path && !changed.has(path) ? path : []));
  return changes.map((change, index) => {
    const movedFrom = sources[index];
    const isMoved = movedFrom && (changed.has(movedFrom) || isUnknown(others.get(movedFrom)!));
    return isMoved ? { ...change, movedFrom } : change;
  });
}

/** The other files of each database that a step changed, as they were before it. */
async function companionsOf(
  changes: readonly FileChange[],
  before: Checkpoint,
): Promise<Difference[] | undefined> {
  const changed = new Set(changes.map(({ path }) => path));
  const mayBeDatabase = (path: string) =>
    databaseOf(path) !== path || /\.(sqlite3?|db3?)$/i.test(path) ||
    before.trees.some(({ files }) => `${path}-wal` in files);
  const databases = [...new Set([...changed].filter(mayBeDatabase).map(databaseOf))].filter(isDatabase);
  const paths = databases.flatMap(filesOfDatabase).filter((path) => !changed.has(path));
  if (paths.length === 0) return undefined;
  const versions = [...await versionsAt(before, paths)].filter(([, version]) => !isUnknown(version));
  return versions.map(([path, version]) => ({ path, before: version, after: version }));
}

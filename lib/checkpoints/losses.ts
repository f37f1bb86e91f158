// The unsaved work that a call deleted, emptied or reverted, and that is now nowhere else.
import { answerOf } from "../git/git.ts";
import { type Project, treeOf } from "../project/project.ts";
import { isRegenerable } from "../project/regenerable.ts";
import { isSecret } from "../secrets/files.ts";
import { lstat, textOf } from "../system/files.ts";
import { absolute, contains, listed, parentOf, shown } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { namedBy } from "./authorship.ts";
import type { OpenCall, Transfer } from "./calls.ts";
import { type Checkpoint, filesIn, leftOutAt, snapshotAt } from "./checkpoint.ts";
import { hasLeft } from "./claims.ts";
import { databaseOf, isDatabase } from "./databases.ts";
import { claudesAmong, isSpareBackup, type Journal } from "./journal.ts";
import { BUILD_OUTPUT, HUGE_FOLDER_BYTES } from "./listing.ts";
import type { Snapshot } from "./snapshot.ts";
import { stashesAt } from "./stashes.ts";
import type { FileChange, LostFile, RecordedStep } from "./steps.ts";
import {
  contentKeyOf,
  isUnknown,
  isUnsaved,
  renameKeyOf,
  sameContent,
  textIdOf,
  type Version,
} from "./version.ts";

/** How many of the newest commits are searched for content that a call took from the disk. */
const SEARCHED_COMMITS = 50;

/** Editors and databases make and remove these as they go. */
const PASSING_FILE = /(\.sw[a-p]|~|\.lock|\.pid)$|\/\.#[^/]*$/;

type Removal = FileChange & { readonly before: Version };

interface Aftermath {
  readonly project: Project;
  readonly call: OpenCall;
  readonly before: Checkpoint;
  readonly after: Checkpoint;
  readonly journal: Journal;
  /** When the person last gave a prompt. */
  readonly promptedAt: number;
}

export async function lossesOf(changes: readonly FileChange[], aftermath: Aftermath): Promise<LostFile[]> {
  const removals = changes.filter((change): change is Removal => isRemovalOfWork(change, aftermath));
  const missed = await missedBySomeone(withoutMoved(removals, { changes, ...aftermath }), aftermath);
  const lost = await withoutThoseInGit(missed, aftermath).catch(() => missed);
  return lost.map(({ path, before, after }): LostFile => {
    const how = !after ? "deleted" : after.state === "committed" ? "reverted" : "emptied";
    return { path, how, noCopy: before.noCopy };
  });
}

function isRemovalOfWork(change: FileChange, { project, before: checkpoint }: Aftermath): boolean {
  const { path, before, after } = change;
  if (!isUnsaved(before) || isUnknown(before) || before.size === 0 || before.type === "link") return false;
  if (!hasLeft(change) || textIdOf(before) === (textIdOf(after) ?? "") || sameContent(before, after)) {
    return false;
  }
  if (PASSING_FILE.test(path) || (databaseOf(path) !== path && isDatabase(databaseOf(path)))) return false;
  const root = treeOf(project, path);
  const tree = snapshotAt(checkpoint, path);
  if (!root || isSecret(path)) return true;
  return !isRegenerable(path, { root, kind: tree && !tree.git ? "loose" : "untracked" });
}

/** Without what is still on the disk under another name. */
function withoutMoved(
  removals: readonly Removal[],
  { before: checkpoint, after, call, changes }: Aftermath & { changes: readonly FileChange[] },
): Removal[] {
  if (removals.length === 0) return [];
  const transfers = transfersDuring(call, checkpoint);
  const present = [...filesIn(after).values(), ...changes.map((change) => change.after)];
  const ids = new Set(present.map(textIdOf));
  const keysWithoutCopy = new Set(present.filter((version) => !version?.id).map(renameKeyOf));
  const keys = new Set(present.map(renameKeyOf));
  return removals.filter(({ path, before }) => {
    const isPresent = before.id
      ? ids.has(textIdOf(before)) || keysWithoutCopy.has(renameKeyOf(before))
      : keys.has(renameKeyOf(before));
    return !isPresent && !wasCarriedOff(path, { transfers, size: before.size });
  });
}

/** What the call says that it moves or copies, and the worktrees that git now knows in another place. */
function transfersDuring(call: OpenCall, { trees }: Checkpoint): Transfer[] {
  const movedTrees = trees.flatMap(({ root, git }): Transfer[] => {
    const link = git && !lstat(root) && textOf(`${git.gitDir}/gitdir`)?.trim();
    return link ? [{ from: root, to: parentOf(absolute(git.gitDir, link)), how: "moved" }] : [];
  });
  return [...call.intent.transfers ?? [], ...movedTrees];
}

function wasCarriedOff(
  path: string,
  { transfers, size }: { transfers: readonly Transfer[]; size?: number },
): boolean {
  return transfers.some(({ from, to, how }) => {
    const twin = how !== "derived" && contains(from, path) && lstat(to + path.slice(from.length));
    return twin && (how === "moved" || size === undefined || twin.size === size);
  });
}

/** Without what came about in this turn, what Claude cleans up by name, and scratch files outside the project. */
async function missedBySomeone(removals: readonly Removal[], aftermath: Aftermath): Promise<Removal[]> {
  const { journal, call, promptedAt, project } = aftermath;
  const claudes = await claudesAmong(journal, removals.map(({ path, before }) => [path, before]));
  const isNamed = namedBy(call.intent, { globs: false });
  const appeared = new Set(
    journal.entries.flatMap((entry) =>
      entry.kind === "appeared" && entry.time >= promptedAt ? `${entry.id} ${entry.path}` : []
    ),
  );
  const isScratch = (path: string) =>
    call.intent.scratch?.includes(path) && !treeOf(project, path) &&
    !journal.entries.some((entry) => entry.kind === "parked" && entry.moved && contains(entry.to, path));
  return removals.filter(({ path, before }) => {
    if (claudes.has(path)) return !isNamed(path) && journal.claimTo(path, before)!.time < promptedAt;
    return !appeared.has(`${contentKeyOf(before)} ${path}`) && !isScratch(path) &&
      !isSpareBackup(journal, path, before);
  });
}

/** Without what a commit, a stash or the index holds. That git has an object does not mean that anything does. */
async function withoutThoseInGit(
  removals: readonly Removal[],
  { project, before }: Aftermath,
): Promise<Removal[]> {
  const kept = new Set<string | undefined>();
  const rootAround = ({ path }: Removal) => {
    const tree = snapshotAt(before, path);
    return tree?.git ? tree.root : treeOf(project, path) ?? project.root;
  };
  for (const [root, inRoot] of Map.groupBy(removals, rootAround)) {
    const ids = inRoot.flatMap(({ before }) => [before.id ?? [], before.lfId ?? []].flat());
    if (ids.length === 0 || !lstat(`${root}/.git`)) continue;
    const types = await answerOf(root, ["cat-file", "--batch-check=%(objecttype)"], `${ids.join("\n")}\n`);
    if (!types?.split("\n").includes("blob")) continue;

    const sources = ["--all", "--indexed-objects", ...stashesAt(root).slice(0, SEARCHED_COMMITS)];
    const args = [
      "rev-list",
      "--objects",
      "--no-object-names",
      `--max-count=${SEARCHED_COMMITS}`,
      ...sources,
    ];
    const reachable = new Set((await answerOf(root, args))?.split("\n"));
    for (const id of ids) if (reachable.has(id)) kept.add(id);
  }
  return removals.filter(({ before }) => !kept.has(before.id) && !kept.has(before.lfId));
}

/** Folders that were too large to copy, and that are gone or empty now. */
export function vanishedFolders(before: Checkpoint, call: OpenCall): LostFile[] {
  const transfers = transfersDuring(call, before);
  return before.trees.flatMap(({ leftOut }) => Object.entries(leftOut))
    .filter(([path, reason]) =>
      reason !== BUILD_OUTPUT && isGoneOrEmpty(path) && !wasCarriedOff(path, { transfers })
    )
    .map(([path, noCopy]) => ({ path, how: "deleted", noCopy }));
}

/** Files whose names are not UTF-8 cannot be opened. That git no longer lists one is all that can be known. */
export function vanishedOddNames(
  before: Checkpoint,
  { after, call }: Pick<Aftermath, "after" | "call">,
): LostFile[] {
  return before.trees.flatMap(({ root, files, git }) => {
    const now = after.trees.find((tree) => tree.root === root);
    if (!now || now.git?.head !== git?.head || call.intent.stashes) return [];
    const oddNames = ({ files }: Pick<Snapshot, "files">) =>
      Object.keys(files).filter((path) => path.includes("\ufffd") && isUnknown(files[path]));
    const gone = oddNames({ files }).filter((path) => !(path in now.files) && !leftOutAt(now, path));
    const mayBeRenamed = oddNames(now).some((path) => !(path in files));
    return mayBeRenamed
      ? []
      : gone.map((path): LostFile => ({ path, how: "deleted", noCopy: "its name is not UTF-8" }));
  });
}

/** Reading a huge folder takes half a second, so one of those counts as gone only if it is. */
function isGoneOrEmpty(folder: string): boolean {
  const info = lstat(folder);
  if (!info) return true;
  return info.size <= HUGE_FOLDER_BYTES && attempt(() => [...Deno.readDirSync(folder)].length) === 0;
}

/** One line that says what went, and how to get it back. */
export function describeLoss({ id, label, lost: all = [], meanwhile }: RecordedStep, cwd: string): string {
  // A database is named once, not with each of its side files.
  const paths = new Set(all.map(({ path }) => path));
  const lost = all.filter(({ path }) => databaseOf(path) === path || !paths.has(databaseOf(path)));
  const byHow = Map.groupBy(lost, ({ how }) => how);
  const what = [...byHow].map(([how, files]) => `${how} ${listed(files.map(({ path }) => path), cwd)}`);
  const uncopied = lost.filter(({ noCopy }) => noCopy);
  const subject = meanwhile ? `while \`${label}\` ran in the background, something` : `\`${label}\``;
  const sentences = [`Tenter: ${subject} ${what.join(" and ")}, which held unsaved work.`];
  if (uncopied.length < lost.length) sentences.push(`\`tenter undo ${id}\` brings it back.`);
  if (uncopied.length === 1) {
    sentences.push(`There is no copy of ${shown(uncopied[0].path, cwd)}: ${uncopied[0].noCopy}.`);
  } else if (uncopied.length > 1) {
    sentences.push(`There is no copy of ${listed(uncopied.map(({ path }) => path), cwd)}.`);
  }
  return sentences.join(" ");
}

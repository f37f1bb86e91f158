// What changed between two checkpoints.
import { lstat } from "../system/files.ts";
import { comparable } from "../system/paths.ts";
import { type Checkpoint, committedIn, filesIn, snapshotAt, versionsAt } from "./checkpoint.ts";
import { headMovesBetween } from "./committed.ts";
import type { Copier } from "./copier.ts";
import { isBuildOutput } from "./listing.ts";
import type { Snapshot } from "./snapshot.ts";
import { isUnknown, sameVersion, type Version } from "./version.ts";

/** File times come from a coarser clock than `Date.now()`. */
export const CLOCK_SLACK_MS = 20;

/** One path before and after. */
export interface Difference {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** What the commits that a checkout, a pull, a merge or a stash brought in between have at this path. */
  readonly brought?: readonly Version[];
  /** The new state is just what one of those commits has. */
  readonly isBrought?: true;
}

export interface Comparison {
  /** Files that went from one commit's content to another's by a checkout or the like are not among them. */
  readonly differences: readonly Difference[];
  /** The roots of the trees whose HEAD moved. */
  readonly movedHeads: readonly string[];
}

/** `stashes` are those that may have been applied in between. */
export async function compareCheckpoints(
  before: Checkpoint,
  { after, copier, stashes = [] }: { after: Checkpoint; copier: Copier; stashes?: readonly string[] },
): Promise<Comparison> {
  const earlier = filesIn(before);
  const later = filesIn(after);
  const paths = new Set<string>();
  for (const path of [...earlier.keys(), ...later.keys()]) {
    const [old, now] = [earlier.get(path), later.get(path)];
    if (old === undefined || now === undefined || !sameVersion(old, now)) paths.add(path);
  }

  // A stash keeps untracked files in its third parent.
  const stashed = stashes.flatMap((commit) => [commit, `${commit}^3`]);
  const movedHeads: string[] = [];
  const sources = new Map<Snapshot, string[]>();
  const newTrees = new Set<Snapshot>();
  for (const tree of after.trees) {
    const old = before.trees.find(({ root }) => root === tree.root);
    if (!old && isNewRepository(tree, before.time)) newTrees.add(tree);
    if (!tree.git) continue;
    if (old?.git && old.git.head !== tree.git.head) movedHeads.push(tree.root);
    const { committed = [], broughtBy = undefined } = old
      ? await headMovesBetween(old, tree)
      : { broughtBy: tree.git.head };
    for (const path of committed) paths.add(`${tree.root}/${path}`);
    sources.set(tree, [...broughtBy ? [broughtBy] : [], ...tree.git.incoming, ...stashed]);
  }
  // Where case does not count, a file that is only spelt differently is not new. Deleting it would delete the old one.
  const spellings = new Set(Array.from(earlier, ([path, version]) => version && comparable(path)));
  for (const path of paths) if (!earlier.has(path) && spellings.has(comparable(path))) paths.delete(path);
  if (paths.size === 0) return { differences: [], movedHeads };

  // A file that is no longer listed may be gone, committed, ignored or over a limit. Only the disk can tell.
  const looked: Record<string, Version | null> = { ...after.named };
  for (const path of paths) if (!later.has(path)) looked[path] = await copier.copy(path, earlier.get(path));
  const [befores, afters] = await Promise.all([
    versionsAt(before, paths),
    versionsAt({ ...after, named: looked }, paths),
  ]);

  const differences: Difference[] = [];
  for (const [tree, inTree] of Map.groupBy(paths, (path) => snapshotAt(after, path))) {
    const isNew = tree && newTrees.has(tree);
    const changed = inTree.map((path) => {
      const old = befores.get(path)!;
      return { path, before: isNew && isUnknown(old) ? null : old, after: afters.get(path)! };
    }).filter((difference) => isReal(difference, { since: before.time, root: tree?.root }));
    for (const difference of await withBrought(changed, { tree, commits: tree && sources.get(tree) })) {
      differences.push(difference);
    }
  }
  return { differences: differences.sort((a, b) => (a.path < b.path ? -1 : 1)), movedHeads };
}

/** Whether a clone or a worktree was made after a moment, and not just found. */
function isNewRepository({ root }: Snapshot, since: number): boolean {
  const info = lstat(`${root}/.git`);
  const made = info?.birthtime?.getTime() || (info?.isFile && info.mtime?.getTime());
  return Boolean(made) && Number(made) >= since - CLOCK_SLACK_MS;
}

/** Whether the file changed, and not only what the checkpoints know of it. */
function isReal(
  { path, before, after }: Difference,
  { since, root }: { since: number; root?: string },
): boolean {
  if (sameVersion(before, after) || isUnknown(after)) return false;
  const isRecent = (after?.modified ?? 0) >= since - CLOCK_SLACK_MS;
  if (isUnknown(before)) return isRecent;
  // Git's copy stood in for a file whose bytes or mode it does not have exactly.
  if (before?.inGit && after?.state === "committed" && !isRecent) return before.id === after.id;
  // Build output comes into view when a rule that ignored it goes.
  return before !== null || isRecent || !root || !isBuildOutput(path, root);
}

async function withBrought(
  differences: readonly Difference[],
  { tree, commits = [] }: { tree?: Snapshot; commits?: readonly string[] },
): Promise<readonly Difference[]> {
  if (!tree || commits.length === 0) return differences;
  const paths = differences.map(({ path }) => path);
  const sources = await Promise.all(commits.map((commit) => committedIn(tree, { commit, paths })));
  return differences.map((difference) => {
    const { path, after } = difference;
    const brought = sources.flatMap((source) => source?.get(path) ?? []);
    const isBrought = after
      ? brought.some(({ id }) => id === after.id || id === after.lfId)
      : difference.before?.state === "committed" && sources[0]?.has(path) === false;
    return {
      ...difference,
      brought: brought.length > 0 ? brought : undefined,
      isBrought: isBrought || undefined,
    };
  });
}

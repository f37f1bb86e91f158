// A project at one moment: a snapshot of each working tree, and the single files that a call is about.
import { repositoryOf } from "../git/repository.ts";
import { type Project, treeOf } from "../project/project.ts";
import { digest } from "../store/state.ts";
import { lstat, realPath } from "../system/files.ts";
import { homeFolder } from "../system/folders.ts";
import { mapLimited } from "../system/parallel.ts";
import { ancestry, contains } from "../system/paths.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { versionsInCommit } from "./committed.ts";
import type { Copier } from "./copier.ts";
import { MAX_CHECKPOINT_MS, MAX_OTHER_WORKTREES, MAX_TREES } from "./limits.ts";
import { type Listing, listTree } from "./listing.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { readRecord, storePath, writeRecord } from "./store.ts";
import { unknownVersion, type Version } from "./version.ts";

export const UNLISTED = "git could not list it";

const LISTING_SECONDS = { urgent: 3, patient: 10 };
const PAUSE_AFTER_TIMEOUT_MS = 60_000;

export interface Checkpoint {
  readonly time: number;
  /** What it was asked to cover. The repositories that were found inside are among `trees` too. */
  readonly roots: readonly string[];
  readonly trees: readonly Snapshot[];
  /** Files that were taken one by one, wherever they are. */
  readonly named: Readonly<Record<string, Version | null>>;
  /** Why it is not what it should be. */
  readonly fault?: string;
}

/** The working tree that holds a path in the project: a submodule or a nested repository, if it is in one. */
export function rootOf(project: Project, path: string): string | undefined {
  const tree = treeOf(project, path);
  const root = tree && repositoryOf(path)?.root;
  return root && contains(tree, root) ? root : tree;
}

/** The roots that a checkpoint covers for work at these paths, the likeliest to change first. */
export function rootsFor(project: Project, paths: readonly string[]): string[] {
  const near = new Set([...paths.flatMap((path) => rootOf(project, path) ?? []), project.root]);
  const others = project.trees.filter((tree) => !near.has(tree) && lstat(tree));
  return [...near, ...others.slice(-MAX_OTHER_WORKTREES)];
}

interface CheckpointOptions {
  readonly roots: readonly string[];
  readonly files?: readonly string[];
  readonly copier: Copier;
  /** A call is waiting for it. */
  readonly urgent?: boolean;
  /** Look for committed files whose mode has changed, in a large repository too. */
  readonly seeksModes?: boolean;
}

export async function takeCheckpoint(
  project: Project,
  { roots, files = [], copier, urgent = false, seeksModes }: CheckpointOptions,
): Promise<Checkpoint> {
  const time = Date.now();
  const named: Record<string, Version | null> = {};
  for (const path of files) named[path] = await copier.copy(path);

  const trees: Snapshot[] = [];
  const home = realPath(homeFolder());
  const seen = new Set(roots);
  let fault: string | undefined;
  let pending = roots.filter((root) => !contains(root, home) && lstat(root)?.isDirectory);
  while (pending.length > 0) {
    const listings = await mapLimited(
      pending,
      (root) => listInTime(root, { project, urgent, seeksModes }).catch(reasonOf),
    );
    const inside: string[] = [];
    for (const [index, listing] of listings.entries()) {
      const root = pending[index];
      if (typeof listing === "string") {
        if (roots.includes(root)) fault ??= listing;
        trees.push(leftOutTree(root, UNLISTED));
        continue;
      }
      trees.push(await takeSnapshot(root, { listing, copier }));
      for (const path of listing.nested) inside.push(`${root}/${path}`);
    }
    pending = [];
    for (const root of inside.filter((root) => !seen.has(root))) {
      seen.add(root);
      const hasRoom = seen.size <= MAX_TREES && Date.now() - time < MAX_CHECKPOINT_MS;
      if (hasRoom && !project.trees.includes(root)) pending.push(root);
      else trees.push(leftOutTree(root, "the project has too many repositories"));
    }
  }
  return { time, roots, trees, named, fault: fault ?? copier.fault() };
}

/** A repository that was too slow for one call is not tried again for each of the next. */
async function listInTime(
  root: string,
  { project, urgent, seeksModes }: { project: Project } & Pick<CheckpointOptions, "urgent" | "seeksModes">,
): Promise<Listing> {
  if (!urgent) return await listTree(root, { project, seeksModes, seconds: LISTING_SECONDS.patient });
  const note = storePath(`caches/${digest(root)}-slow.json`);
  const slow = readRecord<{ until: number; reason: string }>(note);
  if (slow && Date.now() < slow.until) throw new Unavailable(slow.reason, "timeout");
  try {
    return await listTree(root, { project, seconds: LISTING_SECONDS.urgent });
  } catch (error) {
    if (error instanceof Unavailable && error.fault === "timeout") {
      writeRecord(note, { until: Date.now() + PAUSE_AFTER_TIMEOUT_MS, reason: error.message });
    }
    throw error;
  }
}

function leftOutTree(root: string, reason: string): Snapshot {
  return { root, files: {}, leftOut: { [root]: reason } };
}

/** The innermost snapshot that holds a path. */
export function snapshotAt({ trees }: Checkpoint, path: string): Snapshot | undefined {
  let found: Snapshot | undefined;
  for (const tree of trees) {
    if (contains(tree.root, path) && tree.root.length > (found?.root.length ?? -1)) found = tree;
  }
  return found;
}

/** Why a snapshot left out a folder around a path, if it did. */
export function leftOutAt({ leftOut }: Snapshot, path: string): string | undefined {
  return ancestry(path).map((folder) => leftOut[folder]).find(Boolean);
}

/** Every file that a checkpoint took. */
export function filesIn({ trees, named }: Checkpoint): Map<string, Version | null> {
  const files = new Map(Object.entries(named));
  for (const [path, version] of trees.flatMap((tree) => Object.entries(tree.files))) {
    const own = files.get(path);
    // Only the snapshot knows what git made of the file, but the limits may have cost it the copy.
    files.set(path, own?.id && version ? { ...own, state: version.state } : version);
  }
  return files;
}

/** What these paths held at a checkpoint, from its own files or else from the commit. */
export async function versionsAt(
  checkpoint: Checkpoint,
  paths: Iterable<string>,
): Promise<Map<string, Version | null>> {
  const taken = filesIn(checkpoint);
  const versions = new Map<string, Version | null>();
  for (const [tree, inTree] of Map.groupBy(paths, (path) => snapshotAt(checkpoint, path))) {
    const unlisted = tree ? inTree.filter((path) => !(path in tree.files) && taken.get(path) !== null) : [];
    const committed = tree && await committedIn(tree, { commit: tree.git?.head, paths: unlisted });
    for (const path of inTree) {
      const own = taken.get(path);
      const inCommit = committed?.get(path);
      if (own === undefined) {
        const gap = tree && committed ? leftOutAt(tree, path) : "no checkpoint covered it";
        versions.set(path, inCommit ?? (gap ? unknownVersion(gap) : null));
      } else if (own && inCommit) {
        // Git did not list the file, so HEAD has it.
        versions.set(path, { ...own, ...own.id ? {} : inCommit, state: "committed", noCopy: undefined });
      } else versions.set(path, own);
    }
  }
  return versions;
}

/** The versions that a commit has of these absolute paths; undefined if git cannot say. */
export async function committedIn(
  tree: Snapshot,
  { commit, paths }: { commit: string | undefined; paths: readonly string[] },
): Promise<Map<string, Version> | undefined> {
  const relative = paths.map((path) => path.slice(tree.root.length + 1));
  const versions = await versionsInCommit(tree, { commit, paths: relative }).catch(() => undefined);
  if (!versions) return undefined;
  return new Map(paths.flatMap((path, index) => {
    const version = versions.get(relative[index]);
    return version ? [[path, version]] : [];
  }));
}

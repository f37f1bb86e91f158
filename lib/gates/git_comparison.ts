// Compares commits with what is staged or on disk.
import { MAX_FILE_MB } from "../edits/change.ts";
import type { Status } from "../git/git.ts";
import { operationOf, type Repository } from "../git/repository.ts";
import { lstat } from "../system/files.ts";
import { mapLimited } from "../system/parallel.ts";
import { absolute, below } from "../system/paths.ts";

import {
  type ChangedFile,
  type Comparison,
  type FileContents,
  type GateContext,
  isExecutable,
} from "./comparison.ts";
import {
  contentsOf,
  entriesIn,
  filtersOf,
  sizesOf,
  type StoredFile,
  type TreeEntry,
} from "./stored_files.ts";
import { treeOfCommit, treeOnDisk, treeWithChanges } from "./trees.ts";

const ENCRYPTING_FILTER = /crypt|sops|secret|vault|\bage\b/i;

/** A file of the later tree that may differ from the commits. */
export interface Candidate {
  readonly path: string;
  readonly deleted?: boolean;
  /** The object that holds its content; without one, the disk does. */
  readonly blob?: string;
  /** It is a link or a submodule. */
  readonly hasNoText?: boolean;
}

/** The files that are staged, or in conflict. */
export function stagedFiles({ entries }: Status, root: string): Candidate[] {
  return entries.flatMap(({ path: relative, kind, staged, unstaged, blob }): Candidate[] => {
    const path = absolute(root, relative);
    if (kind === "unmerged") return [{ path, deleted: !lstat(path) }];
    if (staged === "D") return [{ path, deleted: true }];
    if (staged === ".") return [];
    if (!blob) return [{ path, hasNoText: true }];
    // Where the disk agrees with the index, it has the content as people see it, whatever git makes of it.
    return [{ path, blob: unstaged === "." ? undefined : blob }];
  });
}

/** A path as it is on disk. */
export function onDisk(path: string): Candidate {
  const info = lstat(path);
  return { path, deleted: !info, hasNoText: info !== undefined && !info.isFile };
}

function differsBesidesText({ path, deleted, hasNoText }: Candidate, earlier?: TreeEntry): boolean {
  if (hasNoText) return true;
  if (!earlier) return false;
  if (!earlier.blob) return true;
  return !deleted && earlier.isExecutable !== isExecutable(lstat(path)?.mode ?? 0);
}

/** Compares `commits` with HEAD, or with nothing before the first commit, as `candidates` change it. */
export async function compareWithCommits(
  candidates: readonly Candidate[],
  { repository, status: { head, entries }, commits, context }: {
    repository: Repository;
    status: Status;
    commits: readonly string[];
    context: GateContext;
  },
): Promise<Comparison> {
  const { root } = repository;
  const paths = candidates.map(({ path }) => below(root, path)!);
  const [filters, ...trees] = paths.length === 0 ? [new Map<string, string>()] : await Promise.all([
    filtersOf(paths, root),
    ...commits.map((commit) => entriesIn(commit, { root, paths })),
  ]);
  const versions = new Map(candidates.map(({ path, blob }, index) => {
    const stored = (blob: string): StoredFile => ({
      path: paths[index],
      blob,
      filter: filters.get(paths[index]),
    });
    const befores = [...new Set(trees.flatMap((tree) => tree.get(paths[index])?.blob ?? []))].map(stored);
    return [path, { befores, after: blob ? [stored(blob)] : [] }];
  }));
  const storedOf = (path: string) => [...versions.get(path)!.befores, ...versions.get(path)!.after];
  const sizes = await sizesOf(candidates.flatMap(({ path }) => storedOf(path)).map(({ blob }) => blob), root);

  const files = candidates.filter(({ hasNoText }) => !hasNoText).map((
    { path, blob, deleted = false },
  ): ChangedFile => ({
    path,
    deleted,
    added: versions.get(path)!.befores.length === 0,
    size: Math.max(
      blob ? 0 : lstat(path)?.size ?? 0,
      ...storedOf(path).map(({ blob }) => sizes.get(blob) ?? 0),
    ),
  }));

  async function read(wanted: readonly ChangedFile[]): Promise<FileContents[]> {
    const stored = wanted.flatMap(({ path }) => storedOf(path));
    const contents = await contentsOf(stored, { repository, limit: MAX_FILE_MB << 20 });
    const bytesOf = new Map(stored.map((file, index) => [file, contents[index]]));
    return await mapLimited(wanted, async ({ path, deleted }) => {
      const { befores, after: [staged] } = versions.get(path)!;
      // Waiting for the disk lets the last portion's memory be freed.
      const fromDisk = () => (deleted ? undefined : Deno.readFile(path).catch(() => undefined));
      return {
        befores: befores.map((file) => bytesOf.get(file)),
        after: staged ? bytesOf.get(staged) : await fromDisk(),
        encrypted: ENCRYPTING_FILTER.test(filters.get(below(root, path)!) ?? ""),
      };
    });
  }

  const asOnDisk = new Set(
    candidates.filter(({ path, blob, deleted }) => !blob && Boolean(deleted) === !lstat(path)).map((
      { path },
    ) => path),
  );
  const dirty = [...entries.map(({ path }) => absolute(root, path)), ...candidates.map(({ path }) => path)];
  return {
    root,
    files,
    otherChanges: candidates.filter((file, index) => differsBesidesText(file, trees[0]?.get(paths[index])))
      .map(({ path }) => path),
    read,
    isMerging: operationOf(repository) !== undefined || entries.some(({ kind }) => kind === "unmerged"),
    leftOut: [...new Set(dirty)].filter((path) => !asOnDisk.has(path)),
    earlierTrees: commits.map((commit) => treeOfCommit(commit, { root, context })),
    workingTree: treeOnDisk(root, context),
    laterTree: treeWithChanges(treeOfCommit(head, { root, context }), { root, files, read }),
  };
}

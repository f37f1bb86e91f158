// "Unchanged" is not "git could give it back". This finds the tracked files for which that is so.
import { git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import { digest } from "../store/state.ts";
import { lstat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { executable } from "./committed.ts";
import { describe, modeOf } from "./copier.ts";
import { MAX_INEXACT_FILES } from "./limits.ts";
import { readRecord, storePath, writeRecord } from "./store.ts";

/** Git keeps only the executable bit. Up to this many files, every checkpoint looks at their modes. */
const ALWAYS_WATCHED = 200;
/** Up to this many, the modes are looked at when the index has changed. */
const SOMETIMES_WATCHED = 5_000;

/** Paths are relative to the root. */
export interface IndexSurvey {
  readonly stamp: string;
  /** The mode that git gives to the files that it writes. */
  readonly fileMode: number;
  /** Files whose size on disk is not their blob's: line endings or a filter changed them. */
  readonly converted: readonly string[];
  /** There are more of those than a checkpoint takes. */
  readonly hasMoreConverted: boolean;
  /** Files whose edits `git status` was told to overlook, each with its blob. */
  readonly overlooked: readonly (readonly [path: string, blob: string])[];
  /** Files that may have a mode that git would not give back. */
  readonly watched: readonly string[];
  readonly submodules: readonly string[];
}

/** Whether a file has a mode that git would not give it. */
export function hasOddMode(path: string, fileMode: number): boolean {
  const info = lstat(path);
  return info !== undefined && ![fileMode, executable(fileMode)].includes(modeOf(info));
}

/** The survey of a repository's index, made again only when that has changed. */
export async function surveyIndex({ root, gitDir }: Repository, seconds: number): Promise<IndexSurvey> {
  const info = lstat(`${gitDir}/index`);
  const { stamp = "", mode: fileMode = 0o644 } = info ? describe(info) : {};
  const empty = { converted: [], hasMoreConverted: false, overlooked: [], watched: [], submodules: [] };
  if (!info) return { stamp, fileMode, ...empty };
  const cache = storePath(`caches/${digest(root)}-index.json`);
  const known = readRecord<IndexSurvey>(cache);
  if (known?.stamp === stamp) return known;
  try {
    const survey = { stamp, fileMode, ...await readIndex(root, { fileMode, seconds }) };
    attempt(() => writeRecord(cache, survey));
    return survey;
  } catch (error) {
    // Little of it changes from one index to the next, and the unsaved files must not go without copies for its sake.
    if (known) return known;
    throw error;
  }
}

const ENTRY = /(\w) (\d+) (\w+) \d\t([^\0]+)\0.*\n +mtime: (\d+).*\n.*\n.*\n +size: (\d+)/g;

async function readIndex(
  root: string,
  { fileMode, seconds }: { fileMode: number; seconds: number },
): Promise<Omit<IndexSurvey, "stamp" | "fileMode">> {
  const [index, tree] = await Promise.all([
    git(root, ["ls-files", "-z", "--stage", "-v", "--debug"], { seconds }),
    git(root, ["ls-tree", "-r", "-l", "-z", "HEAD"], { tolerate: 128, seconds }),
  ]);
  const blobSizes = new Map<string, string>();
  for (const [, blob, size] of tree.stdout.matchAll(/ blob (\w+) +(\d+)\t/g)) blobSizes.set(blob, size);

  // A sparse checkout has thousands of overlooked files in folders that do not exist.
  const folderExists = memoized((folder: string) => Boolean(lstat(folder)));
  const converted: { path: string; modified: number }[] = [];
  const overlooked: [string, string][] = [];
  const submodules: string[] = [];
  const files: string[] = [];
  for (const [, tag, mode, blob, path, modified, size] of index.stdout.matchAll(ENTRY)) {
    if (mode === "160000") submodules.push(path);
    else if (tag !== "H" && tag !== "M") {
      if (folderExists(parentOf(`${root}/${path}`))) overlooked.push([path, blob]);
    } else if (blobSizes.get(blob) !== size) converted.push({ path, modified: Number(modified) });
    else if (mode !== "120000") files.push(path);
  }

  // The files that were touched last are the likeliest to differ from what a checkout would write.
  converted.sort((a, b) => b.modified - a.modified);
  return {
    converted: converted.slice(0, MAX_INEXACT_FILES).map(({ path }) => path),
    hasMoreConverted: converted.length > MAX_INEXACT_FILES,
    overlooked: overlooked.slice(0, MAX_INEXACT_FILES),
    watched: files.length <= ALWAYS_WATCHED
      ? files
      : files.slice(0, SOMETIMES_WATCHED).filter((path) => hasOddMode(`${root}/${path}`, fileMode)).slice(
        0,
        ALWAYS_WATCHED,
      ),
    submodules,
  };
}

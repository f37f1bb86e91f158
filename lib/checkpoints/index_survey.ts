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

/** The index keeps times in seconds, and some file systems in steps of two. */
const TIME_STEP_MS = 2_000;

/** Paths are relative to the root. */
export interface IndexSurvey {
  readonly stamp: string;
  /** When the index was written. */
  readonly written?: number;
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
  /** Those are all the files there are. */
  readonly watchesAll: boolean;
  readonly submodules: readonly string[];
}

/** Whether a file has a mode that git would not give it. */
export function hasOddMode(path: string, fileMode: number): boolean {
  const info = lstat(path);
  return info !== undefined && ![fileMode, executable(fileMode)].includes(modeOf(info));
}

/** Those of some files that have an odd mode. When they are too many, the private ones matter most. */
function withOddModes(
  paths: Iterable<string>,
  { root, fileMode }: { root: string; fileMode: number },
): string[] {
  const odd = [...new Set(paths)].filter((path) => hasOddMode(`${root}/${path}`, fileMode));
  const isPrivate = (path: string) => ((lstat(`${root}/${path}`)?.mode ?? 0) & 0o004) === 0;
  const byPrivacy = Map.groupBy(odd, isPrivate);
  return [...byPrivacy.get(true) ?? [], ...byPrivacy.get(false) ?? []].slice(0, ALWAYS_WATCHED);
}

function cacheOf(root: string): string {
  return storePath(`caches/${digest(root)}-index.json`);
}

/** Adds the files whose mode has changed since git last looked. That takes about as long as `git status`. */
export async function withNewModes(
  survey: IndexSurvey,
  { root, seconds }: { root: string; seconds: number },
): Promise<IndexSurvey> {
  if (survey.watchesAll) return survey;
  const args = ["diff-files", "--name-only", "-z", "--ignore-submodules", "--diff-filter=M"];
  const touched = (await git(root, args, { seconds })).stdout.split("\0").filter(Boolean);
  const files = touched.filter((path) => lstat(`${root}/${path}`)?.isFile);
  const watched = withOddModes([...survey.watched, ...files], { root, fileMode: survey.fileMode });
  if (String(watched) !== String(survey.watched)) writeRecord(cacheOf(root), { ...survey, watched });
  return { ...survey, watched };
}

/** The survey of a repository's index, made again only when that has changed. */
export async function surveyIndex({ root, gitDir }: Repository, seconds: number): Promise<IndexSurvey> {
  const info = lstat(`${gitDir}/index`);
  const { stamp = "", mode: fileMode = 0o644, modified: written } = info ? describe(info) : {};
  const empty = {
    converted: [],
    hasMoreConverted: false,
    overlooked: [],
    watched: [],
    watchesAll: true,
    submodules: [],
  };
  if (!info) return { stamp, fileMode, ...empty };
  const known = readRecord<IndexSurvey>(cacheOf(root));
  if (known?.stamp === stamp) return known;
  try {
    const survey = { stamp, written, fileMode, ...await readIndex(root, { fileMode, seconds, known }) };
    attempt(() => writeRecord(cacheOf(root), survey));
    return survey;
  } catch (error) {
    // Little of it changes from one index to the next, and the unsaved files must not go without copies for its sake.
    if (known) return known;
    throw error;
  }
}

const ENTRY = /(\w) (\d+) (\w+) \d\t([^\0]+)\0 +ctime: (\d+).*\n +mtime: (\d+).*\n.*\n.*\n +size: (\d+)/g;

async function readIndex(
  root: string,
  { fileMode, seconds, known }: { fileMode: number; seconds: number; known?: IndexSurvey },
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
  const files: { path: string; changed: number }[] = [];
  for (const [, tag, mode, blob, path, changed, modified, size] of index.stdout.matchAll(ENTRY)) {
    if (mode === "160000") submodules.push(path);
    else if (tag !== "H" && tag !== "M") {
      if (folderExists(parentOf(`${root}/${path}`))) overlooked.push([path, blob]);
    } else if (blobSizes.get(blob) !== size) converted.push({ path, modified: Number(modified) });
    else if (mode !== "120000") files.push({ path, changed: Number(changed) * 1000 });
  }

  // A change of mode renews a file's ctime, so only what is newer than the last survey needs a look.
  const watchesAll = files.length <= ALWAYS_WATCHED;
  const surveyed = known?.fileMode === fileMode ? (known.written ?? 0) - TIME_STEP_MS : 0;
  const wasWatched = new Set(known?.watched);
  const suspects = files.filter(({ path, changed }) =>
    watchesAll || changed >= surveyed || wasWatched.has(path)
  )
    .map(({ path }) => path);

  // The files that were touched last are the likeliest to differ from what a checkout would write.
  converted.sort((a, b) => b.modified - a.modified);
  return {
    converted: converted.slice(0, MAX_INEXACT_FILES).map(({ path }) => path),
    hasMoreConverted: converted.length > MAX_INEXACT_FILES,
    overlooked: overlooked.slice(0, MAX_INEXACT_FILES),
    watched: watchesAll ? suspects : withOddModes(suspects, { root, fileMode }),
    watchesAll,
    submodules,
  };
}

// One working tree at one moment: a commit, and the files that differ from it.
import { digest } from "../store/state.ts";
import { lstat, textOf } from "../system/files.ts";
import { attempt } from "../system/unavailable.ts";
import { type Copier, describe, modeOf } from "./copier.ts";
import { databaseOf, isLog } from "./databases.ts";
import type { ListedFile, Listing } from "./listing.ts";
import { storePath, writeFile } from "./store.ts";
import type { Version } from "./version.ts";

export interface Snapshot {
  readonly root: string;
  /** Absent for a folder without git. */
  readonly git?: {
    readonly gitDir: string;
    readonly commonDir: string;
    /** Absent before the first commit. */
    readonly head?: string;
    /** The commits that a merge, a rebase or the like was bringing in. */
    readonly incoming: readonly string[];
    readonly reflogSize: number;
    /** The mode that git gives to the files that it writes. */
    readonly fileMode: number;
    /** Committed files that are not among `files` need converting, as a checkout would. */
    readonly converts: boolean;
  };
  /** By absolute path. Any other file is as in HEAD, or absent, or in a folder that was left out. */
  readonly files: Readonly<Record<string, Version | null>>;
  /** The folders that were not taken whole, by absolute path, each with the reason. */
  readonly leftOut: Readonly<Record<string, string>>;
  /** The folders around `files` that not everyone may read, with their modes. */
  readonly privateFolders?: Readonly<Record<string, number>>;
  /** The submodules and repositories inside, where the snapshot stands for them too. */
  readonly nested?: readonly Snapshot[];
}

/** Copies what a listing names. The last snapshot of the same root tells which files need no reading. */
export async function takeSnapshot(
  root: string,
  { listing, copier }: { listing: Listing; copier: Copier },
): Promise<Snapshot> {
  const cache = storePath(`caches/${digest(root)}-files.json`);
  const cachedText = textOf(cache, Infinity) ?? "{}";
  const cached: Snapshot["files"] = attempt(() => JSON.parse(cachedText)) ?? {};
  const files: Record<string, Version | null> = {};
  const { changed, untracked, inexact } = listing;
  for (
    const file of [
      ...smallestFirst(changed, { root, cached }),
      ...smallestFirst(untracked, { root, cached }),
      ...inexact,
    ]
  ) {
    const path = `${root}/${file.path}`;
    const version = await copier.copy(path, cached[path]);
    // Git's nearly exact copy is better than none.
    if (file.state === "committed" && version?.noCopy) continue;
    files[path] = version && { ...version, state: stateOf(file, version) };
  }
  dropTornDatabases(files);

  const text = JSON.stringify(files);
  if (text !== cachedText) attempt(() => writeFile(cache, text));
  const leftOut = [...listing.leftOut].map((
    [folder, reason],
  ) => [folder ? `${root}/${folder}` : root, reason]);
  return {
    root,
    git: listing.git,
    files,
    leftOut: Object.fromEntries(leftOut),
    privateFolders: privateFoldersOf(files, root),
  };
}

function privateFoldersOf(files: Snapshot["files"], root: string): Record<string, number> {
  const modes: Record<string, number> = {};
  const folders = new Set(Object.keys(files).map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) {
    if (folder.length <= root.length) continue;
    folders.add(folder.slice(0, folder.lastIndexOf("/")));
    const info = lstat(folder);
    if (info?.isDirectory && (modeOf(info) & 0o044) !== 0o044) modes[folder] = modeOf(info);
  }
  return modes;
}

function stateOf({ state, committedAs }: ListedFile, { id, lfId }: Version): Version["state"] {
  return committedAs && [id, lfId].includes(committedAs) ? "committed" : state;
}

/** When not everything fits, one large file should not cost many small ones their copies. */
function smallestFirst(
  files: readonly ListedFile[],
  { root, cached }: { root: string; cached: Snapshot["files"] },
): ListedFile[] {
  // A database's log sorts just after it, so that it is read second.
  const lastSize = (path: string) => (cached[path] ?? lstat(path))?.size ?? 0;
  const sizeOf = (path: string) => isLog(path) ? lastSize(databaseOf(path)) + 1 : lastSize(path);
  const sized = files.map((file) => ({ file, size: sizeOf(`${root}/${file.path}`) }));
  return sized.sort((a, b) => a.size - b.size).map(({ file }) => file);
}

/** A database and its write-ahead log fit together only if the database held still while both were read. */
function dropTornDatabases(files: Record<string, Version | null>): void {
  for (const database of Object.keys(files).filter(isLog).map(databaseOf)) {
    const copied = files[database];
    const now = lstat(database);
    if (!copied?.id || (now && describe(now).stamp === copied.stamp)) continue;
    files[database] = { ...copied, id: undefined, noCopy: "it was being written" };
  }
}

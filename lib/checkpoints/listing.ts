// Which files of a working tree or a plain folder a checkpoint takes, and which it leaves out.
import { readStatus } from "../git/git.ts";
import { incomingOf, type Repository, repositoryOf } from "../git/repository.ts";
import { type Project, treeOf } from "../project/project.ts";
import { isCache, isOutputAt, isRegenerable } from "../project/regenerable.ts";
import { isSecret } from "../secrets/files.ts";
import { lstat, textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { memoized } from "../system/memoized.ts";
import { contains } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { hasOddMode, surveyIndex, withNewModes } from "./index_survey.ts";
import { MAX_FOLDER_FILES, MAX_UNTRACKED_FILES } from "./limits.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Version } from "./version.ts";

export const BUILD_OUTPUT = "it is build output";
export const CROWDED = "its folder has too many files";
const UNREADABLE = "its folder cannot be read";

/** Deno reads all of a folder's names at once. One that takes this many bytes itself has thousands. */
export const HUGE_FOLDER_BYTES = 256 << 10;

/** A file to take. Its path is relative to the root. */
export interface ListedFile {
  readonly path: string;
  readonly state?: Version["state"];
  /** For a file that git overlooks: it counts as committed while it is this blob. */
  readonly committedAs?: string;
}

export interface Listing {
  readonly git?: Snapshot["git"];
  /** Changes to tracked files. They come first when not everything fits. */
  readonly changed: ListedFile[];
  readonly untracked: ListedFile[];
  /** Committed files that git would not give back exactly. */
  readonly inexact: ListedFile[];
  /** The folders that were not taken whole, each with the reason. */
  readonly leftOut: Map<string, string>;
  /** The relative roots of submodules and other repositories inside. */
  readonly nested: string[];
}

/** Settings with which `git status` starts programs of the repository's choosing. */
const STARTS_PROGRAMS = /fsmonitor|filter|include|promisor|partialclone/i;

/** A repository that came in an archive brings its own config, and a checkpoint must not run what that names. */
function isSafeToAsk({ root, gitDir, commonDir }: Repository, project: Project): boolean {
  const own = repositoryOf(project.root);
  if (own && contains(own.commonDir, commonDir) && treeOf(project, root)) return true;
  return [`${commonDir}/config`, `${gitDir}/config.worktree`].every((file) =>
    !STARTS_PROGRAMS.test(textOf(file, Infinity) ?? "")
  );
}

interface ListingOptions {
  readonly seconds: number;
  /** Look for committed files whose mode has changed, in a large repository too. */
  readonly seeksModes?: boolean;
}

/** Lists a repository's working tree, or else a plain folder. */
export async function listTree(
  root: string,
  { project, ...options }: { project: Project } & ListingOptions,
): Promise<Listing> {
  const listing: Listing = { changed: [], untracked: [], inexact: [], leftOut: new Map(), nested: [] };
  const repository = repositoryOf(root);
  const git = repository?.root === root && isSafeToAsk(repository, project)
    ? await listRepository(repository, { listing, ...options })
    : undefined;
  if (!git) listPlainFolder(root, listing);
  const state = stateFolder();
  const untracked = contains(root, state)
    ? listing.untracked.filter(({ path }) => !contains(state, `${root}/${path}`))
    : listing.untracked;
  const taken = withoutCrowds({ ...listing, untracked }).filter(({ path }) => !isCache(nameOf(path)));
  return { ...listing, git, untracked: taken };
}

async function listRepository(
  repository: Repository,
  { listing, seconds, seeksModes }: { listing: Listing } & ListingOptions,
): Promise<Snapshot["git"]> {
  const { root, gitDir, commonDir } = repository;
  const [status, { survey, oddModes }] = await Promise.all([
    readStatus(root, ["--ignored=matching", "--ignore-submodules=all"], { seconds }),
    surveyIndex(repository, seconds).then(async (known) => {
      const survey = seeksModes ? await withNewModes(known, { root, seconds }).catch(() => known) : known;
      return {
        survey,
        oddModes: survey.watched.filter((path) => hasOddMode(`${root}/${path}`, survey.fileMode)),
      };
    }),
  ]);
  for (const folder of status.unreadable) listing.leftOut.set(folder, UNREADABLE);
  for (const { path: entry, kind, unstaged } of status.entries) {
    const path = entry.endsWith("/") ? entry.slice(0, -1) : entry;
    if (kind === "tracked" || kind === "unmerged") {
      listing.changed.push({ path, state: kind === "tracked" && unstaged === "." ? "staged" : undefined });
    } else if (kind === "ignored") listIgnored(path, { root, listing, isFolder: path !== entry });
    else if (path !== entry) listing.nested.push(path);
    else listUntracked(path, listing);
  }

  // `git rm --cached` leaves a file that is both a tracked change and untracked.
  const changed = new Set(listing.changed.map(({ path }) => path));
  const addInexact = (file: ListedFile) => changed.has(file.path) || listing.inexact.push(file);
  for (const [path, blob] of survey.overlooked) {
    if (!changed.has(path)) listing.changed.push({ path, committedAs: blob });
  }
  for (const path of [...oddModes, ...survey.converted]) addInexact({ path, state: "committed" });
  listing.nested.push(...survey.submodules.filter((path) => lstat(`${root}/${path}/.git`)));
  return {
    gitDir,
    commonDir,
    head: status.head,
    incoming: incomingOf(repository),
    reflogSize: lstat(`${gitDir}/logs/HEAD`)?.size ?? 0,
    fileMode: survey.fileMode,
    converts: survey.hasMoreConverted,
  };
}

function listUntracked(path: string, { untracked, leftOut }: Listing): void {
  const cache = cacheAround(folderOf(path));
  if (cache) leftOut.set(cache, BUILD_OUTPUT);
  else untracked.push({ path });
}

/** The outermost cache among a folder and those above it. Thousands of paths share their folders. */
const cacheAround = memoized((folder: string): string | undefined =>
  folder ? cacheAround(folderOf(folder)) ?? (isCache(nameOf(folder)) ? folder : undefined) : undefined
);

/** Whether an ignored file or folder is something that a tool makes again. */
export function isBuildOutput(path: string, root: string): boolean {
  return !isSecret(path) && isRegenerable(path, { root, kind: "ignored" });
}

function listIgnored(
  path: string,
  { root, listing, isFolder }: { root: string; listing: Listing; isFolder: boolean },
): void {
  if (isBuildOutput(`${root}/${path}`, root)) {
    if (isFolder) listing.leftOut.set(path, BUILD_OUTPUT);
  } else if (isFolder) listFolder(path, { root, listing, state: "ignored" });
  else listing.untracked.push({ path, state: "ignored" });
}

function listPlainFolder(root: string, listing: Listing): void {
  const entries = entriesIn(root);
  if (typeof entries === "string") return void listing.leftOut.set("", entries);
  for (const { name, isDirectory } of entries) {
    if (name === ".git") continue;
    if (!isDirectory) listUntracked(name, listing);
    else if (isOutputAt(`${root}/${name}`)) listing.leftOut.set(name, BUILD_OUTPUT);
    else if (listing.untracked.length > 2 * MAX_UNTRACKED_FILES) listing.leftOut.set(name, CROWDED);
    else listFolder(name, { root, listing });
  }
}

/** A folder's entries, or the reason why they are not listed. */
function entriesIn(folder: string): Deno.DirEntry[] | string {
  if (contains(stateFolder(), folder)) return BUILD_OUTPUT;
  if ((lstat(folder)?.size ?? 0) > HUGE_FOLDER_BYTES) return CROWDED;
  return attempt(() => [...Deno.readDirSync(folder)]) ?? UNREADABLE;
}

/** Adds the files below a folder that git does not list, unless there are too many. */
function listFolder(
  top: string,
  { root, listing, state }: { root: string; listing: Listing; state?: "ignored" },
): void {
  const files: ListedFile[] = [];
  const folders = [top];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FOLDER_FILES) return void listing.leftOut.set(top, CROWDED);
    const entries = entriesIn(`${root}/${folder}`);
    if (typeof entries === "string") listing.leftOut.set(folder, entries);
    else if (entries.length > MAX_FOLDER_FILES) listing.leftOut.set(folder, CROWDED);
    else if (entries.some(({ name }) => name === ".git")) listing.nested.push(folder);
    else if (entries.some(({ name }) => name === "pyvenv.cfg")) listing.leftOut.set(folder, BUILD_OUTPUT);
    else {
      for (const { name, isDirectory } of entries) {
        const path = `${folder}/${name}`;
        if (isDirectory && isOutputAt(`${root}/${path}`)) listing.leftOut.set(path, BUILD_OUTPUT);
        else if (isDirectory) folders.push(path);
        else if (!isCache(name)) files.push({ path, state });
      }
    }
  }
  listing.untracked.push(...files);
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The untracked and ignored files that fit the limits on their number. The fullest folders give way. */
function withoutCrowds({ untracked, leftOut }: Listing): ListedFile[] {
  if (untracked.length <= MAX_FOLDER_FILES) return untracked;
  const byFolder = Map.groupBy(untracked, ({ path }) => folderOf(path));
  for (let above of [...byFolder.keys()]) {
    while (above && !byFolder.has(above = folderOf(above))) byFolder.set(above, []);
  }
  // Each folder hands its files up to its parent, deepest first, unless they have become too many.
  const groups: [folder: string, files: ListedFile[]][] = [];
  for (const folder of [...byFolder.keys()].sort((a, b) => b.length - a.length)) {
    const files = byFolder.get(folder)!;
    if (folder && files.length > MAX_FOLDER_FILES) leftOut.set(folder, CROWDED);
    else if (folderOf(folder)) byFolder.get(folderOf(folder))!.push(...files);
    else groups.push([folder, files]);
  }

  // The files at the top come first, the ignored ones before the others: that is where `.env` is.
  const rank = ([folder, files]: (typeof groups)[number]) => (folder ? files.length : 0);
  const taken: ListedFile[] = [];
  for (const [folder, files] of groups.sort((a, b) => rank(a) - rank(b))) {
    const fits = files.length <= Math.min(MAX_FOLDER_FILES, MAX_UNTRACKED_FILES - taken.length);
    if (!fits) leftOut.set(folder, CROWDED);
    const ignored = folder ? [] : files.filter(({ state }) => state === "ignored").slice(0, MAX_FOLDER_FILES);
    taken.push(...fits ? files : ignored);
  }
  return taken;
}

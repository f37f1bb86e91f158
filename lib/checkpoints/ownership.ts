// The guard's questions: whose is what a command would remove?
import type { Context } from "../core/hook.ts";
import { answerOf, commitOf } from "../git/git.ts";
import { isCache } from "../project/regenerable.ts";
import { entriesOf, lstat, realPath } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { overlap } from "./claims.ts";
import { committedAmong } from "./committed.ts";
import { copierFor } from "./conversation.ts";
import { claudesAmong, isSpareBackup, type Journal, journalOf } from "./journal.ts";
import { MAX_UNTRACKED_FILES } from "./limits.ts";
import { whileWriting } from "./store_lock.ts";
import type { Version } from "./version.ts";

const MAX_COMPARED_FILES = 5_000;
const MAX_COMPARED_BYTES = 32 << 20;

// A command with thousands of targets asks for each.
const journalAt = memoized(({ project, event }: Context) => journalOf(project, event.conversation));
const copierAt = memoized(copierFor);
const claimedPathsIn = memoized((journal: Journal) =>
  new Set(
    journal.entries.flatMap((entry) => (entry.kind === "claim" || entry.kind === "backup" ? entry.path : [])),
  )
);

/** Whether a file, or every file in a folder, holds only Claude's work of this conversation, and has a copy. */
export async function isClaudesWork(
  context: Context,
  path: string,
  { needsCopy = true } = {},
): Promise<boolean> {
  const journal = journalAt(context);
  const paths = journal.entries.length > 0 ? filesBelow(path, MAX_UNTRACKED_FILES) : undefined;
  if (!paths?.length || !paths.every((file) => claimedPathsIn(journal).has(file))) return false;
  const versions = await presentVersions(context, paths);
  const claudes = await claudesAmong(journal, versions);
  return paths.every((file) => {
    const version = versions.get(file) ?? null;
    return (version?.id || !needsCopy) && (claudes.has(file) || isSpareBackup(journal, file, version));
  });
}

/** A version has an id only once the store has its bytes. */
function presentVersions(context: Context, paths: readonly string[]): Promise<Map<string, Version | null>> {
  const versions = new Map<string, Version | null>();
  return whileWriting(async () => {
    for (const path of paths) versions.set(path, await copierAt(context).copy(path));
  }).then(() => versions, () => versions);
}

/** The files and links at or below a path, caches aside; undefined if there are too many or some cannot be seen. */
function filesBelow(top: string, limit: number): string[] | undefined {
  if (!lstat(top)?.isDirectory) return [top];
  const files: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    const entries = attempt(() => [...Deno.readDirSync(folder)]);
    if (!entries || files.length + folders.length + entries.length > limit) return undefined;
    for (const { name, isDirectory } of entries) {
      if (!isCache(name)) (isDirectory ? folders : files).push(`${folder}/${name}`);
    }
  }
  return files;
}

/** Whether Claude made a stash in this conversation, and all that it holds has been put back. */
export async function isOwnAppliedStash(
  context: Context,
  { root, stash }: { root: string; stash: string },
): Promise<boolean> {
  const journal = journalAt(context);
  const commit = await commitOf(root, /^\d+$/.test(stash) ? `stash@{${stash}}` : stash);
  const made = journal.entries.findIndex((entry) => entry.kind === "stash" && entry.commit === commit);
  const files = made < 0 ? undefined : await filesInStash(root, commit!);
  if (!files) return false;

  const present = await presentVersions(context, files.map(({ path }) => path));
  const moved = files.filter(({ path, id }) =>
    ![present.get(path)?.id, present.get(path)?.lfId].includes(id)
  );
  // Claude's own content counts as put back also when Claude has changed it since.
  const claims = moved.map(({ path, id }) =>
    journal.entries.slice(made).find((entry) =>
      entry.kind === "claim" && entry.path === path && entry.id === id
    )
  );
  if (!claims.every((claim) => claim?.kind === "claim")) return false;
  const bases = claims.flatMap(({ base }) => base ?? []);
  return (await committedAmong(bases)).size === new Set(bases).size;
}

/** The content that a stash adds to its commit: of the working tree, of the index and of untracked files. */
async function filesInStash(
  root: string,
  commit: string,
): Promise<{ path: string; id: string }[] | undefined> {
  const untracked = await commitOf(root, `${commit}^3`);
  const ranges = [
    [`${commit}^`, commit],
    [`${commit}^`, `${commit}^2`],
    ...untracked ? [["--root", untracked]] : [],
  ];
  const files: { path: string; id: string }[] = [];
  for (const range of ranges) {
    const diff = await answerOf(root, ["diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", ...range]);
    if (diff === undefined) return undefined;
    for (const [, id, path] of diff.matchAll(/(\w+) [AMT]\0([^\0]+)/g)) {
      files.push({ path: `${root}/${path}`, id });
    }
  }
  return files;
}

/** The person's work that calls have put at, in or around a path outside the project, if that is its only copy. */
export function parkedWorkAt(context: Context, path: string): { from: string; path: string } | undefined {
  const { entries } = journalAt(context);
  for (const entry of entries) {
    if (entry.kind !== "parked" || !overlap(entry.to, path)) continue;
    // A copy matters only once a call has taken the original away.
    const originals = entry.moved
      ? [entry.from]
      : entries.flatMap((other) =>
        other.kind === "displaced" && other.left && contains(entry.from, other.path) ? other.path : []
      );
    for (const original of originals) {
      // An archive or a patch is one file for many.
      const isWhole = !lstat(entry.to)?.isDirectory;
      const parked = isWhole ? entry.to : entry.to + original.slice(entry.from.length);
      if (!overlap(parked, path) || !lstat(parked)) continue;
      const part = contains(path, parked) ? "" : `/${below(parked, path)}`;
      const isBack = entry.moved
        ? hasCopy(parked + part, original + part)
        : hasCopy(parked, original) || isRestored(original, context);
      if (!isBack) return { from: original + part, path: parked + part };
    }
  }
}

/** Whether a later call put back what an earlier one took from a path, as applying a patch does. */
function isRestored(path: string, context: Context): boolean {
  const last = journalAt(context).entries.findLast((entry) =>
    (entry.kind === "returned" || (entry.kind === "displaced" && entry.left)) && entry.path === path
  );
  return last?.kind === "returned";
}

/** Whether all content at a path is at `copy` too, byte for byte. Too much to compare is not. */
function hasCopy(path: string, copy: string): boolean {
  const pending = [path];
  let bytesLeft = MAX_COMPARED_BYTES;
  for (const own of pending) {
    if (pending.length > MAX_COMPARED_FILES) return false;
    const info = lstat(own);
    for (const { name } of info?.isDirectory ? entriesOf(own) : []) pending.push(`${own}/${name}`);
    if (!info?.isFile) continue;
    bytesLeft -= info.size;
    const other = copy + own.slice(path.length);
    const twin = lstat(other);
    // A link back to the parked file is no copy of it.
    if (bytesLeft < 0 || !twin?.isFile || twin.size !== info.size || realPath(other) === own) return false;
    const [ownBytes, otherBytes] = [own, other].map((file) => attempt(() => Deno.readFileSync(file)));
    if (!ownBytes?.every((byte, index) => byte === otherBytes?.[index])) return false;
  }
  return true;
}

// A checkpoint copies no file that a commit holds. These are the versions that git keeps for it.
import { answerOf, blobsOf, git } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { lstat, textOf } from "../system/files.ts";
import { below, parentOf } from "../system/paths.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Version } from "./version.ts";

/** More paths than this do not fit a command line everywhere, so the whole commit is listed. */
const MAX_PATH_CHARACTERS = 16_000;

/** Git's output is capped, so blobs are asked for in portions of this many bytes. */
const PORTION_BYTES = 30 << 20;

/** A mode with the right to run the file for all who may read it. */
export function executable(mode: number): number {
  return mode | (mode & 0o444) >> 2;
}

/** Where to ask git. The repository's own folder still answers after a worktree was deleted. */
function placeToAsk({ root, gitDir }: { root: string; gitDir: string }): string {
  return lstat(`${root}/.git`) ? root : gitDir;
}

/** The files of a commit by their relative paths: all of them, or at least those of `paths` that it has. */
export async function versionsInCommit(
  { root, git: repository }: Snapshot,
  { commit, paths }: { commit: string | undefined; paths?: readonly string[] },
): Promise<Map<string, Version>> {
  const versions = new Map<string, Version>();
  if (!repository || !commit || paths?.length === 0) return versions;
  const { commonDir: gitDir, fileMode, converts } = repository;
  const few = paths && paths.join(" ").length < MAX_PATH_CHARACTERS;
  const args = ["--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", ...few ? paths : []];
  const { stdout: listing } = await git(placeToAsk({ root, gitDir }), args);
  for (const [, gitMode, id, size, path] of listing.matchAll(/(\d+) blob (\w+) +(\w+)\t([^\0]+)/g)) {
    const type = gitMode === "120000" ? "link" : "file";
    const mode = gitMode === "100755" ? executable(fileMode) : fileMode;
    const inGit = { gitDir, root, checkoutAs: converts && type === "file" ? path : undefined };
    versions.set(path, { type, size: Number(size) || 0, mode, id, inGit, state: "committed" });
  }
  return versions;
}

/** The bytes of versions that git keeps. Those that it has lost, or that are too large, are missing. */
export async function readCommitted(versions: readonly Version[]): Promise<Map<Version, Uint8Array>> {
  const contents = new Map<Version, Uint8Array>();
  let total = 0;
  const portions = Map.groupBy(
    versions.filter(({ size }) => size < PORTION_BYTES),
    ({ size, inGit }) => `${Math.floor((total += size) / PORTION_BYTES)} ${inGit!.gitDir}`,
  );
  for (const portion of portions.values()) {
    const blobs = await readPortion(portion).catch(() => []);
    blobs.forEach((bytes, index) => bytes && contents.set(portion[index], bytes));
  }
  return contents;
}

async function readPortion(versions: readonly Version[]): Promise<(Uint8Array | undefined)[]> {
  const { gitDir, root } = versions[0].inGit!;
  const blobs = await blobsOf(placeToAsk({ root, gitDir }), versions.map(({ id }) => id!));
  for (const [index, { id, inGit }] of versions.entries()) {
    if (!inGit!.checkoutAs || !blobs[index] || !lstat(`${root}/.git`)) continue;
    // In a batch, git gives the size that the blob had before it was converted.
    blobs[index] = (await git(root, ["cat-file", "--filters", `--path=${inGit!.checkoutAs}`, id!])).bytes;
  }
  return blobs;
}

/** How HEAD got from one snapshot to a later one. */
export interface HeadMoves {
  /** The relative paths that new commits changed. */
  readonly committed: readonly string[];
  /** The last commit that a checkout, a pull, a reset or the like went to. */
  readonly broughtBy?: string;
}

/** Reads HEAD's reflog. Where there is none, whatever HEAD now holds counts as brought. */
export async function headMovesBetween(before: Snapshot, after: Snapshot): Promise<HeadMoves> {
  if (!before.git || !after.git || before.git.head === after.git.head) return { committed: [] };
  const reflog = textOf(`${after.git.gitDir}/logs/HEAD`, Infinity) ?? "";
  const added = new TextDecoder().decode(new TextEncoder().encode(reflog).subarray(before.git.reflogSize));
  const moves = Array.from(
    added.matchAll(/^(\w+) (\w+) [^\t\n]*\t?(commit(?: \((?:amend|initial)\))?:)?/gm),
    ([, from, to, isCommit]) => ({ from, to, isCommit }),
  );
  if (moves.length === 0) return { committed: [], broughtBy: after.git.head };
  const committed: string[] = [];
  for (const { from, to } of moves.filter(({ isCommit }) => isCommit)) {
    const range = /^0+$/.test(from) ? ["--root", to] : [from, to];
    const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--no-commit-id", ...range];
    for (const path of (await git(after.root, args)).stdout.split("\0")) if (path) committed.push(path);
  }
  return { committed, broughtBy: moves.findLast(({ isCommit, from, to }) => !isCommit && from !== to)?.to };
}

/** Content that a path once had, under each id that git may know it by. */
export interface Base {
  readonly path: string;
  readonly ids: readonly string[];
}

/** How far back later commits may have pushed the version that Claude began from. */
const COMMITS_BACK = 30;

/** Those bases that HEAD, or one of the commits before it, has at their path. */
export async function committedAmong(bases: readonly Base[]): Promise<Set<Base>> {
  const found = new Set<Base>();
  const askable = bases.filter(({ path }) => !/[\r\n]/.test(path));
  for (const [root, inRoot] of Map.groupBy(askable, ({ path }) => repositoryOf(parentOf(path))?.root)) {
    for (const depth of root ? [1, COMMITS_BACK] : []) {
      const open = inRoot.filter((base) => !found.has(base));
      if (open.length === 0) break;
      const names = open.flatMap(({ path }) =>
        Array.from({ length: depth }, (_, back) => `HEAD~${back}:${below(root!, path)}\n`)
      );
      const answer = await answerOf(root!, ["cat-file", "--batch-check=%(objectname)"], names.join(""));
      const ids = new Set(answer?.split("\n"));
      for (const base of open) if (base.ids.some((id) => ids.has(id))) found.add(base);
    }
  }
  return found;
}

// What a command will commit, worked out without staging anything.
import { extname } from "@std/path/posix";
import { listFiles, statusOf } from "../git/git.ts";
import { type Repository, repositoryOf } from "../git/repository.ts";
import type { Effect, EffectOf, Step } from "../effects/effect.ts";
import { resolved } from "../effects/places.ts";
import { coveredBy } from "../effects/pathspecs.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import { lstat } from "../system/files.ts";
import { absolute, contains } from "../system/paths.ts";
import { type Candidate, onDisk, stagedFiles } from "./git_comparison.ts";

/** The commits that a command makes in one folder's repository, with everything that it does up to the last. */
export interface Commit {
  readonly cwd: string;
  /** Undefined where the repository does not exist yet, or the folder is unknown. */
  readonly repository?: Repository;
  readonly effects: readonly Effect[];
  readonly last: EffectOf<"commit">;
}

/** The local commits of a command, one for each repository. */
export function commitsIn(steps: readonly Step[]): Commit[] {
  const effects = steps.flatMap((step) => step.effects);
  const commits = new Map<string, Commit>();
  effects.forEach((last, index) => {
    if (last.kind !== "commit" || last.cwd.startsWith(REMOTE)) return;
    const cwd = resolved(last.cwd);
    const repository = isKnown(cwd) && !last.fresh ? repositoryOf(cwd) : undefined;
    commits.set(repository?.root ?? cwd, { cwd, repository, effects: effects.slice(0, index + 1), last });
  });
  return [...commits.values()];
}

/** Whether an effect puts what is on disk into the index. */
function stages(effect: Effect): effect is EffectOf<"stage"> | EffectOf<"commit"> {
  return effect.kind === "stage" || (effect.kind === "commit" && (effect.all || effect.pathspecs.length > 0));
}

function isHere(effect: { cwd: string }, root: string): boolean {
  return isKnown(effect.cwd) && repositoryOf(resolved(effect.cwd))?.root === root;
}

/** The files that will differ from HEAD, and where each one's content is now. */
export async function committedFiles({ effects }: Commit, root: string): Promise<Candidate[]> {
  const files = new Map(stagedFiles(await statusOf(root), root).map((file) => [file.path, file]));
  const committed = new Map<string, Candidate>();
  // What the command does to the disk before it stages: files that go, and files that go back to the index.
  const removed: string[] = [];
  const reverted: ((path: string) => boolean)[] = [];
  function forget(covers: (path: string) => boolean): void {
    for (const path of files.keys()) if (covers(path)) files.delete(path);
  }

  for (const effect of effects) {
    if (effect.kind === "delete" && isKnown(effect.path)) {
      removed.push(resolved(effect.path, { follow: false }));
    }
    if (!("pathspecs" in effect) || !isHere(effect, root)) continue;
    const listed = async (...flags: string[]) => {
      const cwd = effect.pathspecs.length > 0 ? effect.cwd : root;
      return (await listFiles(cwd, [...flags, "--", ...effect.pathspecs])).map((path) =>
        absolute(root, path)
      );
    };
    if (stages(effect)) {
      const adds = effect.kind === "stage" && !effect.trackedOnly;
      const others = adds ? ["-o", ...effect.ignoredToo ? [] : ["--exclude-standard"]] : [];
      for (const path of await listed("-m", "-d", ...others)) {
        if (reverted.some((covers) => covers(path)) && await isTracked(root, path)) continue;
        const isRemoved = removed.some((gone) => contains(gone, path));
        files.set(path, isRemoved ? { path, deleted: true } : onDisk(path));
      }
    } else if (effect.kind === "unstage" && effect.drop) {
      for (const path of await listed("--cached")) files.set(path, { path, deleted: true });
    } else if (effect.kind === "unstage" || effect.kind === "stash") forget(coveredBy(effect));
    else if (effect.kind === "discard") {
      if (effect.stagedToo) forget(coveredBy(effect));
      if (effect.pathspecs.every(isKnown)) reverted.push(coveredBy(effect));
    }
    if (effect.kind === "commit") {
      const covers = effect.only ? coveredBy(effect) : () => true;
      for (const [path, file] of files) if (covers(path)) committed.set(path, file);
    }
  }
  return [...committed.values()];
}

/** Whether all that a command commits in a repository is the next step of a rebase, a merge or the like. */
export function onlyContinues({ effects }: Commit, root: string): boolean {
  return effects.every((effect) => effect.kind !== "commit" || effect.continues || !isHere(effect, root));
}

async function isTracked(root: string, path: string): Promise<boolean> {
  const { entries } = await statusOf(root);
  return entries.some((entry) => entry.kind === "tracked" && absolute(root, entry.path) === path);
}

/** A file that a command writes and then commits, which no check can see yet. */
export interface PendingWrite {
  /** Undefined for files that cannot be named. */
  readonly path?: string;
  /** What is written, where the command spells that out. */
  readonly text?: string;
}

/** What the command writes and then commits. */
export async function pendingWrites({ effects }: Commit, root: string): Promise<PendingWrite[]> {
  const { entries } = await statusOf(root);
  const dirty = new Set(entries.map(({ path }) => absolute(root, path)));
  const conflicted = entries.filter(({ kind }) => kind === "unmerged").map(({ path }) =>
    absolute(root, path)
  );
  // A committed file that only moves has nothing new in it.
  const renamed = effects.flatMap((effect) => {
    const plain = effect.kind === "move" && contains(root, effect.path) && lstat(effect.path) &&
      !dirty.has(effect.path);
    return plain && extname(effect.path) === extname(effect.to) ? effect.to : [];
  });
  return effects.flatMap((effect, index): PendingWrite[] => {
    if (effect.kind === "rewrite") return contains(root, resolved(effect.cwd)) ? [{}] : [];
    if (stages(effect) && isHere(effect, root) && !effect.pathspecs.every(isKnown)) return [{}];
    // `git checkout --theirs` settles a conflict with a text that is not on disk yet.
    if (effect.kind === "discard" && isHere(effect, root)) {
      return conflicted.filter(coveredBy(effect)).map((path) => ({ path }));
    }
    if (effect.kind !== "write" || effect.text === "" || renamed.includes(effect.path)) return [];
    const path = resolved(effect.path);
    const isStaged = effects.slice(index).some((later) =>
      stages(later) && isHere(later, root) && coveredBy(later)(path)
    );
    if (!isStaged || !(contains(root, path) || !isKnown(path[0]))) return [];
    return [isKnown(path) || effect.how !== "edit" ? { path, text: effect.text } : {}];
  });
}

/** The paths in a repository that the command moves or deletes before it commits. */
export function pendingRemovals({ effects }: Commit, root: string): string[] {
  const removals = effects.filter((effect) => effect.kind === "move" || effect.kind === "delete");
  return removals.map(({ path }) => path).filter((path) => contains(root, path) && lstat(path));
}

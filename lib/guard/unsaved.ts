// The work in a repository that exists nowhere else.
import { globRoot } from "../config/selection.ts";
import type { Effect } from "../effects/effect.ts";
import { coveredBy } from "../effects/pathspecs.ts";
import { resolved } from "../effects/places.ts";
import { answerOf, type Entry, fullStatusOf } from "../git/git.ts";
import { hiddenChangesOf, submodulesOf } from "../git/hidden.ts";
import { repositoryOf } from "../git/repository.ts";
import { isRegenerable } from "../project/regenerable.ts";
import { covered } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, ancestry, comparable, contains } from "../system/paths.ts";
import { isLeftover } from "./leftovers.ts";
import { isEmptyFolder, presenceAt } from "./presence.ts";
import type { Loss, World } from "./rule.ts";

/** A file or folder that git could not bring back. */
export interface Unsaved {
  readonly path: string;
  /** What `git status` calls it, or why it does not show it. "history" is a submodule's own `.git` folder. */
  readonly kind: Entry["kind"] | "hidden" | "unreadable" | "history";
  /** Git's letters, as in a status entry. */
  readonly staged: string;
  readonly unstaged: string;
  readonly inSubmodule?: boolean;
}

/** The unsaved work of one working tree and its submodules, without what is expendable. */
export interface UnsavedWork {
  all(): Unsaved[];
  /** What has content at a path or below it. */
  at(path: string): Unsaved[];
}

const REASONS: Readonly<Record<Unsaved["kind"], string>> = {
  tracked: "has uncommitted changes",
  unmerged: "has uncommitted changes",
  untracked: "is untracked, so git has no copy",
  ignored: "is ignored, so git has no copy",
  hidden: "has uncommitted changes that git was told to overlook",
  unreadable: "cannot be read, so it may hold work",
  history: "holds commits that were never pushed",
};

/** An entry for a path that is not in the index. */
export function unsavedPath(path: string, kind: Unsaved["kind"]): Unsaved {
  return { path, kind, staged: ".", unstaged: "?" };
}

/** The loss of some entries; undefined if there are none. */
export function lossOfUnsaved(entries: readonly Unsaved[]): Loss | undefined {
  const first = entries.find(({ kind }) => kind === "tracked") ?? entries[0];
  if (!first) return undefined;
  const paths = [...new Set([first, ...entries].map(({ path }) => path))];
  const isUnreadable = first.kind !== "tracked" && presenceAt(first.path) === "unreadable";
  return { paths, reason: REASONS[isUnreadable ? "unreadable" : first.kind] };
}

/** Whether deleting an entry's file would take any content with it. */
export function hasContent({ path, staged, unstaged }: Unsaved): boolean {
  const found = unstaged === "D" ? undefined : presenceAt(path);
  if (found === undefined || found === "unreadable") return found === "unreadable";
  if (found.isDirectory) return !isEmptyFolder(path);
  return !found.isSymlink && (found.size > 0 || staged !== ".");
}

/** Whether a tool makes a path again or left it behind, or config calls it disposable. */
function isExpendable(
  { path, kind }: Unsaved,
  { root, world }: { root: string; world: World },
): boolean {
  const globs = world.policy.disposable(kind === "ignored" ? "files.ignored" : "files.uncommitted");
  return isRegenerable(path, { root, kind: kind === "unreadable" ? "untracked" : kind }) ||
    (kind === "untracked" && isLeftover(path)) ||
    (globs.length > 0 && covered(path, { globs, root: globRoot(path, world) }));
}

// A command with thousands of targets asks the same question for each. The answer changes with each git effect.
const answers = memoized((world: World) =>
  memoized((_gitEffects: number) => memoized((root: string) => findUnsaved(root, world)))
);

/** What git could not bring back in a working tree, once the earlier commits and stashes of the command have run. */
export function unsavedIn(root: string, world: World): Promise<UnsavedWork> {
  return answers(world)(world.earlier.length)(root);
}

async function findUnsaved(root: string, world: World): Promise<UnsavedWork> {
  const entries = await entriesAfter([...world.earlier], root);
  const isWork = memoized((entry: Unsaved) => !isExpendable(entry, { root, world }));
  const byPath = new Map(entries.map((entry) => [comparable(entry.path), entry]));
  const byFolder = groupByFolders(entries, root);

  function entriesAt(path: string): Unsaved[] {
    const inside = byFolder.get(comparable(path));
    if (inside) return inside;
    // Git names only the top of a folder that is ignored or unreadable.
    const top = ancestry(comparable(path)).map((folder) => byPath.get(folder)).find(Boolean);
    if (top && top.kind !== "tracked") return isWork(top) ? [unsavedPath(path, top.kind)] : [];
    return presenceAt(path) === "unreadable" ? [unsavedPath(path, "unreadable")] : [];
  }
  return {
    all: () => entries.filter(isWork),
    at: (path) => entriesAt(path).filter(isWork).filter(hasContent),
  };
}

/** Each entry under its own path, and under each folder above it up to the root. */
function groupByFolders(entries: readonly Unsaved[], root: string): Map<string, Unsaved[]> {
  const groups = new Map<string, Unsaved[]>();
  for (const entry of entries) {
    const path = comparable(entry.path);
    for (let end = path.length; end >= root.length; end = path.lastIndexOf("/", end - 1)) {
      const folder = path.slice(0, end);
      if (!groups.has(folder)) groups.set(folder, []);
      groups.get(folder)!.push(entry);
    }
  }
  return groups;
}

/** Everything in a working tree that is not as HEAD has it, once some git effects have run. */
async function entriesAfter(effects: readonly Effect[], root: string): Promise<Unsaved[]> {
  const [status, hidden, submodules] = await Promise.all([
    fullStatusOf(root),
    hiddenChangesIn(root),
    submodulesOf(root),
  ]);
  const shown = status.entries.map((entry) => ({ ...entry, path: absolute(root, entry.path) }));
  const inSubmodules: Unsaved[][] = [];
  for (const folder of submodules) inSubmodules.push(await submoduleEntries(absolute(root, folder), effects));
  return [
    ...afterGitEffects(shown, effects.filter((effect) => actsOn(effect, root))),
    ...hidden.map((path): Unsaved => ({
      path: absolute(root, path),
      kind: "hidden",
      staged: ".",
      unstaged: "M",
    })),
    ...status.unreadable.map((path) => unsavedPath(absolute(root, path), "unreadable")),
    ...inSubmodules.flat().map((entry) => ({ ...entry, inSubmodule: true })),
  ];
}

const hiddenChangesIn = memoized(hiddenChangesOf);

function actsOn(effect: Effect, root: string): boolean {
  return "pathspecs" in effect && contains(root, resolved(effect.cwd)) &&
    repositoryOf(resolved(effect.cwd))?.root === root;
}

async function submoduleEntries(folder: string, effects: readonly Effect[]): Promise<Unsaved[]> {
  const repository = repositoryOf(folder);
  // Git shows nothing of what lies in the folder of a submodule that was never checked out.
  if (repository?.root !== folder) return [unsavedPath(folder, "untracked")].filter(hasContent);
  const entries = await entriesAfter(effects, folder);
  const unpushed = contains(folder, repository.gitDir) &&
    await answerOf(folder, ["rev-list", "-1", "--all", "--not", "--remotes"]) !== "";
  return unpushed ? [...entries, unsavedPath(repository.gitDir, "history")] : entries;
}

/** Status entries as they will be after some adds, resets, stashes and commits. What those save is left out. */
function afterGitEffects(before: readonly Unsaved[], effects: readonly Effect[]): Unsaved[] {
  let entries = [...before];
  let stashed: Unsaved[] = [];
  for (const effect of effects) {
    if (!("pathspecs" in effect)) continue;
    const covers = coveredBy(effect);
    const isHit = ({ kind, path }: Unsaved) => kind !== "ignored" && covers(path);
    const isTracked = ({ kind }: Unsaved) => kind !== "untracked";
    if (effect.kind === "stage") {
      entries = entries.map((
        entry,
      ) => (isHit(entry) && (isTracked(entry) || !effect.trackedOnly) ? added(entry) : entry));
    } else if (effect.kind === "unstage") {
      entries = entries.map((entry) => (isHit(entry) ? takenOffIndex(entry, effect) : entry));
    } else if (effect.kind === "stash") {
      const isStashed = (entry: Unsaved) => isHit(entry) && (isTracked(entry) || effect.untrackedToo);
      stashed = stashed.concat(entries.filter(isStashed));
      entries = entries.filter((entry) => !isStashed(entry));
    } else if (effect.kind === "unstash") {
      entries = entries.concat(stashed);
      stashed = [];
    } else if (effect.kind === "commit") {
      const takesDisk = effect.all || effect.pathspecs.length > 0;
      entries = entries.filter((entry) =>
        !(isHit(entry) && isTracked(entry) && (takesDisk || entry.unstaged === "."))
      );
    }
  }
  return entries;
}

function added(entry: Unsaved): Unsaved {
  // Git adds a repository as a pointer to its commit, and none of its files.
  if (entry.kind === "untracked" && repositoryOf(entry.path)?.root === entry.path) return entry;
  const isNew = entry.kind === "untracked" || entry.staged === "A";
  return { ...entry, kind: "tracked", staged: isNew ? "A" : "M", unstaged: "." };
}

function takenOffIndex(entry: Unsaved, { drop }: { drop: boolean }): Unsaved {
  if (drop || entry.staged === "A") return unsavedPath(entry.path, "untracked");
  return entry.staged === "M" ? { ...entry, staged: ".", unstaged: "M" } : entry;
}

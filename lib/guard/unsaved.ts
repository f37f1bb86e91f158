// The work in a repository that exists nowhere else.
import { coveredBy } from "../effects/pathspecs.ts";
import { globRoot } from "../config/selection.ts";
import { type Entry, fullStatusOf } from "../git/git.ts";
import { entriesOf, lstat } from "../system/files.ts";
import { covered } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, contains } from "../system/paths.ts";
import { counted } from "../system/text.ts";
import { named, resolved } from "../effects/places.ts";
import { isRegenerable } from "../project/regenerable.ts";
import type { World } from "./rule.ts";

/** A status entry whose `path` is absolute. */
export type Unsaved = Entry;

// A command with thousands of targets asks the same question for each.
const answers = memoized((world: World) =>
  memoized((key: string) => findUnsaved(key.replace(/\d+ /, ""), world))
);

/** What git could not bring back in a working tree, once the earlier commits and stashes of the command have run. */
export function unsavedIn(root: string, world: World): Promise<Unsaved[]> {
  return answers(world)(`${world.earlier.length} ${root}`);
}

async function findUnsaved(root: string, world: World): Promise<Unsaved[]> {
  const earlier = [...world.earlier];
  const all = (await fullStatusOf(root)).entries.map((entry) => ({
    ...entry,
    path: absolute(root, entry.path),
  }));
  const [committed, stashed] = [new Set<Entry>(), new Set<Entry>()];
  for (const effect of earlier) {
    if (!("pathspecs" in effect) || !contains(root, resolved(effect.cwd))) continue;
    if (effect.kind === "unstash") stashed.clear();
    const covers = coveredBy(effect);
    for (const entry of all.filter(({ kind, path }) => kind !== "ignored" && covers(path))) {
      const tracked = entry.kind !== "untracked";
      if (effect.kind === "stage" && (tracked || !effect.trackedOnly)) {
        Object.assign(entry, {
          kind: "tracked",
          staged: tracked && entry.staged !== "A" ? "M" : "A",
          unstaged: ".",
        });
      } else if (effect.kind === "unstage" && !effect.drop && /[AM]/.test(entry.staged)) {
        Object.assign(entry, {
          kind: entry.staged === "A" ? "untracked" : "tracked",
          staged: ".",
          unstaged: "M",
        });
      } else if (effect.kind === "stash" && (tracked || effect.untrackedToo)) stashed.add(entry);
      else if (
        effect.kind === "commit" && tracked &&
        (effect.all || effect.pathspecs.length > 0 || entry.unstaged === ".")
      ) {
        committed.add(entry);
      }
    }
  }
  return all.filter((entry) =>
    !committed.has(entry) && !stashed.has(entry) && !isExpendable(entry, { root, world })
  );
}

/** Whether a tool makes a path again, or config calls it disposable. */
export function isExpendable(
  { path, kind }: Pick<Entry, "path" | "kind">,
  { root, world }: { root: string; world: World },
): boolean {
  const globs = world.policy.disposable(kind === "ignored" ? "files.ignored" : "files.uncommitted");
  return isRegenerable(path, { root, kind }) ||
    (globs.length > 0 && covered(path, { globs, root: globRoot(path, world) }));
}

/** Whether deleting an entry's file would take any content with it. */
export function hasContent({ path, staged, unstaged }: Unsaved): boolean {
  const info = lstat(path);
  if (!info) return false;
  if (info.isDirectory) return entriesOf(path).length > 0;
  return !info.isSymlink && (info.size > 0 || staged !== ".") && unstaged !== "D";
}

/** "src/app.py has uncommitted changes", and how many more there are. */
export function describeUnsaved(entries: readonly Unsaved[], cwd: string): string | undefined {
  if (entries.length === 0) return undefined;
  const first = entries.find(({ kind }) => kind === "tracked") ?? entries[0];
  const state = {
    untracked: "is untracked, so git has no copy",
    ignored: "is ignored, so git has no copy",
  }[first.kind as string];
  const more = entries.length > 1 ? ` (and ${counted(entries.length - 1, "other")})` : "";
  return `${named(first.path, cwd)} ${state ?? "has uncommitted changes"}${more}`;
}

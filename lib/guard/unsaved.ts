// The work in a repository that exists nowhere else.
import { type Entry, fullStatusOf } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { isKnown } from "../shell/markers.ts";
import { entriesOf, lstat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute, below, contains } from "../system/paths.ts";
import { counted } from "../system/text.ts";
import type { Effect } from "./effect.ts";
import { named, resolved } from "./places.ts";
import { isCache, isOutput } from "./regenerable.ts";

/** A status entry whose `path` is absolute. */
export type Unsaved = Entry;

/** A test for the absolute paths that pathspecs cover. None, or an unknown one, covers everything. */
export function coveredBy(
  { cwd, pathspecs }: { cwd: string; pathspecs: readonly string[] },
): (path: string) => boolean {
  const base = resolved(cwd);
  const specs = pathspecs.map((spec) => {
    const [, magic = "", pattern] = /^(:\(.*?\)|:[/!^]*)?(.*)$/s.exec(spec)!;
    const full = absolute(/^:.?\/|top/.test(magic) ? repositoryOf(base)?.root ?? base : base, pattern || ".");
    const matches = /[*?[]/.test(pattern) ? glob(full, { acrossFolders: true }) : () => false;
    const real = resolved(full, { follow: false });
    return {
      excludes: /[!^]|exclude/.test(magic),
      covers: (path: string) => !isKnown(spec) || contains(real, path) || matches(path),
    };
  });
  const [wanted, excluded] = [
    specs.filter(({ excludes }) => !excludes),
    specs.filter(({ excludes }) => excludes),
  ];
  return (path) =>
    (wanted.length === 0 || wanted.some(({ covers }) => covers(path))) &&
    !excluded.some(({ covers }) => covers(path));
}

/** What git could not bring back in a working tree, once the earlier commits and stashes of the command have run. */
export async function unsavedIn(root: string, earlier: readonly Effect[]): Promise<Unsaved[]> {
  const all = (await fullStatusOf(root)).entries.map((entry) => ({
    ...entry,
    path: absolute(root, entry.path),
  }));
  const [staged, committed, stashed] = [new Set<Entry>(), new Set<Entry>(), new Set<Entry>()];
  for (const effect of earlier) {
    if (!("pathspecs" in effect) || !contains(root, resolved(effect.cwd))) continue;
    if (effect.kind === "unstash") stashed.clear();
    const covers = coveredBy(effect);
    for (const entry of all.filter(({ kind, path }) => kind !== "ignored" && covers(path))) {
      const tracked = entry.kind !== "untracked" || staged.has(entry);
      if (effect.kind === "stage" && (tracked || !effect.trackedOnly)) staged.add(entry);
      else if (effect.kind === "stash" && (tracked || effect.untrackedToo)) stashed.add(entry);
      else if (effect.kind === "commit") {
        const fromDisk = tracked && (effect.all || effect.pathspecs.length > 0);
        if (fromDisk || staged.has(entry) || entry.unstaged === ".") committed.add(entry);
      }
    }
  }
  return all.filter((entry) => !committed.has(entry) && !stashed.has(entry) && !isRegenerable(entry, root))
    .map((entry) => (staged.has(entry) ? { ...entry, kind: "tracked", staged: "M", unstaged: "." } : entry));
}

/** Whether a path that git does not track, or a folder above it, is made again by a tool. */
export function isRegenerable({ path, kind }: Pick<Entry, "path" | "kind">, root: string): boolean {
  const names = (below(root, path) ?? "").split("/");
  if (kind !== "ignored") return kind === "untracked" && names.some(isCache);
  // `.env` is output only as a virtual environment, and a database is data wherever it was put on its own.
  if (names.at(-1) === ".env") return lstat(path)?.isDirectory ?? false;
  return isOutput(names.at(-1)!) ||
    (names.some(isOutput) && !/\.(sqlite3?|db)$|\/\.env/.test(path) && !names.includes("lib"));
}

/** Whether deleting an entry's file would take any content with it. */
export function hasContent({ path, staged, unstaged }: Unsaved): boolean {
  const info = lstat(path);
  if (!info) return false;
  if (info.isDirectory) return entriesOf(path).length > 0;
  return !info.isSymlink && (info.size > 0 || staged !== ".") && unstaged !== "D";
}

/** "src/app.py has uncommitted changes", and how many more there are. */
export function describe(entries: readonly Unsaved[], cwd: string): string | undefined {
  if (entries.length === 0) return undefined;
  const first = entries.find(({ kind }) => kind === "tracked") ?? entries[0];
  const state = {
    untracked: "is untracked, so git has no copy",
    ignored: "is ignored, so git has no copy",
  }[first.kind as string];
  const more = entries.length > 1 ? ` (and ${counted(entries.length - 1, "other")})` : "";
  return `${named(first.path, cwd)} ${state ?? "has uncommitted changes"}${more}`;
}

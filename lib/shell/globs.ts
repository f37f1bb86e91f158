// Expands the shell's patterns against the disk.
import { isCache } from "../project/regenerable.ts";
import { lstat, stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { isKnown, TOO_MANY, UNKNOWN } from "./markers.ts";

const MAX_ENTRIES = 100_000;

interface Start {
  readonly cwd: string;
  /** Wildcards match names that start with a dot too. */
  readonly hidden: boolean;
}

/** Text that matches only itself in a pattern. */
export function escaped(text: string): string {
  return text.replace(/[\\*?[\]()|!+@]/g, "\\$&");
}

/** Whether a pattern has a wildcard that is not escaped. */
export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.+\]|[!+@]\(/.test(pattern.replace(/\\./gs, ""));
}

/** The entries of a folder in order of name; undefined where it is there and cannot be listed. */
export function listFolder(folder: string): Deno.DirEntry[] | undefined {
  const entries = attempt(() => [...Deno.readDirSync(folder)]);
  if (entries) return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  return stat(folder)?.isDirectory ? undefined : [];
}

/** The existing paths that a shell pattern matches; undefined if there are too many, or a folder cannot be listed. */
export function expandGlob(pattern: string, start: Start): string[] | undefined {
  const paths = matchesOnDisk(pattern, start);
  return paths.every(isKnown) ? paths : undefined;
}

/** The words that a pattern becomes, spelt as it is. What cannot be listed is a word with an unknown end. */
export function matchesOnDisk(pattern: string, { cwd, hidden }: Start): string[] {
  let entriesLeft = MAX_ENTRIES;
  const unlisted = new Set<string>();
  const listed = (prefix: string) => {
    const entries = entriesLeft > 0 ? listFolder(absolute(cwd, prefix || ".")) : [];
    if (!entries) unlisted.add(prefix + UNKNOWN);
    entriesLeft -= entries?.length ?? 0;
    return entries ?? [];
  };
  const visible = (name: string, segment: string) => hidden || name[0] !== "." || segment[0] === ".";
  // What is inside a cache is as expendable as the cache.
  const nested = (prefix: string): string[] => {
    const folders = listed(prefix).filter(({ name, isDirectory }) =>
      isDirectory && visible(name, "") && !isCache(name)
    );
    return [prefix, ...folders.flatMap(({ name }) => nested(`${prefix}${name}/`))];
  };

  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const prefixes = index === 0 ? paths : paths.map((path) => `${path}/`);
    if (!hasWildcard(segment)) paths = prefixes.map((prefix) => prefix + segment.replace(/\\(.)/gs, "$1"));
    // Zsh, and bash with globstar, go to any depth. That covers what plain bash matches.
    else if (segment === "**" && !pattern.endsWith("**")) {
      paths = prefixes.flatMap(nested).map((path) => `${path}.`);
    } else {
      const matches = glob(segment);
      paths = prefixes.flatMap((prefix) =>
        listed(prefix).filter(({ name }) => visible(name, segment) && matches(name))
          .map(({ name }) => prefix + name)
      );
    }
  }
  if (entriesLeft <= 0) return [TOO_MANY];
  // A name that is not UTF-8 is listed with U+FFFD in it, and cannot be looked up.
  const exists = (path: string) =>
    path.includes("\ufffd") ||
    (path.endsWith("/") ? stat(absolute(cwd, path))?.isDirectory : lstat(absolute(cwd, path)));
  return [...paths.filter(exists), ...unlisted];
}

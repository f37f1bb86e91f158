// @ts-types="./picomatch.d.ts"
import picomatch from "picomatch/posix.js";
import { entriesOf, lstat } from "./files.ts";
import { memoized } from "./memoized.ts";
import { below, comparable } from "./paths.ts";

const MAX_SEARCHED = 50_000;

const configGlob = memoized((pattern: string) => glob(comparable(pattern), { braces: true }));

/** A test for names or paths. With `acrossFolders`, `*` also matches a slash, as in `find -path` and pathspecs. */
export function glob(
  pattern: string,
  { acrossFolders = false, ignoreCase = false, braces = false } = {},
): (text: string) => boolean {
  if (pattern === "") return (text) => text === "";
  // picomatch gives slashes and leading dots a meaning, so they are swapped for plain letters where they have none.
  const flat = (
    text: string,
  ) => (acrossFolders ? text.replaceAll("/", "\ufdee").replaceAll(".", "\ufdef") : text);
  const options = {
    dot: true,
    nonegate: true,
    nobrace: !braces,
    nocase: ignoreCase,
    flags: ignoreCase ? "si" : "s",
  };
  const expression = picomatch.makeRe(flat(pattern), { ...options, posix: true, fastpaths: false });
  return (text) => text === pattern || expression.test(flat(text));
}

/**
 * Whether a config's globs cover a path. They count from `root`; a folder covers what is in it, and a glob
 * with no slash matches at any depth.
 */
export function covered(path: string, { globs, root }: { globs: readonly string[]; root: string }): boolean {
  return globs.some((pattern) => {
    const rooted = /^(\/|[A-Z]:\/)/i.test(pattern);
    const subject = rooted ? path : below(root, path);
    const trimmed = pattern.replace(/\/+$/, "");
    const anchored = trimmed.includes("/") ? trimmed.replace(/^\.\//, "") : `**/${trimmed}`;
    const matches = (candidate: string) => configGlob(candidate)(comparable(subject!));
    return subject !== undefined && (matches(anchored) || matches(`${anchored}/**`));
  });
}

/** Whether globs cover a path or, with `deep`, anything inside it. */
export function holdsCovered(
  path: string,
  options: { globs: readonly string[]; root: string; deep: boolean },
): boolean {
  const pending = [path];
  for (const next of pending) {
    if (covered(next, options)) return true;
    if (!options.deep || !lstat(next)?.isDirectory || pending.length > MAX_SEARCHED) continue;
    for (const { name } of entriesOf(next)) if (name !== "node_modules") pending.push(`${next}/${name}`);
  }
  return false;
}

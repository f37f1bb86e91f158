import { checkTime } from "./deadline.ts";
import { entriesOf, lstat } from "./files.ts";
import { homeFolder } from "./folders.ts";
import { memoized } from "./memoized.ts";
import { below, comparable, contains } from "./paths.ts";
import { attempt } from "./unavailable.ts";

const configGlob = memoized((pattern: string) => glob(comparable(pattern), { braces: true }));

const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|[?*+@!]\(|(?<=^|\/)\*\*(?:\/|$)|\*+|./gs;
const CLASSES: Readonly<Record<string, string>> = {
  digit: "0-9",
  alpha: "a-zA-Z",
  alnum: "a-zA-Z0-9",
  upper: "A-Z",
  lower: "a-z",
};

/**
 * A test for names or paths, by the shell's rules. With `acrossFolders`, `*` also matches a slash, as in
 * `find -path` and pathspecs. Glob libraries lack that mode, and take over a millisecond to load.
 */
export function glob(
  pattern: string,
  { acrossFolders = false, ignoreCase = false, braces = false } = {},
): (text: string) => boolean {
  const any = acrossFolders ? "." : "[^/]";
  const closers: string[] = [];
  const source = pattern.replace(TOKEN, (token) => {
    if (/^[?*+@!]\($/.test(token)) {
      closers.push(token[0] === "!" ? `)$)${any}*` : `)${token[0].replace("@", "")}`);
      return token[0] === "!" ? "(?!(?:" : "(?:";
    }
    if (braces && token === "{") return closers.push(")"), "(?:";
    if (closers.length > 0 && (token === ")" || (braces && token === "}"))) return closers.pop()!;
    if (closers.length > 0 && (token === "|" || (braces && token === ","))) return "|";
    if (token === "**/") return "(?:.*/)?";
    if (token[0] === "*" || token === "?") return token === "**" ? ".*" : token === "?" ? any : `${any}*`;
    if (token[0] !== "[" || token.length === 1) return token.at(-1)!.replace(/[^\w\s]/, "\\$&");
    return token.replace(/^\[!/, "[^").replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? "\\s");
  });
  // A pattern that makes no sense matches only itself, as in the shell.
  const expression = attempt(() => new RegExp(`^${source}$`, ignoreCase ? "si" : "s"));
  return (text) => text === pattern || (expression?.test(text) ?? false);
}

/**
 * Whether a config's globs cover a path. They count from `root`; a folder covers what is in it, and a glob
 * with no slash matches at any depth.
 */
export function covered(path: string, { globs, root }: { globs: readonly string[]; root: string }): boolean {
  const coveredBy = (pattern: string, rooted: boolean) => {
    const subject = rooted ? path : below(root, path);
    const trimmed = pattern.replace(/\/+$/, "");
    const anchored = trimmed.includes("/") ? trimmed.replace(rooted ? "" : /^\.?\//, "") : `**/${trimmed}`;
    const matches = (candidate: string) => configGlob(candidate)(comparable(subject!));
    return subject !== undefined && (matches(anchored) || matches(`${anchored}/**`));
  };
  // `/lib` and `/tmp` exist on most machines, so such a glob counts from the root as well.
  return globs.some((pattern) =>
    coveredBy(pattern, false) || (isAbsoluteGlob(pattern) && coveredBy(pattern, true))
  );
}

/** A leading slash means the root, as in `.gitignore`, unless what comes before any wildcard exists on disk. */
const isAbsoluteGlob = memoized((pattern: string): boolean => {
  if (/^[A-Z]:\//i.test(pattern) || contains(homeFolder(), pattern)) return true;
  const fixed = pattern.replace(/\/[^/]*[*?[{].*$|\/+$/s, "");
  return fixed.startsWith("/") && lstat(fixed) !== undefined;
});

/** Whether globs cover a path or, with `deep`, anything inside it. */
export function holdsCovered(
  path: string,
  options: { globs: readonly string[]; root: string; deep: boolean },
): boolean {
  const pending = [path];
  for (const next of pending) {
    if (covered(next, options)) return true;
    if (!options.deep || !lstat(next)?.isDirectory) continue;
    checkTime();
    for (const { name } of entriesOf(next)) if (name !== "node_modules") pending.push(`${next}/${name}`);
  }
  return false;
}

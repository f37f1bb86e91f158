// Globs, matched by picomatch: the shell's, and those in config.
import { checkTime } from "./deadline.ts";
import { entriesOf, lstat } from "./files.ts";
import { homeFolder } from "./folders.ts";
import { memoized } from "./memoized.ts";
import { below, comparable, contains } from "./paths.ts";
// @ts-types="./picomatch.d.ts"
import { loadPicomatch } from "./picomatch.cjs";
import { attempt } from "./unavailable.ts";

type Matcher = (text: string) => boolean;

interface GlobOptions {
  /** `*` also matches a slash, as in `find -path`, pathspecs and `case`. */
  readonly acrossFolders?: boolean;
  readonly ignoreCase?: boolean;
  readonly braces?: boolean;
}

/** picomatch reads some of these as a regular expression would, escaped or not. */
const SPECIAL = /[\\"()|+@!{}[\]*?$^.\n]/g;

/** An escaped character, a bracket expression, the start of an extended glob, or any other character. */
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|[?*+@!]\(|./gs;

/** A private-use character that takes a literal one's place, in the pattern and in the text alike. */
function standIn(character: string): string {
  return String.fromCharCode(0xe000 + character.charCodeAt(0));
}

/** To picomatch a letter is ASCII. In bash's usual locale, most of what comes after ASCII is a letter too. */
function withAccents(posixClass: string): string {
  return /alpha|alnum/.test(posixClass) ? `${posixClass}\u00c0-\ud7ff` : posixClass;
}

/** A test for names or paths, by the shell's rules. A pattern that makes no sense matches only itself. */
export function glob(pattern: string, options: GlobOptions = {}): Matcher {
  const matches = attempt(() => matcherOf(pattern.match(TOKEN) ?? [], options));
  return (text) => matches?.(text) ?? text === pattern;
}

function matcherOf(tokens: readonly string[], options: GlobOptions): Matcher {
  if (tokens.includes("!(")) return withNegation(tokens, options);
  const { acrossFolders, ignoreCase, braces } = options;
  const literal = (text: string) => {
    const plain = text.replace(SPECIAL, standIn);
    return acrossFolders ? plain.replaceAll("/", standIn) : plain;
  };
  let depth = 0;
  const source = tokens.map((token) => {
    if (token[0] === "\\") return literal(token.at(-1)!);
    if (token.length === 2 && token[1] === "(") depth++;
    else if (token === ")" && depth > 0) depth--;
    else if (token[0] === "[" && token.length > 1) {
      const [, negation, members] = /^\[([!^]?)(.*)\]$/s.exec(token)!;
      const listed = members.replace(
        /\[:\w+:\]|\\?(.)/gs,
        (all, one) => (one ? literal(one) : withAccents(all)),
      );
      return `[${negation ? "^" : ""}${listed}]`;
    } else if (!/[*?]/.test(token) && !(token === "|" && depth > 0) && !(braces && /[{}]/.test(token))) {
      return literal(token);
    }
    return token;
  }).join("");
  // picomatch matches no empty text, and no "." or "..". With something in front, there is none.
  const front = acrossFolders || !source.includes("**") ? "_" : "_/";
  const expression = loadPicomatch().makeRe(front + source, {
    dot: true,
    nocase: ignoreCase,
    nobrace: !braces,
    literalBrackets: false,
    strictSlashes: true,
    fastpaths: false,
    maxExtglobRecursion: false,
  });
  return (text) => expression.test(front + literal(text));
}

/** To picomatch, `!(app).py` spares all that starts with "app". To bash it is any stretch of text that is not "app". */
function withNegation(tokens: readonly string[], options: GlobOptions): Matcher {
  const start = tokens.indexOf("!(");
  let depth = 0;
  const end = tokens.findIndex((token, index) => {
    if (index >= start && /^[?*+@!]\($/.test(token)) depth++;
    return index > start && token === ")" && --depth === 0;
  });
  if (end < 0) throw new Error("An extended glob is not closed");
  const before = matcherOf(tokens.slice(0, start), options);
  const spared = matcherOf(["@(", ...tokens.slice(start + 1, end + 1)], options);
  const after = matcherOf(tokens.slice(end + 1), options);
  return (text) => {
    const cuts = [...Array(text.length + 1).keys()];
    const ends = cuts.filter((to) => after(text.slice(to)));
    return cuts.some((from) =>
      before(text.slice(0, from)) && ends.some((to) => to >= from && !spared(text.slice(from, to)))
    );
  };
}

const configGlob = memoized((pattern: string) => glob(comparable(pattern), { braces: true }));

/** Whether a config's glob names a place on this machine: what comes before any wildcard exists. */
const isAbsoluteGlob = memoized((pattern: string): boolean => {
  if (/^[A-Z]:\//i.test(pattern) || contains(homeFolder(), pattern)) return true;
  const fixed = pattern.replace(/\/[^/]*[*?[{].*$|\/+$/s, "");
  return fixed.startsWith("/") && lstat(fixed) !== undefined;
});

/**
 * Whether a config's globs cover a path. As in `.gitignore`, they count from `root`, a folder covers what is in
 * it, and a glob with no slash matches at any depth.
 */
export function covered(path: string, { globs, root }: { globs: readonly string[]; root: string }): boolean {
  const holds = (pattern: string, subject: string) =>
    [pattern, `${pattern}/**`].some((candidate) => configGlob(candidate)(comparable(subject)));
  const relative = below(root, path);
  return globs.some((typed) => {
    const pattern = typed.replace(/\/+$/, "");
    const anchored = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    // `/lib` and `/tmp` exist on most machines, so an absolute glob counts from the root as well.
    return (relative !== undefined && holds(anchored, relative)) ||
      (isAbsoluteGlob(typed) && holds(pattern, path));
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
    if (!options.deep || !lstat(next)?.isDirectory) continue;
    checkTime();
    for (const { name } of entriesOf(next)) if (name !== "node_modules") pending.push(`${next}/${name}`);
  }
  return false;
}

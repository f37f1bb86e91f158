// What `find` would match. A selection travels through the shell as one marked word, and the disk is searched
// only when something destructive is done to it.
import { basename } from "@std/path/posix";
import { isDoubtful, secretsMatching } from "../secrets/files.ts";
import { listFolder } from "../shell/globs.ts";
import { SELECTED, UNKNOWN } from "../shell/markers.ts";
import { checkTime } from "../system/deadline.ts";
import { lstat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { absolute } from "../system/paths.ts";
import type { Effect } from "./effect.ts";
import { isCache } from "../project/regenerable.ts";

const MAX_ENTRIES = 300_000;

export interface Selection {
  /** The starting point, as typed and as an absolute path. */
  readonly typed: string;
  readonly root: string;
  /** `find`'s expression, with ACTION where the matches are used. */
  readonly tests: readonly string[];
}

export const ACTION = "-action";

/** A word that stands for every match. */
export function selectionWord(selection: Selection): string {
  const bytes = new TextEncoder().encode(JSON.stringify(selection));
  return SELECTED + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("") + SELECTED;
}

/** The selection that a path starts with, and what follows it. */
function selectionIn(path: string): { selection: Selection; suffix: string } | undefined {
  const [, hex, suffix] = /^\ufdd2((?:\w\w)+)\ufdd2(.*)$/s.exec(path) ?? [];
  if (!hex) return undefined;
  const bytes = Uint8Array.from(hex.match(/../g)!, (pair) => parseInt(pair, 16));
  return { selection: JSON.parse(new TextDecoder().decode(bytes)), suffix };
}

function namesIn(tests: readonly string[]): string[] {
  return tests.filter((_, index) =>
    /^-i?name$/.test(tests[index - 1]) && !/^(!|-not)$/.test(tests[index - 2])
  );
}

/** An effect on a selection, as effects on its matches or on the folder that is searched. Others stay as they are. */
export function onMatches(effect: Effect): Effect[] {
  const found = "path" in effect && selectionIn(effect.path);
  if (!found) return [effect];
  const { selection: { root, tests }, suffix } = found;
  if (effect.kind === "permissions") return [{ ...effect, path: root, recursive: true }];
  if (effect.kind === "read") {
    // A search is worth making only if it is shallow or looks for a secret's name.
    const [secret] = namesIn(tests).flatMap(secretsMatching);
    const seeksDoubtful = namesIn(tests).some((name) => isDoubtful(`/${name.replaceAll("*", "a")}`));
    const matches = secret || seeksDoubtful || tests.includes("-maxdepth")
      ? matchesOf(effect.path) ?? [`${root}/${secret}`]
      : [root];
    return matches.map((path) => ({ ...effect, path }));
  }
  const unfiltered = /^((-m(in|ax)depth [1-9]\d*|-type f|-depth|-action) ?)*$/.test(tests.join(" ")) &&
    !(tests.includes("-maxdepth") && tests.includes("-type"));
  if (effect.kind === "delete" && unfiltered && !suffix) {
    return [{ kind: "delete", path: root, recursive: true }];
  }
  // Only tests that come before the action limit it, and a negated group names what is spared.
  const limits = tests.slice(0, tests.indexOf(ACTION));
  const limiting = namesIn(limits);
  const eachNamed = limits.filter((test) => /^-or?$/.test(test)).length < limiting.length &&
    !/(!|-not) \(/.test(limits.join(" "));
  const onlyCaches = eachNamed && !suffix && limiting.every((name) => isCache(name.replace(/^\*/, "a")));
  return [{
    ...effect,
    path: `${root.replace(/\/$/, "")}/${UNKNOWN}`,
    onlyCaches,
    select: () => matchesOf(effect.path),
  }];
}

/** True, false, or 0.5 for a test that Tenter does not work out, such as an age. */
type Truth = number;

interface Visit {
  readonly shown: string;
  readonly entry: { isDirectory: boolean; isFile: boolean; isSymlink: boolean };
  matched?: boolean;
  pruned?: boolean;
}

/** `reached` is how sure it is that evaluation gets this far. */
type Test = (visit: Visit, reached: Truth) => Truth;

const WITH_VALUE =
  /^-([acm](time|min)|c?newer\w*|size|user|group|perm|links|inum|i?regex|regextype|samefile|m(in|ax)depth|f?printf?0?)$/;

function compile(tests: readonly string[]): Test {
  let next = 0;
  const either = (): Test => {
    const left = both();
    if (!/^-or?$/.test(tests[next])) return left;
    next++;
    const right = either();
    return (visit, reached) => {
      const first = left(visit, reached);
      return first === 1 ? 1 : Math.max(first, right(visit, Math.min(reached, 1 - first)));
    };
  };
  const both = (): Test => {
    const parts: Test[] = [];
    while (next < tests.length && !/^(-or?|\))$/.test(tests[next])) parts.push(single());
    return (visit, reached) =>
      parts.reduce((so, part) => so && Math.min(so, part(visit, Math.min(reached, so))), 1);
  };
  const single = (): Test => {
    const word = tests[next++] ?? "";
    if (word === "(") {
      const inner = either();
      next++;
      return inner;
    }
    if (word === "!" || word === "-not") {
      const inner = single();
      return (visit, reached) => 1 - inner(visit, reached);
    }
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const matches = glob(tests[next++] ?? "", { acrossFolders: true, ignoreCase: word[1] === "i" });
      return ({ shown }) => +matches(/^-i?name$/.test(word) ? basename(shown) : shown);
    }
    if (word === "-type") {
      const types = tests[next++] ?? "";
      return ({ entry }) => +types.includes(entry.isDirectory ? "d" : entry.isSymlink ? "l" : "f");
    }
    if (word === ACTION) return (visit) => +(visit.matched = true);
    if (word === "-prune") {
      return (visit, reached) => {
        visit.pruned = reached === 1;
        return 1;
      };
    }
    // Nothing is lost with an empty file or folder.
    if (word === "-empty" && !/^(!|-not)$/.test(tests[next - 2])) return () => 0;
    if (WITH_VALUE.test(word) && !/^-print0?$/.test(word)) next++;
    return /^-(a|and|(min|max)?depth|xdev|print0?|ls)$/.test(word) ? () => 1 : () => 0.5;
  };
  return either();
}

/** The paths that a selection may match; undefined if there are too many to look at, or a folder cannot be listed. */
const matchesOf = memoized((word: string): string[] | undefined => {
  const { selection: { typed, root, tests }, suffix } = selectionIn(word)!;
  const test = compile(tests);
  const depth = (flag: string) => (tests.includes(flag) ? Number(tests[tests.indexOf(flag) + 1]) : undefined);
  const [min = 0, max = Infinity] = [depth("-mindepth"), depth("-maxdepth")];
  const start = lstat(`${root}${typed.endsWith("/") ? "/" : ""}`);
  const pending = start ? [{ path: root, shown: typed, entry: start as Visit["entry"], level: 0 }] : [];
  const matches: string[] = [];
  for (const { path, level, ...seen } of pending) {
    const visit: Visit = seen;
    if (level >= min) test(visit, 1);
    if (visit.matched) matches.push(path + suffix);
    // What is inside a cache is as expendable as the cache, and of .git the top shows enough.
    const skipped = level > 0 && (isCache(basename(path)) || /\/\.git\/[^/]+$/.test(path));
    if (!seen.entry.isDirectory || visit.pruned || level >= max || skipped) continue;
    const entries = listFolder(path);
    if (!entries) return undefined;
    for (const entry of entries) {
      checkTime();
      const shown = `${seen.shown.replace(/\/$/, "")}/${entry.name}`;
      if (pending.push({ path: absolute(path, entry.name), shown, entry, level: level + 1 }) > MAX_ENTRIES) {
        return undefined;
      }
    }
  }
  return matches;
});

// The package's index would bring its patch and word code along, which every edit would wait for.
import { diffArrays } from "diff/lib/diff/array.js";
import { linesOf } from "../system/text.ts";

/** An exact comparison takes time with the square of this. */
const MAX_DIFFERENCES = 1_000;

/** Old lines `from` to `to` became new lines `start` to `end`. All count from 0, and ends are exclusive. */
export interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
}

/** Lines `from` to `to` of a text, to be replaced. */
export interface Patch {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** The index of a line on the old side, and of the same line on the new side. */
type Match = readonly [old: number, fresh: number];

/** Where two lists of lines differ. */
export function hunksOf(old: readonly string[], lines: readonly string[]): Hunk[] {
  // Lines that only one side has cannot match, and would only slow the comparison down.
  const { head, tail } = commonEnds(old, lines);
  const shared = (side: readonly string[], other: readonly string[]) => {
    const others = new Set(other.slice(head, other.length - tail));
    return [...side.keys()].slice(head, side.length - tail).filter((index) => others.has(side[index]));
  };
  const left = shared(old, lines);
  const right = shared(lines, old);
  const matches = matchesOf(left.map((index) => old[index]), right.map((index) => lines[index]))
    .map(([l, r]): Match => [left[l], right[r]]);

  const hunks: Hunk[] = [];
  let from = head;
  let start = head;
  for (const [to, end] of [...matches, [old.length - tail, lines.length - tail]]) {
    if (to > from || end > start) hunks.push({ from, to, start, end });
    from = to + 1;
    start = end + 1;
  }
  return hunks.map((hunk, index) => aligned(hunk, { lines, floor: hunks[index - 1]?.end ?? 0 }));
}

/** The lines that stayed. Where too much differs, as in a sorted table, it is cut up at lines that occur once. */
function matchesOf(old: readonly string[], lines: readonly string[]): Match[] {
  const exact = exactMatches(old, lines);
  if (exact) return exact;
  const matches: Match[] = [];
  let from = 0;
  let start = 0;
  for (const [to, end] of [...anchorsOf(old, lines), [old.length, lines.length]]) {
    const between = to > from && end > start
      ? exactMatches(old.slice(from, to), lines.slice(start, end))
      : [];
    for (const [l, r] of between ?? []) matches.push([from + l, start + r]);
    if (to < old.length) matches.push([to, end]);
    from = to + 1;
    start = end + 1;
  }
  return matches;
}

function exactMatches(old: readonly string[], lines: readonly string[]): Match[] | undefined {
  const others = new Set(lines);
  if (!old.some((line) => others.has(line))) return [];
  const runs = diffArrays([...old], [...lines], { maxEditLength: MAX_DIFFERENCES });
  if (!runs) return undefined;
  const matches: Match[] = [];
  let l = 0;
  let r = 0;
  for (const { count, added, removed } of runs) {
    if (added) r += count;
    else if (removed) l += count;
    else for (let i = 0; i < count; i++) matches.push([l++, r++]);
  }
  return matches;
}

/** The longest run of lines that each side has once, and in the same order. */
function anchorsOf(old: readonly string[], lines: readonly string[]): Match[] {
  const inOld = Map.groupBy(old.keys(), (index) => old[index]);
  const inNew = Map.groupBy(lines.keys(), (index) => lines[index]);
  // `ends[n]` is the run of n + 1 lines that ends earliest on the new side.
  type Run = { readonly match: Match; readonly before?: Run };
  const ends: Run[] = [];
  for (const [line, places] of inOld) {
    const others = inNew.get(line);
    if (places.length > 1 || others?.length !== 1) continue;
    const at = firstIndexWhere(ends, ({ match }) => match[1] > others[0]);
    ends[at] = { match: [places[0], others[0]], before: ends[at - 1] };
  }
  const anchors: Match[] = [];
  for (let run = ends.at(-1); run; run = run.before) anchors.push(run.match);
  return anchors.reverse();
}

/** Binary search for the first item from which on `holds` is true; the length if there is none. */
export function firstIndexWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many lines at the start and at the end need no comparing. */
function commonEnds(old: readonly string[], lines: readonly string[]): { head: number; tail: number } {
  const shorter = Math.min(old.length, lines.length);
  const longer = Math.max(old.length, lines.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === lines[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  // A new block may end like the old one above it, so the diff must see past the last difference.
  const differing = longer - head - tail;
  return { head, tail: Math.max(0, tail - differing) };
}

/**
 * A block that is added above one with the same first lines, such as a decorator, could be either of two
 * stretches. The diff takes the later one, and this the one that ends at a blank line.
 */
function aligned(hunk: Hunk, { lines, floor }: { lines: readonly string[]; floor: number }): Hunk {
  const { from, to, start, end } = hunk;
  const isBlank = (line: number) => lines[line].trim() === "";
  if (from < to || start === end || isBlank(start) || isBlank(end - 1)) return hunk;
  for (let up = 1; start - up >= floor && lines[start - up] === lines[end - up]; up++) {
    if (isBlank(end - up - 1)) return { from: from - up, to: to - up, start: start - up, end: end - up };
  }
  return hunk;
}

/** The patches that turn one text into another. */
export function patchesOf(old: string, text: string): Patch[] {
  const lines = linesOf(text);
  return hunksOf(linesOf(old), lines).map(({ from, to, start, end }) => ({
    from,
    to,
    text: lines.slice(start, end).join(""),
  }));
}

/** A text with patches that are in order and do not overlap. */
export function patched(text: string, patches: readonly Patch[]): string {
  const lines = linesOf(text);
  const parts = patches.map((patch, i) =>
    lines.slice(patches[i - 1]?.to ?? 0, patch.from).join("") + patch.text
  );
  return parts.join("") + lines.slice(patches.at(-1)?.to ?? 0).join("");
}

/** The lines of `after`, counted from 0, that are not in `before`. */
export function changedLines(before: string, after: string): Set<number> {
  // A last line that only gains or loses its newline has not changed.
  const changed = new Set<number>();
  for (const { start, end } of hunksOf(before.split("\n"), after.split("\n"))) {
    for (let line = start; line < end; line++) changed.add(line);
  }
  return changed;
}

/** A line without the spaces, quotes and punctuation that formatters add and remove. */
export function essenceOf(line = ""): string {
  return line.replace(/[\s'"\\(),;]/g, "");
}

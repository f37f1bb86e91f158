import { diffArrays } from "diff";
import { linesOf } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";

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

/** Where two lists of lines differ. */
export function hunksOf(old: readonly string[], lines: readonly string[]): Hunk[] {
  // The diff's time grows with the square of the differences. Lines that only one side has cannot match anyway.
  const { head, tail } = commonEnds(old, lines);
  const shared = (side: readonly string[], other: readonly string[]) => {
    const others = new Set(other.slice(head, other.length - tail));
    return [...side.keys()].slice(head, side.length - tail).filter((index) => others.has(side[index]));
  };
  const [left, right] = [shared(old, lines), shared(lines, old)];
  const runs = diffArrays(left.map((i) => old[i]), right.map((i) => lines[i]), { timeout: 5000 });
  if (!runs) throw new Unavailable("The two versions differ in too many places to compare");

  const hunks: Hunk[] = [];
  let [from, start, l, r] = [head, head, 0, 0];
  const match = (to: number, end: number) => {
    if (to > from || end > start) hunks.push({ from, to, start, end });
    [from, start] = [to + 1, end + 1];
  };
  for (const { count, added, removed } of runs) {
    if (added) r += count;
    else if (removed) l += count;
    else for (let i = 0; i < count; i++) match(left[l++], right[r++]);
  }
  match(old.length - tail, lines.length - tail);
  return hunks.map((hunk, index) => aligned(hunk, { lines, floor: hunks[index - 1]?.end ?? 0 }));
}

/** How many lines at the start and at the end need no comparing. */
function commonEnds(old: readonly string[], lines: readonly string[]): { head: number; tail: number } {
  const [shorter, longer] = [old.length, lines.length].sort((a, b) => a - b);
  let [head, tail] = [0, 0];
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

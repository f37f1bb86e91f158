import type { Change } from "../edits/change.ts";
import { hunksOf } from "../edits/diff.ts";
import { linesOf } from "../system/text.ts";

/** Up to this size a diff is quick, however the lines were shuffled. */
const MAX_DIFFED_CHARACTERS = 100_000;
const MAX_DIFFED_LINES = 3_000;

export interface LineCounts {
  readonly added: number;
  readonly removed: number;
}

/** How many lines a change added and removed. In a large file, a line that only moved counts as neither. */
export function lineCountsOf({ befores: [before = ""], after }: Change): LineCounts {
  if (before === "" || after === "") {
    return { added: hashesOf(after).length, removed: hashesOf(before).length };
  }
  if (before.length + after.length > 2 * MAX_DIFFED_CHARACTERS) return unmatchedLines(before, after);
  const old = linesOf(before);
  const lines = linesOf(after);
  if (old.length + lines.length > 2 * MAX_DIFFED_LINES) return unmatchedLines(before, after);
  const hunks = hunksOf(old, lines);
  return {
    added: hunks.reduce((sum, { start, end }) => sum + end - start, 0),
    removed: hunks.reduce((sum, { from, to }) => sum + to - from, 0),
  };
}

function unmatchedLines(before: string, after: string): LineCounts {
  const old = hashesOf(before).sort();
  const lines = hashesOf(after).sort();
  let matched = 0;
  for (let i = 0, j = 0; i < old.length && j < lines.length;) {
    const difference = old[i] - lines[j];
    if (difference === 0) matched++;
    if (difference <= 0) i++;
    if (difference >= 0) j++;
  }
  return { added: lines.length - matched, removed: old.length - matched };
}

/** A number for each line. As strings, the lines of a large data file would take ten times its size. */
function hashesOf(text: string): Int32Array {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  const hashes = new Int32Array(count);
  for (let at = 0, line = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 10) line++;
    else hashes[line] = Math.imul(hashes[line] + code, 0x01000193);
  }
  return hashes;
}

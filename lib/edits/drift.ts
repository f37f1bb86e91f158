// How much of a file's formatting is the change's business.
import { mapLimited } from "../system/parallel.ts";
import { linesOf } from "../system/text.ts";
import { isNotebook } from "../tools/notebook.ts";
import { format, formatLines, isFormatted } from "../tools/requests.ts";
import type { ResolvedTool, Source } from "../tools/tool.ts";
import type { Change } from "./change.ts";
import { changedLines, essenceOf, type Patch, patched, patchesOf } from "./diff.ts";

/** "whole" covers files that were formatted or are new; "lines" adds the changed lines of the others. */
export type Drift = "whole" | "lines";

/** A range widens to its statement, and in an oddly indented file to its whole block. */
const MAX_UNTOUCHED_LINES = 3;

/** The patches that put right the formatting which a change is answerable for. */
export async function driftOf(
  { path, befores, after }: Change,
  { use, drift }: { use: ResolvedTool; drift: Drift },
): Promise<{ whole: boolean; patches: Patch[] }> {
  const source = { path, text: after };
  const wasFormatted = async (text: string) =>
    await isFormatted(use, { path, text }) || await format(use, { path, text }) === text;
  if (use.tool.slowToStart) befores.forEach((text) => format(use, { path, text }));
  if (await isFormatted(use, source)) return { whole: true, patches: [] };
  const [formatted, ...earlier] = await Promise.all([format(use, source), ...befores.map(wasFormatted)]);
  if (typeof formatted !== "string" || formatted === after) return { whole: true, patches: [] };

  // A gate does not hold a new file to a formatter that the project never asked for.
  const expected = befores.length > 0 || use.configured || drift === "lines";
  if (expected && earlier.every(Boolean)) {
    return { whole: true, patches: patchesOf(after, formatted) };
  }
  if (drift !== "lines" || !use.configured) return { whole: false, patches: [] };

  const changed = changedLines(befores[0], after);
  const [lines, all] = [linesOf(after), patchesOf(after, formatted)];
  const touches = (patch: Patch) => linesIn(patch).some((line) => changed.has(line));
  const near = all.filter((patch) => touches(patch) || changed.has(patch.to));
  const pieces = near.flatMap((patch) => piecesOf(patch, lines)).filter(touches);
  const native = use.tool.formatLines && !isNotebook(path);
  const groups = native ? await byRange(source, { use, changed, pieces }) : pieces.map((piece) => [piece]);
  const untouched = (group: Patch[]) => group.flatMap(linesIn).filter((line) => !changed.has(line)).length;
  const patches = apart(groups.filter((group) => untouched(group) <= MAX_UNTOUCHED_LINES));
  if (native || patches.length === 0) return { whole: false, patches };

  // Part of a formatter's work means the same as all of it only if it formats to the same text.
  const reindents = ({ from, text }: Patch) => indentOf(lines[from]) !== indentOf(text);
  // In a file that is indented in its own way, a changed line stays in line with its neighbours.
  const ownWay = all.flatMap((patch) => piecesOf(patch, lines)).some((piece) =>
    !changed.has(piece.from) && reindents(piece)
  );
  const kept = patches.filter((patch) => !ownWay || (!reindents(patch) && linesOf(patch.text).length === 1));
  const same = kept.length > 0 && await format(use, { path, text: patched(after, kept) }) === formatted;
  return { whole: false, patches: same ? kept : [] };
}

function linesIn({ from, to }: Patch): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

/** Asks the formatter itself about each run of changed lines that it would touch. */
function byRange(
  source: Source,
  { use, changed, pieces }: { use: ResolvedTool; changed: ReadonlySet<number>; pieces: readonly Patch[] },
): Promise<Patch[][]> {
  const drifted = new Set(pieces.flatMap(linesIn));
  const runs: number[][] = [];
  for (const line of changed) {
    if (changed.has(line - 1)) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  return mapLimited(runs.filter((run) => run.some((line) => drifted.has(line))), async (run) => {
    const result = await formatLines(source, { use, first: run[0] + 1, last: run.at(-1)! + 1 });
    return typeof result === "string" ? patchesOf(source.text, result) : [];
  });
}

/** The patches of those groups that overlap no earlier group. */
function apart(groups: readonly Patch[][]): Patch[] {
  const kept: Patch[] = [];
  for (const group of groups) {
    const last = kept.at(-1);
    if (group.length > 0 && (!last || (group[0].from >= last.to && group[0].from > last.from))) {
      kept.push(...group);
    }
  }
  return kept;
}

/**
 * Cuts a formatter's work into the smallest patches that stand alone. A formatter changes spaces, quotes and
 * punctuation, so an old and a new line end together wherever both sides have had the same other characters.
 */
function piecesOf({ from, to, text }: Patch, lines: readonly string[]): Patch[] {
  const weight = (line: string) => essenceOf(line).length;
  const fresh = linesOf(text);
  const pieces: Patch[] = [];
  for (let [old, next] = [from, 0]; old < to || next < fresh.length;) {
    const [first, start] = [old, next];
    let balance = 0;
    do {
      if (next === fresh.length || (old < to && balance <= 0)) balance += weight(lines[old++]);
      else balance -= weight(fresh[next++]);
    } while (balance !== 0 && (old < to || next < fresh.length));
    // A closing bracket or a blank line weighs nothing, and belongs to what it follows.
    while (old < to && weight(lines[old]) === 0) old++;
    while (next < fresh.length && weight(fresh[next]) === 0) next++;
    // An insertion takes the line after it along, so that it can count as touching a changed line.
    const anchor = first === old && first < lines.length && old === to ? lines[old] : "";
    pieces.push({
      from: first,
      to: old + (anchor ? 1 : 0),
      text: fresh.slice(start, next).join("") + anchor,
    });
  }
  return pieces;
}

function indentOf(line = ""): string {
  return /^[ \t]*/.exec(line)![0];
}

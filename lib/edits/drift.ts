// How much of a file's formatting is the change's business.
import { mapLimited } from "../system/parallel.ts";
import { linesOf } from "../system/text.ts";
import { isNotebook } from "../tools/notebook.ts";
import { driverOf, format, formatLines, isFormatted } from "../tools/runner.ts";
import type { ResolvedTool, Source } from "../tools/tool.ts";
import type { Change } from "./change.ts";
import { changedLines, essenceOf, type Patch, patched, patchesOf } from "./diff.ts";

/** "whole" covers files that were formatted or are new; "lines" adds the changed lines of the others. */
export type Drift = "whole" | "lines";

/** A range widens to its statement, and in an oddly indented file to its whole block. */
const MAX_UNTOUCHED_LINES = 3;

/** Above this, formatting a text that may not be needed costs more than starting the tool again. */
const MAX_QUICK_CHARACTERS = 30_000;

/** The formatting that a change is answerable for. */
export interface DriftPatches {
  /** They format all of the file. */
  readonly whole: boolean;
  readonly patches: readonly Patch[];
}

const NO_DRIFT: DriftPatches = { whole: false, patches: [] };

/** The patches that put right the formatting which a change is answerable for. */
export async function driftOf(
  change: Change,
  { tool, drift }: { tool: ResolvedTool; drift: Drift },
): Promise<DriftPatches> {
  const { path, befores, after } = change;
  // A gate holds no file to a formatter that the project never asked for.
  if (drift === "whole" && !tool.configured) return NO_DRIFT;
  if (await isTidy(change, tool)) return NO_DRIFT;
  const [formatted, ...earlier] = await Promise.all([
    format(tool, { path, text: after }),
    ...befores.map((text) => isFormatted(tool, { path, text })),
  ]);
  if (typeof formatted !== "string") return NO_DRIFT;
  if (earlier.every(Boolean)) return { whole: true, patches: patchesOf(after, formatted) };
  if (drift === "whole" || !tool.configured) return NO_DRIFT;
  return { whole: false, patches: await changedLinesFormatted(change, { tool, formatted }) };
}

/** Whether the new text is formatted. Slow tools get the earlier texts in the same run. */
export async function isTidy({ path, befores, after }: Change, tool: ResolvedTool): Promise<boolean> {
  const texts = tool.row.slowToStart && after.length < MAX_QUICK_CHARACTERS ? [after, ...befores] : [after];
  const [answer] = await Promise.all(texts.map((text) => isFormatted(tool, { path, text })));
  return answer;
}

/** The part of a formatter's work that concerns the changed lines of a file that was not formatted. */
async function changedLinesFormatted(
  { path, befores, after }: Change,
  { tool, formatted }: { tool: ResolvedTool; formatted: string },
): Promise<Patch[]> {
  const changed = changedLines(befores[0], after);
  const lines = linesOf(after);
  const all = patchesOf(after, formatted);
  const touches = (patch: Patch) => linesIn(patch).some((line) => changed.has(line));
  const near = all.filter((patch) => touches(patch) || changed.has(patch.to));
  const pieces = near.flatMap((patch) => piecesOf(patch, lines)).filter(touches);
  const hasRanges = formatsRanges(tool, path);
  const groups = hasRanges
    ? await byRange({ path, text: after }, { tool, changed, pieces })
    : pieces.map((piece) => [piece]);
  const untouched = (group: Patch[]) => group.flatMap(linesIn).filter((line) => !changed.has(line)).length;
  const patches = withoutOverlaps(groups.filter((group) => untouched(group) <= MAX_UNTOUCHED_LINES));
  if (hasRanges || patches.length === 0) return patches;

  // In a file that is indented in its own way, a changed line stays in line with its neighbours.
  const reindents = ({ from, text }: Patch) => indentOf(lines[from]) !== indentOf(text);
  const hasOwnIndent = all.flatMap((patch) => piecesOf(patch, lines))
    .some((piece) => !changed.has(piece.from) && reindents(piece));
  const kept = patches.filter((patch) =>
    !hasOwnIndent || (!reindents(patch) && linesOf(patch.text).length === 1)
  );
  // Part of a formatter's work means the same as all of it only if it formats to the same text.
  const isSafe = kept.length > 0 && await format(tool, { path, text: patched(after, kept) }) === formatted;
  return isSafe ? kept : [];
}

/** Whether a tool can be asked to format only some lines of a file. */
export function formatsRanges({ row }: ResolvedTool, path: string): boolean {
  return driverOf(row).formatLines !== undefined && !isNotebook(path);
}

function linesIn({ from, to }: Patch): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

/** Asks the formatter itself about each run of changed lines that it would touch. */
function byRange(
  source: Source,
  { tool, changed, pieces }: { tool: ResolvedTool; changed: ReadonlySet<number>; pieces: readonly Patch[] },
): Promise<Patch[][]> {
  const drifted = new Set(pieces.flatMap(linesIn));
  const runs: number[][] = [];
  for (const line of changed) {
    if (changed.has(line - 1)) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  return mapLimited(runs.filter((run) => run.some((line) => drifted.has(line))), async (run) => {
    const result = await formatLines(source, { tool, first: run[0] + 1, last: run.at(-1)! + 1 });
    return typeof result === "string" ? patchesOf(source.text, result) : [];
  });
}

/** The patches of those groups that overlap no earlier group. */
function withoutOverlaps(groups: readonly Patch[][]): Patch[] {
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
  let old = from;
  let next = 0;
  while (old < to || next < fresh.length) {
    const first = old;
    const start = next;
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

import { linesOf } from "../system/text.ts";
import { isFormatted, lint } from "../tools/requests.ts";
import type { Finding, Position, ResolvedTool, Source } from "../tools/tool.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { Change } from "./change.ts";
import { patched, patchesOf } from "./diff.ts";
import { type Drift, driftOf } from "./drift.ts";
import { newFindings } from "./review.ts";

/** One fix can uncover another, as when `List` becomes `list` and leaves its import unused. */
const MAX_ROUNDS = 6;

/**
 * The text with its introduced findings safely fixed and its drift formatted. Unused imports go only from a
 * file that is `created`. A tool that is unavailable changes nothing; a review says so.
 */
export async function mend(
  change: Change,
  { linters, formatter, created }: Toolset & { created: boolean },
): Promise<string> {
  const { path } = change;
  const driftIn = (after: string, drift: Drift) =>
    formatter && driftOf({ ...change, after }, { use: formatter, drift }).catch(() => undefined);
  let text = change.after;
  // Most texts turn out to be final, so the formatter is asked about them while they are being linted.
  driftIn(text, "whole");

  for (const use of linters) {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const fresh = await newFindings({ ...change, after: text }, use).catch(() => []);
      const fixable = fixableOf(fresh, { created });
      if (fixable.length === 0) break;
      const next = await fixed({ path, text }, { use, fixable, formatter }).catch(() => text);
      if (next === text) break;
      text = next;
    }
  }
  return patched(text, (await driftIn(text, "lines"))?.patches ?? []);
}

function fixableOf(findings: readonly Finding[], { created }: { created: boolean }): Finding[] {
  if (findings.some(({ kind }) => kind === "syntax")) return [];
  const staying = findings.filter(({ kind, removable }) => kind === "import" && !(created && removable));
  // The unused names of one import statement share one fix.
  const forbidden = new Set(staying.flatMap(({ fix }) => (fix?.length ? JSON.stringify(fix) : [])));
  const deferred = new Set(staying);
  return findings.filter((finding) =>
    finding.fix && !deferred.has(finding) && !forbidden.has(JSON.stringify(finding.fix))
  );
}

/** Two safe deletions can empty a block. Then one fix is tried alone, and a text that does not parse is dropped. */
async function fixed(
  source: Source,
  { use, fixable, formatter }: { use: ResolvedTool; fixable: readonly Finding[]; formatter?: ResolvedTool },
): Promise<string> {
  for (const findings of [fixable, fixable.slice(0, 1)]) {
    const text = use.tool.fix
      ? await fixedByTool(source, { use, findings })
      : withEdits(source.text, findings);
    if (formatter && !formatter.tool.slowToStart) isFormatted(formatter, { ...source, text }).catch(() => {});
    if (!(await lint(use, { ...source, text })).some(({ kind }) => kind === "syntax")) return text;
  }
  return source.text;
}

/** Applies the findings' own edits, leaving out each fix that touches an earlier one. */
function withEdits(text: string, findings: readonly Finding[]): string {
  const lines = linesOf(text);
  const starts = [0];
  for (const line of lines) starts.push(starts.at(-1)! + line.length);
  const offsetOf = ({ line, column }: Position) =>
    (starts[line - 1] ?? text.length) + [...lines[line - 1] ?? ""].slice(0, column - 1).join("").length;

  const edits = new Map<string, { start: number; end: number; text: string }>();
  const taken = new Uint8Array(text.length + 1);
  for (const { fix = [] } of findings) {
    // Fixes that need the same import each bring the edit that adds it.
    const own = fix.map((edit) => ({ start: offsetOf(edit.start), end: offsetOf(edit.end), text: edit.text }))
      .filter((edit) => !edits.has(JSON.stringify(edit)));
    const extent = ({ start, end }: typeof own[number]) => taken.subarray(start, Math.max(end, start + 1));
    if (own.some((edit) => edit.end < edit.start || extent(edit).includes(1))) continue;
    for (const edit of own) {
      extent(edit).fill(1);
      edits.set(JSON.stringify(edit), edit);
    }
  }
  const sorted = [...edits.values()].sort((a, b) => a.start - b.start || a.end - b.end);
  const parts = sorted.map((edit, index) => text.slice(sorted[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(sorted.at(-1)?.end ?? 0);
}

/** Lets the tool fix whole rules. Where a rule has old findings too, only the lines of the new ones are taken. */
async function fixedByTool(
  source: Source,
  { use, findings }: { use: ResolvedTool; findings: readonly Finding[] },
): Promise<string> {
  const codes = [...new Set(findings.map(({ code }) => code))];
  const text = await use.tool.fix!(source, { use, codes });
  const old = (await lint(use, source)).filter((finding) =>
    codes.includes(finding.code) && !findings.includes(finding)
  );
  if (old.length === 0) return text;
  const patches = patchesOf(source.text, text).flatMap((patch) => {
    const lines = linesOf(patch.text);
    if (lines.length !== patch.to - patch.from) return [patch];
    return lines.map((text, offset) => ({ from: patch.from + offset, to: patch.from + offset + 1, text }));
  });
  const covers = (list: readonly Finding[], { from, to }: typeof patches[number]) =>
    list.some(({ line, endLine }) => line <= to && endLine > from);
  return patched(source.text, patches.filter((patch) => covers(findings, patch) && !covers(old, patch)));
}

// Applies safe fixes and formatting to what a change introduced. It returns text, and never writes.
import { linesOf } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import { driverOf, lint } from "../tools/runner.ts";
import type { Finding, Position, ResolvedTool, Source } from "../tools/tool.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { Change } from "./change.ts";
import { type Patch, patched, patchesOf } from "./diff.ts";
import { driftOf, isTidy } from "./drift.ts";
import { newFindings } from "./review.ts";

/** One fix can uncover another, as when `List` becomes `list` and leaves its import unused. */
const MAX_ROUNDS = 6;

/**
 * The text with its introduced findings safely fixed and its drift formatted. Imports that Claude left unused
 * go only from a file that is `created`. A tool that is unavailable changes nothing; a review says so.
 */
export async function fix(
  change: Change,
  { linters, formatter, created }: Toolset & { created: boolean },
): Promise<string> {
  const { path } = change;
  let text = change.after;
  for (const tool of linters) {
    let unusedAsWritten: ReadonlySet<string> | undefined;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      // Most texts turn out to be final, so the formatter works on each while it is being linted.
      const [fresh = []] = await Promise.all([
        orNothing(newFindings({ ...change, after: text }, tool)),
        formatter && orNothing(isTidy({ ...change, after: text }, formatter)),
      ]);
      // An import whose last use an earlier round has fixed away is Tenter's own to remove.
      const asWritten = unusedAsWritten ??= new Set(fresh.map(({ message }) => message));
      const fixable = fixableOf(fresh, ({ message }) => created || !asWritten.has(message));
      const next = fixable.length > 0 ? await orNothing(withFixes({ path, text }, { tool, fixable })) : text;
      if (next === undefined || next === text) break;
      text = next;
    }
  }
  const drift = formatter &&
    await orNothing(driftOf({ ...change, after: text }, { tool: formatter, drift: "lines" }));
  return patched(text, drift?.patches ?? []);
}

function orNothing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => {
    if (error instanceof Unavailable) return undefined;
    throw error;
  });
}

/** Whether a fix may be applied now. The next edit may still use an import, or create its module. */
export function isFixableNow(
  { fix, kind, removable }: Finding,
  { mayRemove }: { mayRemove: boolean },
): boolean {
  return fix !== undefined && kind !== "import-order" && (kind !== "import" || (mayRemove && !!removable));
}

function fixableOf(findings: readonly Finding[], mayRemove: (finding: Finding) => boolean): Finding[] {
  if (findings.some(({ kind }) => kind === "syntax")) return [];
  const isReady = (finding: Finding) => isFixableNow(finding, { mayRemove: mayRemove(finding) });
  // The unused names of one import statement share one fix.
  const waiting = findings.filter((finding) => finding.fix?.length && !isReady(finding));
  const forbidden = new Set(waiting.map(({ fix }) => JSON.stringify(fix)));
  return findings.filter((finding) => isReady(finding) && !forbidden.has(JSON.stringify(finding.fix)));
}

/** Two safe deletions can empty a block. Then one fix is tried alone, and a text that does not parse is dropped. */
async function withFixes(
  source: Source,
  { tool, fixable }: { tool: ResolvedTool; fixable: readonly Finding[] },
): Promise<string> {
  for (const findings of [fixable, fixable.slice(0, 1)]) {
    const text = driverOf(tool.row).fix
      ? await fixedByTool(source, { tool, findings })
      : withEdits(source.text, findings);
    if (!(await lint(tool, { ...source, text })).some(({ kind }) => kind === "syntax")) return text;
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
  { tool, findings }: { tool: ResolvedTool; findings: readonly Finding[] },
): Promise<string> {
  const codes = [...new Set(findings.map(({ code }) => code))];
  const text = await driverOf(tool.row).fix!(source, { tool, codes });
  const old = (await lint(tool, source)).filter((finding) =>
    codes.includes(finding.code) && !findings.includes(finding)
  );
  if (old.length === 0) return text;
  const patches = patchesOf(source.text, text).flatMap((patch) => {
    const lines = linesOf(patch.text);
    if (lines.length !== patch.to - patch.from) return [patch];
    return lines.map((text, offset) => ({ from: patch.from + offset, to: patch.from + offset + 1, text }));
  });
  const covers = (list: readonly Finding[], { from, to }: Patch) =>
    list.some(({ line, endLine }) => line <= to && endLine > from);
  return patched(source.text, patches.filter((patch) => covers(findings, patch) && !covers(old, patch)));
}

import type { Finding } from "../tools/tool.ts";
import { essenceOf, firstIndexWhere, type Hunk, hunksOf } from "./diff.ts";

/** A text with what a linter found in it. */
export interface Linted {
  readonly text: string;
  readonly findings: readonly Finding[];
}

/** The findings of `after` that `before` did not have. Each old finding excuses one new one at most. */
export function introduced(before: Linted, after: Linted): Finding[] {
  const oldLines = before.text.split("\n");
  const lines = after.text.split("\n");
  const hunks = hunksOf(oldLines, lines);
  const old = before.findings.map((finding) => ({
    finding,
    first: whereIs(finding.line, hunks).first,
    last: whereIs(finding.endLine, hunks).last,
    edited: whereIs(finding.line, hunks).edited,
  }));

  let unmatched = new Set(old);
  let fresh = after.findings;
  /** Pairs off the findings that have the same identity and `key`, and for which `close` holds. */
  function pair(
    key: { old: (o: typeof old[number]) => unknown; fresh: (finding: Finding) => unknown },
    close: (o: typeof old[number], finding: Finding) => boolean = () => true,
  ): void {
    const groups = Map.groupBy(unmatched, (o) => `${identityOf(o.finding)}\0${key.old(o)}`);
    fresh = fresh.filter((finding) => {
      const group = groups.get(`${identityOf(finding)}\0${key.fresh(finding)}`) ?? [];
      const index = group.findIndex((o) => close(o, finding));
      if (index >= 0) group.splice(index, 1);
      return index < 0;
    });
    unmatched = new Set([...groups.values()].flat());
  }

  // The same place on a line that stayed.
  pair({ old: (o) => o.edited || `${o.first}:${o.finding.column}`, fresh: (f) => `${f.line}:${f.column}` });
  // The same line, moved and perhaps formatted.
  pair(
    { old: (o) => essenceOf(oldLines[o.finding.line - 1]), fresh: (f) => essenceOf(lines[f.line - 1]) },
    (o) => o.edited,
  );
  // On an edited line, or over a block that an edit made longer.
  pair(
    { old: () => "", fresh: () => "" },
    (o, finding) => o.first <= finding.endLine && finding.line <= o.last,
  );
  if (!before.findings.some(({ kind }) => kind === "syntax")) return [...fresh];
  // A file that did not parse hid its findings, so only those on changed lines are known to be new.
  const isChanged = ({ line }: Finding) => hunks.some(({ start, end }) => start < line && line <= end);
  return fresh.filter((finding) => finding.kind === "syntax" || isChanged(finding));
}

/** What a finding says, without the numbers that shift with an edit, such as "from line 12" or "(95 > 88)". */
export function identityOf({ code, message }: Finding): string {
  return `${code} ${message.replace(/(`[^`]*`|'[^']*'|"[^"]*")|\b\d+\b/g, "$1")}`;
}

/** The new lines where an old line may now be: one if it stayed, its whole hunk if it was edited. */
function whereIs(line: number, hunks: readonly Hunk[]): { first: number; last: number; edited: boolean } {
  const hunk = hunks[firstIndexWhere(hunks, ({ from }) => from >= line) - 1];
  if (hunk && line <= hunk.to) return { first: hunk.start + 1, last: hunk.end, edited: true };
  const moved = line + (hunk ? hunk.end - hunk.to : 0);
  return { first: moved, last: moved, edited: false };
}

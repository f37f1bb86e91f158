// Which of a checker's findings an earlier tree did not have. Each old finding excuses one new one at most.
import { changedLines, essenceOf } from "../edits/diff.ts";
import { identityOf, introduced } from "../edits/introduced.ts";
import { without } from "../system/without.ts";
import type { Finding } from "../tools/tool.ts";
import type { FileChange } from "./changes.ts";
import type { QuotedFinding } from "./checker_runs.ts";

/** Ways in which two findings are the same, from the surest to the loosest. */
const SAME: readonly ((finding: QuotedFinding) => string)[] = [
  (finding) => `${finding.path}:${finding.line} ${sayingOf(finding)} ${finding.source}`,
  (finding) => `${finding.path} ${sayingOf(finding)} ${essenceOf(finding.source)}`,
  // A message spells out types, which may have changed around a line that was wrong already.
  (finding) => `${finding.path} ${finding.code || sayingOf(finding)} ${essenceOf(finding.source)}`,
  // The line moved to another file.
  (finding) => `${sayingOf(finding)} ${essenceOf(finding.source)}`,
];

/** The findings that `earlier` does not excuse. */
export function unexcused(
  findings: readonly QuotedFinding[],
  { earlier, changes }: { earlier: readonly QuotedFinding[]; changes: readonly FileChange[] },
): QuotedFinding[] {
  let fresh = [...findings];
  let old = [...earlier];
  for (const keyOf of SAME) {
    const unmatched = without(fresh, old, keyOf);
    old = without(old, fresh, keyOf);
    fresh = unmatched;
  }

  // What is left of the old findings may be on lines that were edited.
  const oldByPath = Map.groupBy(old, ({ path }) => path);
  const freshByPath = Map.groupBy(fresh, ({ path }) => path);
  for (const { path, renamedFrom, befores: [before = ""], after } of changes) {
    const own = freshByPath.get(path);
    const theirs = oldByPath.get(renamedFrom ?? path);
    if (!own || !theirs) continue;
    const candidates = own.map(asLintFinding);
    const kept = new Set(
      introduced({ text: before, findings: theirs.map(asLintFinding) }, {
        text: after,
        findings: candidates,
      }),
    );
    freshByPath.set(path, own.filter((_, index) => kept.has(candidates[index])));
  }
  return [...freshByPath.values()].flat();
}

function asLintFinding({ line, column, code, message }: QuotedFinding): Finding {
  return { tool: "", line, endLine: line, column, code, message, blocks: "commit" };
}

/** The findings on lines that the change wrote. */
export function onChangedLines(
  findings: readonly QuotedFinding[],
  changes: readonly FileChange[],
): QuotedFinding[] {
  const byPath = Map.groupBy(findings, ({ path }) => path);
  return changes.filter(({ path }) => byPath.has(path)).flatMap(({ path, befores: [before = ""], after }) => {
    const changed = changedLines(before, after);
    return byPath.get(path)!.filter(({ line }) => changed.has(line - 1));
  });
}

/** The findings that are not on a line which the person wrote during the turn. */
export function withoutPersons(
  findings: readonly QuotedFinding[],
  changes: readonly FileChange[],
): QuotedFinding[] {
  const written = new Set(
    changes.flatMap(({ personsEdits }) => personsEdits).flatMap(({ path, befores, after }) =>
      without(after.split("\n"), befores[0].split("\n")).map((line) => `${path} ${line.trim()}`)
    ),
  );
  return findings.filter(({ path, source }) => !written.has(`${path} ${source}`));
}

/** What a finding says, without the numbers that shift with an edit. */
export function sayingOf(finding: QuotedFinding): string {
  return identityOf(asLintFinding(finding));
}

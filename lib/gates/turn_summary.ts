// The line that the person gets at the end of a turn.
import type { Change } from "../edits/change.ts";
import { weakenedTests } from "../suites/weakened.ts";
import { resultLine } from "../suites/words.ts";
import { listed, shown } from "../system/paths.ts";
import { capped, counted, oneLine } from "../system/text.ts";
import { without } from "../system/without.ts";
import type { Report } from "./checks.ts";
import { anySuppressionIn, changesLintSettings } from "./file_kinds.ts";
import type { LineCounts } from "./line_counts.ts";

/** How much changed, what ran, what did not, and whatever could silence a check. `lines` covers the files that were read. */
export async function turnSummary(
  reports: readonly Report[],
  { lines, root }: { lines: LineCounts & { files: number }; root: string },
): Promise<string | undefined> {
  const count = reports.flatMap(({ paths }) => paths).length;
  if (count === 0) return undefined;
  const sources = reports.flatMap(({ sources }) => sources);
  const unserved = reports.flatMap(({ unserved }) => unserved);
  const configs: string[] = [];
  for (const change of sources) if (await changesLintSettings(change)) configs.push(change.path);
  const suppressions = sources.flatMap((change) => addedSuppressions(change, root));
  const sentences = [
    `Tenter: ${counted(count, "file")} changed${
      lines.files > 0 ? `, +${lines.added} -${lines.removed}` : ""
    }`,
    ...capped(reports.flatMap(runSentences), 6),
    ...unserved.length > 0 ? [`Not checked by any linter or type checker: ${listed(unserved, root)}`] : [],
    ...weakenedTests(sources, root),
    ...configs.length > 0 ? [`Lint config changed: ${listed(configs, root)}`] : [],
    ...suppressions.length > 0 ? [`Suppression comments added: ${capped(suppressions, 3).join(", ")}`] : [],
  ];
  return `${sentences.join(". ")}.`;
}

/** Why something could not run is told once per conversation. That it did not is told after every turn. */
function runSentences({ types, suites }: Report): string[] {
  const sentences = [
    ...types.map(({ label, summary, gap }) => (gap && !gap.once ? `${label}: not checked` : summary)),
    ...suites.map((
      result,
    ) => (result.kind === "unchecked" ? `${result.label}: not checked` : resultLine(result))),
  ];
  return sentences.filter((sentence) => sentence !== undefined);
}

/** "a.py:2 (noqa: F821)" for each comment that a change added. */
function addedSuppressions({ path, befores: [before = ""], after }: Change, root: string): string[] {
  const suppressionsIn = (text: string) =>
    text.split("\n").flatMap((source, index) => {
      const comment = anySuppressionIn(source);
      return comment ? [{ source, comment, line: index + 1 }] : [];
    });
  const now = suppressionsIn(after);
  const old = now.length > 0 ? suppressionsIn(before) : [];
  // Lines that stayed are paired off first, so that the second copy of a comment is the one that is named.
  const onNewLines = without(now, old, ({ source }) => source);
  const onOldLines = without(old, now, ({ source }) => source);
  return without(onNewLines, onOldLines, ({ comment }) => comment)
    .map(({ line, comment }) => `${shown(path, root)}:${line} (${oneLine(comment, 40)})`);
}

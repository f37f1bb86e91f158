import type { Change } from "../edits/change.ts";
import { hunksOf } from "../edits/diff.ts";
import { shown } from "../system/paths.ts";
import { capped, counted, linesOf } from "../system/text.ts";
import { isLintConfig } from "./turn.ts";

const SUPPRESSION =
  /(#|\/\/|\/\*|<!--) *((noqa|(ruff|flake8): *(noqa|ignore|disable)|(type|pyright): *ignore|pylint: *disable|fmt: *(off|skip)|eslint-disable|biome-ignore|prettier-ignore|@ts-(ignore|nocheck|expect-error)).*)/i;

/** The tables of a pyproject.toml that set up linters; all of any other config. */
function lintSettings(path: string, text: string): string {
  if (!path.endsWith("pyproject.toml")) return text;
  return text.split(/^(?=\[)/m).filter((table) => /^\[+tool\.(ruff|black|mypy|pyright|pylint)/.test(table))
    .map((table) => table.trim()).join();
}

/** One line for the person: how much changed, which tests ran, and whatever could silence a linter. `others` were not read. */
export function turnSummary(
  changes: readonly Change[],
  { others, passed, root }: { others: number; passed: readonly string[]; root: string },
): string {
  let [added, removed] = [0, 0];
  const [configs, suppressions]: string[][] = [[], []];
  for (const { path, befores: [before = ""], after } of changes) {
    const [old, lines] = [linesOf(before), linesOf(after)];
    const known = Map.groupBy(
      old.flatMap((line) => SUPPRESSION.exec(line)?.[2].trim() ?? []),
      (comment) => comment,
    );
    const hunks = hunksOf(old, lines);
    // Comments on lines that stayed are used up first, so that a second copy of one counts as new.
    const fresh = new Set(
      hunks.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, offset) => start + offset)),
    );
    for (const index of [...lines.keys()].sort((a, b) => +fresh.has(a) - +fresh.has(b))) {
      const comment = /\.(md|txt|rst)$/.test(path) ? undefined : SUPPRESSION.exec(lines[index])?.[2].trim();
      if (comment && !known.get(comment)?.pop()) {
        suppressions.push(`${shown(path, root)}:${index + 1} (${comment.slice(0, 40)})`);
      }
    }
    added += fresh.size;
    removed += hunks.reduce((sum, { from, to }) => sum + to - from, 0);
    if (isLintConfig(path) && lintSettings(path, before) !== lintSettings(path, after)) {
      configs.push(shown(path, root));
    }
  }
  return [
    `Tenter: ${counted(changes.length + others, "file")} changed, +${added} -${removed}.`,
    passed.length > 0 && `Passed: ${capped(passed, 3).join(", ")}.`,
    configs.length > 0 && `Lint config changed: ${capped(configs, 3).join(", ")}.`,
    suppressions.length > 0 && `Suppression comments added: ${capped(suppressions, 3).join(", ")}.`,
  ].filter(Boolean).join(" ");
}

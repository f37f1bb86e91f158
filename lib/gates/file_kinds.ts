// What linters' and type checkers' rows together say about a file.
import { basename } from "@std/path/posix";
import type { Change } from "../edits/change.ts";
import { attempt } from "../system/unavailable.ts";
import { isToolConfig, languageOf, PYPROJECT_TABLES, suppressionIn } from "../tools/catalog/catalog.ts";
import { CHECKERS, matters } from "../tools/checkers/checkers.ts";
import { valueAt } from "../tools/documents.ts";

const TABLES = [...PYPROJECT_TABLES, ...CHECKERS.flatMap(({ pyprojectTable }) => pyprojectTable ?? [])];

const CHECKER_SUPPRESSION = new RegExp(
  String.raw`(?:#|//|/\*|^\s*(?=#!?\[)) *((?:${
    CHECKERS.flatMap(({ suppression }) => suppression?.source ?? []).join("|")
  }).*)`,
);

/** Whether a file holds code, or settings of a linter, formatter, type checker or test runner. */
export function isSourceOrSettings(path: string): boolean {
  return languageOf(path) !== undefined || isToolConfig(path) ||
    CHECKERS.some((checker) => matters(path, checker));
}

/** The comment on a line that silences a linter, a formatter or a type checker. */
export function anySuppressionIn(line: string): string | undefined {
  return suppressionIn(line) ?? CHECKER_SUPPRESSION.exec(line)?.[1].trim();
}

/** Whether a change touches the settings of a linter, formatter or type checker. */
export async function changesLintSettings({ path, befores: [before = ""], after }: Change): Promise<boolean> {
  const name = basename(path);
  if (name !== "pyproject.toml") {
    return isToolConfig(path) || CHECKERS.some(({ configFiles }) => configFiles?.test(name));
  }
  const { parse } = await import("smol-toml");
  const settingsIn = (text: string) => {
    const document = attempt(() => parse(text));
    return JSON.stringify(TABLES.map((table) => valueAt(document, "tool", table)));
  };
  return settingsIn(before) !== settingsIn(after);
}

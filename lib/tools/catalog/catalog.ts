// Every linter and formatter that Tenter knows, and the lists that follow from their rows.
import { basename } from "@std/path/posix";
import { type Options, optionsOf } from "../../shell/options.ts";
import { words } from "../../system/text.ts";
import { DATA } from "./data.ts";
import { GO } from "./go.ts";
import { PYTHON } from "./python.ts";
import type { ToolRow } from "./row.ts";
import { RUST } from "./rust.ts";
import { SHELL } from "./shell.ts";
import { UNSERVED } from "./unserved.ts";
import { WEB } from "./web.ts";

const FAMILIES = [PYTHON, WEB, GO, RUST, SHELL, DATA, UNSERVED];

export const TOOLS: readonly ToolRow[] = FAMILIES.flatMap(({ tools }) => tools);

export const PRE_COMMIT_CONFIG = ".pre-commit-config.yaml";

/** The programs that can rewrite files. */
export const TOOL_PROGRAMS: readonly string[] = TOOLS.filter(({ rewrites }) => rewrites).map(({ name }) =>
  name
);

/** The tables under `[tool]` in pyproject.toml that set up a linter or formatter. */
export const PYPROJECT_TABLES: readonly string[] = TOOLS.flatMap(({ pyprojectTable }) =>
  pyprojectTable ?? []
);

/** The language of a source file; undefined for data and prose. */
export function languageOf(path: string): string | undefined {
  return FAMILIES.flatMap(({ languages }) => languages).find(({ files }) => files.test(path))?.name;
}

/** Whether a file holds settings of a linter or formatter. Of pyproject.toml, only `PYPROJECT_TABLES` do. */
export function isToolConfig(path: string): boolean {
  const name = basename(path);
  return name === "pyproject.toml" || name === PRE_COMMIT_CONFIG ||
    TOOLS.some(({ configs, ignoreFiles }) => configs?.includes(name) || ignoreFiles?.includes(name));
}

let suppressionComment: RegExp | undefined;

/** The comment on a line that silences a linter or formatter, from its first word on. */
export function suppressionIn(line: string): string | undefined {
  const starts = () => TOOLS.flatMap(({ suppression }) => suppression?.source ?? []).join("|");
  suppressionComment ??= new RegExp(String.raw`(?:#|//|/\*|<!--) *((?:${starts()}).*)`, "i");
  return suppressionComment.exec(line)?.[1].trim();
}

/** A tool's command line, taken apart. */
export function toolOptions({ valued, singleDash }: ToolRow, args: readonly string[]): Options {
  return optionsOf(args, { valued, singleDash });
}

/** The operands that a tool's command line rewrites, "." if it names none; undefined if it only checks. */
export function rewrittenBy(program: string, args: readonly string[]): string[] | undefined {
  const row = TOOLS.find(({ name }) => name === program);
  if (!row?.rewrites) return undefined;
  const { byDefault = "", when = "", unless = "" } = row.rewrites;
  const { operands, hasExactly: given } = toolOptions(row, args);
  const subcommands = words(`${row.lint?.subcommands ?? ""} ${row.format?.subcommands ?? ""}`);
  const isDefault = byDefault === true || words(byDefault).includes(operands[0]);
  // A program with many subcommands, such as deno, may hand a flag like `--fix` to a script.
  const isOwnFlag = given(when) &&
    (subcommands.length === 0 || subcommands.includes(operands[0]) || !row.markers);
  if (given(unless) || !(isDefault || isOwnFlag)) return undefined;
  const hasSubcommand = byDefault !== true && (isDefault || subcommands.includes(operands[0]));
  const paths = operands.slice(hasSubcommand ? 1 : 0);
  return paths.length > 0 ? paths : ["."];
}

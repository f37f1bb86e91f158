// What a call in someone else's hook is, among the tools that Tenter knows.
import { type Call, lineOf } from "../shell/scope.ts";

import { RUNNERS } from "../suites/runners/runners.ts";
import { words } from "../system/text.ts";
import { rewrittenBy, toolOptions, TOOLS } from "../tools/catalog/catalog.ts";
import { CHECKERS } from "../tools/checkers/checkers.ts";

const CHECKING_SCRIPT = /^(npm|pnpm|yarn|make)( run)? (lint|test|typecheck)\b(?!:fix)/;

/** Flags with which a linter has nothing to report, or only sorts imports. */
const REPORTS_NOTHING = / --(fix-only|exit-zero|version|help|select[ =]I\b)/;

function rowOf({ program }: Call) {
  return TOOLS.find(({ name }) => name === program);
}

/** Whether a call is a check, which reports with its output and exit code 1. */
export function isCheck(call: Call): boolean {
  const line = lineOf(call);
  if (REPORTS_NOTHING.test(line)) return false;
  const named = [...CHECKERS, ...RUNNERS].some(({ name }) =>
    `${line} `.replace(/^cargo (?=clippy)/, "").startsWith(`${name} `)
  );
  return named || CHECKING_SCRIPT.test(line) || isLintOrFormatCheck(call);
}

function isLintOrFormatCheck(call: Call): boolean {
  const row = rowOf(call);
  if (!row) return false;
  const { operands: [subcommand], flags } = toolOptions(row, call.args);
  const does = (job?: { subcommands?: string }) =>
    job && (!job.subcommands || words(job.subcommands).includes(subcommand));
  // A row with no job is a linter that Tenter only knows of, unless all that it does is rewrite.
  const isOtherLinter = !row.lint && !row.format && row.rewrites?.byDefault !== true && !isFixer(call);
  return Boolean(
    does(row.lint) || isOtherLinter || (does(row.format) && flags.some(({ name }) => name === "check")),
  );
}

/** Whether a call rewrites files. */
export function isFixer({ program, args }: Call): boolean {
  return rewrittenBy(program, args) !== undefined;
}

/** The edit hooks of Tenter's that run the same tool. */
export function editHookLike(call: Call): string[] {
  const row = rowOf(call);
  if (!row || row.neverRun || row.onlyInGates || !(row.lint ?? row.format)) return [];
  if (!isFixer(call) && !isLintOrFormatCheck(call)) return [];
  return row.driver === "ruff" ? ["ruff-fix-report", "ruff-check"] : ["format"];
}

// What a call in someone else's hook is, among the tools that Tenter knows.
import { type Call, lineOf } from "../shell/scope.ts";

const CHECK =
  /^((ruff( -\S+)* check|flake8|pylint|mypy|pyright|eslint|biome (check|lint|ci)|tsc|shellcheck|pytest|golangci-lint|cargo clippy)(?= |$)|(npm|pnpm|yarn|make)( run)? (lint|test|typecheck)\b|(black|prettier|ruff format) .*--check\b)(?!:fix|.* --(fix-only|exit-zero|version|select[ =]I\b))/;

/** Whether a call is a check that reports with its output and exit code 1. */
export function isCheck(call: Call): boolean {
  return CHECK.test(lineOf(call));
}

/** Whether a call rewrites files. */
export function isFixer(call: Call): boolean {
  return /^(ruff|eslint|biome) .*(--fix|--write|format)/.test(lineOf(call));
}

/** The edit hooks of Tenter's that run the same tool. */
export function editHookLike(call: Call): string[] {
  if (/^ruff (format|check)/.test(lineOf(call))) return ["ruff-fix-report", "ruff-check"];
  return /^(black|prettier|biome)$/.test(call.program) ? ["format"] : [];
}

// Most commands are everyday ones that no rule concerns. Recognising those with three of the program tables
// spares them the loading of the others and of the rules.
import { isSecretOrLink } from "../project/secrets.ts";
import { lineOf } from "../shell/scope.ts";
import { words } from "../system/text.ts";
import type { Effect, Programs } from "./effect.ts";
import { GIT_PROGRAMS } from "./programs/git.ts";
import { TEXT_PROGRAMS } from "./programs/text.ts";
import { WRAPPER_PROGRAMS } from "./programs/wrappers.ts";
import { type Script, trace } from "./trace.ts";

export const EVERYDAY_TABLES: readonly Programs[] = [TEXT_PROGRAMS, WRAPPER_PROGRAMS, GIT_PROGRAMS];

/** Programs about which the other tables and the rules have nothing to add. A test holds the list to that. */
export const EVERYDAY_PROGRAMS: readonly string[] = words(`
  ls cat head tail wc grep rg sed awk sort uniq cut tr diff jq tree echo printf cd pwd which test [ true sleep date
  du df ps file stat basename dirname seq timeout time npx uv uvx poetry mise pytest mypy pyright tsc
  vitest jest cargo go gofmt golangci-lint build lint check typecheck < >`);

/** Programs of which only some subcommands are. */
const EVERYDAY_SUBCOMMANDS = [
  "git( --no-pager)? (status|diff|log|show|add|commit|branch|fetch|pull|blame|grep|rev-parse|ls-files|ls-tree)",
  "(npm|pnpm|yarn|make)( run)? (test|build|lint|check|typecheck|install|ci|vitest)",
  "gh (pr|issue|run) (view|list|status|checks|diff)",
  "docker( compose)? (ps|logs|images)",
];
const EVERYDAY_LINE = new RegExp(`^(${EVERYDAY_SUBCOMMANDS.join("|")})( |$)(?!.*db[:_-])`, "s");

function isHarmless(effect: Effect): boolean {
  return effect.kind === "read"
    ? !isSecretOrLink(effect.path)
    : effect.kind === "stage" || effect.kind === "commit";
}

/** Whether no built-in rule can have anything to say about a command. */
export function isEveryday(command: Script): boolean {
  // A long one is not worth reading twice.
  return command.text.length < 10_000 &&
    trace(command, EVERYDAY_TABLES).every(({ call, effects }) =>
      (EVERYDAY_PROGRAMS.includes(call.program) || EVERYDAY_LINE.test(lineOf(call))) &&
      effects.every(isHarmless)
    );
}

import type { Context } from "../core/hook.ts";
import type { Outcome } from "../core/outcome.ts";
import { listed } from "../system/paths.ts";
import { capped } from "../system/text.ts";
import { type Problem, problemLines, rulesOf } from "./inspect.ts";
import type { Turn, TurnChanges } from "./turn.ts";
import { checkTurn } from "./turn_check.ts";

/** The client's own limit on a Stop hook starts again with every tool call, so the gate needs one. */
const MAX_REPORTS = 3;

/** Sends a turn's problems back to Claude, or else lets it end and tells the person how it stands. */
export async function reportTurn(
  changes: TurnChanges,
  { context, turn }: { context: Context; turn: Turn },
): Promise<Outcome[]> {
  const { problems, summary, unchecked } = await checkTurn(changes, context);
  if (problems.length > 0 && maySpeak(problems, { context, turn })) {
    const lines = [
      "Tenter found problems in what changed during this turn. Fix them before you finish:",
      ...problemLines(problems),
    ];
    const foreign = problems.flatMap(({ path }) => (path && !changes.edited.has(path) ? path : []));
    if (foreign.length > 0) {
      const names = listed(foreign, context.cwd, 5);
      lines.push(
        `Not changed through Edit or Write: ${names}. If the change is the person's or another conversation's, leave it alone.`,
      );
    }
    if (problems.some(({ rule }) => rule === "tests")) {
      lines.push("If a failure has nothing to do with this turn, say so and stop.");
    }
    return [{ kind: "advise", text: lines.join("\n"), rule: rulesOf(problems), subject: "end of turn" }];
  }

  context.state.put(["left failing"], identityOf(problems));
  const failing = problems.length > 0
    ? ["Still failing:", ...capped(problemLines(problems).join("\n").split("\n"), 8)]
    : [];
  const text = [summary, ...failing].filter(Boolean).join("\n");
  // A wake-up ends the same turn once more.
  const fresh = text && context.state.claim(["turn summary", turn.id, text]) !== "taken";
  return fresh ? [{ kind: "notice", text }, ...unchecked] : unchecked;
}

function identityOf(problems: readonly Problem[]): string {
  return problems.map(({ identity }) => identity).sort().join("\n");
}

/** Claude hears of each distinct set of failures once, and of three sets in a turn at most. */
function maySpeak(
  problems: readonly Problem[],
  { context: { state, event }, turn }: { context: Context; turn: Turn },
): boolean {
  const identity = identityOf(problems);
  // Findings are new by their very baseline. Failing tests may be the ones that the last turn gave up on.
  if (problems.every(({ rule }) => rule === "tests") && state.get(["left failing"]) === identity) {
    return false;
  }
  const claimed = state.claim(["stop report", turn.id, identity]);
  if (claimed !== "first") return claimed === "unwritable" && event.kind === "stop" && !event.continued;
  return Array.from({ length: MAX_REPORTS }).some((_, count) =>
    state.claim(["stop reports", turn.id, `${count}`]) === "first"
  );
}

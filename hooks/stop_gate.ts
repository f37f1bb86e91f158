import { changesSince, currentTurn, noteEdit, noteTurn } from "../lib/gates/turn.ts";
import type { Context } from "../lib/core/hook.ts";
import { type Outcome, unchecked } from "../lib/core/outcome.ts";
import { Unavailable } from "../lib/system/unavailable.ts";

/** Notes the start of a turn and Claude's edits, and at the end reports the problems that the turn caused. */
export default async function stopGate(context: Context): Promise<Outcome[]> {
  const { event } = context;
  if (event.kind === "stop") return await atStop(context);
  if (event.kind === "after-edit") { for (const edit of event.edits) noteEdit(edit, context); }
  if (event.kind === "prompt" && event.from === "person") await noteTurn(context);
  return [];
}

async function atStop(context: Context): Promise<Outcome[]> {
  const turn = currentTurn(context.state);
  if (!turn) {
    return [unchecked("this turn", new Unavailable("It has no note of how the turn began", "setup"))];
  }
  const blind = turn.fault
    ? [unchecked("changes made through the shell", new Unavailable(turn.fault, "setup"))]
    : [];
  const changes = await changesSince(turn, context);
  if (changes.trees.length + changes.edited.size === 0) return blind;
  const { endTurn } = await import("./stop_gate_turn.ts");
  const trees = changes.trees.map((tree) => ({
    ...tree,
    files: tree.candidates.map(({ path }) => ({
      path,
      author: changes.edited.has(path) ? "claude" : "unknown",
    })),
  }));
  return [...await endTurn({ turnId: turn.id, trees }, context as Context<"stop">), ...blind];
}

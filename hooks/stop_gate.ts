import type { Problem } from "../lib/gates/inspect.ts";
import { changesSince, currentTurn, editedIn, noteEdit, noteTurn, type Turn } from "../lib/gates/turn.ts";
import { editResult, fileCall, isWakeUp, turnEnd } from "../lib/host/event.ts";
import type { Context } from "../lib/host/hook.ts";
import { type Outcome, unchecked } from "../lib/host/outcome.ts";
import { treeOf } from "../lib/project/project.ts";
import { realPath } from "../lib/system/files.ts";
import { absolute, shown } from "../lib/system/paths.ts";
import { capped } from "../lib/system/text.ts";
import { Unavailable } from "../lib/system/unavailable.ts";

/** The client's own limit on a Stop hook starts again with every tool call, so the gate needs one. */
const MAX_REPORTS = 3;

/** Notes the start of a turn and Claude's edits, and at the end reports the problems that the turn caused. */
export default async function stopGate(context: Context): Promise<Outcome[]> {
  const { event, eventName, state, cwd, project } = context;
  if (eventName === "Stop") return await atStop(context);
  if (eventName === "PostToolUse") {
    const path = realPath(absolute(cwd, fileCall(event).path));
    const { created, original } = editResult(event);
    if (treeOf(project, path)) noteEdit(state, { path, before: created ? null : original });
  } else if (!isWakeUp(event)) await noteTurn(context);
  return [];
}

async function atStop(context: Context): Promise<Outcome[]> {
  const { state, cwd } = context;
  const turn = currentTurn(state);
  if (!turn) {
    return [unchecked("this turn", new Unavailable("It has no note of how the turn began", "setup"))];
  }
  const blind = turn.fault
    ? [unchecked("changes made through the shell", new Unavailable(turn.fault, "setup"))]
    : [];
  const trees = await changesSince(turn, context);
  const edited = editedIn(state, turn);
  const open = new Set(
    trees.flatMap(({ candidates, unknown }) => [...candidates.map(({ path }) => path), ...unknown]),
  );
  const settled = edited.filter(({ path, before }) => !open.has(path) && before !== undefined);
  if (trees.length + settled.length === 0) return blind;

  const [{ checkTurn }, { linesOf, rulesOf }] = await Promise.all([
    import("../lib/gates/turn_check.ts"),
    import("../lib/gates/inspect.ts"),
  ]);
  const { problems, summary, ...checked } = await checkTurn(trees, { context, settled });
  if (problems.length > 0 && maySpeak(problems, { context, turn })) {
    const paths = new Set(
      problems.flatMap((
        { path },
      ) => (path && !edited.some((edit) => edit.path === path) ? shown(path, cwd) : [])),
    );
    const caution = `Not changed through Edit or Write: ${capped([...paths], 5).join(", ")}. ` +
      "If the change is the person's or another conversation's, leave it alone.";
    const lines = [
      "Tenter found problems in what changed during this turn. Fix them before you finish:",
      ...linesOf(problems),
    ];
    if (paths.size > 0) lines.push(caution);
    if (problems.some(({ rule }) => rule === "tests")) {
      lines.push("If a failure has nothing to do with this turn, say so and stop.");
    }
    const text = lines.join("\n");
    return [{ kind: "advise", text, rule: rulesOf(problems), subject: "end of turn" }];
  }

  state.put(["left failing"], identityOf(problems));
  const failing = problems.length > 0 &&
    ["Still failing:", ...capped(linesOf(problems).join("\n").split("\n"), 8)].join("\n");
  const text = [summary, failing].filter(Boolean).join("\n");
  // A wake-up ends the same turn once more.
  const fresh = text && state.claim(["turn summary", turn.id, text]) !== "taken";
  return [...fresh ? [{ kind: "notice", text } as const] : [], ...checked.unchecked, ...blind];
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
  if (claimed !== "first") return claimed === "unwritable" && !turnEnd(event).continued;
  return Array.from({ length: MAX_REPORTS }).some((_, count) =>
    state.claim(["stop reports", turn.id, `${count}`]) === "first"
  );
}

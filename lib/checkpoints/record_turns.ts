// Recording when a turn begins, ends or is cut short.
import type { Context } from "../core/hook.ts";
import { checkpointBefore, type OpenCall, removeCall } from "./calls.ts";
import { rootsFor, takeCheckpoint } from "./checkpoint.ts";
import { copierFor, LAST_ACTIVITY, PROMPTED_AT, seesEveryCall, startTurn, TURN } from "./conversation.ts";
import { recordStep } from "./end_call.ts";
import type { Recording } from "./record.ts";
import { continueCall, endUnseen, ownCalls, recordWith } from "./record_calls.ts";

/** Ends what is still open, and starts a turn unless the last one has yet to be checked. */
export function notePrompt(context: Context<"prompt">): Promise<Recording> {
  return recordWith(context, async () => {
    const { event, state, project, cwd } = context;
    await endOpenCalls(context);
    if (event.from !== "person") return {};
    state.put(PROMPTED_AT(), Date.now());
    const turn = state.get(TURN());
    const quietSince = turn?.checked ?? (seesEveryCall(context) ? turn?.started : undefined);
    const hasUncheckedWork = turn &&
      (quietSince === undefined || (state.get(LAST_ACTIVITY()) ?? 0) >= quietSince);
    const checkpoint = await takeCheckpoint(project, {
      roots: rootsFor(project, [cwd]),
      copier: copierFor(context),
      seeksModes: true,
    });
    if (!hasUncheckedWork) startTurn(context, checkpoint);
    return { fault: checkpoint.fault };
  });
}

/** Ends what is still open when an agent stops working. */
export function notePause(context: Context): Promise<Recording> {
  if (ownCalls(context).length === 0) return Promise.resolve({});
  return recordWith(context, async () => {
    await endOpenCalls(context);
    return {};
  });
}

async function endOpenCalls(context: Context): Promise<void> {
  const { event, project } = context;
  const isPrompt = event.kind === "prompt" && event.from === "person";
  for (const call of ownCalls(context)) {
    if (call.background) await catchUp(context, call);
    else if (call.subagent === event.subagent || event.kind === "conversation-end") {
      if (!call.recordedEarly) await endUnseen(context, call, { by: isPrompt ? "prompt" : "later event" });
      removeCall(project, call.key);
    }
  }
}

/** Records what has changed since a background call was last looked at. */
async function catchUp(context: Context, call: OpenCall): Promise<void> {
  const { event, project, state } = context;
  const before = checkpointBefore(project, call);
  const hasEnded = hasEndedBy(context, call);
  // Between turns it is the person who is at work.
  const mayHaveLost = hasEnded || event.kind !== "prompt";
  const { after } = before
    ? await recordStep(context, { call, before, ending: { by: "later event" }, mayHaveLost })
    : {};
  if (after && !hasEnded) return continueCall(context, call, after);
  removeCall(project, call.key);
  if (event.kind === "prompt") state.put(LAST_ACTIVITY(), Date.now());
}

function hasEndedBy({ event }: Context, { callId, background }: OpenCall): boolean {
  if (event.kind === "prompt") return event.finishedCallId !== undefined && event.finishedCallId === callId;
  if (event.kind !== "stop") return event.kind === "conversation-end";
  return !event.background.some(({ kind, id }) =>
    kind === "command" && (id ?? background!.taskId) === background!.taskId
  );
}

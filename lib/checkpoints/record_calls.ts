// Recording at the two ends of a call.
import type { Context } from "../core/hook.ts";
import { attempt } from "../system/unavailable.ts";
import type { Ending } from "./authorship.ts";
import {
  checkpointBefore,
  claimCall,
  findCall,
  type Intent,
  type OpenCall,
  openCallsIn,
  removeCall,
  saveCall,
  saveCheckpointBefore,
} from "./calls.ts";
import { type Checkpoint, rootsFor, takeCheckpoint } from "./checkpoint.ts";
import {
  copierFor,
  hasHadTurn,
  LAST_ACTIVITY,
  LOSS,
  noteUnrecordedCall,
  seesEveryCall,
  startTurn,
} from "./conversation.ts";
import { recordStep } from "./end_call.ts";
import { pruneIfDue, reportGrowth } from "./prune.ts";
import type { Recording } from "./record.ts";
import { whileWriting } from "./store_lock.ts";

export interface CallAtHand {
  readonly key: string;
  readonly intent: Intent;
}

/** Runs work that adds to the store. If it fails, the stop gate must not take what it missed for the person's. */
export async function recordWith(context: Context, work: () => Promise<Recording>): Promise<Recording> {
  try {
    const recording = await whileWriting(work);
    const { event, state } = context;
    // A loss whose subagent has ended without hearing of it is for the main agent.
    const losses = state.all(LOSS).filter(({ subagent }) => !event.subagent || subagent === event.subagent);
    return { ...recording, losses };
  } catch (error) {
    noteUnrecordedCall(context);
    throw error;
  } finally {
    attempt(reportGrowth);
    // A call is waiting for the events before it.
    if (!context.event.kind.startsWith("before-")) attempt(() => pruneIfDue(context));
  }
}

export function callAt(context: Context, { key, intent }: CallAtHand): OpenCall {
  const { event } = context;
  const { conversation, subagent, cwd } = event;
  const callId = "callId" in event ? event.callId : undefined;
  const expectsEnd = seesEveryCall(context) && !(event.kind === "before-shell" && event.isLastEvent);
  return { key, callId, conversation, subagent, cwd, started: Date.now(), intent, expectsEnd };
}

export function ownCalls({ project, event }: Context): OpenCall[] {
  return openCallsIn(project).filter(({ conversation }) => conversation === event.conversation);
}

/** Takes the checkpoint before a call. */
export function beginCall(context: Context, atHand: CallAtHand): Promise<Recording> {
  return recordWith(context, async () => {
    const { project, state, event } = context;
    const { key, intent } = atHand;
    for (const earlier of ownCalls(context)) {
      const isThisCall = earlier.key === key && earlier.callId !== undefined;
      if (isThisCall || earlier.subagent !== event.subagent || earlier.background) continue;
      if (!earlier.recordedEarly) await endUnseen(context, earlier, { by: "later event" });
      const mayStillRun = earlier.expectsEnd && earlier.key !== key;
      if (!mayStillRun) removeCall(project, earlier.key);
      else if (!earlier.recordedEarly) saveCall(project, { ...earlier, recordedEarly: true });
    }

    const call = callAt(context, atHand);
    if (!claimCall(project, call)) {
      // A guard that ran on its own came first, and took less.
      if (!call.expectsEnd || findCall(project, key)?.expectsEnd) return {};
      saveCall(project, call);
    }
    if (!intent.onlyCommits) state.put(LAST_ACTIVITY(), Date.now());
    const roots = intent.kind === "edit"
      ? []
      : [...rootsFor(project, [call.cwd, ...intent.targets]), ...intent.extraRoots ?? []];
    const before = await takeCheckpoint(project, {
      roots,
      files: intent.targets,
      urgent: true,
      copier: copierFor(context),
    });
    saveCheckpointBefore(project, call, before);
    if (roots.length > 0 && !hasHadTurn(context)) startTurn(context, before);
    return { fault: before.fault };
  });
}

/** Records a call whose own end no event has told. */
export async function endUnseen(context: Context, call: OpenCall, ending: Ending): Promise<void> {
  const before = checkpointBefore(context.project, call);
  if (before) await recordStep(context, { call, before, ending });
  else noteUnrecordedCall(context);
}

/** Records a shell or MCP call that has ended, or has gone into the background. */
export function endCall(context: Context<"after-shell" | "after-mcp">, call: OpenCall): Promise<Recording> {
  return recordWith(context, async () => {
    const { project, event, state } = context;
    const before = checkpointBefore(project, call);
    if (!before) {
      removeCall(project, call.key);
      throw new Error("The checkpoint before the call is missing");
    }
    if (call.background) return {};
    const taskId = event.kind === "after-shell" ? event.backgroundTaskId : undefined;
    const ending = { by: "event", milliseconds: event.milliseconds } as const;
    const { step, after } = await recordStep(context, {
      call,
      before,
      ending,
      continues: taskId !== undefined,
    });
    if (taskId === undefined) removeCall(project, call.key);
    else continueCall(context, { ...call, background: { taskId }, recordedEarly: undefined }, after);
    if (!call.intent.onlyCommits) state.put(LAST_ACTIVITY(), Date.now());
    return { step, fault: after.fault };
  });
}

export function continueCall({ project }: Context, call: OpenCall, from: Checkpoint): void {
  saveCheckpointBefore(project, call, from);
  saveCall(project, { ...call, started: Date.now() });
}

// What recording does at each kind of event.
import type { FinishedEdit } from "../core/event.ts";
import type { Context } from "../core/hook.ts";
import { decodeExactly, realPath, textOf } from "../system/files.ts";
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
  LAST_ACTIVITY,
  LAST_MISS,
  LOSS,
  PROMPTED_AT,
  seesEveryCall,
  startTurn,
  TURN,
} from "./conversation.ts";
import { recordStep } from "./end_call.ts";
import { journalOf } from "./journal.ts";
import { pruneIfDue, reportGrowth } from "./prune.ts";
import type { Recording } from "./record.ts";
import { saveStep, stepsIn } from "./steps.ts";
import { whileWriting } from "./store_lock.ts";
import { bytesOf, textIdOf, unknownVersion, type Version } from "./version.ts";

/** How long ago an edit may have been made when its event arrives. */
const EDIT_MS = 60_000;

interface CallAtHand {
  readonly key: string;
  readonly intent: Intent;
}

/** Runs work that adds to the store. If it fails, the stop gate must not take what it missed for the person's. */
async function write(context: Context, work: () => Promise<Recording>): Promise<Recording> {
  try {
    const recording = await whileWriting(work);
    const { event, state } = context;
    // A loss whose subagent has ended without hearing of it is for the main agent.
    const losses = state.all(LOSS).filter(({ subagent }) => !event.subagent || subagent === event.subagent);
    return { ...recording, losses };
  } catch (error) {
    context.state.put(LAST_MISS(), Date.now());
    throw error;
  } finally {
    attempt(reportGrowth);
    // A call is waiting for the events before it.
    if (!context.event.kind.startsWith("before-")) attempt(() => pruneIfDue(context));
  }
}

function callAt(context: Context, { key, intent }: CallAtHand): OpenCall {
  const { event } = context;
  const { conversation, subagent, cwd } = event;
  const callId = "callId" in event ? event.callId : undefined;
  const expectsEnd = seesEveryCall(context) && !(event.kind === "before-shell" && event.isLastEvent);
  return { key, callId, conversation, subagent, cwd, started: Date.now(), intent, expectsEnd };
}

function ownCalls({ project, event }: Context): OpenCall[] {
  return openCallsIn(project).filter(({ conversation }) => conversation === event.conversation);
}

/** Takes the checkpoint before a call. */
export function beginCall(context: Context, atHand: CallAtHand): Promise<Recording> {
  return write(context, async () => {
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
    if (roots.length > 0 && !state.get(TURN())) startTurn(context, before);
    return { fault: before.fault };
  });
}

/** Records a call whose own end no event has told. */
async function endUnseen(context: Context, call: OpenCall, ending: Ending): Promise<void> {
  const before = checkpointBefore(context.project, call);
  if (before) await recordStep(context, { call, before, ending });
  else context.state.put(LAST_MISS(), Date.now());
}

/** Records a shell or MCP call that has ended, or has gone into the background. */
export function endCall(context: Context<"after-shell" | "after-mcp">, call: OpenCall): Promise<Recording> {
  return write(context, async () => {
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

function continueCall({ project }: Context, call: OpenCall, from: Checkpoint): void {
  saveCheckpointBefore(project, call, from);
  saveCall(project, { ...call, started: Date.now() });
}

/** Records an edit, from the checkpoint before it or else from what the event says that the files held. */
export function endEdit(context: Context<"after-edit">, atHand: CallAtHand): Promise<Recording> {
  return write(context, async () => {
    const { project, event, state } = context;
    const call = findCall(project, atHand.key) ?? callAt(context, atHand);
    const noted = checkpointBefore(project, call)?.named ?? {};
    const named = { ...noted };
    for (const edit of event.edits) {
      const path = realPath(edit.path);
      const isCurrent = noted[path] !== undefined && !await hasChangedSince(noted[path], edit);
      if (call.intent.targets.includes(path) && !isCurrent) {
        named[path] = await versionBefore(edit, context);
      }
    }
    const before = { time: call.started - EDIT_MS, roots: [], trees: [], named };
    const { step, after } = await recordStep(context, { call, before, ending: { by: "event" } });
    removeCall(project, call.key);
    state.put(LAST_ACTIVITY(), Date.now());
    return { step, fault: after.fault };
  });
}

/** Whether the person changed a file after it was copied, while the edit waited for their permission. */
async function hasChangedSince(copied: Version | null, { original }: FinishedEdit): Promise<boolean> {
  if (!original || original.includes("\ufffd")) return false;
  if (!copied) return true;
  const [bytes] = await bytesOf([copied]);
  const text = bytes && !bytes.includes(0) ? attempt(() => decodeExactly(bytes)) : undefined;
  const essence = (text: string) => text.replace(/^\ufeff|\r/g, "");
  return text !== undefined && essence(text) !== essence(original);
}

async function versionBefore(
  { path, created, original }: FinishedEdit,
  context: Context,
): Promise<Version | null> {
  if (created) return null;
  if (original === undefined) return unknownVersion("no checkpoint was taken before the edit");
  // The client turns CRLF into LF.
  const hadCrlf = !original.includes("\r") && /^[^\n]*\r\n/.test(textOf(path) ?? "");
  const text = hadCrlf ? original.replaceAll("\n", "\r\n") : original;
  return await copierFor(context).copyBytes(realPath(path), new TextEncoder().encode(text));
}

/** Ends what is still open, and starts a turn unless the last one has yet to be checked. */
export function notePrompt(context: Context<"prompt">): Promise<Recording> {
  return write(context, async () => {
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
    });
    if (!hasUncheckedWork) startTurn(context, checkpoint);
    return { fault: checkpoint.fault };
  });
}

/** Ends what is still open when an agent stops working. */
export function notePause(context: Context): Promise<Recording> {
  if (ownCalls(context).length === 0) return Promise.resolve({});
  return write(context, async () => {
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

/** Puts a file's present content in place of what a step left there. */
export function amendStep(context: Context, { id, path }: { id: string; path: string }): Promise<void> {
  return whileWriting(async () => {
    const { project, event } = context;
    const rewritten = await copierFor(context).copy(path);
    // Nothing is awaited from here on, so the rewrites of several files cannot undo each other's entries.
    const [step] = stepsIn(project, { id });
    const change = step?.changes.find((change) => change.path === path);
    if (!change || !rewritten) return;
    const after = { ...rewritten, state: change.after?.state === "ignored" ? "ignored" as const : undefined };
    saveStep(project, {
      ...step,
      changes: step.changes.map((each) => each === change ? { ...change, after } : each),
    });
    const journal = journalOf(project, event.conversation);
    const claim = journal.claimTo(path, change.after);
    if (claim && after.id) journal.add([{ ...claim, id: textIdOf(after)! }]);
  });
}

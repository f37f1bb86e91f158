// Recording after an edit tool, and after Tenter's own rewrite of a file.
import type { FinishedEdit } from "../core/event.ts";
import type { Context } from "../core/hook.ts";
import { decodeExactly, realPath, textOf } from "../system/files.ts";
import { attempt } from "../system/unavailable.ts";
import { checkpointBefore, findCall, removeCall } from "./calls.ts";
import { copierFor, LAST_ACTIVITY } from "./conversation.ts";
import { recordStep } from "./end_call.ts";
import { journalOf } from "./journal.ts";
import type { Recording } from "./record.ts";
import { callAt, type CallAtHand, recordWith } from "./record_calls.ts";
import { saveStep, stepsIn } from "./steps.ts";
import { whileWriting } from "./store_lock.ts";
import { bytesOf, textIdOf, unknownVersion, type Version } from "./version.ts";

/** How long ago an edit may have been made when its event arrives. */
const EDIT_MS = 60_000;

/** Records an edit, from the checkpoint before it or else from what the event says that the files held. */
export function endEdit(context: Context<"after-edit">, atHand: CallAtHand): Promise<Recording> {
  return recordWith(context, async () => {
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

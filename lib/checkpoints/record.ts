// Recording, event by event. Any hook may ask for it, so that the guards and the stop gate have what they need
// also where the checkpoint hook is not installed.
import type { Event } from "../core/event.ts";
import type { Context } from "../core/hook.ts";
import { digest } from "../store/state.ts";
import { realPath } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { isAbsolute, listed } from "../system/paths.ts";
import { reasonOf } from "../system/unavailable.ts";
import { findCall, type Intent, removeCall } from "./calls.ts";
import type { RecordedStep } from "./steps.ts";

export interface Recording {
  /** What the call that has just ended changed. */
  readonly step?: RecordedStep;
  /** Why the record is incomplete. */
  readonly fault?: string;
  /** The steps of this conversation that lost work, each with the line that says so. */
  readonly losses?: readonly { readonly id: string; readonly text: string }[];
}

// Most calls only read. They are spared loading the code that takes checkpoints.
const loadCalls = () => import("./record_calls.ts");
const loadEdits = () => import("./record_edits.ts");
const loadTurns = () => import("./record_turns.ts");

/** Records what an event tells, once per process and once per call. It never throws. */
export const recordEvent: (context: Context) => Promise<Recording> = memoized((context) =>
  record(context).catch((error) => ({ fault: reasonOf(error) }))
);

async function record(context: Context): Promise<Recording> {
  const { event, project } = context;
  switch (event.kind) {
    case "before-shell":
    case "before-edit":
    case "before-mcp": {
      const intent = await intentAt(event, context);
      return intent ? (await loadCalls()).beginCall(context, { key: keyOf(event), intent }) : {};
    }
    case "after-shell":
    case "after-mcp": {
      const call = findCall(project, keyOf(event));
      return call ? (await loadCalls()).endCall({ ...context, event }, call) : {};
    }
    case "after-edit":
      return (await loadEdits()).endEdit({ ...context, event }, {
        key: keyOf(event),
        intent: editIntent(event),
      });
    case "prompt":
      return (await loadTurns()).notePrompt({ ...context, event });
    case "stop":
    case "subagent-stop":
    case "interrupted":
    case "turn-failed":
    case "conversation-end":
      return (await loadTurns()).notePause(context);
    default:
      return {};
  }
}

/** Forgets a call that a hook has refused, and that therefore never runs. */
export function cancelCall({ event, project }: Context): void {
  if (event.kind === "before-shell" || event.kind === "before-edit") removeCall(project, keyOf(event));
}

/** Makes Tenter's own rewrite of a file part of the step that has just ended. It never throws. */
export async function noteRewrite(context: Context, path: string): Promise<void> {
  const { step } = await recordEvent(context);
  if (step) await (await loadEdits()).amendStep(context, { id: step.id, path }).catch(() => {});
}

type CallEvent = Event<`${"before" | "after"}-${"shell" | "edit" | "mcp"}`>;

/** Where the agent gives a call no id, what the call does has to pair its two events. */
function keyOf(event: CallEvent): string {
  const what = "command" in event ? event.command.text : "tool" in event ? event.tool : event.edits[0]?.path;
  return digest(JSON.stringify([event.conversation, event.subagent, event.callId ?? what]));
}

async function intentAt(event: CallEvent, { project }: Context): Promise<Intent | undefined> {
  if ("edits" in event) return editIntent(event);
  if ("tool" in event) return { kind: "mcp", title: event.tool, targets: [], named: [] };
  return (await import("./intent.ts")).intentOf(event.command, project);
}

function editIntent({ edits, cwd }: Event<"before-edit" | "after-edit">): Intent {
  const moves = edits.flatMap((edit) => "movedTo" in edit && edit.movedTo ? [[edit.path, edit.movedTo]] : []);
  const paths = [...edits.map(({ path }) => path), ...moves.map(([, to]) => to)];
  const targets = paths.filter((path) => isAbsolute(path)).map((path) => realPath(path));
  const transfers = moves.map(([from, to]) => ({
    from: realPath(from),
    to: realPath(to),
    how: "moved" as const,
  }));
  return { kind: "edit", title: `Edit ${listed(targets, cwd)}`, targets, named: targets, transfers };
}

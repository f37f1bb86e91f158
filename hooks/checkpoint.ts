import { recordEvent } from "../lib/checkpoints/record.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { stateKey } from "../lib/store/state.ts";

const LOSS_TOLD = stateKey<true>("loss told");

/** Records what each call changes, and says when one has lost unsaved work. It never stops a call. */
export default async function checkpoint(context: Context): Promise<Outcome[]> {
  const { fault, losses = [] } = await recordEvent(context);
  const outcomes = losses.flatMap((loss) => tell(loss, context));
  if (!fault) return outcomes;
  const text = `Tenter could not take a checkpoint, so tenter undo may miss what changes now. ${fault}`;
  return [...outcomes, {
    kind: "unchecked",
    text,
    once: "checkpoint failed",
    rule: "checkpoint",
    subject: fault,
  }];
}

function tell({ id, text }: { id: string; text: string }, { event, state }: Context): Outcome[] {
  const forPerson: Outcome = { kind: "notice", text, once: `loss ${id}` };
  // A word to Claude at a stop would keep the turn going, so it waits for the next prompt.
  const canTellClaude = /^(prompt|before-|after-)/.test(event.kind);
  if (!canTellClaude) return event.kind === "stop" ? [forPerson] : [];
  if (state.claim(LOSS_TOLD(id), true) === "taken") return [];
  return [{ kind: "advise", text, rule: "work.lost", subject: text }, forPerson];
}

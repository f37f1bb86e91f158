// The few facts about a conversation that recording needs, and that may go when it ends.
import type { Context } from "../core/hook.ts";
import { digest, stateKey } from "../store/state.ts";
import { lstat } from "../system/files.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type Copier, createCopier } from "./copier.ts";
import { projectPath, readRecord, writeRecord } from "./store.ts";

/** All that has not been checked yet. It may span several prompts. */
export interface Turn {
  readonly id: string;
  readonly started: number;
  /** When the stop gate last let it end. */
  readonly checked?: number;
}

export const TURN = stateKey<Turn>("checkpoint turn");
export const PROMPTED_AT = stateKey<number>("prompted at");

/** When a call last began or ended that does more than read and commit. */
export const LAST_ACTIVITY = stateKey<number>("last activity");

/** A call of the turn with this id went unrecorded. Its changes would pass for the person's. */
export const HAS_HOLE = stateKey<true>("unrecorded call");

/** A step that lost work, and the line that says so. */
export const LOSS = stateKey<{ id: string; text: string; subagent?: string }>("lost work");

const HAS_HOOK = stateKey<true>("has checkpoint hook");

/** Whether the checkpoint hook runs in this conversation, so that every call is seen from both ends. */
export function seesEveryCall({ active, state }: Omit<Context, "event">): boolean {
  if (!active.includes("checkpoint")) return state.get(HAS_HOOK()) === true;
  state.claim(HAS_HOOK(), true);
  return true;
}

/** A person who has not installed the checkpoint hook was never told that secret files would be copied. */
export function copierFor(context: Omit<Context, "event">): Copier {
  return createCopier(context.project, { copiesSecrets: seesEveryCall(context) });
}

export function noteUnrecordedCall({ state }: Context): void {
  state.claim(HAS_HOLE(state.get(TURN())?.id ?? ""), true);
}

function baselinePath({ project, event }: Context): string {
  return projectPath(project, `turns/${digest(event.conversation ?? "")}.json`);
}

/** Also where the note of it is damaged. Starting another in its middle would hide what came before. */
export function hasHadTurn(context: Context): boolean {
  return context.state.get(TURN()) !== undefined || lstat(baselinePath(context)) !== undefined;
}

export function startTurn(context: Context, baseline: Checkpoint): void {
  writeRecord(baselinePath(context), baseline);
  context.state.put(TURN(), { id: `${baseline.time}-${Deno.pid}`, started: baseline.time });
}

/** The turn's first checkpoint. */
export function baselineOf(context: Context, turn: Turn): Checkpoint | undefined {
  const baseline = readRecord<Checkpoint>(baselinePath(context));
  return baseline?.trees && baseline.time >= turn.started ? baseline : undefined;
}

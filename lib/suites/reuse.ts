// A pass is good for as long as nothing happens that could change it.
import { type State, stateKey } from "../store/state.ts";

export interface Reuse {
  /** The conversation's state. */
  readonly state: State;
  /**
   * Describes the working tree now. Two stamps are equal only if its files are the same and only harmless
   * calls ran in between. Undefined where that cannot be known.
   */
  readonly stamp: () => Promise<string | undefined>;
}

const PASS = stateKey<{ stamp: string; value: unknown }>("pass");

/** What was remembered of the check called `name`, if its pass still holds. */
export async function recallPass<T>(reuse: Reuse | undefined, name: string): Promise<T | undefined> {
  const saved = reuse?.state.get(PASS(name));
  return saved && saved.stamp === await stampNow(reuse) ? saved.value as T : undefined;
}

/** Remembers that a check has just passed. `name` must differ for checks that differ in any way. */
export async function rememberPass<T>(reuse: Reuse | undefined, name: string, value: T): Promise<void> {
  const stamp = await stampNow(reuse);
  if (stamp) reuse?.state.put(PASS(name), { stamp, value });
}

async function stampNow(reuse: Reuse | undefined): Promise<string | undefined> {
  return await reuse?.stamp().catch(() => undefined);
}

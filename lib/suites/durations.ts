// How long each whole suite takes, remembered across conversations.
import { lastingState, stateKey } from "../store/state.ts";
import { identityOfSuite } from "./consent.ts";
import type { Suite } from "./suite.ts";

/** After this long, a suite that was too slow is tried again. */
const TRUSTED_FOR_MS = 7 * 86_400_000;

/** Of the time that is left, a whole suite gets this share, and the rest is for its nearest tests. */
const WHOLE_SHARE = 0.7;

interface Duration {
  /** How long it took, or after an overrun how long it was given. */
  readonly seconds: number;
  /** The overruns in a row. */
  readonly overruns: number;
  readonly hasFinished: boolean;
  readonly total?: number;
  readonly at: number;
}

const DURATION = stateKey<Duration>("suite duration");

/** What the last whole run showed. */
export function lastWholeRun(suite: Suite): Duration | undefined {
  return lastingState().get(DURATION(identityOfSuite(suite)));
}

/** Remembers a whole run that came to its end. */
export function rememberFinish(suite: Suite, run: { seconds: number; total?: number }): void {
  save(suite, { ...run, overruns: 0, hasFinished: true, at: Date.now() });
}

/** Remembers a whole run that was cut off. */
export function rememberOverrun(suite: Suite, { seconds, total }: { seconds: number; total?: number }): void {
  const last = lastWholeRun(suite);
  save(suite, {
    seconds,
    total: total ?? last?.total,
    overruns: (last?.overruns ?? 0) + 1,
    hasFinished: last?.hasFinished ?? false,
    at: Date.now(),
  });
}

/** How many of the seconds that are left to give a whole run; undefined if it is known not to fit. */
export function secondsForWhole(
  suite: Suite,
  { left, hasFallback }: { left: number; hasFallback: boolean },
): number | undefined {
  const share = hasFallback ? left * WHOLE_SHARE : left;
  const last = lastWholeRun(suite);
  if (!last || Date.now() - last.at > TRUSTED_FOR_MS) return share;
  if (last.overruns === 0) {
    return last.seconds < left ? Math.min(left, Math.max(share, last.seconds * 1.5)) : undefined;
  }
  // One overrun may be a change that hangs, or a first compilation.
  const mayBeChance = last.overruns === 1 && (last.hasFinished || !hasFallback);
  return mayBeChance || share > last.seconds * 1.5 ? share : undefined;
}

function save(suite: Suite, duration: Duration): void {
  lastingState().put(DURATION(identityOfSuite(suite)), duration);
}

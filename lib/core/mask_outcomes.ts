import { masked } from "../secrets/command_mask.ts";
import type { Context } from "./hook.ts";
import type { Outcome } from "./outcome.ts";

/** Outcomes without the secrets in what they say or log. */
export function maskOutcomes(
  outcomes: readonly Outcome[],
  _surroundings: Omit<Context, "event">,
): Outcome[] | Promise<Outcome[]> {
  return outcomes.map((outcome) =>
    "subject" in outcome && outcome.subject
      ? { ...outcome, subject: masked(outcome.subject.slice(0, 2000)) }
      : outcome
  );
}

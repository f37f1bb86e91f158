import { maskCommand } from "../secrets/command_mask.ts";
import { maskerFor, type MaskerSources } from "../secrets/masker.ts";
import type { Outcome } from "./outcome.ts";

/** The log keeps less of a subject than this, and the patterns for commands are not meant for more. */
const MAX_SUBJECT = 2_000;

/** Outcomes without the secrets in what they say or log. */
export function maskOutcomes(outcomes: readonly Outcome[], sources: MaskerSources): Outcome[] {
  return outcomes.map((outcome) => {
    const { mask } = maskerFor(sources);
    const masked = { ...outcome };
    if ("text" in masked) masked.text = mask(masked.text);
    if ("subject" in masked && masked.subject) {
      masked.subject = maskCommand(mask(masked.subject).slice(0, MAX_SUBJECT));
    }
    return masked;
  });
}

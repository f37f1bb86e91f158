import type { Outcome } from "../core/outcome.ts";
import { clipped, plain } from "../system/text.ts";

/** Claude Code swaps context over 10,000 characters for a path to a file. */
const MAX_TEXT = 9_000;

/** The texts of the outcomes of some kinds as one; undefined if there is none. */
export function textOfKinds(
  outcomes: readonly Outcome[],
  kinds: readonly Outcome["kind"][],
): string | undefined {
  const texts = outcomes.filter((outcome) => "text" in outcome).filter(({ kind }) => kinds.includes(kind))
    .map(({ text }) => text);
  return clipped(plain([...new Set(texts)].join("\n")), MAX_TEXT) || undefined;
}

/** The texts that the model is to get in place of a call's output, if a hook gave any. */
export function replacementIn(outcomes: readonly Outcome[]): readonly string[] | undefined {
  return outcomes.findLast((outcome) => outcome.kind === "replace-output")?.output;
}

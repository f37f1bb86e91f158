import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { type Masker, maskerFor } from "../lib/secrets/masker.ts";
import { stateKey } from "../lib/store/state.ts";
import { capped } from "../lib/system/text.ts";

type AfterCall = Context<"after-shell" | "after-read" | "after-edit" | "after-mcp">;

/** The names of the secrets that the person has been told to rotate. */
const REPORTED = stateKey<true>("secret that got through");

/** A noncharacter on a line of its own, which no secret spans. */
const BETWEEN_TEXTS = "\n\uffff\n";

/** Hides the secrets in what a call gave back. Where the agent does not allow that, it tells the person. */
export default function maskSecrets(context: AfterCall): Outcome[] {
  const { event } = context;
  const path = event.kind === "after-read" ? event.path : undefined;
  const masker = path ? maskerFor(context).including(path) : maskerFor(context);
  if (!event.outputIsReplaceable) return reportLeaks(masker, context);
  const output = maskEach(event.output, masker);
  return output.some((text, index) => text !== event.output[index])
    ? [{ kind: "replace-output", output }]
    : [];
}

/** A patch comes as one text for each line. Together they are searched once, and a private key is seen whole. */
function maskEach(texts: readonly string[], masker: Masker): string[] {
  const masked = masker.mask(texts.join(BETWEEN_TEXTS)).split(BETWEEN_TEXTS);
  return masked.length === texts.length ? masked : texts.map(masker.mask);
}

function reportLeaks(masker: Masker, { event, state }: AfterCall): Outcome[] {
  // A guess is too unsure to ask for a rotation: failing tests print made-up passwords all day.
  const found = masker.find(event.output.join(BETWEEN_TEXTS)).filter(({ evidence }) => evidence !== "guess");
  const names = [...new Set(found.map(({ name }) => name))].filter((name) =>
    state.claim(REPORTED(name), true) !== "taken"
  );
  if (names.length === 0) return [];
  const why = event.failed
    ? "the output of a call that fails cannot be masked"
    : "this output cannot be masked";
  const advice = names.length === 1 ? "Rotate it if it is live." : "Rotate those that are live.";
  return [{
    kind: "notice",
    text: `Tenter: the model has seen ${capped(names, 10).join(", ")}, because ${why}. ${advice}`,
  }];
}

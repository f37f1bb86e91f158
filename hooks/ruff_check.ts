import type { Outcome } from "../lib/core/outcome.ts";
import { type EditContext, editOutcomes } from "./after_edit.ts";

/** Tells Claude of the findings and the drift that an edit introduced, and never writes. */
export default function ruffCheck(context: EditContext): Promise<Outcome[]> {
  return editOutcomes(context, "ruff-check");
}

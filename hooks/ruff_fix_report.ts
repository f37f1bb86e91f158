import type { Outcome } from "../lib/core/outcome.ts";
import { type EditContext, editOutcomes } from "./after_edit.ts";

/** Applies ruff's safe fixes and formatting to what an edit introduced, and reports what is left. */
export default function ruffFixReport(context: EditContext): Promise<Outcome[]> {
  return editOutcomes(context, "ruff-fix-report");
}

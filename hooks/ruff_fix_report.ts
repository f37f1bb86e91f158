import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { fixAndReport } from "./after_edit.ts";

/** Applies ruff's safe fixes and formatting to what an edit introduced, and reports what is left. */
export default function ruffFixReport(context: Context): Promise<Outcome[]> {
  return fixAndReport(context, "ruff-fix-report");
}

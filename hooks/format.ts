import type { Outcome } from "../lib/core/outcome.ts";
import { type EditContext, editOutcomes } from "./after_edit.ts";

/** Formats and lints an edit with every tool of the project's but ruff, and reports what is left. */
export default function format(context: EditContext): Promise<Outcome[]> {
  return editOutcomes(context, "format");
}

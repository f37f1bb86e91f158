import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { fixAndReport } from "./after_edit.ts";

/** Formats an edit with the project's black, prettier, biome or configured formatter. */
export default function format(context: Context): Promise<Outcome[]> {
  return fixAndReport(context, "format");
}

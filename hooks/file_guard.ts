import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { guardFileTool } from "../lib/guard/file_tools.ts";

/** Keeps Claude's file tools away from secrets, protected paths and the hook settings. */
export default function fileGuard(
  context: Context<"before-read" | "before-search" | "before-edit">,
): Promise<Outcome[]> {
  return guardFileTool(context);
}

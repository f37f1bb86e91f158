import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";

/** Not built yet. */
export default function maskSecrets(
  _context: Context<"after-shell" | "after-read" | "after-edit" | "after-mcp">,
): Outcome[] {
  return [];
}

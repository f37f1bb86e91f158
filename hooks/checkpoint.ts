import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";

/** Not built yet. */
export default function checkpoint(
  _context: Context<
    | "prompt"
    | "before-shell"
    | "after-shell"
    | "before-edit"
    | "after-edit"
    | "before-mcp"
    | "after-mcp"
    | "interrupted"
  >,
): Outcome[] {
  return [];
}

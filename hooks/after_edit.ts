// What the edit hooks share: which files a call edited, and one pass over them for all of the hooks.
import { sectionOf } from "../lib/config/config.ts";
import { globRoot, isSelected } from "../lib/config/selection.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { type Edit, editsOf } from "../lib/edits/call_edits.ts";
import { treeOf } from "../lib/project/project.ts";
import { realPath } from "../lib/system/files.ts";
import { memoized } from "../lib/system/memoized.ts";

const EDIT_HOOKS = ["ruff-fix-report", "ruff-check", "format"] as const;

export type EditHook = typeof EDIT_HOOKS[number];

export type EditContext = Context<"after-edit" | "after-shell">;

/** An edit, and the hooks whose config selects its file. */
export interface SelectedEdit extends Edit {
  readonly hooks: readonly EditHook[];
}

/** Whether a real path is in the project, and a hook's config selects it. */
function selects(
  context: Context,
  { hook, path }: { hook: EditHook | "related-tests"; path: string },
): boolean {
  const selection = { ...sectionOf(context.configs, hook), root: globRoot(path, context) };
  return treeOf(context.project, path) !== undefined && isSelected(path, selection);
}

/** The real paths of the files that an edit tool changed, and that a hook's config selects. */
export function editedFiles(context: Context<"after-edit">, hook: "related-tests"): string[] {
  return context.event.edits.filter(({ deleted }) => !deleted).map(({ path }) => realPath(path))
    .filter((path) => selects(context, { hook, path }));
}

/** What one of the edit hooks has to say about a call. */
export async function editOutcomes(context: EditContext, hook: EditHook): Promise<Outcome[]> {
  return (await outcomesByHook(context)).get(hook) ?? [];
}

const outcomesByHook = memoized(async (context: EditContext): Promise<ReadonlyMap<EditHook, Outcome[]>> => {
  const active = EDIT_HOOKS.filter((hook) => context.active.includes(hook));
  const edits = (await editsOf(context))
    .map((edit) => ({ ...edit, hooks: active.filter((hook) => selects(context, { hook, path: edit.path })) }))
    .filter(({ hooks }) => hooks.length > 0);
  if (edits.length === 0) return new Map();
  // Most shell commands edit nothing, and need neither the diff library nor the tools.
  const { fixAndReport } = await import("./edit_pipeline.ts");
  return await fixAndReport(edits, context);
});

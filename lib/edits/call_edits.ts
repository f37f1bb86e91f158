// The files that a call has just edited, whether through an edit tool or the shell.
import { recordEvent } from "../checkpoints/record.ts";
import type { Version } from "../checkpoints/version.ts";
import type { FinishedEdit } from "../core/event.ts";
import type { Context } from "../core/hook.ts";
import { realPath } from "../system/files.ts";

export interface Edit {
  /** A real path. */
  readonly path: string;
  readonly created: boolean;
  /** What the file held before, where the agent says. */
  readonly original?: string;
  /** The same, as the checkpoint has it. */
  readonly recorded?: Version;
  /** The path that it had before this edit renamed it. */
  readonly movedFrom?: string;
}

/** The edits of a finished call. Of a command, only content that comes from its own text counts. */
export async function editsOf(context: Context<"after-edit" | "after-shell">): Promise<Edit[]> {
  const { event } = context;
  if (event.kind === "after-edit") {
    return await Promise.all(
      event.edits.filter(({ deleted }) => !deleted).map((edit) => toolEdit(edit, context)),
    );
  }
  const { step } = await recordEvent(context);
  // A command in the background may not have finished writing.
  if (!step || step.background || event.backgroundTaskId) return [];
  return step.changes.filter(({ written, after }) => written && after?.type === "file")
    .map(({ path, before }) => ({ path, created: before === null, recorded: before ?? undefined }));
}

async function toolEdit({ created, original, ...edit }: FinishedEdit, context: Context): Promise<Edit> {
  const path = realPath(edit.path);
  if (created || original !== undefined) return { path, created, original };
  const movedFrom = edit.movedFrom && realPath(edit.movedFrom);
  const { step } = await recordEvent(context);
  const before = step?.changes.find((change) => change.path === (movedFrom ?? path))?.before;
  return { path, created: before === null, recorded: before ?? undefined, movedFrom };
}

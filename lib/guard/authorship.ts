// Whose work is at stake, by the checkpoints' record. Outside a conversation, as in `tenter explain`, nothing is Claude's.
import { isClaudesWork } from "../checkpoints/ownership.ts";
import { recordEvent } from "../checkpoints/record.ts";
import type { Context } from "../core/hook.ts";
import { contains } from "../system/paths.ts";
import type { World } from "./rule.ts";
import type { Unsaved } from "./unsaved.ts";

/** The context through which to ask the checkpoints, once they have recorded the call that is being judged. */
export async function recordedContext({ context }: Pick<World, "context">): Promise<Context | undefined> {
  if (context) await recordEvent(context);
  return context;
}

/** Whether a file, or every file in a folder, holds only Claude's work of this conversation. */
export async function isClaudesOwn(
  path: string,
  { world, needsCopy }: { world: World; needsCopy: boolean },
): Promise<boolean> {
  const context = await recordedContext(world);
  return context !== undefined && await isClaudesWork(context, path, { needsCopy });
}

/** Some entries without those at `named` paths that hold only Claude's work, of which there is a copy. */
export async function withoutClaudesOwn(
  entries: readonly Unsaved[],
  { named, world }: { named: readonly string[]; world: World },
): Promise<readonly Unsaved[]> {
  let left = entries;
  for (const path of named) {
    if (left.length > 0 && await isClaudesOwn(path, { world, needsCopy: true })) {
      left = left.filter((entry) => !contains(path, entry.path));
    }
  }
  return left;
}

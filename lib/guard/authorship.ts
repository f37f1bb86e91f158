// Whose work is at stake, by the checkpoints' record. Outside a conversation, as in `tenter explain`, nothing is Claude's.
import { isClaudesWork } from "../checkpoints/ownership.ts";
import { recordEvent } from "../checkpoints/record.ts";
import type { Context } from "../core/hook.ts";
import { ancestry, contains } from "../system/paths.ts";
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

/** Some entries without those, at or below `named` paths, that hold only Claude's work and have a copy. */
export async function withoutClaudesOwn(
  entries: readonly Unsaved[],
  { named, world }: { named: readonly string[]; world: World },
): Promise<readonly Unsaved[]> {
  // To name the whole project is to name no file.
  const tops = new Set(named.filter((path) => !world.project.trees.some((tree) => contains(path, tree))));
  if (tops.size === 0) return entries;
  const left: Unsaved[] = [];
  for (const entry of entries) {
    const isNamed = ancestry(entry.path).some((folder) => tops.has(folder));
    if (!isNamed || !await isClaudesOwn(entry.path, { world, needsCopy: true })) left.push(entry);
  }
  return left;
}

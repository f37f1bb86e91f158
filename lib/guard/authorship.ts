// Whose work is at stake. Claude is not asked about its own.
import { contains } from "../system/paths.ts";
import { originOf } from "./origins.ts";
import type { World } from "./rule.ts";
import type { Unsaved } from "./unsaved.ts";

/** Some entries without the files that Claude made, and names by their path or that of a folder that it made. */
export function withoutClaudesOwn(
  entries: readonly Unsaved[],
  { named, world }: { named: readonly string[]; world: World },
): Promise<Unsaved[]> {
  const isOwn = (path: string) => originOf(world.state, path)?.absent;
  const own = entries.length > 0 ? named.filter(isOwn) : [];
  return Promise.resolve(
    entries.filter(({ path }) => !(own.some((top) => contains(top, path)) && isOwn(path))),
  );
}

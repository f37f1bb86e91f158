// Whole trees for tests and type checkers to copy. Nothing is read until a copy is needed.
import { commitWithIgnored, idOfTree, presentTree, writeTree } from "../checkpoints/earlier_tree.ts";
import type { Snapshot } from "../checkpoints/snapshot.ts";
import { digest } from "../store/state.ts";
import type { EarlierTree } from "../suites/copy/copy.ts";
import { realPath } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains, parentOf } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { divided, isTooLarge } from "./changes.ts";
import type { ComparedTree, Comparison, GateContext } from "./comparison.ts";

function treeFrom(id: string, takeSnapshot: () => Promise<Snapshot>): ComparedTree {
  const snapshot = memoized((_: void) => takeSnapshot());
  return {
    id,
    contentId: memoized(async (_: void) => idOfTree(await snapshot())),
    writeTo: async (folder) => void await writeTree(await snapshot(), folder),
  };
}

/** A commit's files, with the ignored files of the working tree. Without a commit, only those. */
export function treeOfCommit(
  commit: string | undefined,
  { root, context }: { root: string; context: GateContext },
): ComparedTree {
  return treeFrom(`${root} ${commit}`, () => commitWithIgnored(context, { root, commit }));
}

/** The tree that a checkpoint recorded. */
export function treeOfSnapshot(snapshot: Snapshot): ComparedTree {
  const parts = [snapshot, ...snapshot.nested ?? []].map(({ root, git, files }) => [
    root,
    git?.head,
    Object.entries(files).map(([path, version]) => [path, version?.id ?? version?.stamp]).sort(),
  ]);
  return treeFrom(digest(JSON.stringify(parts)), () => Promise.resolve(snapshot));
}

/** The working tree as it is now. */
export function treeOnDisk(root: string, context: GateContext): ComparedTree {
  return treeFrom(`${root} now`, () => presentTree(context, root));
}

/** A tree with the later version of each file of a comparison. */
export function treeWithChanges(
  base: EarlierTree,
  { root, files, read }: Pick<Comparison, "root" | "files" | "read">,
): EarlierTree {
  async function writeTo(folder: string): Promise<void> {
    await base.writeTo(folder);
    const inCopy = (path: string) => `${folder}/${below(root, path)}`;
    // A folder of the base may be a link that leads out of the copy.
    const inside = files.filter(({ path }) => contains(realPath(folder), realPath(parentOf(inCopy(path)))));
    for (const { path } of inside) attempt(() => Deno.removeSync(inCopy(path)));
    for (const portion of divided(inside.filter((file) => !file.deleted && !isTooLarge(file)))) {
      for (const [index, { after }] of (await read(portion)).entries()) {
        const path = inCopy(portion[index].path);
        Deno.mkdirSync(parentOf(path), { recursive: true });
        if (after) Deno.writeFileSync(path, after);
      }
    }
  }
  return { id: `${base.id} with changes`, writeTo };
}

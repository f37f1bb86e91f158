// Compares the start of a turn with the working tree, from what checkpoints recorded.
import type { UncheckedTree } from "../checkpoints/turn.ts";
import { bytesOf } from "../checkpoints/version.ts";

import { operationOf, repositoryOf } from "../git/repository.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import type { ChangedFile, Comparison, FileContents, GateContext } from "./comparison.ts";
import { ignoredAmong } from "./stored_files.ts";
import { treeOfSnapshot, treeOnDisk } from "./trees.ts";

/** The turn's changes to one working tree. Links, and what git ignores, are left out. */
export async function compareTurn(tree: UncheckedTree, context: GateContext): Promise<Comparison> {
  const { root, isRepository, earlier } = tree;
  const regular = tree.files.filter(({ path, after, befores }) =>
    (after ?? befores[0]).type === "file" && !`/${below(root, path)}`.includes("/.git/")
  );
  const ignored = await ignoredAmong(isRepository ? regular.map(({ path }) => path) : [], root);
  const byPath = new Map(regular.filter(({ path }) => !ignored.has(path)).map((file) => [file.path, file]));

  async function read(wanted: readonly ChangedFile[]): Promise<FileContents[]> {
    const files = wanted.map(({ path }) => byPath.get(path)!);
    const versions = files.flatMap(({ befores, personsEdits }) => [
      ...befores,
      ...personsEdits.flatMap(({ before, after }) => [before, after]),
    ]);
    const contents = await bytesOf(versions);
    const bytes = new Map(versions.map((version, index) => [version, contents[index]]));
    return files.map(({ path, befores, after, personsEdits }) => ({
      befores: befores.map((version) => bytes.get(version)),
      after: after ? attempt(() => Deno.readFileSync(path)) : undefined,
      personsEdits: personsEdits.map((edit) => ({
        before: bytes.get(edit.before),
        after: bytes.get(edit.after),
      })),
    }));
  }

  const workingTree = treeOnDisk(root, context);
  return {
    root,
    files: [...byPath.values()].map(({ path, befores, after }) => ({
      path,
      added: befores.length === 0,
      deleted: after === null,
      size: Math.max(after?.size ?? 0, ...befores.map(({ size }) => size)),
    })).sort((a, b) => (a.path < b.path ? -1 : 1)),
    isMerging: isRepository && operationOf(repositoryOf(root)!) !== undefined,
    leftOut: [],
    read,
    earlierTrees: [treeOfSnapshot(earlier)],
    laterTree: workingTree,
    workingTree,
  };
}

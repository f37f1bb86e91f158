// Compares the start of a turn with the working tree, from what checkpoints recorded.
import type { UncheckedTree } from "../checkpoints/turn.ts";
import { bytesOf } from "../checkpoints/version.ts";

import { operationOf, repositoryOf } from "../git/repository.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import {
  type ChangedFile,
  type Comparison,
  type FileContents,
  type GateContext,
  isExecutable,
} from "./comparison.ts";
import { ignoredAmong } from "./stored_files.ts";
import { treeOfSnapshot, treeOnDisk } from "./trees.ts";

/** The turn's changes to one working tree. What git ignores is left out. */
export async function compareTurn(tree: UncheckedTree, context: GateContext): Promise<Comparison> {
  const { root, isRepository, earlier } = tree;
  const own = tree.files.filter(({ path }) => !`/${below(root, path)}`.includes("/.git/"));
  const ignored = await ignoredAmong(isRepository ? own.map(({ path }) => path) : [], root);
  const changed = own.filter(({ path }) => !ignored.has(path));
  const regular = changed.filter(({ after, befores }) => (after ?? befores[0]).type === "file");
  const byPath = new Map(regular.map((file) => [file.path, file]));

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
    otherChanges: changed.filter(differsBesidesText).map(({ path }) => path),
    isMerging: isRepository && operationOf(repositoryOf(root)!) !== undefined,
    leftOut: [],
    read,
    earlierTrees: [treeOfSnapshot(earlier)],
    laterTree: workingTree,
    workingTree,
  };
}

function differsBesidesText({ befores, after }: UncheckedTree["files"][number]): boolean {
  const before = befores.at(-1);
  if (before?.type === "link" || after?.type === "link") return true;
  return Boolean(before && after && isExecutable(before.mode) !== isExecutable(after.mode));
}

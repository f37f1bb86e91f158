// Compares the start of a turn with the working tree, from what checkpoints recorded.
import type { UncheckedFile, UncheckedTree } from "../checkpoints/turn.ts";
import { bytesOf } from "../checkpoints/version.ts";
import { git } from "../git/git.ts";
import { operationOf, repositoryOf } from "../git/repository.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import type { ChangedFile, Comparison, FileContents, GateContext } from "./comparison.ts";
import { treeOfSnapshot, treeOnDisk } from "./trees.ts";

/** The turn's changes to one working tree. Links, and what git ignores, are left out. */
export async function compareTurn(tree: UncheckedTree, context: GateContext): Promise<Comparison> {
  const { root, isRepository, earlier } = tree;
  const regular = tree.files.filter(({ path, after, befores }) =>
    (after ?? befores[0]).type === "file" && !`/${below(root, path)}`.includes("/.git/")
  );
  const ignored = isRepository ? await ignoredAmong(regular, root) : new Set();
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

/** A file that a call named is recorded even inside build output, and then nothing says what git makes of it. */
async function ignoredAmong(files: readonly UncheckedFile[], root: string): Promise<Set<string>> {
  const stateOf = ({ after, befores }: UncheckedFile) => (after ?? befores[0]).state;
  const known = files.filter((file) => stateOf(file) === "ignored").map(({ path }) => path);
  const input = files.filter((file) => stateOf(file) === undefined).map(({ path }) => `${path}\0`).join("");
  if (!input) return new Set(known);
  const result = await git(root, ["check-ignore", "-z", "--stdin"], { input, tolerate: 1 }).catch(() =>
    undefined
  );
  return new Set([...known, ...result?.stdout.split("\0") ?? []]);
}

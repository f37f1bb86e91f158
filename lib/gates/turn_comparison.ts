import { statusOf } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { attempt } from "../system/unavailable.ts";
import type { Comparison, GateContext } from "./comparison.ts";
import { compareWithCommits } from "./git_comparison.ts";
import type { TurnChanges } from "./turn.ts";

type Tree = TurnChanges["trees"][number] & { files: { path: string; author: string }[] };

export interface UncheckedWork {
  readonly turnId: string;
  readonly trees: readonly Tree[];
}

export async function compareTurn(
  { root, commits, candidates }: Tree,
  context: GateContext,
): Promise<Comparison> {
  const repository = repositoryOf(root) ?? { root, gitDir: root, commonDir: root };
  const status = repositoryOf(root)
    ? await statusOf(root)
    : { entries: [], ahead: 0, behind: 0, unreadable: [] };
  const stored = await compareWithCommits(repositoryOf(root) ? candidates : [], {
    repository,
    status,
    commits,
    context,
  });
  const noted = new Map(
    candidates.filter(({ before }) => before !== undefined).map((file) => [file.path, file]),
  );
  const files = [
    ...stored.files.filter(({ path }) => !noted.has(path)),
    ...[...noted.values()].map(({ path, before, deleted = false }) => ({
      path,
      deleted,
      added: before === null,
      size: 0,
    })),
  ];
  async function read(wanted: Comparison["files"]) {
    const others = await stored.read(wanted.filter(({ path }) => !noted.has(path)));
    return wanted.map(({ path }) => {
      const before = noted.get(path)?.before;
      if (before === undefined) return others.shift()!;
      return {
        befores: before === null ? [] : [new TextEncoder().encode(before)],
        after: attempt(() => Deno.readFileSync(path)),
      };
    });
  }
  return { ...stored, files, read, leftOut: [] };
}

// What `tenter check` compares.
import { answerOf, commitOf, git, readStatus } from "../git/git.ts";
import { incomingOf, type Repository } from "../git/repository.ts";
import { absolute } from "../system/paths.ts";
import type { Comparison, GateContext } from "./comparison.ts";
import { compareWithCommits, onDisk, stagedFiles } from "./git_comparison.ts";

interface Choice {
  readonly context: GateContext;
  /** A ref. The comparison starts at its merge base with HEAD. */
  readonly since?: string;
  readonly staged: boolean;
  /** The index file, where git has made a temporary one for the commit under way. */
  readonly index?: string;
}

/** Compares HEAD or a merge base with the working tree, or HEAD with the index. */
export async function compareWorkingTree(
  repository: Repository,
  { context, since, staged, index }: Choice,
): Promise<Comparison> {
  const { root } = repository;
  if (staged && since) throw new Error("Give --staged or --since, not both");
  const status = await readStatus(root, [], { index });
  const base = since ? await mergeBase(root, since) : status.head;
  const commits = base ? [base, ...incomingOf(repository)] : [];
  const options = { repository, status, commits, context };
  if (staged) return await compareWithCommits(stagedFiles(status, root), options);

  const committed = since
    ? await git(root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", base!, "HEAD"])
    : undefined;
  const paths = [
    ...committed?.stdout.split("\0").filter(Boolean) ?? [],
    // A clone inside the working tree is no part of it.
    ...status.entries.map(({ path }) => path).filter((path) => !path.endsWith("/")),
  ];
  const candidates = [...new Set(paths)].map((path) => onDisk(absolute(root, path)));
  return await compareWithCommits(candidates, options);
}

async function mergeBase(root: string, ref: string): Promise<string> {
  const commit = await commitOf(root, ref);
  if (!commit) throw new Error(`--since ${ref}: there is no such commit here. Fetch it first`);
  const base = await answerOf(root, ["merge-base", commit, "HEAD"]);
  if (!base) {
    throw new Error(`--since ${ref}: it shares no commit with HEAD. A shallow clone needs more history`);
  }
  return base;
}

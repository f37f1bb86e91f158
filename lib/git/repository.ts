// What can be learnt about a repository from its files, without starting git.
import { entriesOf, findUp, realPath, stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, parentOf } from "../system/paths.ts";

/** One working tree. */
export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  /** The folder that all worktrees of the repository share. */
  readonly commonDir: string;
}

const repositoryAt = memoized((root: string): Repository | undefined => {
  const dotGit = `${root}/.git`;
  // In a linked worktree or a submodule, .git is a file that points to the real folder.
  if (stat(`${dotGit}/HEAD`)) return { root, gitDir: dotGit, commonDir: realPath(dotGit) };
  const pointer = /^gitdir: (.+?)\s*$/m.exec(textOf(dotGit) ?? "")?.[1];
  const gitDir = pointer && realPath(absolute(root, pointer));
  if (!gitDir || !stat(`${gitDir}/HEAD`)) return undefined;
  return { root, gitDir, commonDir: absolute(gitDir, textOf(`${gitDir}/commondir`)?.trim() ?? ".") };
});

/** The working tree that holds a real path. */
export function repositoryOf(path: string): Repository | undefined {
  return findUp(path, repositoryAt);
}

/** The roots of all of a repository's working trees. */
export function worktreesOf({ root, commonDir }: Repository): string[] {
  const linked = entriesOf(`${commonDir}/worktrees`).flatMap(({ name }) => {
    const folder = `${commonDir}/worktrees/${name}`;
    const dotGit = textOf(`${folder}/gitdir`)?.trim();
    return dotGit ? [realPath(parentOf(absolute(folder, dotGit)))] : [];
  });
  return [...new Set([root, ...(commonDir.endsWith("/.git") ? [parentOf(commonDir)] : []), ...linked])];
}

/** The branch that is checked out; undefined on a detached HEAD. */
export function branchOf({ gitDir }: Repository): string | undefined {
  const branch = /^ref: refs\/heads\/(.+?)\s*$/.exec(textOf(`${gitDir}/HEAD`) ?? "")?.[1];
  // A repository in the reftable format keeps a placeholder here.
  return branch === ".invalid" ? undefined : branch;
}

/** The merge, rebase or the like that is under way. */
export function operationOf({ gitDir }: Repository): string | undefined {
  const markers = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    MERGE_HEAD: "merge",
    CHERRY_PICK_HEAD: "cherry-pick",
    REVERT_HEAD: "revert",
    BISECT_LOG: "bisect",
  };
  return Object.entries(markers).find(([file]) => stat(`${gitDir}/${file}`))?.[1];
}

/** The commits, besides HEAD, whose content the operation under way is bringing in. */
export function incomingOf({ gitDir }: Repository): string[] {
  const files = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];
  return files.flatMap((file) => textOf(`${gitDir}/${file}`)?.match(/^[0-9a-f]{40,}/gm) ?? []);
}

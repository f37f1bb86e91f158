import { repositoryOf, worktreesOf } from "../git/repository.ts";
import { realPath } from "../system/files.ts";
import { homeFolder } from "../system/folders.ts";
import { absolute, contains } from "../system/paths.ts";

export interface Project {
  /** Where the conversation started, which may be a folder inside the repository. */
  readonly start: string;
  readonly root: string;
  /** The root and the repository's other worktrees, innermost first. */
  readonly trees: readonly string[];
}

/** The project around a folder: its repository, or outside git the folder itself. */
export function projectAt(folder: string): Project {
  const start = realPath(absolute("/", folder));
  const repository = repositoryOf(start);
  // A repository of dotfiles does not make the whole home folder one project.
  const dotfiles = repository && repository.root !== start &&
    contains(repository.root, realPath(homeFolder()));
  if (!repository || dotfiles) return { start, root: start, trees: [start] };
  let trees: string[] | undefined;
  return {
    start,
    root: repository.root,
    get trees() {
      return trees ??= worktreesOf(repository).sort((a, b) => b.length - a.length);
    },
  };
}

/** The project's working tree that holds a real path; undefined outside the project. */
export function treeOf(project: Project, path: string): string | undefined {
  return project.trees.find((tree) => contains(tree, path));
}

import { type Project, treeOf } from "../project/project.ts";
import { covered } from "../system/glob.ts";
import { below } from "../system/paths.ts";
import type { Configs } from "./config.ts";

/** The folder that config globs count from for a path: the config's own, or its twin in another worktree. */
export function globRoot(path: string, { configs, project }: { configs: Configs; project: Project }): string {
  const inside = below(project.root, configs.root);
  return [treeOf(project, path) ?? project.root, inside].filter(Boolean).join("/");
}

/** Whether a hook's `include` and `exclude` select a path. */
export function isSelected(
  path: string,
  { include, exclude = [], root }: { include?: readonly string[]; exclude?: readonly string[]; root: string },
): boolean {
  return (!include || covered(path, { globs: include, root })) && !covered(path, { globs: exclude, root });
}

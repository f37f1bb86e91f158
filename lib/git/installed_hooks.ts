// The git hooks that a repository would really run.
import { stat, textOf } from "../system/files.ts";
import { absolute, parentOf, PLATFORM } from "../system/paths.ts";
import { answerOf } from "./git.ts";

export interface InstalledHook {
  readonly path: string;
  /** The hook manager that wrote it, if one did. */
  readonly manager?: "husky" | "lefthook" | "pre-commit";
}

/** Where git looks for the hooks of the repository at `root`. */
export async function hooksFolderOf(root: string): Promise<string> {
  return absolute(root, await answerOf(root, ["rev-parse", "--git-path", "hooks"]) ?? ".git/hooks");
}

/** Those of some hooks, such as "pre-commit", that git would run from a folder. */
export function installedHooksIn(folder: string, names: readonly string[]): InstalledHook[] {
  return names.map((name) => hookIn(folder, name)).filter((hook) => hook !== undefined);
}

function hookIn(folder: string, name: string): InstalledHook | undefined {
  const path = `${folder}/${name}`;
  const info = stat(path);
  // Git passes over a hook that is not executable. Windows has no such mode.
  if (!info?.isFile || (PLATFORM !== "windows" && (info.mode! & 0o111) === 0)) return undefined;
  if (folder.endsWith("/_") && stat(`${folder}/h`)) {
    // Husky 9 installs a stub for every hook, which does something only if the project has a script of that name.
    const script = `${parentOf(folder)}/${name}`;
    return stat(script) && { path: script, manager: "husky" };
  }
  const text = textOf(path) ?? "";
  if (/husky/.test(text)) return { path, manager: "husky" };
  if (/lefthook/.test(text)) return { path, manager: "lefthook" };
  return { path, manager: /pre_commit|pre-commit\.com|\bprek\b/.test(text) ? "pre-commit" : undefined };
}

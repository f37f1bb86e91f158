import { codexFolder } from "../hook_files.ts";
import type { SettingsScope } from "../setup.ts";

/** The files in which Tenter registers itself with Codex, which has one for a project. */
export function codexFiles(root: string): Record<SettingsScope, string> {
  const inProject = `${root}/.codex/hooks.json`;
  return { local: inProject, project: inProject, user: `${codexFolder()}/hooks.json` };
}

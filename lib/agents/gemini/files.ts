import { geminiFolder } from "../hook_files.ts";
import type { SettingsScope } from "../setup.ts";

/** The files in which Tenter registers itself with Gemini CLI, which has one for a project. */
export function geminiFiles(root: string): Record<SettingsScope, string> {
  const inProject = `${root}/.gemini/settings.json`;
  return { local: inProject, project: inProject, user: `${geminiFolder()}/settings.json` };
}

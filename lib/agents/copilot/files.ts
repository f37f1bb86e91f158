import { copilotFolder } from "../hook_files.ts";
import type { SettingsScope } from "../setup.ts";

/** The files in which Tenter registers itself with Copilot CLI, which reads every JSON file of these folders. */
export function copilotFiles(root: string): Record<SettingsScope, string> {
  return {
    local: `${root}/.github/hooks/tenter.local.json`,
    project: `${root}/.github/hooks/tenter.json`,
    user: `${copilotFolder()}/hooks/tenter.json`,
  };
}

import { copilotFolder } from "../hook_files.ts";

/** The files in which Tenter registers itself with Copilot CLI, which reads every JSON file of these folders. */
export function copilotFiles(root: string): Record<"local" | "project" | "user", string> {
  return {
    local: `${root}/.github/hooks/tenter.local.json`,
    project: `${root}/.github/hooks/tenter.json`,
    user: `${copilotFolder()}/hooks/tenter.json`,
  };
}

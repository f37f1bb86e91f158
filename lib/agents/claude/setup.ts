import { claudeFolder } from "../../system/folders.ts";
import type { AgentSetup } from "../setup.ts";
import { entriesFor } from "./entries.ts";
import { ROUTES } from "./routes.ts";

export const CLAUDE_SETUP: AgentSetup = {
  name: "claude",
  title: "Claude Code",
  routes: ROUTES,
  lacks: [],
  signs: [],
  readsSharedFileOnlyAtRoot: true,
  settingsPaths: ({ root }) => ({
    local: `${root}/.claude/settings.local.json`,
    project: `${root}/.claude/settings.json`,
    user: `${claudeFolder()}/settings.json`,
  }),
  otherPaths: ({ start }) => [`${start}/.claude/settings.local.json`, `${start}/.claude/settings.json`],
  entriesFor,
  offSwitches(project) {
    const { local, project: shared, user } = this.settingsPaths(project);
    return [{
      paths: [local, shared, ...this.otherPaths!(project), user],
      key: ["disableAllHooks"],
      value: true,
    }];
  },
  samples: {
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    read: (file_path) => ({ tool_name: "Read", tool_input: { file_path } }),
    search: (path) => ({ tool_name: "Grep", tool_input: { pattern: ".", path, output_mode: "content" } }),
    write: (file_path, content) => ({ tool_name: "Write", tool_input: { file_path, content } }),
    mcp: { tool_name: "mcp__sample__call", tool_input: {} },
    result: (stdout) => ({ tool_response: { type: "create", stdout }, error: stdout }),
  },
};

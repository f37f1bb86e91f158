import { buildEntries, type EntryFormat, ONLY_IN_CLAUDE, shellLine } from "../entries.ts";
import { agentFlag } from "../precedence.ts";
import type { AgentSetup } from "../setup.ts";
import { geminiFiles } from "./files.ts";
import { ROUTES } from "./routes.ts";

export const GEMINI_SETUP: AgentSetup = {
  name: "gemini",
  title: "Gemini CLI",
  routes: ROUTES,
  lacks: ONLY_IN_CLAUDE,
  signs: [".gemini", "GEMINI.md"],
  readsSharedFileOnlyAtRoot: true,
  allowsComments: true,
  settingsPaths: ({ root }) => geminiFiles(root),
  entriesFor(manifest, { command, scope, ...options }) {
    const entriesOf: EntryFormat["entriesOf"] = ({ hooks, seconds }, { mustRun }) => [{
      type: "command",
      command: shellLine([command, ...hooks, agentFlag("gemini", scope)], { mustRun }),
      timeout: seconds * 1000,
    }];
    return buildEntries(manifest, { format: { routes: ROUTES, entriesOf, needsAnchors: true }, ...options });
  },
  offSwitches({ root }) {
    const { project: shared, user } = geminiFiles(root);
    return [{ paths: [shared, user], key: ["hooksConfig", "enabled"], value: false }];
  },
  trustStep: (scope) =>
    scope === "user"
      ? "Gemini CLI runs hooks only in folders that you have told it to trust."
      : "Start gemini at the project's root, and trust the folder when it asks. Started in a subfolder, it does not read this file.",
  samples: {
    shell: (command) => ({ tool_name: "run_shell_command", tool_input: { command } }),
    read: (file_path) => ({ tool_name: "read_file", tool_input: { file_path } }),
    search: (dir_path) => ({ tool_name: "grep_search", tool_input: { pattern: ".", dir_path } }),
    write: (file_path, content) => ({ tool_name: "write_file", tool_input: { file_path, content } }),
    mcp: { tool_name: "mcp_sample_call", tool_input: {} },
    result: (llmContent) => ({ tool_response: { llmContent, returnDisplay: { isNewFile: true } } }),
  },
};

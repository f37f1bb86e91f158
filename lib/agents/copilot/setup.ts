import { buildEntries, type EntryFormat, ONLY_IN_CLAUDE } from "../entries.ts";
import { copilotFolder } from "../hook_files.ts";
import { agentFlag } from "../precedence.ts";
import type { AgentSetup } from "../setup.ts";
import { copilotKeys } from "./entries.ts";
import { copilotFiles } from "./files.ts";
import { ROUTES } from "./routes.ts";

export const COPILOT_SETUP: AgentSetup = {
  name: "copilot",
  title: "Copilot CLI",
  routes: ROUTES,
  lacks: ONLY_IN_CLAUDE,
  signs: [".github/hooks", ".github/copilot", ".github/copilot-instructions.md"],
  newFile: '{\n  "version": 1\n}\n',
  settingsPaths: ({ root }) => copilotFiles(root),
  entriesFor(manifest, { command, scope, ...options }) {
    const entriesOf: EntryFormat["entriesOf"] = ({ hooks, seconds }, { mustRun }) => [
      {
        type: "command",
        ...copilotKeys(hooks, { command, mustRun, flag: agentFlag("copilot", scope) }),
        timeout: seconds,
      },
    ];
    return buildEntries(manifest, { format: { routes: ROUTES, entriesOf, needsAnchors: true }, ...options });
  },
  offSwitches({ root }) {
    const inProject = ["settings.local.json", "settings.json"].map((name) =>
      `${root}/.github/copilot/${name}`
    );
    return [{
      paths: [...inProject, `${copilotFolder()}/settings.json`],
      key: ["disableAllHooks"],
      value: true,
    }];
  },
  trustStep: (scope) =>
    scope === "user"
      ? undefined
      : "Start copilot here, and trust the folder when it asks. Until you do, copilot -p skips the hooks without a word.",
  samples: {
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    read: (path) => ({ tool_name: "Read", tool_input: { path } }),
    search: (paths) => ({ tool_name: "Grep", tool_input: { pattern: ".", paths } }),
    write: (path, file_text) => ({ tool_name: "Write", tool_input: { path, file_text } }),
    mcp: { tool_name: "sample-call", tool_input: {} },
    result: (text_result_for_llm) => ({ tool_result: { text_result_for_llm } }),
  },
};

import { PLATFORM } from "../../system/paths.ts";
import { buildEntries, type EntryFormat, ONLY_IN_CLAUDE, shellLine } from "../entries.ts";
import { codexFolder } from "../hook_files.ts";
import { agentFlag } from "../precedence.ts";
import type { AgentSetup } from "../setup.ts";
import { codexFiles } from "./files.ts";
import { ROUTES } from "./routes.ts";

/** Codex cuts a longer limit, and warns. */
const SESSION_END_SECONDS = 3;

export const CODEX_SETUP: AgentSetup = {
  name: "codex",
  title: "Codex",
  routes: ROUTES,
  lacks: ONLY_IN_CLAUDE,
  signs: [".codex"],
  settingsPaths: ({ root }) => codexFiles(root),
  entriesFor(manifest, { command, scope, ...options }) {
    const entriesOf: EntryFormat["entriesOf"] = ({ event, hooks, seconds }, { mustRun }) => {
      const line = shellLine([command, ...hooks, agentFlag("codex", scope)], { mustRun });
      // Only exit code 2 stops a call. Windows PowerShell has no `||`.
      const refusal = mustRun && PLATFORM !== "windows" ? " || exit 2" : "";
      const timeout = event === "conversation-end" ? SESSION_END_SECONDS : seconds;
      return [{ type: "command", command: line + refusal, timeout }];
    };
    return buildEntries(manifest, { format: { routes: ROUTES, entriesOf, needsAnchors: true }, ...options });
  },
  offSwitches: ({ root }) => [{
    paths: [`${root}/.codex/config.toml`, `${codexFolder()}/config.toml`],
    key: ["features", "hooks"],
    value: false,
  }],
  trustStep: (scope) =>
    `Start codex${
      scope === "user" ? "" : " here, trust the project"
    } and approve the hooks that it lists for review. ` +
    "Until you do, and again after they change, codex exec skips them without a word.",
  samples: {
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    write: (path, text) => ({
      tool_name: "apply_patch",
      tool_input: {
        command: `*** Begin Patch\n*** Add File: ${path}\n${text.replace(/^(?=.)/gm, "+")}*** End Patch`,
      },
    }),
    mcp: { tool_name: "mcp__sample__call", tool_input: {} },
    result: (tool_response) => ({ tool_response }),
  },
};

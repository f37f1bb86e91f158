// Codex, Gemini CLI and Copilot CLI, each set up to talk to the scripted model and to nothing else, with the tool
// calls that its model would make.
import { codexProgram, copilotCache, copilotProgram, geminiScript } from "../../scripts/tools/agents.ts";
import { runAgainstScript } from "./client.ts";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
const marked = (mark, text) => text.trimEnd().split("\n").map((line) => mark + line);

/** Calls of `apply_patch`. An edit replaces whole lines. */
const PATCHES = {
  patch: (...lines) => ({ name: "apply_patch", input: patch(...lines) }),
  write: (path, text) => PATCHES.patch(`*** Add File: ${path}`, ...marked("+", text)),
  edit: (path, before, after) =>
    PATCHES.patch(`*** Update File: ${path}`, "@@", ...marked("-", before), ...marked("+", after)),
};

const CODEX_CONFIG = `model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
web_search = "disabled"
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
`;

const codex = {
  agent: "codex",
  ...PATCHES,
  shell: (cmd, workdir) => ({ name: "exec_command", input: { cmd, workdir } }),
  read: (path) => codex.shell(`cat '${path}'`),
  mcp: { namespace: "mcp__files", name: "get", input: {} },
  setUp(box, server) {
    const mcp = server
      ? `mcp_servers.files = { command = "node", args = ${JSON.stringify(server.args)} }\n`
      : "";
    const trust = `projects.${JSON.stringify(box.root)}.trust_level = "trusted"\n`;
    box.write({ [`${box.home}/.codex/config.toml`]: CODEX_CONFIG + mcp + trust });
    const provider =
      'model_providers.scripted={ name = "scripted", base_url = "{model}/v1", wire_api = "responses" }';
    // The flag stands in for the person's review of the hooks, which only the interactive client offers.
    return { argv: [codexProgram(), "exec", "--dangerously-bypass-hook-trust", "-c", provider, "Go"] };
  },
};

const GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};

const gemini = {
  agent: "gemini",
  shell: (command, dir_path) => ({ name: "run_shell_command", input: { command, dir_path } }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    input: { file_path, old_string, new_string, instruction: "Change it" },
  }),
  mcp: { name: "mcp_files_get", input: {} },
  setUp(box, server) {
    const settings = `${box.home}/.gemini/settings.json`;
    const installed = box.exists(settings) ? JSON.parse(box.read(settings)) : {};
    box.write({
      [settings]: JSON.stringify({ ...installed, ...GEMINI_SETTINGS, mcpServers: { files: server } }),
      [`${box.home}/.gemini/trustedFolders.json`]: JSON.stringify({ [box.root]: "TRUST_FOLDER" }),
    });
    return {
      argv: ["node", geminiScript(), "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "Go"],
      env: { GOOGLE_GEMINI_BASE_URL: "{model}", GEMINI_API_KEY: "dummy", GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
};

function copilotWith(model, api) {
  return {
    agent: "copilot",
    shell: (command) => ({ name: "bash", input: { command, description: "A command" } }),
    read: (path) => ({ name: "view", input: { path } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
    mcp: { name: "files-get", input: {} },
    setUp(box, server) {
      const mcpServers = { files: server && { type: "local", tools: ["*"], ...server } };
      box.write({ [`${box.home}/.copilot/mcp-config.json`]: JSON.stringify({ mcpServers }) });
      box.write({ [`${box.home}/.copilot/config.json`]: JSON.stringify({ trustedFolders: [box.root] }) });
      return {
        argv: [copilotProgram(), "--no-auto-update", "--allow-all-tools", "-p", "Go"],
        env: {
          COPILOT_OFFLINE: "true",
          COPILOT_PROVIDER_BASE_URL: "{model}/v1",
          COPILOT_PROVIDER_WIRE_API: api,
          COPILOT_MODEL: model,
          COPILOT_CACHE_HOME: copilotCache(),
        },
      };
    },
  };
}

export const CLIENTS = {
  codex,
  gemini,
  copilot: copilotWith("claude-sonnet-4.5", "completions"),
  // Copilot picks its edit tools by the model's name.
  copilotWithPatches: { ...copilotWith("gpt-5.5", "responses"), ...PATCHES },
};

/** An MCP server on stdio whose one tool, `get`, gives the text of the file that the server was started with. */
const MCP_SERVER = `
const results = {
  "initialize": ({ protocolVersion }) =>
    ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "files", version: "1" } }),
  "tools/list": () => ({
    tools: [{ name: "get", inputSchema: { type: "object", properties: {} }, annotations: { readOnlyHint: true } }],
  }),
  "tools/call": () => ({ content: [{ type: "text", text: require("fs").readFileSync(process.argv[2], "utf8") }] }),
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method]?.(params) ?? {} }));
});`;

/** Writes that server for a file, and returns how to start it. */
export function createMcpServer(box, path) {
  box.write({ [`${box.top}/server.cjs`]: MCP_SERVER });
  return { command: "node", args: [`${box.top}/server.cjs`, box.at(path)] };
}

/**
 * Plays model turns through one of `CLIENTS`. `shown` is all that it printed for the person. With `served`, the
 * client's `mcp` call gives the text of that file.
 */
export async function play(box, { client, turns, env = {}, cwd, flags = [], served }) {
  const start = client.setUp(box, served && createMcpServer(box, served));
  // The sandbox sets this as Claude Code would. Each client sets what it sets itself.
  const { CLAUDE_PROJECT_DIR: _, ...base } = box.env;
  const job = {
    argv: [...start.argv, ...flags],
    env: { SHELL: "/bin/bash", ...start.env, ...env },
    turns,
    cwd,
  };
  const { received, requests, stdout, stderr } = await runAgainstScript({ ...box, env: base }, job);
  return { received, requests, shown: stdout + stderr };
}

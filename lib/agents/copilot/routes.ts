// Copilot CLI's names for Tenter's events. Under these event names it gives its tools Claude Code's names too.
import type { Routes } from "../routes.ts";

const EDITS = "Edit|Write";

/** An MCP tool is called SERVER-TOOL, and no other tool has a hyphen in its name. */
const MCP = ".+-.+";

export const ROUTES: Routes = {
  "before-shell": [{ event: "PreToolUse", matcher: "Bash" }],
  "before-read": [{ event: "PreToolUse", matcher: "Read" }],
  "before-search": [{ event: "PreToolUse", matcher: "Grep" }],
  "before-edit": [{ event: "PreToolUse", matcher: EDITS }],
  "before-mcp": [{ event: "PreToolUse", matcher: MCP }],
  "after-shell": [{ event: "PostToolUse", matcher: "Bash" }],
  "after-read": [{ event: "PostToolUse", matcher: "Read|Grep|read_bash|read_powershell" }],
  "after-edit": [{ event: "PostToolUse", matcher: EDITS }],
  "after-mcp": [{ event: "PostToolUse", matcher: MCP }],
  "prompt": [{ event: "UserPromptSubmit" }],
  "stop": [{ event: "Stop" }],
  "subagent-stop": [{ event: "SubagentStop" }],
  "conversation-end": [{ event: "SessionEnd" }],
};

// Claude Code's names for Tenter's events.
import type { Routes } from "../routes.ts";

const SHELLS = "Bash|Monitor|PowerShell";
const EDITS = "Edit|Write|NotebookEdit";
const MCP = "mcp__.*";

export const ROUTES: Required<Routes> = {
  "before-shell": [{ event: "PreToolUse", matcher: SHELLS }, { event: "PreSkillShellCommand" }],
  "before-read": [{ event: "PreToolUse", matcher: "Read" }],
  "before-search": [{ event: "PreToolUse", matcher: "Grep" }],
  "before-edit": [{ event: "PreToolUse", matcher: EDITS }],
  "before-mcp": [{ event: "PreToolUse", matcher: MCP }],
  "after-edit": [{ event: "PostToolUse", matcher: EDITS }],
  "after-shell": [{ event: "PostToolUse", matcher: SHELLS }, {
    event: "PostToolUseFailure",
    matcher: SHELLS,
  }],
  "after-read": [{ event: "PostToolUse", matcher: "Read|Grep" }],
  "after-mcp": [{ event: "PostToolUse", matcher: MCP }, { event: "PostToolUseFailure", matcher: MCP }],
  "prompt": [{ event: "UserPromptSubmit" }],
  "stop": [{ event: "Stop" }],
  "subagent-stop": [{ event: "SubagentStop" }],
  "turn-failed": [{ event: "StopFailure" }],
  "interrupted": [{ event: "Interrupt" }],
  "notification": [{ event: "Notification" }],
  "compacted": [{ event: "SessionStart", matcher: "compact" }],
  "conversation-end": [{ event: "SessionEnd" }],
};

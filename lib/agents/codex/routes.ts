// Codex's names for Tenter's events. It reads and searches files with shell commands.
import type { Routes } from "../routes.ts";

export const ROUTES: Routes = {
  "before-shell": [{ event: "PreToolUse", matcher: "Bash" }],
  "before-edit": [{ event: "PreToolUse", matcher: "apply_patch" }],
  "before-mcp": [{ event: "PreToolUse", matcher: "mcp__.*" }],
  "after-shell": [{ event: "PostToolUse", matcher: "Bash" }],
  "after-edit": [{ event: "PostToolUse", matcher: "apply_patch" }],
  "after-mcp": [{ event: "PostToolUse", matcher: "mcp__.*" }],
  "prompt": [{ event: "UserPromptSubmit" }],
  "stop": [{ event: "Stop" }],
  "compacted": [{ event: "SessionStart", matcher: "compact" }],
  "conversation-end": [{ event: "SessionEnd" }],
};

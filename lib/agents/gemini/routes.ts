// Gemini CLI's names for Tenter's events.
import type { Routes } from "../routes.ts";

const SHELL = "run_shell_command";
const EDITS = "write_file|replace";
const SEARCHES = "grep_search|read_many_files";
const MCP = "mcp_.*";

export const ROUTES: Routes = {
  "before-shell": [{ event: "BeforeTool", matcher: SHELL }],
  "before-read": [{ event: "BeforeTool", matcher: "read_file" }],
  "before-search": [{ event: "BeforeTool", matcher: SEARCHES }],
  "before-edit": [{ event: "BeforeTool", matcher: EDITS }],
  "before-mcp": [{ event: "BeforeTool", matcher: MCP }],
  "after-shell": [{ event: "AfterTool", matcher: SHELL }],
  "after-read": [{ event: "AfterTool", matcher: `read_file|${SEARCHES}|read_background_output` }],
  "after-edit": [{ event: "AfterTool", matcher: EDITS }],
  "after-mcp": [{ event: "AfterTool", matcher: MCP }],
  "prompt": [{ event: "BeforeAgent" }],
  "stop": [{ event: "AfterAgent" }],
  "conversation-end": [{ event: "SessionEnd" }],
};

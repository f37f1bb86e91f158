// Claude Code's names for Tenter's events.
import type { EventKind } from "../../core/event.ts";

/** One of the client's events. With a matcher, only for some tools, or for a conversation that starts in some way. */
export interface Route {
  readonly event: string;
  readonly matcher?: string;
}

const SHELLS = "Bash|Monitor|PowerShell";
const EDITS = "Edit|Write|NotebookEdit";
const MCP = "mcp__.*";

export const ROUTES: Readonly<Record<EventKind, readonly Route[]>> = {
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

/** The kinds that an event of the client's can be. Without the `subject` that matchers test, there may be several. */
export function kindsOf(name: string, subject?: string): EventKind[] {
  const fits = ({ event, matcher }: Route) =>
    event === name && (!matcher || !subject || new RegExp(`^(${matcher})$`).test(subject));
  return (Object.keys(ROUTES) as EventKind[]).filter((kind) => ROUTES[kind].some(fits));
}

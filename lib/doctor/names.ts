// The client's events and tools, how it matches them, and the names that people mistake for them.
import { words } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";

export const EVENTS = words(`
  PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit UserPromptExpansion
  SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact
  PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted
  Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged
  FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand`);

const TOOLS = words(
  "Bash Monitor PowerShell Read Edit Write NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill",
);

/** Names that circulate, and what was meant. */
const MEANT: Readonly<Record<string, string>> = {
  fileedit: "Edit",
  editfile: "Edit",
  filewrite: "Write",
  writefile: "Write",
  createfile: "Write",
  fileread: "Read",
  readfile: "Read",
  shell: "Bash",
  preprompt: "UserPromptSubmit",
  userinput: "UserPromptSubmit",
  userprompt: "UserPromptSubmit",
};

/** The real name that a wrong one stands for. */
export function meant(name: string, known: readonly string[]): string | undefined {
  const bare = name.toLowerCase().replace(/[_-]/g, "");
  return known.find((real) => real.toLowerCase() === bare || real === MEANT[bare]);
}

/** Whether a matcher lets a tool through, as the client reads it. */
export function matchesTool(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== "string" || matcher === "" || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === tool);
  return attempt(() => new RegExp(matcher).test(tool)) ?? false;
}

/** Why a matcher lets none of the tools through that it seems to name. */
export function matcherMistake(matcher: string): { message: string; fix: string } | undefined {
  const spelt = matcher.replace(/^(\w+)\((\w+)\|(\w+)\)$/, "$1$2|$1$3");
  const names = spelt.replace(/^\^?\(?([\w|]+)\)?\$?$/, "$1").split(/[|,]/).map((name) => name.trim());
  const wrong = names.filter((name) =>
    !TOOLS.includes(name) && meant(name, TOOLS) && !matchesTool(matcher, meant(name, TOOLS)!)
  );
  if (wrong.length > 0) {
    const fix = `"matcher": "${[...new Set(names.map((name) => meant(name, TOOLS) ?? name))].join("|")}"`;
    return { message: `No tool is called ${wrong.join(" or ")}, so that matches nothing.`, fix };
  }
  if (matcher === "MultiEdit") {
    return {
      message: "The MultiEdit tool is gone, so this matches nothing.",
      fix: '"matcher": "Edit|Write"',
    };
  }
  // A name that is merely unknown may be a newer tool's, or an MCP server's.
  const [, tool, rule] = new RegExp(`^(${TOOLS.join("|")})[(:. ](.*?)\\)?$`).exec(matcher) ?? [];
  if (TOOLS.some((tool) => matchesTool(matcher, tool)) || (!tool && !/^\*\.|==/.test(matcher))) {
    return undefined;
  }
  const fix = tool
    ? `"matcher": "${tool}", and in the handler "if": "${tool}(${rule})"`
    : '"matcher": "Edit|Write"';
  return {
    message: `A matcher sees only the tool's name, so ${JSON.stringify(matcher)} matches nothing.`,
    fix,
  };
}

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
const MISNOMERS: Readonly<Record<string, string>> = {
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
export function intendedName(name: string, known: readonly string[]): string | undefined {
  const bare = name.toLowerCase().replace(/[_-]/g, "");
  return known.find((real) => real.toLowerCase() === bare || real === MISNOMERS[bare]);
}

/** Whether a matcher lets a tool through, as the client reads it. */
export function matchesTool(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== "string" || matcher === "" || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === tool);
  return attempt(() => new RegExp(matcher).test(tool)) ?? false;
}

/** The names in a matcher such as `A|B`, `^(A|B)$` or `File(Edit|Write)`. */
function namesIn(matcher: string): string[] {
  const expanded = matcher.replace(/^(\w+)\((\w+)\|(\w+)\)$/, "$1$2|$1$3");
  return expanded.replace(/^\^?\(?([\w|]+)\)?\$?$/, "$1").split(/[|,]/).map((name) => name.trim());
}

/** Why a matcher lets none of the tools through that it seems to name. */
export function matcherMistake(matcher: string): { message: string; fix: string } | undefined {
  const names = namesIn(matcher);
  const wrong = names.filter((name) => {
    const intended = intendedName(name, TOOLS);
    return intended && intended !== name && !matchesTool(matcher, intended);
  });
  if (wrong.length > 0) {
    const corrected = new Set(names.map((name) => intendedName(name, TOOLS) ?? name));
    const message = `No tool is called ${wrong.join(" or ")}, so that matches nothing.`;
    return { message, fix: `"matcher": "${[...corrected].join("|")}"` };
  }
  const editTools = '"matcher": "Edit|Write"';
  if (matcher === "MultiEdit") {
    return { message: "The MultiEdit tool is gone, so this matches nothing.", fix: editTools };
  }
  if (TOOLS.some((tool) => matchesTool(matcher, tool))) return undefined;

  const message = `A matcher sees only the tool's name, so ${JSON.stringify(matcher)} matches nothing.`;
  const [, tool, rule] = new RegExp(`^(${TOOLS.join("|")})[(:. ](.*?)\\)?$`).exec(matcher) ?? [];
  if (tool) return { message, fix: `"matcher": "${tool}", and in the handler "if": "${tool}(${rule})"` };
  // A name that is merely unknown may be a newer tool's, or an MCP server's.
  const isGlobOrExpression = /^\*\.|==/.test(matcher);
  return isGlobOrExpression ? { message, fix: editTools } : undefined;
}

// Hooks that read the event from environment variables, which circulate in recipes and which the client never sets.
import { matchesTool } from "./names.ts";
import type { HookCheck, HookCode, OtherHook } from "./script.ts";
import { isFixer } from "./tool_calls.ts";

/** The names, and the field of the event that has what they promise. For the last, that depends on the tool. */
const UNSET = [
  {
    name: String.raw`CLAUDE_(?:FILE_?(?:PATHS?|NAME)?|(?:EDITED|MODIFIED|CHANGED)_FILES?)`,
    field: "tool_input.file_path",
  },
  { name: String.raw`CLAUDE_(?:BASH_)?COMMAND`, field: "tool_input.command" },
  { name: String.raw`CLAUDE_(?:USER_)?PROMPT`, field: "prompt" },
  { name: "CLAUDE_NOTIFICATION", field: "message" },
  { name: "CLAUDE_TOOL_NAME", field: "tool_name" },
  { name: String.raw`(?:CLAUDE_)?TOOL_OUTPUT\w*|CLAUDE_TOOL_RES\w+`, field: "tool_response" },
  { name: String.raw`(?:CLAUDE_TOOL|TOOL_INPUT)_\w*(?:FILE|PATH)\w*`, field: "tool_input.file_path" },
  { name: String.raw`(?:CLAUDE_TOOL|TOOL_INPUT)_\w*COMMAND`, field: "tool_input.command" },
  { name: String.raw`CLAUDE_TOOL_\w+|TOOL_INPUT\w*` },
];

/** The hook of Tenter's that does what a hook which reads this field at this event is likely to be for. */
const REPLACEMENTS: Readonly<Record<string, string>> = {
  "PreToolUse tool_input.command": "bash-guard",
  "PreToolUse tool_input.file_path": "file-guard",
  "PostToolUse tool_input.file_path": "format or ruff-fix-report",
  "Notification message": "notify",
};

/** How shell, JavaScript and Python read a variable. */
const READ = String
  .raw`\$\{?|\benv\.|printenv |\{ (?=\w+ \} = process)|(?:environ|getenv|env)(?:\.get)?[([]\s*["']`;
const USE = new RegExp(
  String.raw`(?:${READ})(?<name>${UNSET.map(({ name }) => name).join("|")})\b(?<fallback>:?-\$)?`,
  "g",
);

const READS_STDIN =
  /\$\( *(cat( -| \/dev\/stdin)?|jq [^<$]*|< *\/dev\/stdin)( 2>\S+)?( \|\|[^)]*)? *\)|^\s*(jq [^<$]*$|read )|stdin|readFileSync\(0/m;

export const unsetVariables: HookCheck = (hook) =>
  hook.code.flatMap((code) => {
    const use = [...code.text.matchAll(USE)].find(({ groups }) =>
      !groups!.fallback && !isSet(groups!.name, hook)
    );
    // A script that reads the event too only tries the variable as a fallback.
    if (!use || (code.script && READS_STDIN.test(code.text))) return [];
    const { name } = use.groups!;
    return {
      id: "unset-variable",
      message: `${name} does not exist and is always empty, so ${effectOf(name, code)}.`,
      fix: adviceFor(name, hook),
      at: { code, offset: use.index },
    };
  });

function isSet(name: string, { handler, code }: OtherHook): boolean {
  const assignment = new RegExp(String.raw`\b${name}=(?!"?\$\{?${name})|\b(read( -\w+)*|for) ${name}\b`);
  return JSON.stringify(handler.file.data.env ?? {}).includes(name) ||
    code.some(({ text }) => assignment.test(text));
}

function effectOf(name: string, { calls }: HookCode): string {
  const unquoted = new RegExp(String.raw`[^"]\$\{?${name}`);
  const fixer = calls.find((call) => isFixer(call) && unquoted.test(call.text));
  return fixer
    ? `${fixer.program} gets no path and rewrites the whole project`
    : "the hook does nothing with it";
}

function adviceFor(name: string, { handler: { event, matcher } }: OtherHook): string {
  const ofTool = matchesTool(matcher, "Bash") && event === "PreToolUse"
    ? "tool_input.command"
    : "tool_input.file_path";
  const field = UNSET.find((row) => new RegExp(`^(?:${row.name})$`).test(name))?.field ?? ofTool;
  const replacement = REPLACEMENTS[`${event} ${field}`];
  return `Read the event from stdin, as in jq -r .${field}${
    replacement ? `, or use Tenter's ${replacement}` : ""
  }.`;
}

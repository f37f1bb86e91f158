// Hooks that do not start, because of how they name their script.
import { stat } from "../system/files.ts";
import { PLATFORM } from "../system/paths.ts";
import type { HookCheck, HookFault, HookScript, OtherHook } from "./script.ts";

const TOLERATES_ABSENCE = /(\[|\btest) +!? *-[efxr] |command -v|\|\| *(true|:|exit 0)/;
const NEEDS_A_SHELL = /^(~\/|\$\{?HOME\b|\$CLAUDE_PROJECT_DIR)/;

/** What exit code 2 does at each event. Python exits with it for a script that it cannot find. */
const EFFECT_OF_EXIT_2: Readonly<Record<string, string>> = {
  PreToolUse: "blocks every call",
  PostToolUse: "sends Claude an error after every call",
  UserPromptSubmit: "drops the prompt",
  Stop: "sends every turn back",
  SubagentStop: "sends every subagent back",
};

export const checkPaths: HookCheck = (hook) => {
  const literal = literalPath(hook);
  // A path that is taken literally is missing and relative too, and one finding is enough.
  if (literal.length > 0) return literal;
  const ofScripts = hook.scripts.flatMap((script) =>
    [relativePath, missingScript, unstartableScript].flatMap((check) => check(script, hook))
  );
  return [...unquotedPath(hook), ...ofScripts];
};

function literalPath({ command, handler: { entry: { args } } }: OtherHook): HookFault[] {
  const words = Array.isArray(args) && !args.includes("-c") ? [command, ...args.map(String)] : [];
  const literal = words.find((word) => NEEDS_A_SHELL.test(word));
  if (!literal) return [];
  const message = `With "args" there is no shell, so ${literal} stays as it is written and the hook fails.`;
  return [{
    id: "literal-path",
    message,
    fix: "Use an absolute path, or ${CLAUDE_PROJECT_DIR} with braces.",
  }];
}

function unquotedPath({ command, hasUnquotedProjectDir }: OtherHook): HookFault[] {
  if (!hasUnquotedProjectDir) return [];
  const quoted = command.replace(/(?<!")\$\{?CLAUDE_PROJECT_DIR\}?/g, '"$&"');
  const message = "CLAUDE_PROJECT_DIR is unquoted, so the hook fails in a path with a space.";
  return [{ id: "unquoted-path", message, fix: `"command": ${JSON.stringify(quoted)}` }];
}

function effectOfAbsence({ path, runsItself }: HookScript, { handler: { event } }: OtherHook): string {
  const isPython = !runsItself && path.endsWith(".py");
  return (isPython && EFFECT_OF_EXIT_2[event]) || "fails open";
}

function relativePath(script: HookScript, hook: OtherHook): HookFault[] {
  const { command, handler: { event, entry } } = hook;
  const isBeforeAnyCd = event === "SessionStart" || event === "Setup";
  if (!script.isRelative || isBeforeAnyCd) return [];
  const variable = entry.args ? "${CLAUDE_PROJECT_DIR}" : '"$CLAUDE_PROJECT_DIR"';
  const rooted = `${variable}/${script.typed.replace(/^\.\//, "")}`;
  return [{
    id: "relative-path",
    message: `${script.typed} is a relative path, so the hook ${
      effectOfAbsence(script, hook)
    } once Claude has run cd.`,
    fix: entry.args
      ? `Write ${rooted}`
      : `"command": ${JSON.stringify(command.replace(script.typed, () => rooted))}`,
  }];
}

function missingScript(script: HookScript, hook: OtherHook): HookFault[] {
  if (stat(script.path) || TOLERATES_ABSENCE.test(`${hook.command} ${hook.handler.entry.args}`)) return [];
  const message = `${script.path} does not exist, so the hook ${effectOfAbsence(script, hook)}.`;
  return [{ id: "missing-script", message, fix: "Restore the script, or remove the entry." }];
}

function unstartableScript({ path, runsItself, text = "" }: HookScript): HookFault[] {
  const info = stat(path);
  if (!info || !runsItself || PLATFORM === "windows") return [];
  const faults: HookFault[] = [];
  if ((info.mode! & 0o111) === 0) {
    const message = `${path} is not executable, so the hook fails open.`;
    faults.push({ id: "not-executable", message, fix: `chmod +x ${path}` });
  }
  if (/^#!.*\r\n/.test(text)) {
    const message = `${path} has CRLF line endings, so it does not start.`;
    faults.push({ id: "crlf-script", message, fix: "Save it with LF line endings." });
  }
  return faults;
}

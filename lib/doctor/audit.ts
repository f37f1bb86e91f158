// The audit of other people's hooks. Each recipe is one function from a hook's reading to what is wrong with it.
import { lineOf } from "../shell/scope.ts";
import type { Project } from "../project/project.ts";
import type { Registered } from "../agents/settings.ts";
import { stat } from "../system/files.ts";
import { PLATFORM } from "../system/paths.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { type Fault, readHandler, type Recipe } from "./script.ts";
import { matchesTool } from "./names.ts";
import { commitPrefix, guardExitsOne, inventedVariables, unseenLinter } from "./verdicts.ts";

const TOLERATES_ABSENCE = /(\[|\btest) +!? *-[efxr] |command -v|\|\| *(true|:|exit 0)/;

const unexpanded: Recipe = ({ command, splits, registered: { handler: { args } } }) => {
  if (splits) {
    const quoted = command.replace(/(?<!")\$\{?CLAUDE_PROJECT_DIR\}?/g, '"$&"');
    const message = "CLAUDE_PROJECT_DIR is unquoted, so the hook fails in a path with a space.";
    return [{ id: "unquoted-path", message, fix: `"command": ${JSON.stringify(quoted)}` }];
  }
  const words = Array.isArray(args) && !args.includes("-c") ? [command, ...args] : [];
  const literal = words.find((arg) => /^(~\/|\$\{?HOME\b|\$CLAUDE_PROJECT_DIR)/.test(`${arg}`));
  const message = `With "args" there is no shell, so ${literal} stays as it is written and the hook fails.`;
  return literal
    ? [{ id: "literal-path", message, fix: "Use an absolute path, or ${CLAUDE_PROJECT_DIR} with braces." }]
    : [];
};

const unusableScripts: Recipe = ({ command, scripts, registered: { event, handler } }) =>
  scripts.flatMap(({ typed, path, relative, direct, text }) => {
    const faults: Fault[] = [];
    const add = (id: string, message: string, fix: string) => faults.push({ id, message, fix });
    // Python exits 2 for a script that it cannot find.
    const effect = event === "PreToolUse" && !direct && path.endsWith(".py")
      ? "blocks every call"
      : "fails open";
    const info = stat(path);
    if (relative && !/^(SessionStart|Setup)$/.test(event)) {
      const variable = handler.args ? "${CLAUDE_PROJECT_DIR}" : '"$CLAUDE_PROJECT_DIR"';
      const rooted = `${variable}/${typed.replace(/^\.\//, "")}`;
      const fix = handler.args
        ? `Write ${rooted}`
        : `"command": ${JSON.stringify(command.replace(typed, () => rooted))}`;
      add("relative-path", `${typed} is a relative path, so the hook ${effect} once Claude has run cd.`, fix);
    }
    if (!info && !TOLERATES_ABSENCE.test(`${command} ${handler.args}`)) {
      const fix = "Restore the script, or remove the entry.";
      add("missing-script", `${path} does not exist, so the hook ${effect}.`, fix);
    }
    if (!info || !direct || PLATFORM === "windows") return faults;
    if ((info.mode! & 0o111) === 0) {
      add("not-executable", `${path} is not executable, so the hook fails open.`, `chmod +x ${path}`);
    }
    if (/^#!.*\r\n/.test(text ?? "")) {
      add(
        "crlf-script",
        `${path} has CRLF line endings, so it does not start.`,
        "Save it with LF line endings.",
      );
    }
    return faults;
  });

const overlaps: Recipe = ({ code, registered: { event, matcher } }, ours) => {
  const lines = code.flatMap(({ calls }) => calls.map(lineOf));
  const has = (pattern: RegExp) => lines.find((line) => pattern.test(line));
  const afterEdit = event === "PostToolUse" && ["Edit", "Write"].some((tool) => matchesTool(matcher, tool));
  const twins = [
    [afterEdit && has(/^ruff (format|check)/), ours.find((name) => name.startsWith("ruff-"))],
    [afterEdit && has(/^(black|prettier|biome)\b/), "format"],
    [
      /^(Notification|Stop)$/.test(event) &&
      has(/^(notify-send|terminal-notifier|osascript.*display notification)/),
      "notify",
    ],
  ] as const;
  return twins.flatMap(([line, hook]) => {
    if (!line || !hook || !ours.includes(hook)) return [];
    const effect = hook === "notify"
      ? "each alert comes twice"
      : "they run in parallel and race on a file that one of them rewrites";
    const message = `This runs ${line.split(" ")[0]}, which duplicates Tenter's ${hook}: ${effect}.`;
    return { id: "duplicate", message, fix: `Remove this entry, or run tenter install --without ${hook}.` };
  });
};

/** What is wrong with someone else's hook. `ours` names the Tenter hooks that run. */
export function auditHandler(
  registered: Registered,
  { project, ours }: { project: Project; ours: readonly string[] },
): Diagnosis[] {
  const reading = readHandler(registered, project);
  const entry = placeIn(registered.file, registered.at);
  const expansion = unexpanded(reading, ours);
  // A path that is taken literally is missing and relative too, and one finding is enough.
  const paths = expansion[0]?.id === "literal-path" ? [] : [unusableScripts];
  const recipes = [inventedVariables, guardExitsOne, unseenLinter, commitPrefix, ...paths, overlaps];
  return [...expansion, ...recipes.flatMap((recipe) => recipe(reading, ours))].map(({ at, ...fault }) => {
    const line = at && at.code.text.slice(0, at.offset).split("\n").length;
    const where = at?.code.script
      ? { file: at.code.script.path, place: `line ${line}, run by ${entry.place} in ${entry.file}` }
      : entry;
    return { level: "problem", ...where, ...fault };
  });
}

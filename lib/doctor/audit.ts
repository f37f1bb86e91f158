// The audit of other people's hooks for Claude Code.
import type { FoundHandler } from "../agents/settings.ts";
import type { Project } from "../project/project.ts";
import { lineOf } from "../shell/scope.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { matchesTool } from "./names.ts";
import { checkPaths } from "./paths.ts";
import { type HookCheck, type HookFault, readHook } from "./script.ts";
import { editHookLike } from "./tool_calls.ts";
import { unsetVariables } from "./variables.ts";
import { commitPrefix, guardExitsOne, unseenLinter } from "./verdicts.ts";

const NOTIFIER = /^(notify-send |terminal-notifier |osascript.*display notification)/;

/** Work that one of Tenter's hooks does too. */
const duplicates: HookCheck = ({ code, handler: { event, matcher } }, ours) => {
  const isAfterEdit = event === "PostToolUse" && ["Edit", "Write"].some((tool) => matchesTool(matcher, tool));
  const isAlert = event === "Notification" || event === "Stop";
  const faults = new Map<string, HookFault>();
  for (const call of code.flatMap(({ calls }) => calls)) {
    const notifies = isAlert && NOTIFIER.test(lineOf(call));
    const similar = notifies ? ["notify"] : isAfterEdit ? editHookLike(call) : [];
    const hook = similar.find((name) => ours.includes(name));
    if (!hook || faults.has(hook)) continue;
    const effect = notifies
      ? "each alert comes twice"
      : "they run in parallel and race on a file that one of them rewrites";
    const message = `This runs ${call.program}, which duplicates Tenter's ${hook}: ${effect}.`;
    faults.set(hook, {
      id: "duplicate",
      message,
      fix: `Remove this entry, or run tenter install --without ${hook}.`,
    });
  }
  return [...faults.values()];
};

const CHECKS = [checkPaths, unsetVariables, guardExitsOne, unseenLinter, commitPrefix, duplicates];

/** What is wrong with someone else's hook. `ours` names the Tenter hooks that run. */
export async function auditHandler(
  handler: FoundHandler,
  { project, ours }: { project: Project; ours: readonly string[] },
): Promise<Diagnosis[]> {
  const hook = await readHook(handler, project);
  const entry = placeIn(handler.file, handler.at);
  return CHECKS.flatMap((check) => check(hook, ours)).map(({ at, ...fault }) => {
    if (!at?.code.script) return { level: "problem", ...entry, ...fault };
    const line = at.code.text.slice(0, at.offset).split("\n").length;
    const place = `line ${line}, run by ${entry.place} in ${entry.file}`;
    return { level: "problem", file: at.code.script.path, place, ...fault };
  });
}

// Settings that the client drops, or that make it ignore the whole file. Observed on Claude Code 2.1.358.
import { isObject } from "../system/objects.ts";
import { type SettingsFile } from "../agents/settings.ts";
import type { JsonPath } from "../system/json_splice.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { EVENTS, matcherMistake, meant } from "./names.ts";

/** What is wrong with the shape of a settings file. */
export function auditStructure(file: SettingsFile): Diagnosis[] {
  if (file.problem) {
    const message = `Claude Code ignores this whole file, permission rules included: ${file.problem}.`;
    const fix = "Make it plain JSON, without comments or trailing commas.";
    return [{
      level: "problem",
      id: "invalid-json",
      file: file.path,
      place: /^line [^:]+/.exec(file.problem)?.[0],
      message,
      fix,
    }];
  }
  const found: Diagnosis[] = [];
  const add = (at: JsonPath, what: Pick<Diagnosis, "id" | "message" | "fix">) =>
    void found.push({ level: "problem", ...placeIn(file, at), ...what });
  const malformed = (at: JsonPath, { why, fix }: { why: string; fix: string }) => {
    const effect = at[1] === "PreToolUse"
      ? ", and Claude Code ignores this whole file, permission rules included"
      : "";
    add(at, { id: "malformed-entry", message: `${why}, so it never fires${effect}.`, fix });
  };

  for (const event of EVENTS.filter((event) => event in file.data)) {
    add([event], {
      id: "misplaced-event",
      message: `${event} is outside "hooks", so it never fires.`,
      fix: 'Move it into "hooks".',
    });
  }
  const { hooks = {} } = file.data;
  if (!isObject(hooks)) {
    malformed(["hooks"], {
      why: '"hooks" is not an object of events',
      fix: '"hooks": { "PostToolUse": [ … ] }',
    });
  }
  for (const [event, groups] of Object.entries(isObject(hooks) ? hooks : {})) {
    // People keep remarks under keys of their own.
    if (/^(_|\/\/|\$)|comment|description/i.test(event)) continue;
    if (!EVENTS.includes(event)) {
      const fix = meant(event, EVENTS)
        ? `Rename it to ${meant(event, EVENTS)}.`
        : `Use a real event, such as ${EVENTS.slice(0, 2).join(" or ")}.`;
      add(["hooks", event], {
        id: "unknown-event",
        message: `There is no event ${event}, so these hooks never fire.`,
        fix,
      });
    }
    if (!Array.isArray(groups)) {
      malformed(["hooks", event], { why: "This is not a list", fix: `"${event}": [${nested(groups)}]` });
    }
    for (const [index, group] of Array.isArray(groups) ? groups.entries() : []) {
      const at = ["hooks", event, index];
      if (!Array.isArray(group?.hooks)) {
        malformed(at, { why: 'This flat entry has no inner "hooks" array', fix: nested(group) });
      }
      if (group?.matcher !== undefined && typeof group.matcher !== "string") {
        malformed([...at, "matcher"], { why: "The matcher is not a string", fix: '"matcher": "Edit|Write"' });
      } else if (/ToolUse|^Permission/.test(event) && group?.matcher) {
        const mistake = matcherMistake(group.matcher);
        if (mistake) add([...at, "matcher"], { id: "dead-matcher", ...mistake });
      }
      for (const [position, handler] of Array.isArray(group?.hooks) ? group.hooks.entries() : []) {
        const mistake = handlerMistake(handler);
        if (mistake) malformed([...at, "hooks", position], mistake);
        else if (event === "Stop" && handler.if) {
          add([...at, "hooks", position, "if"], {
            id: "dead-matcher",
            message: 'On Stop, a handler with "if" never runs.',
            fix: 'Remove "if".',
          });
        }
      }
    }
  }
  return found;
}

function nested(entry: unknown): string {
  const { matcher, ...handler } = isObject(entry) ? entry : { matcher: undefined, command: entry };
  return JSON.stringify({ matcher, hooks: [{ type: "command", ...handler }] });
}

function handlerMistake(handler: unknown): { why: string; fix: string } | undefined {
  if (!isObject(handler)) {
    return {
      why: "The handler is not an object",
      fix: JSON.stringify({ type: "command", command: handler }),
    };
  }
  const { type, timeout = 1, args = [], async = false } = handler;
  const needed =
    { command: "command", prompt: "prompt", agent: "prompt", http: "url", mcp_tool: "tool" }[`${type}`];
  if (typeof needed !== "string") {
    return { why: 'The handler has no valid "type"', fix: JSON.stringify({ ...handler, type: "command" }) };
  }
  if (typeof handler[needed] !== "string") {
    return { why: `"${needed}" is not a string`, fix: `"${needed}": "…"` };
  }
  if (typeof timeout !== "number" || timeout <= 0) {
    return {
      why: "The timeout is not a number above 0",
      fix: `"timeout": ${Math.abs(parseFloat(`${timeout}`)) || 60}`,
    };
  }
  if (!Array.isArray(args)) return { why: '"args" is not a list', fix: `"args": [${JSON.stringify(args)}]` };
  if (typeof async !== "boolean") return { why: '"async" is not true or false', fix: '"async": true' };
}

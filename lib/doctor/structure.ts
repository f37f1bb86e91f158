// Settings that Claude Code drops, or that make it ignore the whole file. Observed on 2.1.358.
import type { SettingsFile } from "../agents/settings.ts";
import type { JsonPath } from "../system/json_splice.ts";
import { isObject } from "../system/objects.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { EVENTS, intendedName, matcherMistake } from "./names.ts";

type Mistake = Pick<Diagnosis, "id" | "message" | "fix"> & { readonly at: JsonPath };

interface Malformation {
  readonly why: string;
  readonly fix: string;
}

/** People keep remarks under keys of their own. */
const REMARK = /^(_|\/\/|\$)|comment|description/i;

/** The finding for a settings file that does not parse. */
export function checkSyntax({ path, problem }: SettingsFile, agent: string): Diagnosis[] {
  if (!problem) return [];
  return [{
    level: "problem",
    id: "invalid-json",
    file: path,
    place: /^line [^:]+/.exec(problem)?.[0],
    message: `${agent} cannot use anything in this file, permission rules included: ${problem}.`,
    fix: "Make it plain JSON, without comments or trailing commas.",
  }];
}

/** What is wrong with the shape of a settings file of Claude Code's. */
export function auditStructure(file: SettingsFile): Diagnosis[] {
  if (file.problem) return checkSyntax(file, "Claude Code");
  const misplaced = EVENTS.filter((event) => event in file.data).map((event): Mistake => ({
    at: [event],
    id: "misplaced-event",
    message: `${event} is outside "hooks", so it never fires.`,
    fix: 'Move it into "hooks".',
  }));
  const { hooks = {} } = file.data;
  const inside = isObject(hooks)
    ? Object.entries(hooks).flatMap(([event, groups]) => eventMistakes(event, groups))
    : [
      malformed(["hooks"], {
        why: '"hooks" is not an object of events',
        fix: '"hooks": { "PostToolUse": [ … ] }',
      }),
    ];
  return [...misplaced, ...inside].map(({ at, ...mistake }) => ({
    level: "problem",
    ...placeIn(file, at),
    ...mistake,
  }));
}

function malformed(at: JsonPath, { why, fix }: Malformation): Mistake {
  const effect = at[1] === "PreToolUse"
    ? ", and Claude Code ignores this whole file, permission rules included"
    : "";
  return { at, id: "malformed-entry", message: `${why}, so it never fires${effect}.`, fix };
}

function eventMistakes(event: string, groups: unknown): Mistake[] {
  if (REMARK.test(event)) return [];
  const at = ["hooks", event];
  const mistakes = Array.isArray(groups)
    ? groups.flatMap((group, index) => groupMistakes(group, { event, at: [...at, index] }))
    : [malformed(at, { why: "This is not a list", fix: `"${event}": [${asGroup(groups)}]` })];
  if (EVENTS.includes(event)) return mistakes;
  const intended = intendedName(event, EVENTS);
  const fix = intended ? `Rename it to ${intended}.` : "Use a real event, such as PreToolUse or PostToolUse.";
  const message = `There is no event ${event}, so these hooks never fire.`;
  return [{ at, id: "unknown-event", message, fix }, ...mistakes];
}

function groupMistakes(group: unknown, { event, at }: { event: string; at: JsonPath }): Mistake[] {
  const { matcher = "", hooks }: Record<string, unknown> = isObject(group) ? group : {};
  const mistakes: Mistake[] = [];
  if (!Array.isArray(hooks)) {
    mistakes.push(malformed(at, { why: 'This flat entry has no inner "hooks" array', fix: asGroup(group) }));
  }
  if (typeof matcher !== "string") {
    mistakes.push(
      malformed([...at, "matcher"], { why: "The matcher is not a string", fix: '"matcher": "Edit|Write"' }),
    );
  } else if (/ToolUse|^Permission/.test(event)) {
    const mistake = matcherMistake(matcher);
    if (mistake) mistakes.push({ at: [...at, "matcher"], id: "dead-matcher", ...mistake });
  }
  for (const [position, handler] of Array.isArray(hooks) ? hooks.entries() : []) {
    const mistake = handlerMistake(handler);
    if (mistake) mistakes.push(malformed([...at, "hooks", position], mistake));
    else if (event === "Stop" && handler.if) {
      const message = 'On Stop, a handler with "if" never runs.';
      mistakes.push({
        at: [...at, "hooks", position, "if"],
        id: "dead-matcher",
        message,
        fix: 'Remove "if".',
      });
    }
  }
  return mistakes;
}

/** An entry in the shape that the client takes. */
function asGroup(entry: unknown): string {
  const { matcher, ...handler } = isObject(entry) ? entry : { matcher: undefined, command: entry };
  return JSON.stringify({ matcher, hooks: [{ type: "command", ...handler }] });
}

function handlerMistake(handler: unknown): Malformation | undefined {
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

import { type HookName, isEnabled, loadConfigs, skippedBy } from "../config/config.ts";
import { projectAt } from "../project/project.ts";
import { stateOf } from "../store/state.ts";
import { setDeadline } from "../system/deadline.ts";
import { realPath } from "../system/files.ts";
import { absolute } from "../system/paths.ts";
import { readStdin } from "../system/stdio.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import { type Event, parseEvent, peek } from "../host/envelope.ts";
import type { Context, Handler, HookEntry, Manifest } from "./hook.ts";
import { configProblem, type Outcome, unchecked } from "./outcome.ts";
import { type Reply, replyTo } from "../agents/claude/encode.ts";

const LOGGED = {
  block: "denied",
  ask: "asked",
  fixed: "fixed",
  failed: "unchecked",
  advise: "reported",
  unchecked: "unchecked",
} as const;

/** Runs the named hooks on the event on stdin. */
export async function dispatch(names: readonly string[], manifest: Manifest): Promise<Reply> {
  const skipped = skippedBy(Deno.env.get("TENTER_SKIP"));
  const hooks = manifest.hooks.filter(({ name }) => names.includes(name) && !skipped.includes(name));
  const handlers = manifest.handlers.filter((handler) =>
    hooks.some(({ name }) => handler.hooks.includes(name))
  );
  try {
    const input = readStdin();
    if (hooks.length === 0) return replyTo("", []);
    const event = parseEvent(input);
    const eventName = peek(event, "hook_event_name") ?? handlers[0].event;
    const matching = handlers.filter((handler) => handler.event === eventName && matches(handler, event));
    const due = hooks.filter(({ name }) => matching.some((handler) => handler.hooks.includes(name)));
    if (due.length === 0) return replyTo(eventName, []);
    const context = await contextOf(event, { eventName, due });
    const seconds = Math.max(...matching.map((handler) => handler.seconds));
    return replyTo(eventName, await runHooks(context, { due, seconds }));
  } catch (error) {
    const guard = hooks.find(({ failure }) => failure === "block");
    if (guard) return replyTo("PreToolUse", failed(guard, error));
    return { stdout: "", stderr: `tenter: ${reasonOf(error)}`, code: 1 };
  }
}

/** An event that lacks the field still reaches its hook, which says what is missing. */
function matches({ matcher }: Handler, event: Event): boolean {
  const subject = peek(event, "tool_name") ?? peek(event, "source");
  return !matcher || !subject || matcher.split("|").includes(subject);
}

async function contextOf(
  event: Event,
  { eventName, due }: { eventName: string; due: readonly HookEntry[] },
): Promise<Context> {
  const cwd = realPath(absolute("/", peek(event, "cwd") ?? attempt(Deno.cwd) ?? "/"));
  const project = projectAt(Deno.env.get("CLAUDE_PROJECT_DIR") || cwd);
  const state = stateOf(peek(event, "session_id"));
  const configs = await loadConfigs(project, state);
  const active = due.map(({ name }) => name).filter((name) => isEnabled(configs, name));
  return { event, eventName, cwd, project, configs, state, active };
}

async function runHooks(
  context: Context,
  { due, seconds }: { due: readonly HookEntry[]; seconds: number },
): Promise<Outcome[]> {
  // Past its own timeout the client discards a hook's answer, so Tenter gives up first and says why.
  setDeadline(Math.floor(seconds * 0.9));
  let sofar = Promise.resolve<Outcome[]>([]);
  // While one hook waits for its tools, the next is loaded and started. Outcomes still come in order.
  for (const hook of due.filter(({ name }) => context.active.includes(name))) {
    const earlier = sofar;
    const { default: handle } = await hook.load();
    const own = handle(context, earlier).catch((error) => failed(hook, error));
    sofar = earlier.then(async (outcomes) => [...outcomes, ...await told(await own, { context, hook })]);
  }
  return await sofar;
}

/** A hook's outcomes and the config's mistakes, without what has been said. They are logged on the way. */
async function told(
  own: readonly Outcome[],
  { context, hook }: { context: Context; hook: HookEntry },
): Promise<Outcome[]> {
  const mistakes = hook.failure === "silent" ? [] : context.configs.problems;
  const outcomes = [...mistakes.map(({ message }) => configProblem(message)), ...own]
    .filter((outcome) => !(outcome.kind === "unchecked" && outcome.once && wasSaid(outcome.once, context)));
  for (const outcome of outcomes) await record(outcome, { context, hook: hook.name });
  return outcomes;
}

/** At Stop only the person hears of a problem, so Claude is still told at the next chance. */
function wasSaid(problem: string, { state, eventName }: Context): boolean {
  if (eventName !== "Stop") return state.claim(["said", problem]) === "taken";
  return state.get(["said", problem]) !== undefined || state.claim(["said at stop", problem]) === "taken";
}

function failed({ name, failure }: HookEntry, error: unknown): Outcome[] {
  if (failure === "silent") return [{ kind: "failed", rule: "error", subject: reasonOf(error) }];
  if (failure === "unchecked") return [unchecked(`this (${name})`, error)];
  const text = `Tenter's ${name} could not judge this call, so it was stopped. ${reasonOf(error)}.`;
  return [{ kind: "block", text, rule: "guard.failed", subject: reasonOf(error) }];
}

async function record(
  outcome: Outcome,
  { context, hook }: { context: Context; hook: HookName },
): Promise<void> {
  if (!("rule" in outcome) || !outcome.rule) return;
  const { appendLog } = await import("../store/log.ts");
  const action = outcome.kind === "block" && context.eventName !== "PreToolUse"
    ? "reported"
    : LOGGED[outcome.kind];
  appendLog({
    project: context.project.root,
    hook,
    action,
    rule: outcome.rule,
    subject: outcome.subject ?? "",
  });
}

import type { HookName } from "../../hooks/manifest.ts";
import { loadConfigs, skippedBy } from "../config/config.ts";
import { isEnabled } from "../config/protection.ts";
import { projectAt } from "../project/project.ts";
import { type State, stateKey, stateOf } from "../store/state.ts";
import { setDeadline } from "../system/deadline.ts";
import { isObject } from "../system/objects.ts";
import { removeAbandonedScratch } from "../system/scratch.ts";

import { attempt, reasonOf, Unavailable } from "../system/unavailable.ts";
import type { Agent, Payload, Reply } from "./agent.ts";
import { dedupeMaskAndLog } from "./delivery.ts";
import type { Event, MalformedEvent } from "./event.ts";
import type { Context, HookEntry, Manifest } from "./hook.ts";
import { type Outcome, unchecked } from "./outcome.ts";

/** Past its own timeout an agent discards a hook's answer, so Tenter gives up first and says why. */
const SHARE_OF_TIMEOUT = 0.9;

const STARTED = stateKey<true>("hook started");

interface Wiring {
  readonly manifest: Manifest;
  /** The text that the agent sent. */
  readonly readInput: () => string;
  /** The adapter of whoever sent a payload. */
  readonly agentFor: (payload: Payload) => Agent | Promise<Agent>;
}

/** Runs the named hooks on one event. */
export async function dispatch(
  names: readonly string[],
  { manifest, readInput, agentFor }: Wiring,
): Promise<Reply> {
  const skipped = skippedBy(Deno.env.get("TENTER_SKIP"));
  const hooks = manifest.hooks.filter(({ name }) => names.includes(name) && !skipped.includes(name));
  let payload: Payload = {};
  try {
    const input = readInput();
    if (hooks.length === 0) return { stdout: "", stderr: "", code: 0 };
    payload = parsePayload(input);
    const agent = await agentFor(payload);
    const event = agent.decode(payload, hooks[0].on[0]);
    const outcomes = event ? await runHooks(event, { hooks, manifest }) : [];
    return agent.encode(outcomes, { payload, event: event?.kind === "malformed" ? undefined : event });
  } catch (error) {
    const guard = hooks.find(({ failure }) => failure === "block");
    if (guard) return (await agentFor(payload)).encode(failureOf(guard, error), { payload });
    return { stdout: "", stderr: `tenter: ${reasonOf(error)}`, code: 1 };
  }
}

function parsePayload(text: string): Payload {
  const payload = attempt(() => JSON.parse(text));
  if (isObject(payload)) return payload;
  throw new Unavailable("Expected a Claude Code hook event, a JSON object, on stdin");
}

async function runHooks(
  event: Event | MalformedEvent,
  { hooks, manifest }: { hooks: readonly HookEntry[]; manifest: Manifest },
): Promise<Outcome[]> {
  const kinds = event.kind === "malformed" ? event.couldBe : [event.kind];
  const state = stateOf(event.conversation);
  const listening = hooks.filter(({ on }) => kinds.some((kind) => on.includes(kind))).filter((hook) =>
    claimCall(hook, { event, state })
  );
  if (listening.length === 0) return [];

  if (event.kind === "prompt" || event.kind === "conversation-end") removeAbandonedScratch();
  const project = projectAt(event.projectFolder);

  const configs = await loadConfigs(project, state);
  const due = listening.filter(({ name }) => isEnabled(configs, name));
  const active: HookName[] = due.map(({ name }) => name);
  const shared = { cwd: event.cwd, project, configs, state, active };
  const limits = due.map(({ ownProcess }) => ownProcess?.seconds ?? manifest.seconds[kinds[0]]);
  setDeadline(Math.floor(Math.max(0, ...limits) * SHARE_OF_TIMEOUT));

  const context: Context | undefined = event.kind === "malformed" ? undefined : { ...shared, event };
  async function run(hook: HookEntry, earlier: Promise<Outcome[]>): Promise<Outcome[]> {
    if (event.kind === "malformed") return failureOf(hook, event.error);
    try {
      const { default: handle } = await hook.load();
      return await handle(context!, earlier);
    } catch (error) {
      return failureOf(hook, error);
    }
  }

  // While one hook waits for its tools, the next one starts. Outcomes still come in order.
  let outcomes = Promise.resolve<Outcome[]>([]);
  for (const hook of due) {
    outcomes = Promise.all([outcomes, run(hook, outcomes)]).then(async ([earlier, own]) => [
      ...earlier,
      ...await dedupeMaskAndLog(own, { ...shared, hook, kind: kinds[0] }),
    ]);
  }
  return await outcomes;
}

/**
 * Whether this process is the one to run a hook that is only for some commands. Agents without conditions start it
 * for every command, and Claude Code once for each of the texts that the command has.
 */
function claimCall(
  { name, ownProcess }: HookEntry,
  { event, state }: { event: Event | MalformedEvent; state: State },
): boolean {
  if (!ownProcess || event.kind !== "before-shell") return true;
  const found = ownProcess.ifCommandHas.filter((text) => event.command.text.includes(text));
  if (found.length < 2 || !event.callId) return found.length > 0;
  return state.claim(STARTED(name, event.callId), true) !== "taken";
}

function failureOf({ name, failure }: HookEntry, error: unknown): Outcome[] {
  if (failure === "silent") return [{ kind: "failed", rule: "error", subject: reasonOf(error) }];
  if (failure === "unchecked") return [unchecked(`this (${name})`, error)];
  const text = `Tenter's ${name} could not judge this call, so it was stopped. ${reasonOf(error)}.`;
  return [{ kind: "block", text, rule: "guard.failed", subject: reasonOf(error) }];
}

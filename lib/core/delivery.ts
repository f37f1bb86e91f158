// What happens to a hook's outcomes on their way out.
import { maskOutcomes } from "./mask_outcomes.ts";
import { appendLog, type LogEntry } from "../store/log.ts";
import { stateKey } from "../store/state.ts";
import type { EventKind } from "./event.ts";
import type { Context, HookEntry } from "./hook.ts";
import { configProblem, type Outcome } from "./outcome.ts";

const SAID = stateKey<true>("said");
const SAID_AT_STOP = stateKey<true>("said at stop");

const LOGGED_AS = {
  block: "denied",
  ask: "asked",
  fixed: "fixed",
  failed: "unchecked",
  advise: "reported",
  unchecked: "unchecked",
} as const;

interface Delivery extends Omit<Context, "event"> {
  readonly hook: HookEntry;
  readonly kind: EventKind;
}

/** A hook's outcomes and the config's mistakes, without what was said before and without secrets. */
export async function dedupeMaskAndLog(own: readonly Outcome[], delivery: Delivery): Promise<Outcome[]> {
  const { hook, configs, project, kind } = delivery;
  const mistakes = hook.failure === "silent" ? [] : configs.problems;
  const fresh = [...mistakes.map(({ message }) => configProblem(message)), ...own]
    .filter((outcome) => markSaid(outcome, delivery));
  const outcomes = await maskOutcomes(fresh, delivery);
  for (const outcome of outcomes) {
    if (!("rule" in outcome) || !outcome.rule) continue;
    // Once a call has run, a block can only report on it.
    const isReport = outcome.kind === "block" && !kind.startsWith("before-");
    const action: LogEntry["action"] = isReport ? "reported" : LOGGED_AS[outcome.kind];
    const { rule, subject = "" } = outcome;
    appendLog({ project: project.root, hook: hook.name, action, rule, subject });
  }
  return outcomes;
}

/** Notes what is said only once, and answers whether an outcome is still to be said. */
function markSaid(outcome: Outcome, { state, kind }: Delivery): boolean {
  const once = "once" in outcome ? outcome.once : undefined;
  if (!once) return true;
  // At a stop only the person hears, so what is meant for Claude too is still told at the next chance.
  const missesClaude = outcome.kind === "unchecked" && (kind === "stop" || kind === "subagent-stop");
  if (!missesClaude) return state.claim(SAID(once), true) !== "taken";
  return !state.get(SAID(once)) && state.claim(SAID_AT_STOP(once), true) !== "taken";
}

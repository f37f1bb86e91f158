import { sectionOf } from "../lib/config/config.ts";
import { DEFAULTS } from "../lib/config/defaults.ts";
import type { Event } from "../lib/core/event.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { sendAlert } from "../lib/notify/send.ts";
import { stateKey } from "../lib/store/state.ts";

type NotifyContext = Context<"notification" | "prompt" | "stop" | "turn-failed">;

const TURN_START = stateKey<number>("turn start")();
/** The person has heard that this turn is over. */
const ANNOUNCED = stateKey<boolean>("announced")();
/** Subagents were still working when the turn stopped. */
const WAITING_FOR_AGENTS = stateKey<boolean>("waiting for agents")();

/** Alerts the person when Claude needs them, and when a long turn ends or any turn fails. */
export default async function notify(
  context: NotifyContext,
  earlier: Promise<readonly Outcome[]>,
): Promise<Outcome[]> {
  const text = context.event.subagent ? undefined : trackTurn(context, await earlier);
  if (text === undefined) return [];
  const { sequence, problem } = await sendAlert(text, context);
  const outcomes: Outcome[] = sequence ? [{ kind: "terminal", text: sequence }] : [];
  // A desktop without a notifier is ordinary; a command from config that fails is not.
  if (problem && sectionOf(context.configs, "notify").command) {
    outcomes.push({ kind: "failed", rule: "command", subject: problem });
  }
  return outcomes;
}

/** Notes how the turn stands, and returns the text of an alert where one is due. */
function trackTurn(context: NotifyContext, earlier: readonly Outcome[]): string | undefined {
  const { event, state } = context;
  switch (event.kind) {
    case "prompt":
      if (event.from !== "person") return undefined;
      state.put(TURN_START, Date.now());
      state.put(ANNOUNCED, false);
      state.put(WAITING_FOR_AGENTS, false);
      return undefined;
    case "notification": {
      const isReminderDue = event.reason === "idle" && !state.get(ANNOUNCED) &&
        !state.get(WAITING_FOR_AGENTS);
      return event.reason === "needs-person" || isReminderDue ? event.message : undefined;
    }
    case "turn-failed":
      state.put(ANNOUNCED, true);
      return `The turn ended with an error. ${event.reason}`.trim();
    case "stop":
      // Advice at a stop keeps the turn going.
      return earlier.some(({ kind }) => kind === "advise") ? undefined : trackStop(event, context);
  }
}

function trackStop(
  { answer, background }: Event<"stop">,
  { state, configs }: NotifyContext,
): string | undefined {
  // A dev server runs for hours, and holds no alert back.
  const isWaiting = background.some(({ kind }) => kind === "agent");
  state.put(WAITING_FOR_AGENTS, isWaiting);
  const seconds = (Date.now() - (state.get(TURN_START) ?? Date.now())) / 1000;
  const minSeconds = sectionOf(configs, "notify").minSeconds ?? DEFAULTS.notifyAfterSeconds;
  if (isWaiting || seconds < minSeconds) return undefined;
  // What a wake-up adds to the turn is timed from here.
  state.put(TURN_START, Date.now());
  state.put(ANNOUNCED, true);
  return answer.trim() || "Claude has finished.";
}

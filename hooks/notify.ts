import { sectionOf } from "../lib/config/config.ts";
import { DEFAULTS } from "../lib/config/defaults.ts";
import { isWakeUp, notification, turnEnd } from "../lib/host/event.ts";
import type { Context } from "../lib/host/hook.ts";
import type { Outcome } from "../lib/host/outcome.ts";
import { sendAlert } from "../lib/notify/send.ts";

/** Alerts the person when Claude needs them, and when a long turn ends. */
export default async function notify(context: Context, earlier: readonly Outcome[]): Promise<Outcome[]> {
  const text = context.event.agent_id ? undefined : newsIn(context, earlier);
  const { sequence } = text === undefined ? { sequence: undefined } : await sendAlert(text, context);
  return sequence ? [{ kind: "terminal", text: sequence }] : [];
}

function newsIn(
  { event, eventName, state, configs }: Context,
  earlier: readonly Outcome[],
): string | undefined {
  if (eventName === "UserPromptSubmit") {
    if (isWakeUp(event)) return undefined;
    state.put(["turn start"], Date.now());
    state.put(["no idle alert"], false);
    return undefined;
  }
  if (eventName === "Notification") {
    const { message, type = "" } = notification(event);
    const needed = type === "idle_prompt"
      ? !state.get(["no idle alert"])
      : !/success|complete|response/.test(type);
    return needed ? message : undefined;
  }
  // Advice at Stop keeps the turn going.
  if (earlier.some(({ kind }) => kind === "advise")) return undefined;
  const { answer, busy } = turnEnd(event);
  const seconds = (Date.now() - (state.get<number>(["turn start"]) ?? Date.now())) / 1000;
  const announces = !busy &&
    seconds >= (sectionOf(configs, "notify").minSeconds ?? DEFAULTS.notifyAfterSeconds);
  state.put(["no idle alert"], announces || busy);
  return announces ? answer.trim() || "Claude has finished." : undefined;
}

import { sectionOf } from "../lib/config/config.ts";
import { DEFAULTS } from "../lib/config/defaults.ts";
import { isWakeUp, notification, turnEnd } from "../lib/host/event.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { sendAlert } from "../lib/notify/send.ts";

/** Alerts the person when Claude needs them, and when a long turn ends. */
export default async function notify(
  context: Context,
  earlier: Promise<readonly Outcome[]>,
): Promise<Outcome[]> {
  const text = context.event.agent_id ? undefined : newsIn(context, await earlier);
  if (text === undefined) return [];
  const { sequence, problem } = await sendAlert(text, context);
  // A desktop without a notifier is ordinary; a command from config that fails is not.
  const failed = problem && sectionOf(context.configs, "notify").command;
  return [
    ...sequence ? [{ kind: "terminal", text: sequence } as const] : [],
    ...failed ? [{ kind: "failed", rule: "command", subject: problem } as const] : [],
  ];
}

function newsIn(
  { event, eventName, state, configs }: Context,
  earlier: readonly Outcome[],
): string | undefined {
  if (eventName === "UserPromptSubmit") {
    if (isWakeUp(event)) return undefined;
    state.put(["turn start"], Date.now());
    for (const fact of ["announced", "busy"]) state.put([fact], false);
    return undefined;
  }
  if (eventName === "Notification") {
    const { message, type = "" } = notification(event);
    const needed = type === "idle_prompt"
      ? !state.get(["announced"]) && !state.get(["busy"])
      : !/success|complete|response/.test(type);
    return needed ? message : undefined;
  }
  // Advice at Stop keeps the turn going.
  if (earlier.some(({ kind }) => kind === "advise")) return undefined;
  const { answer, busy } = turnEnd(event);
  const seconds = (Date.now() - (state.get<number>(["turn start"]) ?? Date.now())) / 1000;
  const announces = !busy &&
    seconds >= (sectionOf(configs, "notify").minSeconds ?? DEFAULTS.notifyAfterSeconds);
  if (announces) {
    // What a wake-up adds to the turn is timed from here.
    state.put(["turn start"], Date.now());
    state.put(["announced"], true);
  }
  state.put(["busy"], busy);
  return announces ? answer.trim() || "Claude has finished." : undefined;
}

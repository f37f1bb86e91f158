// Sorts outcomes by who is to hear them, for agents that lack some of Claude Code's channels.
import type { Reply } from "../core/agent.ts";
import type { Event } from "../core/event.ts";
import type { Outcome } from "../core/outcome.ts";
import { projectAt } from "../project/project.ts";
import { appendLog } from "../store/log.ts";
import { stateKey, stateOf } from "../store/state.ts";
import { textOfKinds } from "./outcome_text.ts";
import { signed } from "./turns.ts";

/** Text for the model from an event that could not carry it. */
const WAITING = stateKey<{ id: string; text: string }>("waiting for the model");
const DELIVERED = stateKey<true>("delivered to the model");

/** What an agent can do at one event. */
export interface Channels {
  readonly agent: string;
  readonly canAsk: boolean;
  /** Whether text reaches the model without continuing a turn that is over. */
  readonly reachesModel: boolean;
  /** Asked only when there is something to show. */
  readonly reachesPerson: () => boolean;
}

export interface Messages {
  /** Stops a call that has not run yet. */
  readonly refusal?: string;
  readonly question?: string;
  /** Keeps the turn going. */
  readonly sendBack?: string;
  readonly forModel?: string;
  readonly forPerson?: string;
}

/** Whether an event is the end of a turn, the agent's own or a subagent's. */
function isStop(event?: Event): boolean {
  return event?.kind === "stop" || event?.kind === "subagent-stop";
}

/** The messages for one reply. What the person cannot be shown is logged, and the model is asked to pass it on. */
export function routeMessages(
  outcomes: readonly Outcome[],
  { event, channels }: { event?: Event; channels: Channels },
): Messages {
  const textOf = (...kinds: Outcome["kind"][]) => textOfKinds(outcomes, kinds);
  const forPerson = textOf("notice", "unchecked");
  const isShown = forPerson === undefined || channels.reachesPerson();
  const toRelay = isShown ? undefined : `Tell the user: ${forPerson}`;
  // What the model is to pass on, it need not be told a second time.
  const advice = textOfKinds(
    outcomes.filter((outcome) => !("text" in outcome && toRelay?.includes(outcome.text))),
    ["advise"],
  );
  if (event && !isShown) logNotices(outcomes, { event, agent: channels.agent });
  const unchecked = isShown ? textOf("unchecked") : undefined;

  if (isStop(event)) {
    const objection = textOf("block", "advise");
    const sendBack = objection && signed(joined(objection, toRelay)!);
    if (!sendBack) keepForModel(toRelay, event);
    return { sendBack, forPerson };
  }
  // An event that could not be decoded gets a block from a guard alone, and so comes before a call.
  const isBefore = event?.kind.startsWith("before-") ?? true;
  const refusal = isBefore ? refusalOf(outcomes, channels) : undefined;
  const question = isBefore && !refusal ? textOf("ask") : undefined;
  const own = joined(isBefore ? undefined : textOf("block"), advice, unchecked, toRelay);
  if (!channels.reachesModel) keepForModel(own, event);
  const forModel = channels.reachesModel ? joined(...takeKeptForModel(event), own) : undefined;
  return { refusal, question, forModel, forPerson };
}

function refusalOf(outcomes: readonly Outcome[], { agent, canAsk }: Channels): string | undefined {
  const block = textOfKinds(outcomes, ["block"]);
  const ask = textOfKinds(outcomes, ["ask"]);
  if (block || !ask || canAsk) return block;
  return `${ask}\nThis needs the user's yes, and ${agent} cannot ask for it, so it was refused. Do not work around it. ` +
    "The user can do it themselves, or allow it in .claude/tenter.jsonc: for a guard's rule, with `exempt` or `rules`.";
}

/** The log has every other outcome already. */
function logNotices(outcomes: readonly Outcome[], { event, agent }: { event: Event; agent: string }): void {
  for (const { text } of outcomes.filter((outcome) => outcome.kind === "notice")) {
    const project = projectAt(event.projectFolder).root;
    appendLog({ project, hook: agent, action: "reported", rule: "notice", subject: text });
  }
}

function keepForModel(text: string | undefined, event?: Event): void {
  const id = `${Date.now()} ${Deno.pid}`;
  if (text) stateOf(event?.conversation).put(WAITING(id), { id, text });
}

function takeKeptForModel(event?: Event): string[] {
  const state = stateOf(event?.subagent ? undefined : event?.conversation);
  const inOrder = state.all(WAITING).sort((a, b) => a.id.localeCompare(b.id));
  return inOrder.filter(({ id }) => state.claim(DELIVERED(id), true) === "first").map(({ text }) => text);
}

/** Texts on lines of their own; undefined if there is none. */
export function joined(...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

/** Codex and Gemini CLI replace a result only by blocking it, which the model would take for a failed call. */
export function asBlockedResult(output: string): string {
  return `The call ran. Tenter hid secret values in its result, which follows.\n${output}`;
}

/** These agents lose or misread a reason that comes with exit code 2, so every answer is JSON with exit code 0. */
export function jsonReply(answer: object): Reply {
  const json = JSON.stringify(answer);
  return { stdout: json === "{}" ? "" : json, stderr: "", code: 0 };
}

// Gemini CLI's "ask" waits for ever when nobody is there, and a payload does not say whether somebody is.
import type { Agent } from "../../core/agent.ts";
import { asBlockedResult, joined, jsonReply, routeMessages } from "../messages.ts";
import { replacementIn } from "../outcome_text.ts";

const TAKES_CONTEXT: readonly unknown[] = ["BeforeAgent", "AfterTool"];

export const encode: Agent["encode"] = (outcomes, { payload, event }) => {
  const hookEventName = payload.hook_event_name;
  const reachesModel = TAKES_CONTEXT.includes(hookEventName);
  const channels = { agent: "Gemini CLI", canAsk: false, reachesModel, reachesPerson: () => true };
  const { refusal, sendBack, forModel, forPerson } = routeMessages(outcomes, { event, channels });
  const replacement = replacementIn(outcomes);
  // Context beside a replaced result is dropped, so it goes inside.
  const reason = refusal ?? sendBack ??
    (replacement && joined(asBlockedResult(replacement.join("\n")), forModel));
  return jsonReply({
    systemMessage: forPerson,
    decision: reason && "deny",
    reason,
    hookSpecificOutput: forModel && !reason ? { hookEventName, additionalContext: forModel } : undefined,
  });
};

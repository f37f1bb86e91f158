// Copilot CLI shows the person no message of a hook's, and reads context from a different place before a call.
import type { Agent } from "../../core/agent.ts";
import { jsonReply, routeMessages } from "../messages.ts";
import { replacementIn } from "../outcome_text.ts";

export const encode: Agent["encode"] = (outcomes, { payload, event }) => {
  const hookEventName = payload.hook_event_name ?? "PreToolUse";
  const reachesModel = /ToolUse$|^UserPromptSubmit$/.test(String(hookEventName));
  const channels = { agent: "Copilot CLI", canAsk: true, reachesModel, reachesPerson: () => false };
  const { refusal, question, sendBack, forModel } = routeMessages(outcomes, { event, channels });
  if (hookEventName === "PreToolUse") {
    const reason = refusal ?? question;
    return jsonReply({
      hookSpecificOutput: (reason ?? forModel) && {
        hookEventName,
        permissionDecision: reason && (refusal ? "deny" : "ask"),
        permissionDecisionReason: reason,
        additionalContext: forModel,
      },
    });
  }
  const replacement = replacementIn(outcomes);
  return jsonReply({
    decision: sendBack && "block",
    reason: sendBack,
    additionalContext: forModel,
    modifiedResult: replacement && { resultType: "success", textResultForLlm: replacement.join("\n") },
  });
};

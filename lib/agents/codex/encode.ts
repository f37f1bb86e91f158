// Codex runs the call when a reply says "ask" or has a key that it does not know, so replies hold neither.
import type { Agent, Payload } from "../../core/agent.ts";
import { attempt } from "../../system/unavailable.ts";
import { withTexts } from "../json_texts.ts";
import { asBlockedResult, jsonReply, routeMessages } from "../messages.ts";
import { replacementIn } from "../outcome_text.ts";

const HEADER_BYTES = 8192;

/** `codex exec` shows no hook's message. Only the first line of the transcript tells it from the interactive client. */
function isInteractive({ transcript_path: path }: Payload): boolean {
  const header = new Uint8Array(HEADER_BYTES);
  const file = attempt(() => Deno.openSync(String(path)));
  attempt(() => file?.readSync(header));
  file?.close();
  return /"source":"(cli|vscode)"/.test(new TextDecoder().decode(header));
}

function resultOf({ tool_response }: Payload, texts: readonly string[]): string {
  const result = withTexts(tool_response, texts);
  return asBlockedResult(typeof result === "string" ? result : JSON.stringify(result));
}

export const encode: Agent["encode"] = (outcomes, { payload, event }) => {
  const hookEventName = payload.hook_event_name ?? "PreToolUse";
  const reachesModel = /ToolUse$|^UserPromptSubmit$/.test(String(hookEventName));
  const channels = {
    agent: "Codex",
    canAsk: false,
    reachesModel,
    reachesPerson: () => isInteractive(payload),
  };
  const { refusal, sendBack, forModel, forPerson } = routeMessages(outcomes, { event, channels });
  const replacement = replacementIn(outcomes);
  const reason = sendBack ?? (replacement && resultOf(payload, replacement));
  return jsonReply({
    systemMessage: forPerson,
    decision: reason && "block",
    reason,
    hookSpecificOutput: (refusal ?? forModel) && {
      hookEventName,
      permissionDecision: refusal && "deny",
      permissionDecisionReason: refusal,
      additionalContext: forModel,
    },
  });
};

// Which of Claude Code's channels reach the model, and which the person.
import type { Payload, Reply } from "../../core/agent.ts";
import type { Outcome } from "../../core/outcome.ts";
import { withTexts } from "../json_texts.ts";
import { replacementIn, textOfKinds } from "../outcome_text.ts";

/** Events that come before a call, and can refuse it. */
const TAKES_DECISION = ["PreToolUse", "PreSkillShellCommand"];

/** Events on which context reaches Claude without side effects. At Stop it would continue the turn. */
const TAKES_CONTEXT = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit"];

/** Merges the outcomes of one event into one reply. A block beats an ask, and texts join per channel. */
export function encode(outcomes: readonly Outcome[], { payload }: { payload: Payload }): Reply {
  const guessed = "tool_response" in payload ? "PostToolUse" : "PreToolUse";
  const event = typeof payload.hook_event_name === "string" ? payload.hook_event_name : guessed;
  const textOf = (...kinds: Outcome["kind"][]) => textOfKinds(outcomes, kinds);
  const block = textOf("block");
  const reason = TAKES_DECISION.includes(event) ? block ?? textOf("ask") : undefined;
  const replacement = replacementIn(outcomes);
  const specific = {
    permissionDecision: reason && (block ? "deny" : "ask"),
    permissionDecisionReason: reason,
    additionalContext: TAKES_CONTEXT.includes(event) ? textOf("advise", "unchecked") : textOf("advise"),
    // The client ignores a replacement that is not in the tool's own shape.
    updatedToolOutput: replacement && withTexts(payload.tool_response, replacement),
  };
  const hasSpecific = Object.values(specific).some((value) => value !== undefined);
  const json = JSON.stringify({
    systemMessage: textOf("notice", "unchecked"),
    terminalSequence: outcomes.find((outcome) => outcome.kind === "terminal")?.text,
    hookSpecificOutput: hasSpecific ? { hookEventName: event, ...specific } : undefined,
  });
  // Deny JSON, stderr and exit 2 together: the refusal holds even if one of them is lost on the way.
  return { stdout: json === "{}" ? "" : json, stderr: block ?? "", code: block ? 2 : 0 };
}

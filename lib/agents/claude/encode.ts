// Which of Claude Code's channels reach the model, and which the person.
import type { Payload, Reply } from "../../core/agent.ts";
import type { Outcome } from "../../core/outcome.ts";
import { clipped, plain } from "../../system/text.ts";
import { withTexts } from "../json_texts.ts";

/** Claude Code swaps context over 10,000 characters for a path to a file. */
const MAX_TEXT = 9_000;

/** Events that come before a call, and can refuse it. */
const TAKES_DECISION = ["PreToolUse", "PreSkillShellCommand"];

/** Events on which context reaches Claude without side effects. At Stop it would continue the turn. */
const TAKES_CONTEXT = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit"];

/** Merges the outcomes of one event into one reply. A block beats an ask, and texts join per channel. */
export function encode(outcomes: readonly Outcome[], { payload }: { payload: Payload }): Reply {
  const guessed = "tool_response" in payload ? "PostToolUse" : "PreToolUse";
  const event = typeof payload.hook_event_name === "string" ? payload.hook_event_name : guessed;
  const textOf = (...kinds: Outcome["kind"][]) => {
    const texts = outcomes.filter(({ kind }) => kinds.includes(kind)).filter((outcome) => "text" in outcome)
      .map(({ text }) => text);
    return clipped(plain([...new Set(texts)].join("\n")), MAX_TEXT) || undefined;
  };
  const block = textOf("block");
  const reason = TAKES_DECISION.includes(event) ? block ?? textOf("ask") : undefined;
  const replacement = outcomes.findLast((outcome) => outcome.kind === "replace-output");
  const specific = {
    permissionDecision: reason && (block ? "deny" : "ask"),
    permissionDecisionReason: reason,
    additionalContext: TAKES_CONTEXT.includes(event) ? textOf("advise", "unchecked") : textOf("advise"),
    // The client ignores a replacement that is not in the tool's own shape.
    updatedToolOutput: replacement && withTexts(payload.tool_response, replacement.output),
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

// The only module that knows which of Claude Code's channels reach the model and the person.
import { clipped, plain } from "../../system/text.ts";
import type { Outcome } from "../../core/outcome.ts";

export interface Reply {
  readonly stdout: string;
  readonly stderr: string;
  readonly code: 0 | 1 | 2;
}

/** Claude Code swaps context over 10,000 characters for a path to a file. */
const MAX_TEXT = 9_000;

/** Events on which context reaches Claude without side effects. At Stop it would continue the turn. */
const TAKES_CONTEXT = ["PreToolUse", "PostToolUse", "UserPromptSubmit"];

/** Merges the outcomes of one event into one reply. A block beats an ask, and texts join per channel. */
export function replyTo(event: string, outcomes: readonly Outcome[]): Reply {
  const textOf = (...kinds: Outcome["kind"][]) => {
    const texts = outcomes.flatMap((outcome) =>
      kinds.includes(outcome.kind) && "text" in outcome ? outcome.text : []
    );
    return clipped(plain([...new Set(texts)].join("\n")), MAX_TEXT) || undefined;
  };
  const block = textOf("block");
  const reason = event === "PreToolUse" ? block ?? textOf("ask") : undefined;
  const context = TAKES_CONTEXT.includes(event) ? textOf("advise", "unchecked") : textOf("advise");
  const json = JSON.stringify({
    systemMessage: textOf("notice", "unchecked"),
    terminalSequence: outcomes.find((outcome) => outcome.kind === "terminal")?.text,
    hookSpecificOutput: (reason ?? context) && {
      hookEventName: event,
      permissionDecision: reason && (block ? "deny" : "ask"),
      permissionDecisionReason: reason,
      additionalContext: context,
    },
  });
  // Deny JSON, stderr and exit 2 together: the refusal holds even if one of them is lost on the way.
  return { stdout: json === "{}" ? "" : json, stderr: block ?? "", code: block ? 2 : 0 };
}

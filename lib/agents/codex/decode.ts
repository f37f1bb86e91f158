// Codex's payloads as Tenter's events.
import type { Agent } from "../../core/agent.ts";
import { attempt } from "../../system/unavailable.ts";
import { textsIn } from "../json_texts.ts";
import { finishedEditsOf, plannedEditsOf } from "../patch.ts";
import { type Decoders, decodeWith, inputOf, type Received, text } from "../payload.ts";
import { decodePrompt, decodeStop, shellCommandOf } from "../turns.ts";
import { ROUTES } from "./routes.ts";

/** Codex does not run such a command. It applies the patch itself, with the events of an edit. */
const PATCH_IN_HEREDOC = /^\s*(cd \S+ *&& *)?apply_?patch *<</;

function patchOf(received: Received): string {
  return inputOf(received, { command: text }).command;
}

/** Codex gives no exit code, and sends nothing after a patch that failed. */
function finishedCall({ tool_use_id, payload }: Received) {
  return {
    callId: tool_use_id,
    failed: false,
    output: textsIn(payload.tool_response),
    outputIsReplaceable: true,
  };
}

const DECODERS: Decoders = {
  "prompt": decodePrompt,
  "before-shell"(received) {
    const command = shellCommandOf(received);
    return { callId: received.tool_use_id, command, isLastEvent: PATCH_IN_HEREDOC.test(command.text) };
  },
  "after-shell": (received) => ({ ...finishedCall(received), command: shellCommandOf(received) }),
  "before-edit": (received) => ({
    callId: received.tool_use_id,
    edits: plannedEditsOf(patchOf(received), received),
  }),
  "after-edit": (received) => ({
    ...finishedCall(received),
    edits: finishedEditsOf(patchOf(received), received),
  }),
  "before-mcp": ({ tool_use_id, tool_name = "", payload }) => ({
    callId: tool_use_id,
    tool: tool_name,
    input: textsIn(payload.tool_input),
  }),
  "after-mcp": (received) => ({ ...finishedCall(received), tool: received.tool_name ?? "" }),
  "stop": decodeStop,
  "compacted": () => ({}),
  "conversation-end": () => ({}),
};

/** A payload's `cwd` is the call's own. The hook's process starts where the conversation did. */
const projectFolder = () => attempt(Deno.cwd);

export const decode: Agent["decode"] = (payload, expected) =>
  decodeWith({ routes: ROUTES, decoders: DECODERS, projectFolder }, { payload, expected });

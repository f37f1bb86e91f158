// Copilot CLI's payloads as Tenter's events.
import * as z from "zod/mini";
import type { Agent } from "../../core/agent.ts";
import type { PlannedEdit } from "../../core/event.ts";
import { textsIn } from "../json_texts.ts";
import { finishedEditsOf, plannedEditsOf } from "../patch.ts";
import {
  type Decoders,
  decodeWith,
  fieldsOf,
  inputOf,
  optional,
  optionalText,
  type Received,
  resolvePath,
  text,
} from "../payload.ts";
import { decodePrompt, decodeStop, shellCommandOf } from "../turns.ts";
import { ROUTES } from "./routes.ts";

const FAILED = /<shellId: \S+ completed with exit code [1-9]\d*>\s*$/;
const STILL_RUNS = /<command (?:started in (?:detached )?background )?with shellId: ([\w.-]+)[^>]*>\s*$/;

function finishedCall(received: Received) {
  const { tool_result: result } = fieldsOf(received, {
    tool_result: optional(z.object({ text_result_for_llm: optionalText })),
  });
  return { failed: false, output: textsIn(result?.text_result_for_llm), outputIsReplaceable: true };
}

function pathOfCall(received: Received): string {
  return resolvePath(received, inputOf(received, { path: text }).path);
}

/** With some models the input of an edit is a patch, and not an object. */
function patchOf({ payload: { tool_input } }: Received): string | undefined {
  return typeof tool_input === "string" ? tool_input : undefined;
}

function plannedEdit(received: Received): PlannedEdit {
  const { file_text, new_str, old_str: removed } = inputOf(received, {
    file_text: optionalText,
    new_str: optionalText,
    old_str: optionalText,
  });
  const how = received.tool_name === "Write" ? "replace" : "edit";
  return { path: pathOfCall(received), how, added: file_text ?? new_str ?? "", removed };
}

const DECODERS: Decoders = {
  "prompt": decodePrompt,
  "before-shell": (received) => ({ command: shellCommandOf(received), isLastEvent: false }),
  "after-shell"(received) {
    const call = finishedCall(received);
    const end = call.output.join("").slice(-1000);
    const backgroundTaskId = STILL_RUNS.exec(end)?.[1];
    return { ...call, failed: FAILED.test(end), command: shellCommandOf(received), backgroundTaskId };
  },
  "before-read": (received) => ({ path: pathOfCall(received) }),
  "before-search"(received) {
    const { paths, glob } = inputOf(received, {
      paths: z.nullish(z.union([text, z.array(text)])),
      glob: z.nullish(text),
    });
    const named = textsIn(paths).map((path) => resolvePath(received, path));
    return { paths: named.length > 0 ? named : [received.cwd], globs: glob ? [glob] : [] };
  },
  "after-read": (received) => ({
    ...finishedCall(received),
    path: received.tool_name === "Read" ? pathOfCall(received) : undefined,
  }),
  "before-edit"(received) {
    const patch = patchOf(received);
    return { edits: patch === undefined ? [plannedEdit(received)] : plannedEditsOf(patch, received) };
  },
  "after-edit"(received) {
    const patch = patchOf(received);
    if (patch !== undefined) return { ...finishedCall(received), edits: finishedEditsOf(patch, received) };
    // Its Write refuses a file that exists.
    const edit = { path: pathOfCall(received), created: received.tool_name === "Write" };
    return { ...finishedCall(received), edits: [edit] };
  },
  "before-mcp": ({ tool_name = "", payload }) => ({ tool: tool_name, input: textsIn(payload.tool_input) }),
  "after-mcp": (received) => ({ ...finishedCall(received), tool: received.tool_name ?? "" }),
  // A subagent's end raises both events.
  "stop": (received) => (received.agent_id ? undefined : decodeStop(received)),
  "subagent-stop": decodeStop,
  "conversation-end": () => ({}),
};

const projectFolder = () => Deno.env.get("COPILOT_PROJECT_DIR");

export const decode: Agent["decode"] = (payload, expected) => {
  // A subagent's events may carry its own id as the conversation's.
  const isOwnId = payload.agent_id !== undefined && payload.agent_id === payload.session_id;
  const withConversation = isOwnId ? { ...payload, session_id: payload.parent_agent_id } : payload;
  return decodeWith({ routes: ROUTES, decoders: DECODERS, projectFolder }, {
    payload: withConversation,
    expected,
  });
};

// Gemini CLI's payloads as Tenter's events.
import * as z from "zod/mini";
import type { Agent } from "../../core/agent.ts";
import type { ShellCommand } from "../../core/event.ts";
import { realPath } from "../../system/files.ts";
import { isObject } from "../../system/objects.ts";
import { textsIn } from "../json_texts.ts";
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

const RESPONSE = optional(z.object({
  llmContent: z.optional(z.unknown()),
  error: optional(z.object({ message: optionalText })),
  returnDisplay: optional(z.object({
    filePath: optionalText,
    originalContent: optionalText,
    isNewFile: optional(z.boolean()),
  })),
}));

function responseOf(received: Received) {
  return fieldsOf(received, { tool_response: RESPONSE }).tool_response ?? {};
}

function finishedCall(received: Received) {
  const { llmContent, error } = responseOf(received);
  // The content is a text, or parts of which some are encoded files.
  const parts = [llmContent].flat().map((part) => (isObject(part) ? part.text : part));
  return { failed: error !== undefined, output: textsIn(error?.message ?? parts), outputIsReplaceable: true };
}

/** The payload's `cwd` does not follow `dir_path`. */
function commandOf(received: Received): ShellCommand {
  const { dir_path } = inputOf(received, { dir_path: z.nullish(text) });
  return shellCommandOf(received, realPath(resolvePath(received, dir_path || ".")));
}

function pathOfCall(received: Received): string {
  return resolvePath(received, inputOf(received, { file_path: text }).file_path);
}

const DECODERS: Decoders = {
  "prompt": decodePrompt,
  "before-shell": (received) => ({ command: commandOf(received), isLastEvent: false }),
  "after-shell"(received) {
    const call = finishedCall(received);
    const output = call.output.join("\n");
    return {
      ...call,
      failed: call.failed || /^Exit Code: [1-9]/m.test(output),
      command: commandOf(received),
      backgroundTaskId: /^Command (?:moved to|is running in) background\W+PID: (\d+)/m.exec(output)?.[1],
    };
  },
  "before-read": (received) => ({ path: pathOfCall(received) }),
  "before-search"(received) {
    const { dir_path, include_pattern, include } = inputOf(received, {
      dir_path: z.nullish(text),
      include_pattern: z.nullish(text),
      include: z.nullish(z.union([text, z.array(text)])),
    });
    return { paths: [resolvePath(received, dir_path || ".")], globs: textsIn([include_pattern, include]) };
  },
  "after-read": (received) => ({
    ...finishedCall(received),
    path: received.tool_name === "read_file" ? pathOfCall(received) : undefined,
  }),
  "before-edit"(received) {
    const { content, new_string, old_string: removed } = inputOf(received, {
      content: optionalText,
      new_string: optionalText,
      old_string: optionalText,
    });
    const how = received.tool_name === "write_file" ? "replace" : "edit";
    return { edits: [{ path: pathOfCall(received), how, added: content ?? new_string ?? "", removed }] };
  },
  "after-edit"(received) {
    const call = finishedCall(received);
    const { filePath, originalContent, isNewFile: created = false } = responseOf(received).returnDisplay ??
      {};
    // Given a relative path that does not exist, the client looks for the file elsewhere in the project.
    const path = filePath ? resolvePath(received, filePath) : pathOfCall(received);
    const edit = { path, created, original: created ? undefined : originalContent };
    return { ...call, edits: call.failed ? [] : [edit] };
  },
  "before-mcp": ({ tool_name = "", payload }) => ({ tool: tool_name, input: textsIn(payload.tool_input) }),
  "after-mcp": (received) => ({ ...finishedCall(received), tool: received.tool_name ?? "" }),
  "stop": decodeStop,
  "conversation-end": () => ({}),
};

const projectFolder = () => Deno.env.get("GEMINI_PROJECT_DIR");

export const decode: Agent["decode"] = (payload, expected) =>
  decodeWith({ routes: ROUTES, decoders: DECODERS, projectFolder }, { payload, expected });

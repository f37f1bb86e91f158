// Claude Code's payloads as Tenter's events. Each schema names only the fields that hooks use.
import * as z from "zod/mini";
import type { Agent } from "../../core/agent.ts";
import type { EventFields, ShellCommand } from "../../core/event.ts";
import { isAbsolute } from "../../system/paths.ts";
import { Unavailable } from "../../system/unavailable.ts";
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
import { ROUTES } from "./routes.ts";

function commandOf(received: Received): ShellCommand {
  const { tool_name, cwd } = received;
  // A Monitor that watches a socket has no command.
  const { command = "" } = inputOf(received, { command: tool_name === "Monitor" ? z.optional(text) : text });
  return { text: command, dialect: tool_name === "PowerShell" ? "powershell" : "bash", cwd };
}

function editedPath(received: Received): string {
  const field = received.tool_name === "NotebookEdit" ? "notebook_path" : "file_path";
  return inputOf(received, { [field]: text })[field];
}

function finishedCall(received: Received) {
  const failed = received.hook_event_name === "PostToolUseFailure";
  const { duration_ms } = fieldsOf(received, { duration_ms: optional(z.number()) });
  const output = textsIn(failed ? received.payload.error : received.payload.tool_response);
  return {
    callId: received.tool_use_id,
    failed,
    milliseconds: duration_ms,
    output,
    outputIsReplaceable: !failed,
  };
}

function stop(received: Received): EventFields["stop"] {
  const { last_assistant_message = "", stop_hook_active = false, background_tasks = [] } = fieldsOf(
    received,
    {
      last_assistant_message: optionalText,
      stop_hook_active: optional(z.boolean()),
      background_tasks: optional(z.array(z.object({ id: optionalText, type: optionalText }))),
    },
  );
  const background = background_tasks.map(({ id, type }) => {
    return { id, kind: type === "shell" || type === "monitor" ? "command" : "agent" } as const;
  });
  return { answer: last_assistant_message, continued: stop_hook_active, background };
}

const DECODERS: Required<Decoders> = {
  "prompt"(received) {
    const { prompt = "" } = fieldsOf(received, { prompt: optionalText });
    if (received.source !== "system" && !prompt.startsWith("<task-notification>")) {
      return { text: prompt, from: "person" };
    }
    return { text: prompt, from: "background", finishedCallId: /<tool-use-id>([^<]+)/.exec(prompt)?.[1] };
  },
  "before-shell": (received) => ({
    callId: received.tool_use_id,
    command: commandOf(received),
    isLastEvent: received.hook_event_name === "PreSkillShellCommand",
  }),
  "after-shell"(received) {
    const { tool_response: response } = fieldsOf(received, {
      tool_response: optional(z.object({ backgroundTaskId: optionalText, taskId: optionalText })),
    });
    const backgroundTaskId = response?.backgroundTaskId ?? response?.taskId;
    return { ...finishedCall(received), command: commandOf(received), backgroundTaskId };
  },
  "before-read": (received) => ({
    callId: received.tool_use_id,
    path: resolvePath(received, inputOf(received, { file_path: text }).file_path),
  }),
  "before-search"(received) {
    const { path, glob, output_mode: mode } = inputOf(received, {
      path: z.nullish(text),
      glob: z.nullish(text),
      output_mode: optionalText,
    });
    // The client splits a glob at spaces, and at commas outside braces.
    const globs = glob?.split(/\s+/).flatMap((part) => (part.includes("{") ? part : part.split(","))) ?? [];
    return {
      callId: received.tool_use_id,
      paths: [resolvePath(received, path ?? ".")],
      globs: globs.filter(Boolean),
      showsNoLines: mode === "count" || mode === "files_with_matches",
    };
  },
  "after-read"(received) {
    const { tool_input: input } = fieldsOf(received, {
      tool_input: optional(z.object({ file_path: optionalText, path: optionalText })),
    });
    const path = input?.file_path ?? input?.path;
    return { ...finishedCall(received), path: path && resolvePath(received, path) };
  },
  "before-edit"(received) {
    const path = resolvePath(received, editedPath(received));
    const { content, new_string, new_source, old_string: removed } = inputOf(received, {
      content: optionalText,
      new_string: optionalText,
      new_source: optionalText,
      old_string: optionalText,
    });
    const how = received.tool_name === "Write" ? "replace" : "edit";
    const added = content ?? new_string ?? new_source ?? "";
    return { callId: received.tool_use_id, edits: [{ path, how, added, removed }] };
  },
  "after-edit"(received) {
    const path = editedPath(received);
    // The client makes it absolute. A guess at its folder could rewrite another file.
    if (!isAbsolute(path)) throw new Unavailable("The event gave a relative path");
    const { tool_response: response } = fieldsOf(received, {
      tool_response: optional(
        z.object({ type: optionalText, originalFile: optionalText, original_file: optionalText }),
      ),
    });
    const original = response?.originalFile ?? response?.original_file;
    const edit = { path: resolvePath(received, path), created: response?.type === "create", original };
    return { ...finishedCall(received), edits: [edit] };
  },
  "before-mcp": ({ tool_use_id, tool_name = "", payload }) => ({
    callId: tool_use_id,
    tool: tool_name,
    input: textsIn(payload.tool_input),
  }),
  "after-mcp": (received) => ({ ...finishedCall(received), tool: received.tool_name ?? "" }),
  "stop": stop,
  "subagent-stop": stop,
  "turn-failed"(received) {
    const fields = fieldsOf(received, { last_assistant_message: optionalText, error: optionalText });
    return { reason: fields.last_assistant_message ?? fields.error ?? "" };
  },
  "interrupted": () => ({}),
  "notification"(received) {
    const { message, notification_type: type = "" } = fieldsOf(received, {
      message: text,
      notification_type: optionalText,
    });
    if (type === "idle_prompt") return { message, reason: "idle" };
    return { message, reason: /success|complete|response/.test(type) ? "news" : "needs-person" };
  },
  "compacted": () => ({}),
  "conversation-end": () => ({}),
};

const projectFolder = () => Deno.env.get("CLAUDE_PROJECT_DIR");

export const decode: Agent["decode"] = (payload, expected) =>
  decodeWith({ routes: ROUTES, decoders: DECODERS, projectFolder }, { payload, expected });

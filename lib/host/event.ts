// Each schema names only the fields that its hooks use, and ignores the rest.
import * as z from "zod/mini";
import { Unavailable } from "../system/unavailable.ts";
import type { Event } from "./envelope.ts";

const maybeText = () => z.optional(z.nullable(z.string()));

function read<T extends z.core.$ZodLooseShape>(event: Event, shape: T) {
  const result = z.object(shape).safeParse(event);
  if (result.success) return result.data;
  throw new Unavailable(`The event's ${result.error.issues[0].path.join(".")} is missing or malformed`);
}

/** One text in a tool call's input. */
export function toolInput(event: Event, { field, optional }: { field: string; optional: boolean }): string {
  const tool_input = z.object({ [field]: optional ? z.optional(z.string()) : z.string() });
  return read(event, { tool_name: z.string(), tool_input }).tool_input[field] ?? "";
}

/** A call of Grep. */
export function grepCall(event: Event): { path?: string | null; glob?: string | null } {
  return read(event, { tool_input: z.object({ path: maybeText(), glob: maybeText() }) }).tool_input;
}

/** What a finished edit replaced. */
export function editResult(event: Event): { created: boolean; original?: string } {
  const response = z.object({ type: maybeText(), originalFile: maybeText(), original_file: maybeText() });
  const { tool_response: found } = read(event, { tool_response: z.optional(z.nullable(response)) });
  return {
    created: found?.type === "create",
    original: found?.originalFile ?? found?.original_file ?? undefined,
  };
}

/** Whether a prompt is a background task waking Claude, and not the person starting a turn. */
export function isWakeUp(event: Event): boolean {
  const { prompt, source } = read(event, { prompt: maybeText(), source: maybeText() });
  return source === "system" || (prompt?.startsWith("<task-notification>") ?? false);
}

/** The end of a turn. */
export function turnEnd(event: Event): { answer: string; continued: boolean; busy: boolean } {
  const stop = read(event, {
    last_assistant_message: maybeText(),
    stop_hook_active: z.optional(z.boolean()),
    background_tasks: z.optional(z.nullable(z.array(z.unknown()))),
  });
  const busy = Boolean(stop.background_tasks?.length);
  return { answer: stop.last_assistant_message ?? "", continued: stop.stop_hook_active ?? false, busy };
}

/** A notification from the client. */
export function notification(event: Event): { message: string; type?: string } {
  const { message, notification_type } = read(event, { message: z.string(), notification_type: maybeText() });
  return { message, type: notification_type ?? undefined };
}

// Prompts, stops and shell commands, which Codex, Gemini CLI and Copilot CLI describe alike.
import * as z from "zod/mini";
import type { EventFields, ShellCommand } from "../core/event.ts";
import { PLATFORM } from "../system/paths.ts";
import { fieldsOf, inputOf, optional, optionalText, type Received, text } from "./payload.ts";

/** Gemini CLI and Copilot CLI hand a stop hook's message back as a prompt. This line tells it from the person's. */
const SIGNATURE = "(This is from Tenter's stop gate, not from the user.)";

/** The message that sends a turn back. */
export function signed(message: string): string {
  return `${message}\n${SIGNATURE}`;
}

/** A prompt. The task that a subagent is given starts no turn. */
export function decodePrompt(received: Received): EventFields["prompt"] | undefined {
  if (received.agent_id) return undefined;
  const { prompt = "" } = fieldsOf(received, { prompt: optionalText });
  if (prompt.includes(SIGNATURE)) return { text: prompt, from: "hook" };
  return { text: prompt, from: prompt.startsWith("<system_notification>") ? "background" : "person" };
}

/** The end of a turn. None of these agents lists what still runs in the background. */
export function decodeStop(received: Received): EventFields["stop"] {
  const fields = fieldsOf(received, {
    last_assistant_message: optionalText,
    prompt_response: optionalText,
    stop_hook_active: optional(z.boolean()),
  });
  const answer = fields.last_assistant_message ?? fields.prompt_response ?? "";
  return { answer, continued: fields.stop_hook_active ?? false, background: [] };
}

/** A call of the shell tool, which is PowerShell on Windows. */
export function shellCommandOf(received: Received, cwd = received.cwd): ShellCommand {
  const { command } = inputOf(received, { command: text });
  return { text: command, dialect: PLATFORM === "windows" ? "powershell" : "bash", cwd };
}

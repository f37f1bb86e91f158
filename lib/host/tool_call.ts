// What a tool call acts on. The schemas take 2 ms to load and have nothing to add about a field that is text,
// so they are loaded for any other call, and say what is wrong with it.
import { realPath } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute } from "../system/paths.ts";
import { type Event, peek } from "./envelope.ts";
import type { Context } from "../core/hook.ts";

async function inputOf(event: Event, field: string, { optional = false } = {}): Promise<string> {
  const text = peek(event, "tool_name") && peek(event.tool_input, field);
  return text ?? (await import("./event.ts")).toolInput(event, { field, optional });
}

/** A call of Bash, Monitor or PowerShell. A Monitor that watches a socket has no command. */
export async function shellCall(event: Event): Promise<{ text: string; dialect: "bash" | "powershell" }> {
  const text = await inputOf(event, "command", { optional: event.tool_name === "Monitor" });
  return { text, dialect: event.tool_name === "PowerShell" ? "powershell" : "bash" };
}

/** The path that a call of Read, Edit, Write or NotebookEdit names. */
export function filePath(event: Event): Promise<string> {
  return inputOf(event, event.tool_name === "NotebookEdit" ? "notebook_path" : "file_path");
}

/** The same as a real path. */
export const realFilePath = memoized(async ({ event, cwd }: Context): Promise<string> =>
  realPath(absolute(cwd, await filePath(event)))
);

import { peek } from "../lib/host/envelope.ts";
import type { Context } from "../lib/host/hook.ts";
import type { Outcome } from "../lib/host/outcome.ts";
import { isSecretOrLink } from "../lib/project/secrets.ts";
import { absolute, isAbsolute } from "../lib/system/paths.ts";

/** Keeps Claude's file tools away from secrets, protected paths and the hook settings. */
export default async function fileGuard(context: Context): Promise<Outcome[]> {
  // The commonest call by far, and only a secret can stop it.
  const read = context.event.tool_name === "Read" && peek(context.event.tool_input, "file_path");
  if (read && isAbsolute(read) && !isSecretOrLink(absolute("/", read))) return [];
  return await (await import("../lib/guard/file_tools.ts")).guardFileTool(context);
}

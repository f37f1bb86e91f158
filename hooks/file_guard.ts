import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { filePath } from "../lib/host/tool_call.ts";
import { isSecretOrLink } from "../lib/secrets/files.ts";
import { absolute, isAbsolute } from "../lib/system/paths.ts";

/** Keeps Claude's file tools away from secrets, protected paths and the hook settings. */
export default async function fileGuard(context: Context): Promise<Outcome[]> {
  // The commonest call by far, and only a secret can stop it.
  const read = context.event.tool_name === "Read" && await filePath(context.event);
  if (read && isAbsolute(read) && !isSecretOrLink(absolute("/", read))) return [];
  return await (await import("../lib/guard/file_tools.ts")).guardFileTool(context);
}

// What is at a path, where "I cannot tell" is an answer of its own and never passes for "nothing".
import { basename } from "@std/path/posix";
import { entriesOf } from "../system/files.ts";
import { parentOf } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";

/** What is at `path` itself: its details, "unreadable" if something may be there, or undefined if nothing is. */
export function presenceAt(path: string): Deno.FileInfo | "unreadable" | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    const isRefused = error instanceof Deno.errors.PermissionDenied ||
      /^(EIO|ESTALE|ENOTCONN)$/.test((error as { code?: string }).code ?? "");
    return isRefused || hasUndecodableName(path) ? "unreadable" : undefined;
  }
}

/** A name that is not UTF-8 is listed with U+FFFD for its odd bytes, and cannot be opened under any spelling. */
function hasUndecodableName(path: string): boolean {
  if (path.includes("\ufffd")) return true;
  // The shell's `$'caf\xe9'` is read as "café".
  const listed = basename(path).replace(/[\x80-\xff]/g, "\ufffd");
  return listed.includes("\ufffd") && entriesOf(parentOf(path)).some(({ name }) => name === listed);
}

/** Whether a folder can be listed, and has nothing in it. */
export function isEmptyFolder(path: string): boolean {
  return attempt(() => [...Deno.readDirSync(path)])?.length === 0;
}

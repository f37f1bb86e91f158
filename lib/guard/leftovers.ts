// Untracked files that hold nothing of their own: what merge tools and editors leave beside a file.
import { lstat } from "../system/files.ts";
import { attempt } from "../system/unavailable.ts";

const MAX_COMPARED_BYTES = 1 << 20;

/** Whether a file is what a merge or a patch left beside another, or a backup with the very same bytes. */
export function isLeftover(path: string): boolean {
  const [, original, suffix] = /^(.+)(\.orig|\.rej|\.bak|\.backup|\.old|~)$/s.exec(path) ?? [];
  if (!original) return false;
  const own = lstat(path);
  const other = lstat(original);
  if (!own?.isFile || !other?.isFile) return false;
  if (suffix === ".orig" || suffix === ".rej") return true;
  if (own.size !== other.size || own.size > MAX_COMPARED_BYTES) return false;
  const [backup, current] = [path, original].map((file) => attempt(() => Deno.readFileSync(file)));
  return backup?.every((byte, index) => byte === current?.[index]) ?? false;
}

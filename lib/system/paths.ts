// Inside Tenter a path is absolute and has forward slashes on every platform: `/a/b`, `C:/a/b`, `//host/share/a`.
import { dirname, normalize } from "@std/path/posix";
import { capped } from "./text.ts";

export type Platform = typeof Deno.build.os;

export const PLATFORM: Platform = Deno.build.os;

/** Turns Windows spellings (`c:\a`, `\\?\C:\a`, Git Bash's `/c/a`) into Tenter's; others stay as they are. */
export function portable(path: string, os: Platform = PLATFORM): string {
  if (os !== "windows") return path;
  return path.replaceAll("\\", "/").replace(/^\/\/\?\/UNC/, "/").replace(/^\/\/\?\//, "")
    .replace(/^(?:\/([a-z])|([a-z]):)(?:\/|$)/i, (_, bash, drive) => `${(bash ?? drive).toUpperCase()}:/`);
}

function volumeOf(path: string, os: Platform): string {
  return (os === "windows" ? /^(?:\w:(?=\/)|\/\/[^/]+\/[^/]+)/ : /^[A-Za-z]:(?=\/)/).exec(path)?.[0] ?? "";
}

/** Whether a path starts at a root or a drive. */
export function isAbsolute(path: string, os: Platform = PLATFORM): boolean {
  return /^(?:[A-Za-z]:)?\//.test(portable(path, os));
}

/** Resolves `path` against the folder `base`, without looking at the disk. */
export function absolute(base: string, path: string, os: Platform = PLATFORM): string {
  const given = portable(path, os);
  const joined = isAbsolute(given, os) ? given : `${base.replace(/\/$/, "")}/${given}`;
  // Most paths are in normal form already, and this is called for thousands.
  if (!/\/\.{0,2}(\/|$)/.test(joined)) return joined;
  const volume = volumeOf(joined, os);
  return volume + normalize(joined.slice(volume.length) || "/").replace(/(?<=.)\/$/, "");
}

/** The folder that holds a path. A root is its own parent. */
export function parentOf(path: string, os: Platform = PLATFORM): string {
  const volume = volumeOf(path, os);
  return volume + dirname(path.slice(volume.length) || "/");
}

/** A folder and every folder above it, nearest first. */
export function ancestry(folder: string): string[] {
  const parent = parentOf(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}

/** A form in which two spellings of one path are equal: Windows and macOS ignore case. */
export function comparable(path: string, os: Platform = PLATFORM): string {
  return os === "windows" || os === "darwin" ? path.toLowerCase() : path;
}

/** `path` as seen from `folder`: "" for the folder itself, undefined if it lies elsewhere. */
export function below(folder: string, path: string, os: Platform = PLATFORM): string | undefined {
  // A command on thousands of files asks this for each pair, so it builds no string to find a no.
  const base = folder.endsWith("/") ? folder.slice(0, -1) : folder;
  const inside = (path[base.length] ?? "/") === "/" && comparable(path, os).startsWith(comparable(base, os));
  return inside ? path.slice(base.length + 1) : undefined;
}

/** Whether `path` is `folder` or lies inside it. */
export function contains(folder: string, path: string): boolean {
  return below(folder, path) !== undefined;
}

/** A path for a message: relative where it lies below `cwd`, and quoted if it would break the line. */
export function shown(path: string, cwd: string): string {
  const short = below(cwd, path) || path;
  // deno-lint-ignore no-control-regex
  return /[\x00-\x1f\x7f-\x9f]/.test(short) ? JSON.stringify(short) : short;
}

/** The first few of some paths, for a message. */
export function listed(paths: readonly string[], cwd: string, limit = 3): string {
  return capped([...new Set(paths)].map((path) => shown(path, cwd)), limit).join(", ");
}

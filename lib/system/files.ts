import { basename } from "@std/path/posix";
import { absolute, ancestry, parentOf, portable } from "./paths.ts";
import { attempt, Unavailable } from "./unavailable.ts";

/** What is at `path`, following links; undefined if nothing is. */
export function stat(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.statSync(path));
}

/** What is at `path` itself, even a broken link; undefined if nothing is. */
export function lstat(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.lstatSync(path));
}

/** The entries of a folder in order of name; none if it cannot be read. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  return attempt(() => [...Deno.readDirSync(folder)])?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? [];
}

/** The text of a regular file without its BOM; undefined if it is missing, unreadable or over `limit` bytes. */
export function textOf(path: string, limit = 1 << 22): string | undefined {
  const info = stat(path);
  if (!info?.isFile || info.size > limit) return undefined;
  return attempt(() => new TextDecoder().decode(Deno.readFileSync(path)));
}

/** A file's text with its BOM. Throws if it is not UTF-8, since writing it back would then change it. */
export function readExactly(path: string): string {
  return decodeExactly(Deno.readFileSync(path));
}

/** Bytes as text that encodes to the same bytes again. */
export function decodeExactly(bytes: Uint8Array): string {
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  if (text === undefined) throw new Unavailable("The file is not UTF-8");
  return text;
}

/** A path with its links resolved, even where its last parts do not exist. */
export function realPath(path: string, hops = 0): string {
  const real = attempt(() => Deno.realPathSync(path));
  if (real !== undefined) return portable(real);
  const parent = parentOf(path);
  if (parent === path) return path;
  const folder = realPath(parent);
  const target = hops < 40 ? attempt(() => Deno.readLinkSync(path)) : undefined;
  return target ? realPath(absolute(folder, target), hops + 1) : absolute(folder, basename(path));
}

/** The first answer that `look` gives for a folder or one above it, going no higher than `top`. */
export function findUp<T>(
  start: string,
  look: (folder: string) => T | undefined | false,
  top?: string,
): T | undefined {
  for (const folder of ancestry(start)) {
    const found = look(folder);
    if (found) return found;
    if (folder === top) break;
  }
}

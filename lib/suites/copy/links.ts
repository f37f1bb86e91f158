// Links and texts that lead to one tree, made to lead to another.
import { realPath, stat } from "../../system/files.ts";
import { absolute, below, contains, parentOf, PLATFORM } from "../../system/paths.ts";
import { literal } from "../layout.ts";

/** A folder, and the folder that stands in for it. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

/** Where a path is after a move. One outside the folder stays. */
export function movedPath(path: string, { from, to }: Move): string {
  const rest = below(from, path);
  if (rest === undefined) return path;
  return rest ? `${to}/${rest}` : to;
}

/** Text in which each path that one of `moves` concerns is moved. An earlier move comes before a later one. */
export function movedText(text: string, moves: readonly Move[]): string {
  const folders = moves.map(({ from }) => `(${from.split("/").map(literal).join("[/\\\\]+")})`);
  const pattern = new RegExp(`(?:${folders.join("|")})(?![\\w.-])`, "g");
  return text.replace(pattern, (_, ...groups) => moves[groups.findIndex(Boolean)].to);
}

/** Makes a link. Windows allows links only to folders without special rights, so a file is copied there. */
export function link(target: string, at: string): void {
  if (PLATFORM !== "windows") return Deno.symlinkSync(target, at);
  if (stat(target)?.isFile) Deno.copyFileSync(target, at);
  else Deno.symlinkSync(target, at, { type: "junction" });
}

/** Repeats the link `original`, which holds `target`. If it leads into the project, the new one leads into the copy. */
export function copyLink(
  target: string,
  { original, at, move }: { original: string; at: string; move: Move },
): void {
  const named = absolute(realPath(parentOf(original)), target);
  const destination = contains(move.from, named) ? named : realPath(named);
  link(contains(move.from, destination) ? movedPath(destination, move) : named, at);
}

/** Copies a small text file, such as a script, with its paths moved. Returns false for any other file. */
export function copyWithMovedPaths(
  path: string,
  { at, moves }: { at: string; moves: readonly Move[] },
): boolean {
  const info = stat(path);
  if (!info?.isFile || info.size > 1 << 20) return false;
  const bytes = Deno.readFileSync(path);
  if (bytes.includes(0)) return false;
  Deno.writeTextFileSync(at, movedText(new TextDecoder().decode(bytes), moves), {
    mode: info.mode ?? undefined,
  });
  return true;
}

// Git finds renames only among what is staged already. As there, half of the lines make one.
import { basename, extname } from "@std/path/posix";
import type { Change } from "../edits/change.ts";

const LEAST_SHARE = 0.5;

/** How many deleted files a new one is compared with, so that the time grows in step with the files. */
const MAX_CANDIDATES = 20;

export interface RenameFinder {
  /** The deleted file that a new one was before, if any. Each is handed out once. */
  takeSourceOf(added: Change): Change | undefined;
  wasRenamed(path: string): boolean;
}

interface DeletedFile {
  readonly change: Change;
  readonly lines: ReadonlySet<string>;
  readonly keys: readonly string[];
}

/** Indexes deleted files by their names and lines. */
export function renameFinder(deleted: readonly Change[]): RenameFinder {
  const index = new Map<string, Set<DeletedFile>>();
  for (const change of deleted) {
    const lines = linesIn(change.befores[0]);
    const file = { change, lines, keys: keysOf(change.path, lines) };
    for (const key of file.keys) index.set(key, (index.get(key) ?? new Set()).add(file));
  }
  const taken = new Set<string>();

  /** The files that share the rarest names and lines with a new one. */
  function candidatesFor(keys: readonly string[]): Set<DeletedFile> {
    const groups = keys.flatMap((key) => index.get(key) ?? []).sort((a, b) => a.size - b.size);
    const candidates = new Set<DeletedFile>();
    for (const group of groups) {
      for (const file of group) if (candidates.add(file).size >= MAX_CANDIDATES) return candidates;
    }
    return candidates;
  }

  return {
    takeSourceOf({ path, after }) {
      if (taken.size === deleted.length) return undefined;
      const lines = linesIn(after);
      const [best] = [...candidatesFor(keysOf(path, lines))]
        .map((file) => ({ file, share: shareOf(lines, file.lines) }))
        .sort((a, b) => b.share - a.share);
      if (!best || best.share < LEAST_SHARE) return undefined;
      for (const key of best.file.keys) index.get(key)!.delete(best.file);
      taken.add(best.file.change.path);
      return best.file.change;
    },
    wasRenamed: (path) => taken.has(path),
  };
}

function linesIn(text: string): Set<string> {
  return new Set(text.split("\n").filter((line) => line.trim()));
}

/** Only files of one type are compared, since they alone have the same tools. */
function keysOf(path: string, lines: ReadonlySet<string>): string[] {
  const extension = extname(path);
  return [basename(path), ...[...lines].map((line) => `${extension}\n${line}`)];
}

function shareOf(lines: ReadonlySet<string>, others: ReadonlySet<string>): number {
  const most = Math.max(lines.size, others.size);
  return most === 0 ? 1 : [...lines].filter((line) => others.has(line)).length / most;
}

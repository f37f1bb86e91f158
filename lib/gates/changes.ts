// Turns the files of a comparison into texts, a portion at a time, so that a large change needs little memory.
import { extname } from "@std/path/posix";
import { type Change, MAX_FILE_MB, textFrom } from "../edits/change.ts";
import { decodeExactly } from "../system/files.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";
import type { ChangedFile, Comparison, FileContents } from "./comparison.ts";
import { type RenameFinder, renameFinder } from "./renames.ts";

const PORTION_BYTES = 8 << 20;
const MAX_RENAMED_BYTES = 1 << 20;

/** A file with its texts. A deleted one is empty after. */
export interface FileChange extends Change {
  readonly added: boolean;
  readonly deleted: boolean;
  readonly renamedFrom?: string;
  readonly personsEdits: readonly Change[];
  readonly encrypted: boolean;
}

/** A file that is not text, is too large, or has no copy of its earlier text. */
export interface UnreadableFile {
  readonly path: string;
  readonly added: boolean;
  readonly deleted: boolean;
  readonly error: unknown;
}

export interface Portion {
  readonly changes: FileChange[];
  readonly unreadable: UnreadableFile[];
}

/** The files that really differ. A renamed file has its old text as its baseline, and counts once. */
export async function* portionsOf(comparison: Comparison): AsyncGenerator<Portion> {
  const present = comparison.files.filter(({ deleted }) => !deleted);
  const deleted = comparison.files.filter(({ deleted, added }) => deleted && !added);
  const renames = await renamesAmong(comparison);
  for (const files of divided(present)) {
    const { changes, unreadable } = await readPortion(files, comparison);
    yield { changes: changes.map((change) => withRename(change, renames)), unreadable };
  }
  for (const files of divided(deleted.filter(({ path }) => !renames.wasRenamed(path)))) {
    yield await readPortion(files, comparison);
  }
}

/** Whether a file is never read. */
export function isTooLarge({ size }: ChangedFile): boolean {
  return size > MAX_FILE_MB << 20;
}

/** Files in portions that can be held in memory. */
export function divided(files: readonly ChangedFile[]): ChangedFile[][] {
  const portions: ChangedFile[][] = [];
  let room = 0;
  for (const file of files) {
    const size = isTooLarge(file) ? 0 : file.size;
    if (size >= room) {
      portions.push([]);
      room = PORTION_BYTES;
    }
    portions.at(-1)!.push(file);
    room -= size;
  }
  return portions;
}

async function readPortion(files: readonly ChangedFile[], comparison: Comparison): Promise<Portion> {
  const tooLarge = new Unavailable(`The file is over the limit of ${MAX_FILE_MB} MB`);
  const unreadable: UnreadableFile[] = files.filter(isTooLarge).map((file) => ({ ...file, error: tooLarge }));
  const readable = files.filter((file) => !isTooLarge(file));
  const changes: FileChange[] = [];
  try {
    const contents = await comparison.read(readable);
    for (const [index, file] of readable.entries()) {
      try {
        const change = changeOf(file, contents[index]);
        if (file.deleted || !change.befores.includes(change.after)) changes.push(change);
      } catch (error) {
        unreadable.push({ ...file, error });
      }
    }
  } catch (error) {
    unreadable.push(...readable.map((file) => ({ ...file, error })));
  }
  return { changes, unreadable };
}

function changeOf({ path, added, deleted }: ChangedFile, contents: FileContents): FileChange {
  if (!deleted && !contents.after) throw new Unavailable("It could not be read");
  if (contents.befores.includes(undefined)) throw new Unavailable("Its earlier text is not known");
  // An earlier version that is no text has no findings to excuse.
  const earlierText = (bytes?: Uint8Array) =>
    attempt(() => textFrom(new TextDecoder().decode(bytes), path)) ?? "";
  return {
    path,
    added,
    deleted,
    befores: [...new Set(contents.befores.map(earlierText))],
    after: deleted ? "" : textFrom(decodeExactly(contents.after!), path),
    personsEdits: (contents.personsEdits ?? [])
      .map(({ before, after }) => ({ path, befores: [earlierText(before)], after: earlierText(after) })),
    encrypted: contents.encrypted ?? false,
  };
}

async function renamesAmong(comparison: Comparison): Promise<RenameFinder> {
  const extensions = new Set(comparison.files.filter(({ added }) => added).map(({ path }) => extname(path)));
  const candidates = comparison.files.filter(({ path, added, deleted, size }) =>
    deleted && !added && size <= MAX_RENAMED_BYTES && extensions.has(extname(path))
  );
  const sources: Change[] = [];
  for (const files of divided(candidates)) sources.push(...(await readPortion(files, comparison)).changes);
  return renameFinder(sources);
}

function withRename(change: FileChange, renames: RenameFinder): FileChange {
  const source = change.added ? renames.takeSourceOf(change) : undefined;
  return source ? { ...change, befores: source.befores, renamedFrom: source.path } : change;
}

// Reads many files before and after, from git and the disk, in a fixed number of calls.
import { extname } from "@std/path/posix";
import { type Change, MAX_FILE_MB, readSource, textFrom } from "../edits/change.ts";
import { blobsOf } from "../git/git.ts";
import { decodeExactly, lstat } from "../system/files.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";

/** Git's output is capped, so files are asked for in portions of this many bytes. */
const PORTION_BYTES = 16 << 20;
const MAX_RENAME_PAIRS = 250_000;

/** A file that may have changed. */
export interface Candidate {
  readonly path: string;
  readonly deleted?: boolean;
  /** The object that holds its new content; without one, the disk does. */
  readonly blob?: string;
  /** Its earlier text, where that is not the first commit's. Null means that it did not exist. */
  readonly before?: string | null;
}

type Changed = Change & { readonly added: boolean };

/** A file that is not text, or too large. */
interface Unreadable {
  readonly path: string;
  readonly added: boolean;
  readonly error: unknown;
}

export interface Changes {
  readonly changed: Changed[];
  readonly deleted: Change[];
  readonly unreadable: Unreadable[];
}

/** The candidates that differ from every one of `commits`. A renamed file has its old text as its baseline. */
export async function changesOf(
  candidates: readonly Candidate[],
  { root, commits }: { root: string; commits: readonly string[] },
): Promise<Changes> {
  const { changed, deleted, unreadable }: Changes = { changed: [], deleted: [], unreadable: [] };
  for (const portion of portionsOf(candidates)) {
    const names = portion.map(({ path, blob }) =>
      sizeOf(path) > MAX_FILE_MB << 20
        ? []
        : [...commits.map((commit) => `${commit}:${below(root, path)}`), ...blob ? [blob] : []]
    );
    const blobs = await blobsOf(root, names.flat());
    let next = 0;
    portion.forEach(({ path, before, ...candidate }, index) => {
      const own = blobs.slice(next, next += names[index].length);
      const stored = own.slice(0, commits.length).map((bytes) => bytes && new TextDecoder().decode(bytes));
      const earlier = (before === undefined ? stored : [before, ...stored.slice(1)]).flatMap((text) =>
        text ?? []
      );
      const befores = [...new Set(earlier.map((text) => attempt(() => textFrom(text, path)) ?? ""))];
      const added = befores.length === 0;
      if (candidate.deleted && !added) deleted.push({ path, befores, after: "" });
      if (candidate.deleted) return;
      try {
        const bytes = candidate.blob ? own[commits.length] : undefined;
        const after = textFrom(bytes ? decodeExactly(bytes) : readSource(path), path);
        if (!befores.includes(after)) changed.push({ path, befores, after, added });
      } catch (error) {
        unreadable.push({ path, added, error });
      }
    });
  }
  return { changed: withRenames(changed, deleted), deleted, unreadable };
}

function sizeOf(path: string): number {
  return lstat(path)?.size ?? 0;
}

function portionsOf(candidates: readonly Candidate[]): Candidate[][] {
  let size = 0;
  const portionOf = ({ path }: Candidate) =>
    Math.floor((size += Math.min(sizeOf(path), MAX_FILE_MB << 20)) / PORTION_BYTES);
  return [...Map.groupBy(candidates, portionOf).values()];
}

/** Git finds renames only among what is staged already. As there, half of the lines make one. */
function withRenames(changed: readonly Changed[], deleted: Change[]): Changed[] {
  const linesIn = (text: string) => new Set(text.split("\n").filter((line) => line.trim()));
  const sources = new Map(deleted.map((change) => [change, linesIn(change.befores[0])]));
  const byText = Map.groupBy(deleted, ({ befores }) => befores[0]);
  const searches = changed.length * deleted.length <= MAX_RENAME_PAIRS;
  return changed.map((change) => {
    if (!change.added || sources.size === 0) return change;
    const lines = linesIn(change.after);
    let [source, best] = [
      byText.get(change.after)?.find((old) => sources.has(old) && extname(old.path) === extname(change.path)),
      0.499,
    ];
    for (const [old, oldLines] of source || !searches ? [] : sources) {
      if (extname(old.path) !== extname(change.path)) continue;
      const share = [...lines].filter((line) => oldLines.has(line)).length /
        Math.max(lines.size, oldLines.size);
      if (share > best) [source, best] = [old, share];
    }
    if (!source) return change;
    sources.delete(source);
    deleted.splice(deleted.indexOf(source), 1);
    return { ...change, befores: source.befores };
  });
}

// Any number of processes may add to the store, or one may prune it. Otherwise a prune could remove a blob that a
// record about to be written names. Each side leaves a marker and then looks for the other's. Markers expire, so
// a killed process blocks nobody for long.
import { entriesOf, lstat } from "../system/files.ts";
import { removeFile, storePath, withFolder } from "./store.ts";

/** A prune stops by itself before its marker expires. */
export const MAX_PRUNE_MS = 3_000;
const PRUNE_MARKER_MS = MAX_PRUNE_MS + 500;
const WRITER_MARKER_MS = 60_000;
const POLL_MS = 20;

let markers = 0;

function mark(path: string): void {
  withFolder(path, () => Deno.writeFileSync(path, new Uint8Array(), { mode: 0o600 }));
}

function isFresh(marker: string, lifetime: number): boolean {
  const marked = lstat(marker)?.mtime?.getTime();
  return marked !== undefined && Math.abs(Date.now() - marked) < lifetime;
}

/** Runs work that adds to the store, after any prune that is under way. */
export async function whileWriting<Result>(work: () => Promise<Result>): Promise<Result> {
  const marker = storePath(`writers/${Deno.pid}-${markers++}`);
  mark(marker);
  try {
    while (isFresh(storePath("pruning"), PRUNE_MARKER_MS)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    return await work();
  } finally {
    removeFile(marker);
  }
}

/** Runs a prune, unless another process is at work in the store. */
export function ifAlone(prune: () => void): void {
  const marker = storePath("pruning");
  if (isFresh(marker, PRUNE_MARKER_MS)) return;
  removeFile(marker);
  Deno.writeFileSync(marker, new Uint8Array(), { mode: 0o600, createNew: true });
  try {
    const writers = entriesOf(storePath("writers")).map(({ name }) => storePath(`writers/${name}`));
    if (writers.some((writer) => isFresh(writer, WRITER_MARKER_MS))) return;
    writers.forEach(removeFile);
    prune();
  } finally {
    removeFile(marker);
  }
}

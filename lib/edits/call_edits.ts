// The files that a call has just edited, each with its earlier text.
import type { Context } from "../core/hook.ts";
import { blobsOf } from "../git/git.ts";
import { realPath } from "../system/files.ts";
import { below } from "../system/paths.ts";

export interface Edit {
  /** A real path. */
  readonly path: string;
  readonly created: boolean;
  /** What the file held before, given the root of its working tree; undefined if that is not known. */
  readonly earlierText: (root: string) => Promise<string | undefined>;
}

/** The edits of a finished call. */
export function editsOf({ event }: Context<"after-edit" | "after-shell">): Promise<Edit[]> {
  if (event.kind !== "after-edit") return Promise.resolve([]);
  return Promise.resolve(
    event.edits.filter(({ deleted }) => !deleted).map(({ created, original, ...edit }) => {
      const path = realPath(edit.path);
      return { path, created, earlierText: async (root) => original ?? await gitCopy(path, root) };
    }),
  );
}

async function gitCopy(path: string, root: string): Promise<string | undefined> {
  const names = ["", "HEAD"].map((commit) => `${commit}:./${below(root, path)}`);
  const bytes = (await blobsOf(root, names).catch(() => [])).find(Boolean);
  return bytes && new TextDecoder().decode(bytes);
}

import { blobsOf } from "../git/git.ts";
import { below } from "../system/paths.ts";
import { replaceFile } from "../system/replace_file.ts";
import { attempt, reasonOf, Unavailable } from "../system/unavailable.ts";
import type { Toolset } from "../tools/toolset.ts";
import { type Change, readSource, savedForm, textFrom } from "./change.ts";
import { mend } from "./mend.ts";

/** A file that a tool call has just written. */
export interface Edit {
  readonly path: string;
  /** The root of its working tree. */
  readonly root: string;
  readonly created: boolean;
  /** What it held before, where the client says. */
  readonly original?: string;
}

/** Mends an edit and, if that changes anything and `mayWrite` agrees, writes the file once. */
export async function mendFile(
  edit: Edit,
  { tools, mayWrite }: { tools: Toolset; mayWrite: () => Promise<boolean> },
): Promise<{ change: Change; written: boolean }> {
  const { path, created } = edit;
  const saved = readSource(path);
  const before = created ? undefined : edit.original ?? await gitCopy(edit);
  const befores = before === undefined ? [] : [attempt(() => textFrom(before, path)) ?? ""];
  const change = { path, befores, after: textFrom(saved, path) };

  // Tools count a lone carriage return as a line break and Tenter does not, so their edits would land wrongly.
  const after = change.after.includes("\r") ? change.after : await mend(change, { ...tools, created });
  if (after === change.after || !await mayWrite()) return { change, written: false };
  try {
    replaceFile(path, savedForm(after, { saved, path }), saved);
  } catch (error) {
    throw new Unavailable(`It needs fixes that could not be written. ${reasonOf(error)}`);
  }
  return { change: { ...change, after }, written: true };
}

async function gitCopy({ path, root }: Edit): Promise<string | undefined> {
  const names = ["", "HEAD"].map((commit) => `${commit}:./${below(root, path)}`);
  const bytes = (await blobsOf(root, names).catch(() => [])).find(Boolean);
  return bytes && new TextDecoder().decode(bytes);
}

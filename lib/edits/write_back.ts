import { blobsOf } from "../git/git.ts";
import { below } from "../system/paths.ts";
import { replaceFile } from "../system/replace_file.ts";
import { linesOf } from "../system/text.ts";
import { attempt, reasonOf, Unavailable } from "../system/unavailable.ts";
import { isNotebook, withCells } from "../tools/notebook.ts";
import { lint } from "../tools/requests.ts";
import type { Toolset } from "../tools/toolset.ts";
import { type Change, textFrom } from "./change.ts";
import { hunksOf } from "./diff.ts";
import { mend } from "./mend.ts";

/** A file that a tool call has just written. */
export interface Edit {
  readonly path: string;
  /** The root of its working tree. */
  readonly root: string;
  /** What it holds now, exactly. */
  readonly saved: string;
  readonly created: boolean;
  /** What it held before, where the client says. */
  readonly original?: string;
}

/** Mends an edit and, if that changes anything and `mayWrite` agrees, writes the file once. */
export async function mendFile(
  edit: Edit,
  { tools, mayWrite }: { tools: Toolset; mayWrite: () => Promise<boolean> },
): Promise<{ change: Change; written: boolean }> {
  const { path, saved, created } = edit;
  const before = created ? undefined : edit.original ?? await gitCopy(edit);
  const befores = before === undefined ? [] : [attempt(() => textFrom(before, path)) ?? ""];
  const change = { path, befores, after: textFrom(saved, path) };

  // Tools count a lone carriage return as a line break and Tenter does not, so their edits would land wrongly.
  const after = change.after.includes("\r") ? change.after : await mend(change, { ...tools, created });
  if (after === change.after) return { change, written: false };
  // The review will need this, and the linter can work while the file is written.
  for (const use of tools.linters) lint(use, { path, text: after });
  if (!await mayWrite()) return { change, written: false };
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

/** A changed text with the BOM and the line endings of the file that it came from. */
export function savedForm(text: string, { saved, path }: { saved: string; path: string }): string {
  const bom = saved.startsWith("\ufeff") ? "\ufeff" : "";
  const old = linesOf(saved.slice(bom.length));
  const asLf = old.map((line) => line.replace(/\r\n$/, "\n"));
  const lines = linesOf(isNotebook(path) ? withCells(asLf.join(""), text) : text);
  if (!saved.includes("\r\n")) return bom + lines.join("");
  // In a file with mixed endings, each line that stays keeps its own.
  const ending = old.filter((line) => line.endsWith("\r\n")).length * 2 >= old.length - 1 ? "\r\n" : "\n";
  let [result, next] = [bom, 0];
  for (const { from, to, start, end } of hunksOf(asLf, lines)) {
    result += old.slice(next, from).join("") + lines.slice(start, end).join("").replaceAll("\n", ending);
    next = to;
  }
  return result + old.slice(next).join("");
}

import { replaceFile } from "../system/replace_file.ts";
import { linesOf } from "../system/text.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { isMarkedGenerated } from "../tools/generated.ts";
import { isNotebook, withCells } from "../tools/notebook.ts";
import { wantsCrlf } from "../tools/runner.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { Change } from "./change.ts";
import { hunksOf } from "./diff.ts";
import { fix } from "./fix.ts";

/** A change, and the file that holds it. */
export interface SavedChange {
  readonly change: Change;
  /** What the file holds, exactly. */
  readonly saved: string;
  readonly created: boolean;
  /** Its earlier text had CRLF line endings. */
  readonly hadCrlf: boolean;
}

/** Fixes a change and, if that alters anything and `mayWrite` agrees, writes the file once. */
export async function fixFile(
  { change, saved, created, hadCrlf }: SavedChange,
  { tools, mayWrite }: { tools: Toolset; mayWrite: () => Promise<boolean> },
): Promise<{ change: Change; written: boolean }> {
  const { path } = change;
  // Tools count a lone carriage return as a line break and Tenter does not, so their edits would land wrongly.
  if (change.after.includes("\r") || isMarkedGenerated(change.after)) return { change, written: false };
  const after = await fix(change, { ...tools, created });
  // A file that never had CRLF keeps its line endings, since git may be what converts them.
  const mayNeedCrlf = (created || hadCrlf) && /(?<!\r)\n/.test(saved);
  const crlf = mayNeedCrlf && !isNotebook(path) && tools.formatter &&
    await wantsCrlf(tools.formatter, { path, text: after }).catch(() => false);
  const content = after === change.after ? saved : savedForm(after, { saved, path });
  const final = crlf ? content.replace(/\r?\n/g, "\r\n") : content;
  if (final === saved || !await mayWrite()) return { change, written: false };
  try {
    replaceFile(path, final, saved);
  } catch (error) {
    throw new Unavailable(`It needs fixes that could not be written. ${reasonOf(error)}`);
  }
  return { change: { ...change, after }, written: true };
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
  let result = bom;
  let next = 0;
  for (const { from, to, start, end } of hunksOf(asLf, lines)) {
    result += old.slice(next, from).join("") + lines.slice(start, end).join("").replaceAll("\n", ending);
    next = to;
  }
  return result + old.slice(next).join("");
}

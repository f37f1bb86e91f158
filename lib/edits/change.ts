import { stat } from "../system/files.ts";
import { decodeExactly } from "../system/replace_file.ts";
import { Unavailable } from "../system/unavailable.ts";
import { flatten, isNotebook, withCells } from "../tools/notebook.ts";
import { hunksOf, linesOf } from "./diff.ts";

/** One file before and after. Its texts have LF line endings and no BOM. */
export interface Change {
  readonly path: string;
  /** None for a new file. A merge has one for each parent, and a finding must be new against all. */
  readonly befores: readonly string[];
  readonly after: string;
}

export const MAX_FILE_MB = 10;

/** A source file exactly as it is saved. */
export function readSource(path: string): string {
  const info = stat(path);
  if (!info?.isFile) throw new Unavailable(info ? "It is not a regular file" : "The file does not exist");
  if (info.size > MAX_FILE_MB << 20) throw new Unavailable(`The file is over the limit of ${MAX_FILE_MB} MB`);
  return decodeExactly(Deno.readFileSync(path));
}

/** The text that checks work on, from a file as it is saved. */
export function textFrom(saved: string, path: string): string {
  const text = saved.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  return isNotebook(path) && text.trim() ? flatten(text) : text;
}

/** The reverse: a changed text with the BOM and the line endings of the file that it came from. */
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

import { readExactly, stat } from "../system/files.ts";
import { Unavailable } from "../system/unavailable.ts";
import { flatten, isNotebook } from "../tools/notebook.ts";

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
  return readExactly(path);
}

/** The text that checks work on, from a file as it is saved. */
export function textFrom(saved: string, path: string): string {
  const text = saved.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  return isNotebook(path) && text.trim() ? flatten(text) : text;
}

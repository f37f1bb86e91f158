// Guards against a formatter that exits with 0 and prints something other than the source, or only its start.
import { Unavailable } from "../system/unavailable.ts";
import type { Formatted, ResolvedTool, Source } from "./tool.ts";

/** What a formatter printed, in the form that sources have. Throws if it is not the source, formatted. */
export function verifiedOutput(
  result: Formatted,
  { tool, source }: { tool: ResolvedTool; source: Source },
): Formatted {
  if (typeof result !== "string" || result === source.text) return result;
  const text = result.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  // Given a path, rustfmt prints it above the text.
  const hasBanner = text.includes(source.path) && !source.text.includes(source.path);
  if (!hasBanner && isSameFile(source.text, text)) return text;
  throw new Unavailable(`${tool.row.name} printed something other than the formatted file`, "setup");
}

function isSameFile(source: string, formatted: string): boolean {
  // Most formatting changes only spaces and punctuation, and then both ends of a file read as they did.
  const letters = (text: string) => text.replace(/[^0-9A-Za-z\x80-\uffff]+/g, "");
  const start = (text: string) => letters(text.slice(0, 4000)).slice(0, 200);
  const end = (text: string) => letters(text.slice(-4000)).slice(-200);
  const endsAgree = start(source) === start(formatted) && end(source) === end(formatted);
  if (endsAgree && formatted.length > source.length * 0.9) return true;
  const before = letters(source);
  const after = letters(formatted);
  if (before === after) return true;
  // Of the end, a formatter drops only the zeros of a number such as 1.50.
  if (before.startsWith(after)) return after !== "" && /^0+$/.test(before.slice(after.length));
  const wordsIn = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const old = wordsIn(source);
  const kept = wordsIn(formatted);
  return [...old].filter((word) => kept.has(word)).length > old.size / 2;
}

// Callers ask about one text at a time. Questions asked together go to the tool in one run, and no text is
// sent twice, so a commit of 200 files starts a linter as often as an edit of one.
import { memoized } from "../system/memoized.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Finding, Formatted, ResolvedTool, Source } from "./tool.ts";

/** Turns a function of many texts into one of a single text, whose calls are gathered and remembered. */
export function batched<T>(
  ask: (sources: readonly Source[], use: ResolvedTool) => Promise<T[]>,
): (use: ResolvedTool, source: Source) => Promise<T> {
  const answersFor = memoized((_: string) => new Map<string, Promise<T>>());
  const waiting = new Map<string, { sources: Source[]; answers: Promise<T[]> }>();
  return (use, source) => {
    const key = [use.tool.name, use.folder, use.program, use.flags, use.oversized && source.path].join("\0");
    const known = answersFor(`${key}\0${source.path}`);
    if (known.has(source.text)) return known.get(source.text)!;
    if (!waiting.has(key)) {
      const sources: Source[] = [];
      waiting.set(key, {
        sources,
        answers: Promise.resolve().then(() => (waiting.delete(key), ask(sources, use))),
      });
    }
    const { sources, answers } = waiting.get(key)!;
    const index = sources.push(source) - 1;
    const answer = answers.then(({ [index]: own }) => {
      // A text that a formatter has produced is formatted.
      if (typeof own === "string" && !known.has(own)) known.set(own, Promise.resolve(own));
      return own;
    });
    // A question asked ahead of need may never be awaited.
    answer.catch(() => {});
    known.set(source.text, answer);
    return answer;
  };
}

/** A linter's findings for a text. */
export const lint = batched<Finding[]>((sources, use) => use.tool.lint!(sources, use));

/** A text as its formatter would have it. */
export const format = batched<Formatted>(async (sources, use) =>
  (await use.tool.format!(sources, use)).map((result, index) =>
    trusted(result, { use, source: sources[index] })
  )
);

/** Whether its formatter would leave a text as it is. A no may be about the line endings alone. */
export async function isFormatted(use: ResolvedTool, source: Source): Promise<boolean> {
  return await (use.tool.isFormatted?.(source, use) ??
    format(use, source).then((text) => text === source.text));
}

/** Lines of a text as its formatter would have them. */
export async function formatLines(
  source: Source,
  options: { use: ResolvedTool; first: number; last: number },
): Promise<Formatted> {
  return trusted(await options.use.tool.formatLines!(source, options), { use: options.use, source });
}

/** Guards against a formatter that exits with 0 and prints something other than the source, or only its start. */
function trusted(result: Formatted, { use, source }: { use: ResolvedTool; source: Source }): Formatted {
  if (typeof result !== "string" || result === source.text) return result;
  const text = result.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  if (isSameFile(source.text, text)) return text;
  throw new Unavailable(`${use.tool.name} printed something other than the formatted file`, "setup");
}

function isSameFile(source: string, formatted: string): boolean {
  // Most formatting changes only spaces and punctuation, and then both ends of a file read as they did.
  const letters = (text: string) => text.replace(/[^0-9A-Za-z\x80-\uffff]+/g, "");
  const start = (text: string) => letters(text.slice(0, 4000)).slice(0, 200);
  const end = (text: string) => letters(text.slice(-4000)).slice(-200);
  const endsAgree = start(source) === start(formatted) && end(source) === end(formatted);
  if (endsAgree && formatted.length > source.length * 0.9) return true;
  const [before, after] = [source, formatted].map(letters);
  if (before === after) return true;
  // Of the end, a formatter drops only the zeros of a number such as 1.50.
  if (before.startsWith(after)) return after !== "" && /^0+$/.test(before.slice(after.length));
  const [old, kept] = [source, formatted].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  return [...old].filter((word) => kept.has(word)).length > old.size / 2;
}

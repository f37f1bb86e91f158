// Callers ask about one text at a time. Questions asked together go to the tool in one run, and no text is
// sent twice, so a commit of 200 files starts a linter as often as an edit of one.
import { memoized } from "../system/memoized.ts";
import type { ToolRow } from "./catalog/row.ts";
import type { ResolvedTool, Source } from "./tool.ts";

interface Batch<T> {
  readonly sources: Source[];
  readonly answers: Promise<T[]>;
}

/** The questions for one tool with one set of settings. */
interface Queue<T> {
  /** The answers so far, by path and text. */
  readonly known: (path: string) => Map<string, Promise<T>>;
  waiting?: Batch<T>;
}

/**
 * Turns a function of many texts into one of a single text, whose calls are gathered and remembered.
 * `implied` gives a further text, and its answer, that an answer makes known.
 */
export function batched<T>(
  ask: (sources: readonly Source[], tool: ResolvedTool) => Promise<T[]>,
  implied?: (answer: T) => { text: string; answer: T } | undefined,
): (tool: ResolvedTool, source: Source) => Promise<T> {
  const queueOf = memoized((_row: ToolRow) =>
    memoized((_settings: string): Queue<T> => ({ known: memoized((_path: string) => new Map()) }))
  );

  function startBatch(queue: Queue<T>, tool: ResolvedTool): Batch<T> {
    const sources: Source[] = [];
    const answers = Promise.resolve().then(() => {
      queue.waiting = undefined;
      return ask(sources, tool);
    });
    return { sources, answers };
  }

  return (tool, source) => {
    const { row, ...settings } = tool;
    const queue = queueOf(row)(JSON.stringify(settings));
    const known = queue.known(source.path);
    if (known.has(source.text)) return known.get(source.text)!;
    const { sources, answers } = queue.waiting ??= startBatch(queue, tool);
    const index = sources.push(source) - 1;
    const answer = answers.then((all) => {
      const further = implied?.(all[index]);
      if (further && !known.has(further.text)) known.set(further.text, Promise.resolve(further.answer));
      return all[index];
    });
    known.set(source.text, answer);
    return answer;
  };
}

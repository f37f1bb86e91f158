// Text that may be secret travels through pipes, variables and files as a mark, so that the call at which it
// would come out can be told from the calls that only pass it on.
import { SECRET, UNKNOWN } from "../../shell/markers.ts";
import type { Revealed } from "./revealed.ts";

/** What a mark stands for. */
export type Marked =
  /** `text` is what is really there, and `secret` the part of it that must not be seen. */
  | { readonly kind: "text"; readonly text: string; readonly secret: string; readonly revealed: Revealed }
  /** Heads a listing, and stays with it until a filter has taken its values out or picked some of its lines. */
  | { readonly kind: "file"; readonly path: string }
  | { readonly kind: "listing"; readonly revealed: Revealed };

/** Stands in for a value that cannot be looked up, so that filters can be tried on it. */
export const SOME_VALUE = "q7Zk2Wv9Xj4Qm8Vz3Kx6Jw5Zq1Yv0Bn7";

const MARK = new RegExp(`${UNKNOWN}${SECRET}(\\d+)${SECRET}`, "g");

const marked: Marked[] = [];

/** A new mark. To the rest of the shell's reading it is unknown text. */
export function markFor(meaning: Marked): string {
  return `${UNKNOWN}${SECRET}${marked.push(meaning) - 1}${SECRET}`;
}

/** What the marks in a text stand for. */
export function marksIn(text: string): Marked[] {
  if (!text.includes(SECRET)) return [];
  return [...text.matchAll(MARK)].map(([, index]) => marked[Number(index)]).filter(Boolean);
}

/** A text as it really is. */
export function unmarked(text: string): string {
  return text.replace(MARK, (_, index) => {
    const meaning = marked[Number(index)];
    return meaning?.kind === "text" ? meaning.text : "";
  });
}

/** A mark for a variable's value, or for the line `text` that holds it. */
export function variableMark(revealed: Revealed & { kind: "variable" }, text?: string): string {
  const value = revealed.value ?? SOME_VALUE;
  const password = /^[\w+]+:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.[1];
  return markFor({ kind: "text", text: text ?? value, secret: password ?? value, revealed });
}

// The texts in a tool's result, whatever its shape.
import { isObject } from "../system/objects.ts";

const ENCODED: readonly unknown[] = ["image", "audio", "pdf"];

/** A JSON value with each of its texts replaced, in order. Images and other encoded files are not text. */
function mapTexts(value: unknown, replace: (text: string) => string): unknown {
  if (typeof value === "string") return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace));
  if (!isObject(value) || ENCODED.includes(value.type) || value.isImage === true) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, replace)]));
}

/** Every text in a JSON value, in order. */
export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}

/** A JSON value with other texts in place of those that `textsIn` gave. */
export function withTexts(value: unknown, texts: readonly string[]): unknown {
  let next = 0;
  return mapTexts(value, () => texts[next++]);
}

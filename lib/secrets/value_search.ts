// Finds known values in a text, in the forms that programs print them in.
import type { NamedValue } from "./known_values.ts";
import { nameBefore, type SecretMatch, startsWord } from "./shapes.ts";
import { isRandom, isWordLike } from "./values.ts";

/** Of a value that was shortened with an ellipsis, this many characters give too much away. */
const TELLING_PART = 8;

/** How many characters of a shortened value are looked for on each side of its ellipsis. */
const NEAR = 200;

/** A shorter value counts only as a word of its own. */
const DISTINCT_LENGTH = 12;

/** The places of some values in a text. They may overlap. */
export function valuesIn(text: string, known: readonly NamedValue[]): SecretMatch[] {
  const matches: SecretMatch[] = [];
  const nearEllipses = textNearEllipses(text);
  for (const [value, entries] of Map.groupBy(known, ({ value }) => value)) {
    const names = entries.map(({ name }) => name);
    const add = (start: number, end: number) => {
      const assignedTo = names.length > 1 ? nameBefore(text, start) : "";
      matches.push({
        start,
        end,
        name: names.includes(assignedTo) ? assignedTo : names[0],
        evidence: "value",
      });
    };
    // A key has dozens of lines, and programs do not encode them one by one.
    for (const form of names[0] === "private-key" ? [value] : formsOf(value)) {
      for (const start of offsetsOf(form, text)) {
        const end = start + form.length;
        if (standsAsSecret(text, { start, end, names })) add(start, end);
      }
    }
    const ends = [value.slice(0, TELLING_PART), value.slice(-TELLING_PART)];
    if (value.length >= 2 * TELLING_PART && ends.some((end) => nearEllipses.includes(end))) {
      for (const [start, end] of shortenedIn(text, value)) add(start, end);
    }
  }
  return matches;
}

/** The little of a text in which a shortened value can be, so that all of it is not searched twice more for each. */
function textNearEllipses(text: string): string {
  const pieces = text.split(/\.\.\.|…/);
  if (pieces.length === 1) return "";
  return pieces.map((piece) => (piece.length > 2 * NEAR ? piece.slice(0, NEAR) + piece.slice(-NEAR) : piece))
    .join("\n");
}

/** A value as it is, in JSON, in a URL and in base64. */
function formsOf(value: string): Set<string> {
  const inJson = JSON.stringify(value).slice(1, -1);
  const forms = new Set([
    value,
    inJson,
    // Go escapes these too, and so do docker, kubectl and terraform.
    inJson.replace(/[&<>]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
    encodeURIComponent(value.toWellFormed()),
  ]);
  if (value.length >= DISTINCT_LENGTH && /^[ -~]+$/.test(value)) {
    // Base64 takes three bytes at a time, so a value has three forms. Their ends depend on what is next to it.
    for (const before of ["", " ", "  "]) {
      const encoded = btoa(before + value);
      forms.add(encoded.slice(Math.ceil(before.length * 4 / 3), Math.floor((before + value).length * 4 / 3)));
    }
  }
  return forms;
}

function offsetsOf(part: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) offsets.push(at);
  return offsets;
}

function standsAsSecret(
  text: string,
  { start, end, names }: { start: number; end: number; names: readonly string[] },
): boolean {
  const before = text[start - 1] ?? "";
  const after = text[end] ?? "";
  const isInsideWord = /[A-Za-z\d]/.test(after) || !startsWord(text, start);
  if (end - start < DISTINCT_LENGTH && isInsideWord) return false;
  if (!isWordLike(text.slice(start, end))) return true;
  // A password that is a word is hidden where it is one, and stays where it is only that word.
  const assignedTo = nameBefore(text, start);
  return (before === ":" && after === "@") || names.includes(assignedTo) || /passw|secret/i.test(assignedTo);
}

/** Test runners print a long value as `Zq7Qm2Xc9L...T8zKw3Hn5B`. */
function shortenedIn(text: string, value: string): [start: number, end: number][] {
  const parts: [number, number][] = [];
  for (const start of offsetsOf(value.slice(0, TELLING_PART), text)) {
    let length = TELLING_PART;
    while (length < value.length && text[start + length] === value[length]) length++;
    if (/^(\.\.\.|…)/.test(text.slice(start + length, start + length + 3))) {
      parts.push([start, start + length]);
    }
  }
  for (const at of offsetsOf(value.slice(-TELLING_PART), text)) {
    const end = at + TELLING_PART;
    let length = TELLING_PART;
    while (length < value.length && text[end - length - 1] === value.at(-length - 1)) length++;
    const start = end - length;
    if (/(\.\.\.|…)$/.test(text.slice(Math.max(0, start - 3), start))) parts.push([start, end]);
  }
  // A prefix such as `sk_live_...` is how manuals write any key of the kind.
  return parts.filter(([start, end]) => isRandom(text.slice(start, end)));
}

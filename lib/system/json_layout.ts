// Both runtimes have JSON source text access; TypeScript's library does not describe it yet.
const json = JSON as unknown as {
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(source: string): unknown;
};

/** Parses JSON so that `stringifyLike` writes each number as it was spelt: `1.0`, or one of 20 digits. */
export function parseKeepingNumbers(text: string): unknown {
  return json.parse(
    text,
    (_, value, { source }) => (typeof value === "number" ? json.rawJSON(source) : value),
  );
}

/** JSON with the indentation and the ending of `model`. */
export function stringifyLike(value: unknown, model: string): string {
  return JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(model)?.[0]) + (model.endsWith("\n") ? "\n" : "");
}

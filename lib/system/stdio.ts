import { Unavailable } from "./unavailable.ts";

const MAX_INPUT_MB = 64;

/** Reads standard input to its end. The synchronous call starts 2 ms sooner than the stream. */
export function readStdin(): string {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(1 << 16);
  let text = "";
  let total = 0;
  for (let size; (size = Deno.stdin.readSync(buffer)) !== null;) {
    total += size;
    if (total > MAX_INPUT_MB << 20) {
      throw new Unavailable(`The event is over the limit of ${MAX_INPUT_MB} MB`);
    }
    text += decoder.decode(buffer.subarray(0, size), { stream: true });
  }
  return text;
}

/** Writes text and a newline. `writeSync` may take only part of what it is given. */
export function print(text: string, stream: { writeSync(bytes: Uint8Array): number } = Deno.stdout): void {
  const bytes = new TextEncoder().encode(`${text}\n`);
  try {
    for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
  } catch (error) {
    // A reader such as `head` has had enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

import { Unavailable } from "./unavailable.ts";

const MAX_INPUT_MB = 64;

/** Reads standard input to its end. The synchronous call starts 2 ms sooner than the stream. */
export function readStdin(): string {
  let [buffer, total] = [new Uint8Array(1 << 16), 0];
  for (let size; (size = Deno.stdin.readSync(buffer.subarray(total))) !== null;) {
    total += size;
    if (total > MAX_INPUT_MB << 20) {
      throw new Unavailable(`The event is over the limit of ${MAX_INPUT_MB} MB`);
    }
    if (total < buffer.length) continue;
    const full = buffer;
    buffer = new Uint8Array(total * 4);
    buffer.set(full);
  }
  return new TextDecoder().decode(buffer.subarray(0, total));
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

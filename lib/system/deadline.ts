import { Unavailable } from "./unavailable.ts";

let deadline = { at: Infinity, seconds: 0 };

const late = () => new Unavailable(`It did not finish in ${deadline.seconds} s`, "timeout");

/** Gives this process a deadline. The promise rejects when it passes. */
export function setDeadline(seconds: number): Promise<never> {
  deadline = { at: Date.now() + seconds * 1000, seconds };
  return new Promise((_, reject) => setTimeout(() => reject(late()), seconds * 1000));
}

/** Throws once the deadline has passed. A loop that never waits must call this, since no timer can interrupt it. */
export function checkTime(): void {
  if (Date.now() > deadline.at) throw late();
}

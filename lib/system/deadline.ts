// The time by which this process must have answered. It needs no timer: every wait is for a child, whose own
// deadline is capped by this one, and every long loop checks it.
import { Unavailable } from "./unavailable.ts";

let deadline = { at: Infinity, seconds: 0 };

export function setDeadline(seconds: number): void {
  deadline = { at: Date.now() + seconds * 1000, seconds };
}

/** Throws once the deadline has passed, and otherwise returns the seconds that are left. */
export function checkTime(): number {
  const left = (deadline.at - Date.now()) / 1000;
  if (left <= 0) throw new Unavailable(`It did not finish in ${deadline.seconds} s`, "timeout");
  return left;
}

/**
 * A check could not run. It is neither a pass nor a finding. A `setup` fault stays until a person mends it,
 * so it is told once; the others concern one file or one run.
 */
export class Unavailable extends Error {
  constructor(message: string, readonly fault: "setup" | "timeout" | "input" = "input") {
    super(message);
  }
}

/** One line that says what went wrong, without a stack trace. */
export function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n")[0].slice(0, 400);
}

/** The result of `action`, or undefined if it throws: for look-ups where failure means "not there". */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

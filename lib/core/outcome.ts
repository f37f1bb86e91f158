import { reasonOf, Unavailable } from "../system/unavailable.ts";

/** What the log keeps of an outcome. */
interface Logged {
  readonly rule: string;
  readonly subject: string;
}

/** What a hook has to say. A pass is no outcome at all, and nothing ever answers "allow". */
export type Outcome =
  /** For the person only: once per conversation for each `once`. */
  | { readonly kind: "notice"; readonly text: string; readonly once?: string }
  /** Context for Claude. At Stop, it keeps the turn going. */
  | { readonly kind: "advise"; readonly text: string } & Partial<Logged>
  | { readonly kind: "ask" | "block"; readonly text: string } & Logged
  /** A check did not run. Claude and the person are told: once per conversation for each `once`. */
  | { readonly kind: "unchecked"; readonly text: string; readonly once?: string } & Logged
  /** For the log only: a file was rewritten, or a hook that stays silent could not do its job. */
  | { readonly kind: "fixed" | "failed" } & Logged
  /** The texts that the model gets in place of a finished call's `output`, in the same order. */
  | { readonly kind: "replace-output"; readonly output: readonly string[] }
  /** An escape sequence for the person's terminal. */
  | { readonly kind: "terminal"; readonly text: string };

/** The outcome for something that could not be checked. */
export function unchecked(subject: string, error: unknown): Outcome {
  const fault = error instanceof Unavailable ? error.fault : "error";
  const reason = reasonOf(error).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
  const text = `Tenter could not check ${subject}: ${reason}`;
  return { kind: "unchecked", text, rule: fault, subject, once: fault === "setup" ? reason : undefined };
}

/** The outcome for a mistake in a config file. */
export function configProblem(message: string): Outcome {
  const text = `Tenter could not use its config: ${message}`;
  return { kind: "unchecked", text, once: text, rule: "config", subject: message };
}

/** The same outcome, told even if it was told before. */
export function everyTime(outcome: Outcome): Outcome {
  return outcome.kind === "unchecked" ? { ...outcome, once: undefined } : outcome;
}

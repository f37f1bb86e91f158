import { capped } from "../system/text.ts";

/** Something that a change broke. */
export interface Problem {
  readonly rule: "syntax" | "lint" | "format" | "conflict" | "secret" | "types" | "tests";
  readonly text: string;
  /** The same for as long as the problem is, wherever its line moves. */
  readonly identity: string;
  readonly path?: string;
  readonly line?: number;
}

/** Something that could not be checked. `subject` completes "Tenter could not check". */
export interface Gap {
  readonly subject: string;
  readonly error: unknown;
  /** It is not worth repeating at every commit. */
  readonly once?: boolean;
}

/** Problems as lines for Claude: at most 15 findings, then the test failures. */
export function problemLines(problems: readonly Problem[]): string[] {
  const findings = problems.filter(({ rule }) => rule !== "tests").map(({ text }) => text);
  const failures = problems.filter(({ rule }) => rule === "tests").map(({ text }) => text);
  return [...capped(findings), ...capped(failures, 3)];
}

/** What the log keeps of problems. */
export function rulesOf(problems: readonly Problem[]): string {
  return [...new Set(problems.map(({ rule }) => rule))].join(",");
}

/** Whether a problem keeps its file from being read as code at all. */
export function isFatal({ rule }: Problem): boolean {
  return rule === "syntax" || rule === "conflict";
}

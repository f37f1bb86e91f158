import type { Gap, Problem } from "./problem.ts";

export interface TypeResult {
  readonly label: string;
  readonly paths: readonly string[];
  readonly problems: readonly Problem[];
  readonly gap?: Gap;
  readonly summary?: string;
  readonly sawOtherCode?: boolean;
  /** It did not run, because the repository is not trusted. */
  readonly isWithheld?: boolean;
}

export function checkTypes(..._: unknown[]): Promise<TypeResult[]> {
  return Promise.resolve([]);
}

import { stepsOf } from "../lib/effects/programs/programs.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";

/** Refuses a commit that has new lint findings, drift, conflict markers, a secret or a failing test. */
export default async function commitGate(context: Context<"before-shell">): Promise<Outcome[]> {
  const steps = stepsOf(context.event.command);
  if (!steps.some(({ effects }) => effects.some(({ kind }) => kind === "commit"))) return [];

  return await (await import("../lib/gates/commit_check.ts")).checkCommits(steps, context);
}

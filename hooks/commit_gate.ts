import { stepsOf } from "../lib/effects/programs/programs.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { shellCall } from "../lib/host/tool_call.ts";

/** Refuses a commit that has new lint findings, drift, conflict markers, a secret or a failing test. */
export default async function commitGate(context: Context): Promise<Outcome[]> {
  const steps = stepsOf({ ...await shellCall(context.event), cwd: context.cwd });
  if (!steps.some(({ effects }) => effects.some(({ kind }) => kind === "commit"))) return [];

  return await (await import("../lib/gates/commit_check.ts")).checkCommits(steps, context);
}

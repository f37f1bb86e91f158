import { trace } from "../lib/guard/trace.ts";
import { shellCall } from "../lib/host/event.ts";
import type { Context } from "../lib/host/hook.ts";
import { everyTime, type Outcome, unchecked } from "../lib/host/outcome.ts";

/** Refuses a commit that has new lint findings, drift, conflict markers, a secret or a failing test. */
export default async function commitGate(context: Context): Promise<Outcome[]> {
  const { command, dialect } = shellCall(context.event);
  const steps = trace(command, { cwd: context.cwd, dialect });
  if (!steps.some(({ effects }) => effects.some(({ kind }) => kind === "commit"))) return [];

  const [{ commitsIn }, { checkCommit }] = await Promise.all([
    import("../lib/gates/commit.ts"),
    import("../lib/gates/commit_check.ts"),
  ]);
  const outcomes: Outcome[] = [];
  for (const commit of commitsIn(steps)) {
    outcomes.push(
      ...await checkCommit(commit, context).catch((
        error,
      ) => [everyTime(unchecked("the commit", error))]),
    );
    const { bypass } = commit.last;
    if (bypass) {
      outcomes.push({
        kind: "notice",
        text: `Claude used ${bypass} to skip git's own hooks. Tenter's checks still apply.`,
      });
    }
  }
  return outcomes;
}

import { recordEvent } from "../lib/checkpoints/record.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";

type StopGateContext = Context<"stop" | "subagent-stop" | "prompt" | "after-edit" | "after-shell">;

/** Takes the checkpoints that it needs during a turn, and at its end reports the problems that the turn caused. */
export default async function stopGate(context: StopGateContext): Promise<Outcome[]> {
  const { event } = context;
  if (event.kind !== "stop" && event.kind !== "subagent-stop") {
    await recordEvent(context);
    return [];
  }
  // This hook runs after every call, which must not wait for the linters' and test runners' code to load.
  const { endTurn } = await import("./stop_gate_turn.ts");
  return await endTurn(context as Context<"stop" | "subagent-stop">);
}

import type { ShellCommand } from "../core/event.ts";
import type { Configs } from "../config/config.ts";
import type { Context } from "../core/hook.ts";
import { configProblem, type Outcome } from "../core/outcome.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { judge, refusal, type Violation } from "./judge.ts";
import { noteOrigins } from "./origins.ts";
import { policyOf } from "./policy.ts";
import { stepsOf } from "../effects/programs/programs.ts";
import type { World } from "./rule.ts";
import { RULES } from "./rules/rules.ts";

type Surroundings = Omit<World, "policy" | "earlier">;

/** Reads a shell command and judges it. */
export async function examine(
  command: ShellCommand,
  surroundings: Surroundings,
): Promise<{ steps: Step[]; findings: Violation[] }> {
  const steps = stepsOf(command);
  const policy = policyOf(surroundings.configs, "bash-guard");
  return { steps, findings: await judge(steps, { ...surroundings, rules: RULES, policy }) };
}

/** The guard's answer to a shell command. What it lets through is noted as Claude's own work. */
export async function guardCommand(command: ShellCommand, context: Context): Promise<Outcome[]> {
  const { steps, findings: [worst] } = await examine(command, context);
  if (worst?.verdict !== "deny") await remember(steps.flatMap(({ effects }) => effects), context);
  const chained = new Set(steps.filter(({ call }) => !call.writers).map(({ call }) => call.text)).size > 1;
  return [...unknownRules(context.configs).map(configProblem), ...worst ? [refusal(worst, { chained })] : []];
}

async function remember(effects: readonly Effect[], context: Context): Promise<void> {
  noteOrigins(effects, context);
  const moves = effects.filter((effect) => effect.kind === "move");
  if (moves.length === 0) return;
  const { noteParking } = await import("./loss.ts");
  const world = { ...context, policy: policyOf(context.configs, "bash-guard"), earlier: [] };
  for (const move of moves) await noteParking(move, world);
}

/** A message for each rule id that config names and no rule has. */
export function unknownRules(configs: Configs): string[] {
  const policies = [policyOf(configs, "bash-guard"), policyOf(configs, "file-guard")];
  const known = [...RULES, ...policies[0].custom].map(({ id = "custom" }) => id);
  const unknown = new Set(policies.flatMap(({ named }) => named).filter((id) => !known.includes(id)));
  return [...unknown].map((id) =>
    `tenter.jsonc: unknown rule "${id}" in "rules"; tenter explain --rules lists them`
  );
}

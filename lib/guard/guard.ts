import type { Configs } from "../config/config.ts";
import type { Project } from "../project/project.ts";
import type { State } from "../store/state.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Step } from "./effect.ts";
import { type Finding, judge } from "./judge.ts";
import { policyOf } from "./policy.ts";
import { RULES } from "./rules/rules.ts";
import { trace } from "./trace.ts";

const MAX_COMMAND_MB = 16;

/** Reads a shell command and judges it. */
export async function guard(
  { command, dialect }: { command: string; dialect: "bash" | "powershell" },
  { cwd, project, configs, state }: { cwd: string; project: Project; configs: Configs; state: State },
): Promise<{ steps: Step[]; findings: Finding[] }> {
  if (command.length > MAX_COMMAND_MB << 20) {
    throw new Unavailable(`The command is over the limit of ${MAX_COMMAND_MB} MB`);
  }
  const steps = trace(command, { cwd, dialect });
  const policy = policyOf(configs, "bash-guard");
  return { steps, findings: await judge(steps, { rules: RULES, cwd, project, configs, state, policy }) };
}

/** A message for each rule id that config names and no rule has. */
export function unknownRules(configs: Configs): string[] {
  if (![configs.user, configs.project].some((config) => config["bash-guard"] ?? config["file-guard"])) {
    return [];
  }
  const policies = [policyOf(configs, "bash-guard"), policyOf(configs, "file-guard")];
  const known = [...RULES, ...policies[0].custom].map(({ id = "custom" }) => id);
  const unknown = new Set(policies.flatMap(({ named }) => named).filter((id) => !known.includes(id)));
  return [...unknown].map((id) =>
    `tenter.jsonc: unknown rule "${id}" in "rules"; tenter explain --rules lists them`
  );
}

import type { Effect } from "../effects/effect.ts";
import { stepsWithScripts } from "../effects/programs/programs.ts";
import { isReadOnly } from "../effects/summary.ts";
import { judgeSteps } from "../guard/guard.ts";
import { policyOf } from "../guard/policy.ts";
import { describeCall, describeLoss } from "../guard/refusal.ts";
import { RULES } from "../guard/rules/rules.ts";
import { readable } from "../shell/markers.ts";
import { realPath } from "../system/files.ts";
import { portable } from "../system/paths.ts";
import { print } from "../system/stdio.ts";
import { commandLine, oneLine } from "../system/text.ts";
import { type CliCommand, configuredProject, type Request } from "./command.ts";

export const EXPLAIN: CliCommand = {
  name: "explain",
  operands: { usage: "'COMMAND'", most: 1 },
  summary: "Show how the guard reads and judges a command, without running it",
  flags: { rules: "List the rules instead", powershell: "Read it as PowerShell", json: "For scripts" },
  run: explain,
};

/** Shows how the guard reads and judges a command, or lists its rules. */
async function explain({ operands: [command], has }: Request): Promise<number> {
  const { project, configs } = await configuredProject();
  const show = (data: unknown, lines: string[]) =>
    print(readable(has("json") ? JSON.stringify(data, null, 2) : lines.join("\n")));

  if (has("rules")) {
    const policy = policyOf(configs, "bash-guard");
    const own = policy.custom.map((rule) => ({ ...rule, summary: rule.message }));
    const rules = [...RULES, ...own].map((rule) => ({
      id: rule.id,
      verdict: policy.verdictOf(rule),
      summary: rule.summary,
    }));
    show(rules, rules.map(({ id, verdict, summary }) => `${id.padEnd(21)}${verdict.padEnd(6)}${summary}`));
    return 0;
  }
  if (command === undefined) throw new Error("Give a command in quotes, or --rules");

  const world = { cwd: realPath(portable(Deno.cwd())), project, configs };
  const dialect = has("powershell") ? "powershell" : "bash";
  const steps = await stepsWithScripts({ text: command, dialect, cwd: world.cwd });
  const violations = await judgeSteps(steps, world);
  const asksInDoubt = policyOf(configs, "bash-guard").doubt !== undefined && !isReadOnly(steps);
  const verdict = violations[0]?.verdict ?? (asksInDoubt ? "ask" : "pass");
  const commands = steps.map(({ call, effects }) => ({
    argv: [call.file, ...call.args],
    cwd: call.scope.cwd,
    effects,
  }));
  const rules = violations.map(({ rule, verdict, loss, instead, call }) => ({
    id: rule,
    verdict,
    command: call && describeCall(call),
    loss: describeLoss(loss, world.cwd),
    paths: loss.paths,
    refs: loss.refs,
    instead,
  }));
  show({ verdict, commands, rules }, [
    "Commands:",
    ...commands.flatMap(({ argv, cwd, effects }) => [
      `  ${typed(argv)}${cwd === world.cwd ? "" : `  (in ${cwd})`}`,
      ...effects.map((effect) => `    ${describe(effect)}`).filter((line) => line.trim()),
    ]),
    ...rules.length > 0 ? ["Rules:"] : [],
    ...rules.map(({ id, verdict, loss, instead }) =>
      `  ${id} (${verdict}): ${oneLine(loss, 300)}${instead ? `. ${instead}.` : ""}`
    ),
    `Verdict: ${verdict}`,
  ]);
  return 0;
}

/** A call as a shell would need it typed. A redirect's operator is not quoted. */
function typed(argv: readonly string[]): string {
  return oneLine(commandLine(argv).replace(/^'([<>]+)'/, "$1"), 200);
}

function describe(effect: Effect): string {
  if (effect.kind === "query") return /\w/.test(effect.text) ? `query ${oneLine(effect.text, 100)}` : "";
  const details = [
    "how" in effect && `(${effect.how})`,
    "path" in effect && effect.path,
    "branch" in effect && effect.branch,
    "pathspecs" in effect && effect.pathspecs.join(" "),
    "to" in effect && effect.to && `to ${effect.to}`,
  ];
  return oneLine([effect.kind, ...details].filter(Boolean).join(" "), 200);
}

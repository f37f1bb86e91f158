import { isObject } from "../system/objects.ts";
import { loadConfigs, skippedBy } from "../config/config.ts";
import { isEnabled } from "../config/protection.ts";
import type { Diagnosis } from "../doctor/diagnosis.ts";
import { auditHandler } from "../doctor/audit.ts";
import {
  checkClient,
  checkReach,
  checkRegistration,
  checkSwitches,
  managedSettings,
} from "../doctor/setup.ts";
import { auditStructure } from "../doctor/structure.ts";
import { checkTools } from "../doctor/tools.ts";
import { tryHandlers } from "../doctor/trial.ts";
import { unknownRules } from "../guard/guard.ts";
import { handlersIn, settingsOf } from "../agents/settings.ts";
import { ownHandlers } from "../agents/registration.ts";
import { managedFolder } from "../system/folders.ts";
import { print } from "../system/stdio.ts";
import { counted, plain } from "../system/text.ts";
import { survey } from "../tools/survey.ts";
import { type CliCommand, currentProject, type Request } from "./command.ts";

const COLOURS = { ok: 32, info: 36, problem: 31 };

export const DOCTOR: CliCommand = {
  name: "doctor",
  summary: "Try every registered handler, and audit all other hooks by reading them",
  flags: { json: "For CI" },
  run: doctor,
};

/** Checks Tenter's set-up by running it, and everyone else's hooks by reading them. */
async function doctor({ has, manifest }: Request): Promise<number> {
  const project = currentProject();
  const configs = await loadConfigs(project);
  const [files, managed] = [settingsOf(project), managedSettings(managedFolder())];
  const ours = [...files, ...managed].flatMap(ownHandlers);
  const theirs = files.flatMap(handlersIn)
    .filter(({ handler }) =>
      typeof handler.command === "string" && !ours.some((own) => own.handler === handler)
    );
  const skips = [
    Deno.env.get("TENTER_SKIP"),
    ...files.map(({ data: { env } }) => isObject(env) && env.TENTER_SKIP),
  ];
  const skipped = skips.flatMap(skippedBy);
  const named = manifest.hooks.map(({ name }) => name).filter((name) =>
    ours.some(({ hooks }) => hooks.includes(name))
  );
  const active = named.filter((name) => isEnabled(configs, name) && !skipped.includes(name));

  const services = await survey({ project, configs });
  const ruff = services.find(({ use, version }) => use.tool.name === "ruff" && version)?.use.program;
  const mistakes = [...configs.problems.map(({ message }) => message), ...unknownRules(configs)];
  const found: Diagnosis[] = [
    await checkClient(),
    ...checkRegistration(ours, files),
    ...checkReach(ours, { manifest, project }),
    ...checkSwitches({ managed: ours.some(({ file }) => managed.includes(file)) ? [] : managed, files }),
    ...await tryHandlers(ours, { project, ruff }),
    ...named.filter((name) => !active.includes(name)).map(switchedOff),
    ...mistakes.map((message): Diagnosis => ({ level: "problem", id: "config", message })),
    ...await checkTools(services, project.root),
    ...files.flatMap(auditStructure),
    ...theirs.flatMap((registered) => auditHandler(registered, { project, ours: active })),
  ];

  const problems = found.filter(({ level }) => level === "problem").length;
  const verdict = problems === 0 ? "All is well." : `${counted(problems, "problem")}.`;
  if (has("json")) print(JSON.stringify({ ok: problems === 0, findings: found }, null, 2));
  else print([...found.map(describe), "", verdict].join("\n"));
  return problems === 0 ? 0 : 1;
}

function switchedOff(hook: string): Diagnosis {
  return { level: "info", id: "switched-off", message: `${hook} is switched off by config or TENTER_SKIP.` };
}

const coloured = Deno.stdout.isTerminal() && !Deno.env.get("NO_COLOR");

function describe({ level, file, place, message, fix }: Diagnosis): string {
  const label = coloured ? `\x1b[${COLOURS[level]}m${level.padEnd(8)}\x1b[0m` : level.padEnd(8);
  const lines = [[file, place].filter(Boolean).join(": "), message, fix && `Fix: ${fix}`];
  return `${label} ${plain(lines.filter(Boolean).join(`\n${" ".repeat(9)}`))}`;
}

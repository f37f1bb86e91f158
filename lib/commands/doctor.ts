import { ownHandlers } from "../agents/own_handlers.ts";
import { handlersIn, type SettingsFile, settingsOf } from "../agents/settings.ts";
import { SETUPS } from "../agents/setups.ts";
import { type Configs, loadConfigs, skippedBy } from "../config/config.ts";
import { isEnabled } from "../config/protection.ts";
import { auditHandler } from "../doctor/audit.ts";
import { checkClient } from "../doctor/client.ts";
import { checkLanguages, notePreCommit, noteSlowCheckers } from "../doctor/coverage.ts";
import type { Diagnosis } from "../doctor/diagnosis.ts";
import { checkEntries, type Installation, notInstalled } from "../doctor/setup.ts";
import { auditStructure, checkSyntax } from "../doctor/structure.ts";
import { checkManagedSwitches, checkSwitches, managedSettings } from "../doctor/switches.ts";
import { checkTools } from "../doctor/tools.ts";
import { tryHandlers } from "../doctor/trial.ts";
import { unknownRules } from "../guard/guard.ts";
import { managedFolder } from "../system/folders.ts";
import { isObject } from "../system/objects.ts";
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
  const managed = managedSettings(managedFolder());
  const agents = SETUPS.map((setup): Installation => {
    const files = settingsOf({ setup, project });
    const handlers = [...files, ...setup.name === "claude" ? managed : []].flatMap(ownHandlers);
    return { setup, project, manifest, files, handlers };
  });
  const [claude, ...others] = agents;
  const installed = agents.filter(({ handlers }) => handlers.length > 0);
  const usesClaude = installed.length === 0 || installed.includes(claude);
  const services = await survey({ project, configs });
  const ruff = services.find(({ tool, version }) => tool.row.name === "ruff" && version)?.tool.program;

  const found: Diagnosis[] = usesClaude ? [await checkClient(), ...checkManaged(claude, managed)] : [];
  if (installed.length === 0) found.push(notInstalled(claude.files), ...checkSwitches(claude));
  for (const installation of installed) {
    found.push(...checkEntries(installation), ...checkSwitches(installation));
    found.push(...await tryHandlers({ ...installation, ruff }));
  }
  const switchedOff = new Set(installed.flatMap((installation) => hooksSwitchedOff(installation, configs)));
  const mistakes = [...configs.problems.map(({ message }) => message), ...unknownRules(configs)];
  found.push(
    ...[...switchedOff].map(noteSwitchedOff),
    ...mistakes.map((message): Diagnosis => ({ level: "problem", id: "config", message })),
    ...await checkTools(services, project.root),
    ...await checkLanguages({ project, configs }),
    ...noteSlowCheckers({ project, configs }),
    ...await notePreCommit(project),
    ...claude.files.flatMap(auditStructure),
    ...others.flatMap(({ files, setup }) => files.flatMap((file) => checkSyntax(file, setup.title))),
    ...await auditOtherHooks(claude, switchedOff),
  );

  const problems = found.filter(({ level }) => level === "problem").length;
  const verdict = problems === 0 ? "All is well." : `${counted(problems, "problem")}.`;
  if (has("json")) print(JSON.stringify({ ok: problems === 0, findings: found }, null, 2));
  else print([...found.map(describe), "", verdict].join("\n"));
  return problems === 0 ? 0 : 1;
}

/** An organisation's switches do not stop the hooks that it registers itself. */
function checkManaged({ handlers }: Installation, managed: readonly SettingsFile[]): Diagnosis[] {
  return handlers.some(({ file }) => managed.includes(file)) ? [] : checkManagedSwitches(managed);
}

function hooksSwitchedOff({ manifest, files, handlers }: Installation, configs: Configs): string[] {
  const fromSettings = files.map(({ data: { env } }) => isObject(env) && env.TENTER_SKIP);
  const skipped = [Deno.env.get("TENTER_SKIP"), ...fromSettings].flatMap(skippedBy);
  return manifest.hooks.map(({ name }) => name)
    .filter((name) => handlers.some(({ hooks }) => hooks.includes(name)))
    .filter((name) => !isEnabled(configs, name) || skipped.includes(name));
}

function noteSwitchedOff(hook: string): Diagnosis {
  return { level: "info", id: "switched-off", message: `${hook} is switched off by config or TENTER_SKIP.` };
}

async function auditOtherHooks(
  { files, handlers, project }: Installation,
  switchedOff: ReadonlySet<string>,
): Promise<Diagnosis[]> {
  const ours = handlers.flatMap(({ hooks }) => hooks).filter((name) => !switchedOff.has(name));
  const theirs = files.flatMap(handlersIn)
    .filter(({ entry }) => typeof entry.command === "string" && !handlers.some((own) => own.entry === entry));
  return (await Promise.all(theirs.map((handler) => auditHandler(handler, { project, ours })))).flat();
}

function describe({ level, file, place, message, fix }: Diagnosis): string {
  const isColoured = Deno.stdout.isTerminal() && !Deno.env.get("NO_COLOR");
  const label = isColoured ? `\x1b[${COLOURS[level]}m${level.padEnd(8)}\x1b[0m` : level.padEnd(8);
  const lines = [[file, place].filter(Boolean).join(": "), message, fix && `Fix: ${fix}`];
  return `${label} ${plain(lines.filter(Boolean).join(`\n${" ".repeat(9)}`))}`;
}

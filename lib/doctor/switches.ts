// Settings that stop every hook from running.
import { parse as parseToml } from "smol-toml";
import { type AgentInProject, readSettings, type SettingsFile } from "../agents/settings.ts";
import type { OffSwitch } from "../agents/setup.ts";
import { entriesOf, textOf } from "../system/files.ts";
import { isObject } from "../system/objects.ts";
import { attempt } from "../system/unavailable.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";

/** The settings files of Claude Code's that an organisation manages, strongest first. */
export function managedSettings(folder: string): SettingsFile[] {
  const stem = `${folder}/managed-settings`;
  const dropIns = entriesOf(`${stem}.d`).map(({ name }) => `${stem}.d/${name}`).filter((path) =>
    path.endsWith(".json")
  );
  return [...dropIns.reverse(), `${stem}.json`].map((path) => readSettings(path));
}

/** The switches that are off in an agent's own settings. */
export function checkSwitches({ setup, project }: AgentInProject): Diagnosis[] {
  return setup.offSwitches(project).flatMap((offSwitch) => {
    const { key, value } = offSwitch;
    const message = `${key.join(".")} is ${value}, so ${setup.title} runs no hook.`;
    return findingFor(offSwitch, { message, fix: "Remove it." });
  });
}

/** The switches with which an organisation stops the person's hooks. */
export function checkManagedSwitches(managed: readonly SettingsFile[]): Diagnosis[] {
  const paths = managed.map(({ path }) => path);
  const fix = "Ask your administrator to register Tenter there.";
  return [
    ...findingFor({ paths, key: ["disableAllHooks"], value: true }, {
      message: "Managed settings have disableAllHooks, so no hook runs.",
      fix: "Ask your administrator to remove it.",
    }),
    ...findingFor({ paths, key: ["allowManagedHooksOnly"], value: true }, {
      message: "Managed settings allow only managed hooks (allowManagedHooksOnly), so yours do not run.",
      fix,
    }),
  ];
}

function findingFor(
  { paths, key, value }: OffSwitch,
  words: Pick<Diagnosis, "message" | "fix">,
): Diagnosis[] {
  const valueIn = ({ data }: SettingsFile) =>
    key.reduce<unknown>((parent, name) => (isObject(parent) ? parent[name] : undefined), data);
  const file = paths.map(readAnyFormat).find((file) => valueIn(file) !== undefined);
  if (!file || valueIn(file) !== value) return [];
  return [{ level: "problem", id: "hooks-disabled", ...placeIn(file, key), ...words }];
}

function readAnyFormat(path: string): SettingsFile {
  if (!path.endsWith(".toml")) return readSettings(path, { allowsComments: true });
  return { path, data: attempt(() => parseToml(textOf(path) ?? "")) ?? {} };
}

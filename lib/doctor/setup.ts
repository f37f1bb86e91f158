// Whatever keeps Tenter's own hooks from running, or makes them run twice.
import { tenterIn } from "../settings/entries.ts";
import { enablesPlugin, readSettings, type Registered, type SettingsFile } from "../settings/files.ts";
import { entriesOf } from "../system/files.ts";
import { run } from "../system/process.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";

/** The first client with each field that Tenter's entries and replies use. */
const FIELDS = {
  if: "2.1.85",
  args: "2.1.139",
  terminalSequence: "2.1.141",
  "additionalContext at Stop": "2.1.163",
};

/** The settings files that an organisation manages. */
export function managedSettings(folder: string): SettingsFile[] {
  const dropIns = entriesOf(`${folder}/managed-settings.d`).map(({ name }) => `managed-settings.d/${name}`);
  return [...dropIns.filter((name) => name.endsWith(".json")).reverse(), "managed-settings.json"].map((
    name,
  ) => readSettings(`${folder}/${name}`));
}

/** Switches that stop hooks from running. Both lists have their strongest file first. */
export function checkSwitches(
  { managed, files }: { managed: readonly SettingsFile[]; files: readonly SettingsFile[] },
): Diagnosis[] {
  const switches = [
    {
      key: "disableAllHooks",
      among: [...managed, ...files],
      message: "disableAllHooks is set, so no hook runs.",
      fix: "Remove it.",
    },
    {
      key: "allowManagedHooksOnly",
      among: managed,
      message: "Managed settings allow only managed hooks (allowManagedHooksOnly), so yours do not run.",
      fix: "Ask your administrator to register Tenter there.",
    },
  ];
  return switches.flatMap(({ key, among, ...text }) => {
    const file = among.find(({ data }) => key in data);
    return file?.data[key] === true
      ? { level: "problem", id: "hooks-disabled", ...placeIn(file, [key]), ...text }
      : [];
  });
}

/** Whether Tenter is registered, and only once. */
export function checkRegistration(ours: readonly Registered[], files: readonly SettingsFile[]): Diagnosis[] {
  const plugin = files.find(enablesPlugin);
  if (ours.length === 0) {
    return [
      plugin
        ? {
          level: "info",
          id: "plugin",
          file: plugin.path,
          message: "Tenter runs as a plugin, whose handlers are not tried here.",
        }
        : {
          level: "problem",
          id: "not-installed",
          message: "Tenter is not registered for this project.",
          fix: "Run tenter install.",
        },
    ];
  }
  const uses = ours.flatMap((own) =>
    tenterIn(own.handler)!.hooks.map((hook) => ({ own, key: `${own.event} ${hook} ${own.handler.if}` }))
  );
  const [first, second] = [...Map.groupBy(uses, ({ key }) => key).values()].find((same) => same.length > 1) ??
    [];
  if (!second && !plugin) return [];
  const { file, at } = (second ?? uses[0]).own;
  const message = `Tenter is registered twice, here and ${
    second ? `in ${first.own.file.path}` : "as a plugin"
  }, so hooks can run twice and race.`;
  return [{
    level: "problem",
    id: "double-registration",
    ...placeIn(file, at),
    message,
    fix: "Keep one: tenter uninstall takes --project and --user.",
  }];
}

/** Whether the client on PATH knows the fields that Tenter uses. */
export async function checkClient(): Promise<Diagnosis> {
  const version = /\d+\.\d+\.\d+/.exec(
    (await run(["claude", "--version"]).catch(() => undefined))?.stdout ?? "",
  )?.[0];
  if (!version) {
    return { level: "info", id: "client", message: "claude is not on PATH, so its version is not known." };
  }
  const rank = (version: string) =>
    version.split(".").reduce((rank, part) => rank * 10_000 + Number(part), 0);
  const lacking = Object.entries(FIELDS).filter(([, since]) => rank(version) < rank(since));
  if (lacking.length === 0) return { level: "ok", id: "client", message: `Claude Code ${version}` };
  const message = `Claude Code ${version} is too old: it lacks ${
    lacking.map(([field]) => field).join(", ")
  }.`;
  return { level: "problem", id: "old-client", message, fix: `Update it to ${lacking.at(-1)![1]} or later.` };
}

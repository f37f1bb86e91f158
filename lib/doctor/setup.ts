// Whatever keeps Tenter's own hooks from running, or makes them run twice.
import { type Route, ROUTES } from "../agents/claude/routes.ts";
import { handlersFor } from "../core/handlers.ts";
import type { Manifest } from "../core/hook.ts";
import type { Project } from "../project/project.ts";
import {
  enablesPlugin,
  installFor,
  readSettings,
  type SettingsFile,
  settingsPath,
} from "../agents/settings.ts";
import type { Own } from "../agents/registration.ts";
import { entriesOf } from "../system/files.ts";
import { run } from "../system/process.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { matchesTool } from "./names.ts";

/** The first client with each field that Tenter's entries and replies use. */
const FIELDS = {
  if: "2.1.85",
  args: "2.1.139",
  terminalSequence: "2.1.141",
  "additionalContext at Stop": "2.1.163",
};

/** The settings files that an organisation manages. */
export function managedSettings(folder: string): SettingsFile[] {
  const stem = `${folder}/managed-settings`;
  const dropIns = entriesOf(`${stem}.d`).map(({ name }) => `${stem}.d/${name}`);
  return [...dropIns.filter((path) => path.endsWith(".json")).reverse(), `${stem}.json`].map(readSettings);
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
export function checkRegistration(ours: readonly Own[], files: readonly SettingsFile[]): Diagnosis[] {
  const plugin = files.find(enablesPlugin);
  if (ours.length === 0 && plugin) {
    const message = "Tenter runs as a plugin, whose handlers are not tried here.";
    return [{ level: "info", id: "plugin", file: plugin.path, message }];
  }
  if (ours.length === 0) {
    const message = "Tenter is not registered for this project.";
    return [{ level: "problem", id: "not-installed", message, fix: "Run tenter install." }];
  }
  const uses = ours.flatMap((own) =>
    own.hooks.map((hook) => ({ own, key: `${own.event} ${hook} ${own.handler.if}` }))
  );
  const [first, second] = [...Map.groupBy(uses, ({ key }) => key).values()].find((same) => same.length > 1) ??
    [];
  if (!second && !plugin) return [];
  const { file, at } = (second ?? uses[0]).own;
  const other = second ? `in ${first.own.file.path}` : "as a plugin";
  const message = `Tenter is registered twice, here and ${other}, so hooks can run twice and race.`;
  return [{
    level: "problem",
    id: "double-registration",
    ...placeIn(file, at),
    message,
    fix: "Keep one: tenter uninstall takes --project and --user.",
  }];
}

/** Handlers of ours that the client would not start when it should. */
export function checkReach(
  ours: readonly Own[],
  { manifest, project }: { manifest: Manifest; project: Project },
): Diagnosis[] {
  const shared = ours.find(({ file }) => file.path === settingsPath("project", project));
  const found: Diagnosis[] = ours.flatMap(({ file, at, event, matcher, hooks }) => {
    const routes = handlersFor(manifest, hooks).flatMap((handler) => ROUTES[handler.event]);
    const reaches = (route: Route) =>
      route.event === event &&
      (!route.matcher || route.matcher === matcher || matchesTool(matcher, route.matcher.split("|")[0]));
    if (routes.some(reaches)) return [];
    const message = `${hooks.join(" ")} is registered for an event or matcher that keeps it from its work.`;
    return {
      level: "problem",
      id: "wrong-registration",
      ...placeIn(file, at),
      message,
      fix: `Run ${installFor(file, project)} again.`,
    };
  });
  if (!shared || project.start === project.root) return found;
  const message = "Claude Code ignores this file when it starts in this subfolder, so no hook runs.";
  return [...found, {
    level: "problem",
    id: "subfolder",
    file: shared.file.path,
    message,
    fix: `Start it in ${project.root}.`,
  }];
}

/** Whether the client on PATH knows the fields that Tenter uses. */
export async function checkClient(): Promise<Diagnosis> {
  const result = await run(["claude", "--version"]).catch(() => undefined);
  const version = result?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) {
    return { level: "info", id: "client", message: "claude is not on PATH, so its version is not known." };
  }
  const rank = (version: string) =>
    version.split(".").reduce((rank, part) => rank * 10_000 + Number(part), 0);
  const lacking = Object.entries(FIELDS).filter(([, since]) => rank(version) < rank(since));
  if (lacking.length === 0) return { level: "ok", id: "client", message: `Claude Code ${version}` };
  const fields = lacking.map(([field]) => field).join(", ");
  const message = `Claude Code ${version} is too old: it lacks ${fields}.`;
  return { level: "problem", id: "old-client", message, fix: `Update it to ${lacking.at(-1)![1]} or later.` };
}

// Whatever in the entries keeps Tenter's own hooks from running, or makes them run twice.
import { hooksNewerThan } from "../agents/choices.ts";
import { isOlder, type OwnHandler, versionOfEntries } from "../agents/own_handlers.ts";
import type { Route } from "../agents/routes.ts";
import {
  type AgentInProject,
  commandFor,
  enablesPlugin,
  scopeOf,
  type SettingsFile,
} from "../agents/settings.ts";
import type { EventKind } from "../core/event.ts";
import type { Manifest } from "../core/hook.ts";
import { VERSION } from "../system/version.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { matchesTool } from "./names.ts";

/** Tenter as one agent has it. */
export interface Installation extends AgentInProject {
  readonly manifest: Manifest;
  readonly files: readonly SettingsFile[];
  readonly handlers: readonly OwnHandler[];
}

/** An event at which a handler starts, and those of its hooks that have work there. */
export interface Duty {
  readonly handler: OwnHandler;
  readonly kind: EventKind;
  readonly hooks: readonly string[];
}

/** When the agent starts each handler, and what for. */
export function dutiesOf({ handlers, setup, manifest }: Installation): Duty[] {
  const routes = Object.entries(setup.routes) as [EventKind, readonly Route[]][];
  return handlers.flatMap((handler) => {
    const reached = routes.filter(([, ways]) => ways.some((route) => takesRoute(handler, route)));
    return reached.map(([kind]) => {
      const listening = manifest.hooks.filter(({ name, on }) =>
        handler.hooks.includes(name) && on.includes(kind)
      );
      return { handler, kind, hooks: listening.map(({ name }) => name) };
    }).filter(({ hooks }) => hooks.length > 0);
  });
}

function takesRoute({ event, matcher }: OwnHandler, route: Route): boolean {
  const mainTool = route.matcher?.split("|")[0].replace(/\.[*+]/g, "sample");
  return event === route.event && (!mainTool || matchesTool(matcher, mainTool));
}

/** Everything that is wrong with an installation's entries, or worth knowing about them. */
export function checkEntries(installation: Installation): Diagnosis[] {
  const checks = [checkDuplicates, checkStrays, checkGaps, checkStartFolder, checkVersion, noteTrustStep];
  return checks.flatMap((check) => check(installation));
}

/** Entries whose flags differ are from different files of another agent, and only one set of them does the work. */
function checkDuplicates(installation: Installation): Diagnosis[] {
  const uses = dutiesOf(installation).flatMap(({ handler, kind, hooks }) =>
    hooks.map((hook) => ({
      handler,
      key: [handler.event, kind, hook, handler.entry.if, handler.flags].join(),
    }))
  );
  const [first, second] =
    [...Map.groupBy(uses, ({ key }) => key).values()].find(({ length }) => length > 1) ?? [];
  if (!second && !installation.files.some(enablesPlugin)) return [];
  const { file, at } = second?.handler ?? installation.handlers[0];
  const other = second ? `in ${first.handler.file.path}` : "as a plugin";
  return [{
    level: "problem",
    id: "double-registration",
    ...placeIn(file, at),
    message: `Tenter is registered twice, here and ${other}, so hooks can run twice and race.`,
    fix: "Keep one: tenter uninstall takes --project and --user.",
  }];
}

/** Handlers that start only when their hooks have nothing to do. */
function checkStrays(installation: Installation): Diagnosis[] {
  const working = new Set(dutiesOf(installation).map(({ handler }) => handler));
  return installation.handlers.filter((handler) => !working.has(handler)).map(({ file, at, hooks }) => ({
    level: "problem",
    id: "wrong-registration",
    ...placeIn(file, at),
    message: `${hooks.join(" ")} is registered for an event or matcher that keeps it from its work.`,
    fix: `Run ${commandFor(file, installation)} again.`,
  }));
}

/** Hooks that lack a handler for one of their events. Entries of another version need only each hook's first. */
function checkGaps(installation: Installation): Diagnosis[] {
  const { manifest, setup, handlers } = installation;
  const duties = dutiesOf(installation);
  const isCurrent = versionOfEntries(handlers) === VERSION;
  return manifest.hooks.flatMap(({ name, on }): Diagnosis[] => {
    const own = duties.filter(({ hooks }) => hooks.includes(name));
    const needed = on.filter((kind) => setup.routes[kind]).slice(0, isCurrent ? undefined : 1);
    const missing = needed.filter((kind) => !own.some((duty) => duty.kind === kind));
    if (own.length === 0 || missing.length === 0) return [];
    const routes = missing.map((kind) => setup.routes[kind]![0]);
    const events = routes.map(({ event, matcher }) => (matcher ? `${event} (${matcher})` : event)).join(", ");
    const { file } = own[0].handler;
    const message = `${name} has no handler for ${events}, so it does only part of its work.`;
    const fix = `Run ${commandFor(file, installation)} again.`;
    return [{ level: "problem", id: "missing-handler", file: file.path, message, fix }];
  });
}

function checkStartFolder({ handlers, setup, project }: Installation): Diagnosis[] {
  const shared = handlers.find(({ file }) => file.path === setup.settingsPaths(project).project);
  if (!shared || !setup.readsSharedFileOnlyAtRoot || project.start === project.root) return [];
  const message = `${setup.title} ignores this file when it starts in this subfolder, so no hook runs.`;
  return [{
    level: "problem",
    id: "subfolder",
    file: shared.file.path,
    message,
    fix: `Start it in ${project.root}.`,
  }];
}

function checkVersion(installation: Installation): Diagnosis[] {
  const { handlers, manifest } = installation;
  const version = versionOfEntries(handlers);
  const { file } = handlers[0];
  if (isOlder(VERSION, version)) {
    const message =
      `These entries come from Tenter ${version}, and this is ${VERSION}, which may not know all of their hooks.`;
    return [{ level: "info", id: "newer-entries", file: file.path, message, fix: "Update Tenter." }];
  }
  if (version === VERSION) return [];
  const lacking = hooksNewerThan(handlers, manifest);
  const consequence = lacking.length > 0 ? ` They lack ${lacking.join(" and ")}.` : "";
  return [{
    level: "info",
    id: "old-entries",
    file: file.path,
    message:
      `These entries come from an older version of Tenter (${version}; this is ${VERSION}).${consequence}`,
    fix: `Run ${commandFor(file, installation)} again. It keeps your choices.`,
  }];
}

function noteTrustStep(installation: Installation): Diagnosis[] {
  const { setup, handlers: [{ file }] } = installation;
  const step = setup.trustStep?.(scopeOf(file, installation));
  return step ? [{ level: "info", id: "trust", message: `If you have not yet: ${step}` }] : [];
}

/** The finding for a project in which no agent has an entry of Tenter's. */
export function notInstalled(files: readonly SettingsFile[]): Diagnosis {
  const plugin = files.find(enablesPlugin);
  if (plugin) {
    const message = "Tenter runs as a plugin, whose handlers are not tried here.";
    return { level: "info", id: "plugin", file: plugin.path, message };
  }
  const message = "Tenter is not registered for this project.";
  return { level: "problem", id: "not-installed", message, fix: "Run tenter install." };
}

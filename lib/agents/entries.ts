// Tenter's entries for an agent's settings. All four agents take events, then groups with a matcher, then handlers.
import type { HookName } from "../../hooks/manifest.ts";
import { type Handler, handlersFor } from "../core/handlers.ts";
import type { Manifest } from "../core/hook.ts";
import { PLATFORM } from "../system/paths.ts";
import { commandLine } from "../system/text.ts";
import { VERSION } from "../system/version.ts";
import type { Route, Routes } from "./routes.ts";
import type { SettingsScope } from "./setup.ts";

export type HandlerEntry = Readonly<Record<string, unknown>>;

/** The value of `hooks` in a settings file. */
export type HookSettings = Record<string, { matcher?: string; hooks: HandlerEntry[] }[]>;

export interface EntryOptions {
  /** The binary: a path, or a name on PATH. */
  readonly command: string;
  readonly hooks: readonly string[];
  /** Whether a missing binary refuses the calls that it guards. */
  readonly failClosed: boolean;
  /** The file that they are for, if that is not the one that the team shares. */
  readonly scope?: SettingsScope;
}

/** How one agent spells its entries. */
export interface EntryFormat {
  readonly routes: Routes;
  /** `mustRun` says that the call is to be refused if the handler cannot start. */
  entriesOf(handler: Handler, where: { route: Route; mustRun: boolean }): HandlerEntry[];
  /** It takes every matcher for a regular expression that may match part of a name. */
  readonly needsAnchors?: true;
}

/** Alerts go through a terminal sequence in the reply, which only Claude Code passes on. */
export const ONLY_IN_CLAUDE: readonly HookName[] = ["notify"];

/** The first handler says which version wrote the entries, so that a later one knows which hooks are new. */
const VERSION_NOTE = /^Written by Tenter (\d+\.\d+\.\d+)/;

/** The version that a handler names, if it is the one that does. */
export function versionIn({ description }: HandlerEntry): string | undefined {
  return VERSION_NOTE.exec(String(description))?.[1];
}

/** The entries that register some hooks. */
export function buildEntries(
  manifest: Manifest,
  { format, hooks, failClosed }: { format: EntryFormat } & Omit<EntryOptions, "command">,
): HookSettings {
  const settings: HookSettings = {};
  for (const handler of handlersFor(manifest, hooks)) {
    for (const route of format.routes[handler.event] ?? []) {
      const entries = format.entriesOf(handler, { route, mustRun: failClosed && handler.failsClosed });
      const { event, matcher } = route;
      const groups = settings[event] ??= [];
      const twin = groups.find((group) => JSON.stringify(group.hooks) === JSON.stringify(entries));
      // In Claude Code, one regular expression among plain names would turn them all into unanchored ones.
      if (twin && !`${twin.matcher}${matcher}`.includes(".")) twin.matcher += `|${matcher}`;
      else groups.push({ ...(matcher && { matcher }), hooks: entries });
    }
  }
  const groups = Object.values(settings).flat();
  for (const group of groups) {
    if (format.needsAnchors && group.matcher) group.matcher = `^(${group.matcher})$`;
  }
  const [first] = groups;
  if (first) first.hooks[0] = { ...first.hooks[0], description: `Written by Tenter ${VERSION}` };
  return settings;
}

/**
 * A handler as one line for a shell. Tenter answers these agents with exit code 0, so any other comes from a
 * binary that is missing or too old. Unless that should refuse the call, the line hides it, in words that sh and
 * PowerShell both know.
 */
export function shellLine(
  [program, ...args]: readonly string[],
  { mustRun, shell = PLATFORM === "windows" ? "powershell" : "sh" }: {
    mustRun: boolean;
    shell?: "sh" | "powershell";
  },
): string {
  const word = commandLine([program]);
  const start = shell === "powershell" && word !== program
    ? `& '${program.replace(/['‘’]/g, "$&$&")}'`
    : word;
  return `${[start, ...args].join(" ")}${mustRun ? "" : "; exit 0"}`;
}

// Tenter's own entries in Claude Code's settings.
import { type Handler, handlersFor } from "../../core/handlers.ts";
import type { Manifest } from "../../core/hook.ts";
import { type Route, ROUTES } from "./routes.ts";

export interface HandlerEntry {
  readonly type: "command";
  readonly command: string;
  readonly args: readonly string[];
  readonly if?: string;
  readonly timeout: number;
  readonly onFailure?: "block";
}

/** The value of `hooks` in a settings file. */
export type HookSettings = Record<string, { matcher?: string; hooks: HandlerEntry[] }[]>;

/** The entries that register `hooks`. With `failClosed`, a missing binary refuses the calls that it guards. */
export function entriesFor(
  manifest: Manifest,
  { command, hooks, failClosed }: { command: string; hooks: readonly string[]; failClosed: boolean },
): HookSettings {
  const settings: HookSettings = {};
  for (const handler of handlersFor(manifest, hooks)) {
    for (const route of ROUTES[handler.event]) {
      const entries = conditionsOf(handler, route).map((condition): HandlerEntry => ({
        type: "command",
        command,
        args: handler.hooks,
        ...condition,
        timeout: handler.seconds,
        ...(handler.failsClosed && failClosed && { onFailure: "block" }),
      }));
      const { event, matcher } = route;
      const groups = settings[event] ??= [];
      const twin = groups.find((group) => JSON.stringify(group.hooks) === JSON.stringify(entries));
      // One regular expression among plain names would turn them all into unanchored ones.
      if (twin && !`${twin.matcher}${matcher}`.includes("*")) twin.matcher += `|${matcher}`;
      else groups.push({ ...(matcher && { matcher }), hooks: entries });
    }
  }
  return settings;
}

/** An `if` takes one rule, and a rule names one tool. Bash's covers Monitor, which would otherwise run twice. */
function conditionsOf({ ifCommandHas }: Handler, { matcher }: Route): { if?: string }[] {
  if (!ifCommandHas || !matcher) return [{}];
  const tools = matcher.split("|").filter((tool) => tool !== "Monitor");
  return tools.flatMap((tool) => ifCommandHas.map((text) => ({ if: `${tool}(*${text}*)` })));
}

// Tenter's own entries in Claude Code's settings.
import type { Handler } from "../../core/handlers.ts";
import type { Manifest } from "../../core/hook.ts";
import { copilotKeys } from "../copilot/entries.ts";
import { buildEntries, type EntryFormat, type EntryOptions, type HookSettings } from "../entries.ts";
import type { Route } from "../routes.ts";
import { ROUTES } from "./routes.ts";

/** The entries that register some hooks. */
export function entriesFor(manifest: Manifest, { command, ...options }: EntryOptions): HookSettings {
  const entriesOf: EntryFormat["entriesOf"] = (handler, { route, mustRun }) =>
    conditionsOf(handler, route).map((condition, index) => ({
      type: "command",
      command,
      args: handler.hooks,
      ...condition,
      timeout: handler.seconds,
      ...(mustRun && { onFailure: "block" }),
      // Copilot CLI runs a project's entries too, without `args` and `if`, so of several it must run only one.
      ...(!command.startsWith("${") &&
        copilotKeys(index === 0 ? handler.hooks : [], { command, mustRun, flag: "--agent=auto" })),
    }));
  return buildEntries(manifest, { format: { routes: ROUTES, entriesOf }, ...options });
}

/** An `if` takes one rule, and a rule names one tool. Bash's covers Monitor, which would otherwise run twice. */
function conditionsOf({ ifCommandHas }: Handler, { matcher }: Route): { if?: string }[] {
  if (!ifCommandHas || !matcher) return [{}];
  const tools = matcher.split("|").filter((tool) => tool !== "Monitor");
  return tools.flatMap((tool) => ifCommandHas.map((text) => ({ if: `${tool}(*${text}*)` })));
}

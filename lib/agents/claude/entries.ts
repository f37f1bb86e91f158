// Tenter's own entries in Claude Code's settings.
import type { HookName } from "../../config/config.ts";
import type { Manifest } from "../../core/hook.ts";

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

/** The hooks that are installed unless the person chooses otherwise. */
export function defaultHooks({ hooks }: Manifest): HookName[] {
  return hooks.filter(({ optional }) => !optional).map(({ name }) => name);
}

/** The entries that register `hooks`. With `failClosed`, a missing binary refuses the calls that it guards. */
export function entriesFor(
  manifest: Manifest,
  { command, hooks, failClosed }: { command: string; hooks: readonly HookName[]; failClosed: boolean },
): HookSettings {
  const settings: HookSettings = {};
  for (const { event, matcher, ifCommandHas, seconds, failsClosed, ...handler } of manifest.handlers) {
    const args = handler.hooks.filter((name) => hooks.includes(name));
    if (args.length === 0) continue;
    // An `if` takes one rule, and a rule names one tool. Bash's covers Monitor, which would otherwise run twice.
    const tools = matcher?.split("|").filter((tool) => tool !== "Monitor") ?? [];
    const conditions = ifCommandHas ? tools.map((tool) => ({ if: `${tool}(*${ifCommandHas}*)` })) : [{}];
    const onFailure = failsClosed && failClosed ? { onFailure: "block" } as const : {};
    (settings[event] ??= []).push({
      ...(matcher && { matcher }),
      hooks: conditions.map((condition) => ({
        type: "command",
        command,
        args,
        ...condition,
        timeout: seconds,
        ...onFailure,
      })),
    });
  }
  return settings;
}

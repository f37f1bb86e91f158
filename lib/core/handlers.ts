// Which processes an agent must start, and when.
import type { HookName } from "../../hooks/manifest.ts";
import type { EventKind } from "./event.ts";
import type { HookEntry, Manifest } from "./hook.ts";

/** One process for one kind of event. Its hooks share it, so that they cannot race for a file. */
export interface Handler {
  readonly event: EventKind;
  readonly hooks: readonly HookName[];
  readonly seconds: number;
  /** Spares the start of a process for shell commands that have none of these texts. */
  readonly ifCommandHas?: readonly string[];
  /** Whether the agent should refuse the call when the process fails to run. */
  readonly failsClosed: boolean;
}

/** The hooks that are installed unless the person chooses otherwise. */
export function defaultHooks({ hooks }: Manifest): HookName[] {
  return hooks.filter(({ optional }) => !optional).map(({ name }) => name);
}

/** The handlers that run the `chosen` hooks. */
export function handlersFor(manifest: Manifest, chosen: readonly string[]): Handler[] {
  const events = Object.keys(manifest.seconds) as EventKind[];
  return events.flatMap((event) => {
    const hooks = manifest.hooks.filter(({ name, on }) => chosen.includes(name) && on.includes(event));
    const shared = hooks.filter(({ ownProcess }) => !ownProcess);
    const alone = hooks.filter(({ ownProcess }) => ownProcess).map((hook) => [hook]);
    return [shared, ...alone].filter((group) => group.length > 0).map((group: HookEntry[]): Handler => ({
      event,
      hooks: group.map(({ name }) => name),
      seconds: manifest.seconds[event],
      ...group[0].ownProcess,
      failsClosed: group.some(({ failure, ownProcess }) => failure === "block" || ownProcess !== undefined),
    }));
  });
}

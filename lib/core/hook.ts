import type { HookName } from "../../hooks/manifest.ts";
import type { Configs } from "../config/config.ts";
import type { Project } from "../project/project.ts";
import type { State } from "../store/state.ts";
import type { Event, EventKind } from "./event.ts";
import type { Outcome } from "./outcome.ts";

/** What the hooks of one process share. */
export interface Context<Kind extends EventKind = EventKind> {
  readonly event: Event<Kind>;
  readonly cwd: string;
  readonly project: Project;
  readonly configs: Configs;
  readonly state: State;
  /** The hooks that run for this event, in order. */
  readonly active: readonly HookName[];
}

/**
 * A hook turns an event into outcomes. It never prints, and it picks no exit code. One that must follow the
 * hooks before it awaits their outcomes.
 */
export type Hook<Kind extends EventKind = EventKind> = (
  context: Context<Kind>,
  earlier: Promise<readonly Outcome[]>,
) => Outcome[] | Promise<Outcome[]>;

/** One row of the manifest. */
export interface HookEntry<Kind extends EventKind = EventKind> {
  readonly name: HookName;
  readonly summary: string;
  readonly on: readonly Kind[];
  readonly load: () => Promise<{ default: Hook<NoInfer<Kind>> }>;
  /** What happens when the hook cannot do its job. */
  readonly failure: "block" | "unchecked" | "silent";
  readonly rewrites?: true;
  /** Installed only on request. */
  readonly optional?: true;
  /** The release that brought it. Installing over older entries adds it. */
  readonly since?: string;
  /** It gets a process of its own, and only for commands that have one of these texts. */
  readonly ownProcess?: { readonly ifCommandHas: readonly string[]; readonly seconds: number };
}

export interface Manifest {
  /** In the order in which they run. */
  readonly hooks: readonly HookEntry[];
  /** How long the hooks of one event may take together. */
  readonly seconds: Readonly<Record<EventKind, number>>;
}

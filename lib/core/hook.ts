import type { Configs, HookName } from "../config/config.ts";
import type { Project } from "../project/project.ts";
import type { State } from "../store/state.ts";
import type { Event } from "../host/envelope.ts";
import type { Outcome } from "./outcome.ts";

/** What the hooks of one process share. */
export interface Context {
  readonly event: Event;
  readonly eventName: string;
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
export type Hook = (context: Context, earlier: Promise<readonly Outcome[]>) => Promise<Outcome[]>;

export interface HookEntry {
  readonly name: HookName;
  readonly summary: string;
  readonly load: () => Promise<{ default: Hook }>;
  /** What happens when the hook cannot do its job. */
  readonly failure: "block" | "unchecked" | "silent";
  readonly rewrites?: true;
  /** Installed only on request. */
  readonly optional?: true;
}

/** One handler in Claude Code's settings. Its hooks share a process, so that they cannot race for a file. */
export interface Handler {
  readonly event: string;
  readonly matcher?: string;
  /** Spares the start of a process for shell commands without this text. */
  readonly ifCommandHas?: string;
  readonly hooks: readonly HookName[];
  readonly seconds: number;
  /** Whether the client refuses the call when the handler fails to run. */
  readonly failsClosed?: true;
}

export interface Manifest {
  readonly hooks: readonly HookEntry[];
  readonly handlers: readonly Handler[];
}

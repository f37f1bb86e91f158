// What install and doctor need to know about one agent.
import type { HookName } from "../../hooks/manifest.ts";
import type { Manifest } from "../core/hook.ts";
import type { Project } from "../project/project.ts";
import type { EntryOptions, HookSettings } from "./entries.ts";
import type { Routes } from "./routes.ts";

export type AgentName = "claude" | "codex" | "gemini" | "copilot";

/** For one person in one project, for the team, or for one person everywhere. */
export type SettingsScope = "local" | "project" | "user";

/** A setting that stops every hook when it has this value. Of the files that have the key, the first decides. */
export interface OffSwitch {
  readonly paths: readonly string[];
  readonly key: readonly string[];
  readonly value: boolean;
}

/** A tool call in the agent's own words. */
export interface SampleCall {
  readonly tool_name: string;
  readonly tool_input: unknown;
}

/** The payloads with which doctor tries a handler. An agent has the calls that its routes have. */
export interface Samples {
  shell(command: string): SampleCall;
  read?(path: string): SampleCall;
  search?(path: string): SampleCall;
  /** Creates a file. */
  write(path: string, text: string): SampleCall;
  readonly mcp: SampleCall;
  /** The fields that an event after a call adds. */
  result(output: string): object;
}

export interface AgentSetup {
  readonly name: AgentName;
  readonly title: string;
  readonly routes: Routes;
  /** Hooks that cannot work under it. */
  readonly lacks: readonly HookName[];
  /** Paths in a project that show that someone uses it there. */
  readonly signs: readonly string[];
  readonly allowsComments?: true;
  /** Started in a subfolder, it does not read the project's shared file. */
  readonly readsSharedFileOnlyAtRoot?: true;
  /** What a settings file must hold beside the hooks. */
  readonly newFile?: string;
  /** Where it has no file for one person, "local" and "project" are the same. */
  settingsPaths(project: Project): Record<SettingsScope, string>;
  /** Files that it reads too, and that Tenter does not write. */
  otherPaths?(project: Project): string[];
  entriesFor(manifest: Manifest, options: EntryOptions): HookSettings;
  offSwitches(project: Project): OffSwitch[];
  /** What the person must do before it runs the hooks. */
  trustStep?(scope: SettingsScope): string | undefined;
  readonly samples: Samples;
}

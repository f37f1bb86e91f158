// The JSON files in which agents register hooks.
import { parse } from "@std/jsonc";
import type { Project } from "../project/project.ts";
import { readExactly, realPath, stat } from "../system/files.ts";
import { syntaxProblem } from "../system/json.ts";
import { isObject } from "../system/objects.ts";
import { reasonOf } from "../system/unavailable.ts";
import type { AgentSetup, SettingsScope } from "./setup.ts";

export interface SettingsFile {
  readonly path: string;
  /** As saved; undefined if the file is absent or unreadable. */
  readonly text?: string;
  /** Empty if the file is absent or has a problem. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly problem?: string;
}

/** A handler in a settings file, as found: nothing about its shape is known. */
export interface FoundHandler {
  readonly file: SettingsFile;
  readonly event: string;
  readonly matcher?: unknown;
  readonly entry: Readonly<Record<string, unknown>>;
  /** Its JSON path: "hooks", the event, the group and, unless the entry is flat, "hooks" and an index. */
  readonly at: readonly (string | number)[];
}

/** One agent in one project. */
export interface AgentInProject {
  readonly setup: AgentSetup;
  readonly project: Project;
}

/** The scope that a settings file belongs to. In the home folder, the project's file is the person's own. */
export function scopeOf({ path }: SettingsFile, { setup, project }: AgentInProject): SettingsScope {
  const paths = setup.settingsPaths(project);
  return (["user", "local", "project"] as const).find((scope) => paths[scope] === path) ?? "local";
}

/** The command that installs into, or uninstalls from, a settings file. */
export function commandFor(file: SettingsFile, where: AgentInProject & { verb?: "uninstall" }): string {
  const { setup: { name }, verb = "install" } = where;
  const scope = scopeOf(file, where);
  return `tenter ${verb}${name === "claude" ? "" : ` --agent ${name}`}${
    scope === "local" ? "" : ` --${scope}`
  }`;
}

/** An agent's settings files that apply in a project, strongest first, each once. */
export function settingsOf({ setup, project }: AgentInProject): SettingsFile[] {
  const { local, project: shared, user } = setup.settingsPaths(project);
  const paths = [local, shared, ...setup.otherPaths?.(project) ?? [], user];
  const distinct = new Map(paths.map((path) => [realPath(path), path]));
  return [...distinct.values()].map((path) => readSettings(path, setup));
}

/** Reads a settings file as strictly as its agent does. */
export function readSettings(path: string, { allowsComments = false } = {}): SettingsFile {
  if (!stat(path)) return { path, data: {} };
  try {
    const text = readExactly(path);
    const problem = syntaxProblem(text.replace(/^\ufeff/, ""), { lenient: allowsComments });
    const data = problem ? {} : parseSettings(text);
    if (isObject(data)) return { path, text, data, problem };
    return { path, text, data: {}, problem: "line 1: not a JSON object" };
  } catch (error) {
    return { path, data: {}, problem: reasonOf(error) };
  }
}

/** The value of a settings file's text, which may be empty. */
export function parseSettings(text: string): unknown {
  return parse(text.trim() || "{}");
}

/** Every handler of a settings file, flat ones included. */
export function handlersIn(file: SettingsFile): FoundHandler[] {
  const objectsIn = (
    list: unknown,
  ) => (Array.isArray(list) ? [...list.entries()].filter(([, item]) => isObject(item)) : []);
  const found: FoundHandler[] = [];
  for (const [event, groups] of Object.entries(isObject(file.data.hooks) ? file.data.hooks : {})) {
    for (const [index, group] of objectsIn(groups)) {
      const common = { file, event, matcher: group.matcher };
      if (!group.hooks) found.push({ ...common, entry: group, at: ["hooks", event, index] });
      for (const [position, entry] of objectsIn(group.hooks)) {
        found.push({ ...common, entry, at: ["hooks", event, index, "hooks", position] });
      }
    }
  }
  return found;
}

/** Whether a settings file of Claude Code's switches on Tenter's plugin. */
export function enablesPlugin({ data }: SettingsFile): boolean {
  const plugins = isObject(data.enabledPlugins) ? Object.entries(data.enabledPlugins) : [];
  return plugins.some(([name, enabled]) => name.startsWith("tenter@") && enabled === true);
}

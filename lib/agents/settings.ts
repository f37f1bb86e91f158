import { isObject } from "../system/objects.ts";
import type { Project } from "../project/project.ts";
import { readExactly, realPath, stat } from "../system/files.ts";
import { claudeFolder } from "../system/folders.ts";
import { syntaxProblem } from "../system/json.ts";
import { reasonOf } from "../system/unavailable.ts";

export type SettingsScope = "local" | "project" | "user";

/** One of Claude Code's settings files. */
export interface SettingsFile {
  readonly path: string;
  /** As saved; undefined if the file is absent or unreadable. */
  readonly text?: string;
  /** Empty if the file is absent or has a problem. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly problem?: string;
}

/** A handler in a settings file, as found: nothing about its shape is known. */
export interface Registered {
  readonly file: SettingsFile;
  readonly event: string;
  readonly matcher?: unknown;
  readonly handler: Readonly<Record<string, unknown>>;
  /** Its JSON path: "hooks", the event, the group and, unless the entry is flat, "hooks" and an index. */
  readonly at: readonly (string | number)[];
}

/** The path of a scope's settings. */
export function settingsPath(scope: SettingsScope, { root }: Project): string {
  if (scope === "user") return `${claudeFolder()}/settings.json`;
  return `${root}/.claude/settings${scope === "local" ? ".local" : ""}.json`;
}

/** The command that installs into, or uninstalls from, a settings file. */
export function installFor({ path }: SettingsFile, project: Project, verb = "install"): string {
  const scope = (["user", "project"] as const).find((scope) => settingsPath(scope, project) === path);
  return `tenter ${verb}${scope ? ` --${scope}` : ""}`;
}

/** The settings files that apply in a project, strongest first, each once. */
export function settingsOf(project: Project): SettingsFile[] {
  const paths = (["local", "project", "user"] as const).map((scope) => settingsPath(scope, project));
  paths.splice(
    2,
    0,
    `${project.start}/.claude/settings.local.json`,
    `${project.start}/.claude/settings.json`,
  );
  return [...new Map(paths.map((path) => [realPath(path), path])).values()].map(readSettings);
}

/** Reads a settings file as strictly as the client does. */
export function readSettings(path: string): SettingsFile {
  if (!stat(path)) return { path, data: {} };
  try {
    const text = readExactly(path);
    const json = text.replace(/^\ufeff/, "");
    const problem = syntaxProblem(json);
    const data = problem ? {} : JSON.parse(json.trim() || "{}");
    return isObject(data)
      ? { path, text, data, problem }
      : { path, text, data: {}, problem: "line 1: not a JSON object" };
  } catch (error) {
    return { path, data: {}, problem: reasonOf(error) };
  }
}

/** Every handler of a settings file, flat ones included. */
export function handlersIn(file: SettingsFile): Registered[] {
  const listed = (value: unknown) =>
    Array.isArray(value) ? [...value.entries()].filter(([, item]) => isObject(item)) : [];
  return Object.entries(isObject(file.data.hooks) ? file.data.hooks : {}).flatMap(([event, groups]) =>
    listed(groups).flatMap(([index, group]): Registered[] => {
      const common = { file, event, matcher: group.matcher };
      if (!group.hooks) return [{ ...common, handler: group, at: ["hooks", event, index] }];
      return listed(group.hooks).map(([position, handler]) => ({
        ...common,
        handler,
        at: ["hooks", event, index, "hooks", position],
      }));
    })
  );
}

/** Whether a settings file switches on Tenter's plugin. */
export function enablesPlugin({ data }: SettingsFile): boolean {
  const plugins = isObject(data.enabledPlugins) ? Object.entries(data.enabledPlugins) : [];
  return plugins.some(([name, enabled]) => name.startsWith("tenter@") && enabled === true);
}

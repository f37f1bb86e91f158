import type { Project } from "../project/project.ts";
import { realPath, stat } from "../system/files.ts";
import { claudeFolder } from "../system/folders.ts";
import { syntaxProblem } from "../system/json.ts";
import { readExactly } from "../system/replace_file.ts";
import { reasonOf } from "../system/unavailable.ts";

export type Scope = "local" | "project" | "user";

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
  readonly at: readonly [hooks: "hooks", event: string, group: number, list: "hooks", index: number];
}

/** Whether a JSON value is an object with keys. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The path of a scope's settings. */
export function settingsPath(scope: Scope, { root }: Project): string {
  if (scope === "user") return `${claudeFolder()}/settings.json`;
  return `${root}/.claude/settings${scope === "local" ? ".local" : ""}.json`;
}

/** The settings files that apply in a project, strongest first, each once. */
export function settingsOf(project: Project): SettingsFile[] {
  const paths = (["local", "project", "user"] as const).map((scope) => settingsPath(scope, project));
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

/** Every handler of a settings file that sits where the client looks for one. */
export function handlersIn(file: SettingsFile): Registered[] {
  const listed = (value: unknown) => (Array.isArray(value) ? [...value.entries()] : []);
  return Object.entries(isObject(file.data.hooks) ? file.data.hooks : {}).flatMap(([event, groups]) =>
    listed(groups).flatMap(([index, group]) =>
      listed(group?.hooks).filter(([, handler]) => isObject(handler)).map(([position, handler]) => {
        return {
          file,
          event,
          matcher: group.matcher,
          handler,
          at: ["hooks", event, index, "hooks", position] as const,
        };
      })
    )
  );
}

/** Whether a settings file switches on Tenter's plugin. */
export function enablesPlugin({ data }: SettingsFile): boolean {
  const plugins = isObject(data.enabledPlugins) ? Object.entries(data.enabledPlugins) : [];
  return plugins.some(([name, enabled]) => name.startsWith("tenter@") && enabled === true);
}

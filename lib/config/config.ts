import type { Project } from "../project/project.ts";
import { findUp, stat } from "../system/files.ts";
import { claudeFolder, homeFolder } from "../system/folders.ts";
import type { Problem } from "./parse.ts";
import type { Config } from "./schema.ts";

export type HookName = Exclude<keyof Config, "$schema">;

export type Section<Name extends HookName> = NonNullable<Config[Name]>;

/** The person's and the project's config. */
export interface Configs {
  readonly user: Config;
  readonly project: Config;
  /** The folder that globs count from. */
  readonly root: string;
  readonly problems: readonly Problem[];
}

/** The paths of the two config files, whether or not they exist. */
export function configFiles({ start, root }: Project): { user: string; project?: string; root: string } {
  const candidates = [...new Set([claudeFolder(), `${homeFolder()}/.claude`])].map((folder) =>
    `${folder}/tenter.jsonc`
  );
  const user = candidates.find(stat) ?? candidates[0];
  const folder = findUp(start, (folder) => stat(`${folder}/.claude/tenter.jsonc`) && folder, root) ?? root;
  const project = `${folder}/.claude/tenter.jsonc`;
  return { user, project: project === user ? undefined : project, root: folder };
}

/** Reads both config files. Mistakes become problems, never errors. */
export async function loadConfigs(project: Project): Promise<Configs> {
  const files = configFiles(project);
  const [user, own] = [await load(files.user), await load(files.project)];
  return {
    user: user.config,
    project: own.config,
    root: files.root,
    problems: [...user.problems, ...own.problems],
  };
}

async function load(path: string | undefined): Promise<{ config: Config; problems: Problem[] }> {
  if (!path || !stat(path)) return { config: {}, problems: [] };
  return await (await import("./parse.ts")).readConfig(path);
}

/** One hook's settings: the project's keys over the person's. */
export function sectionOf<Name extends HookName>(configs: Configs, name: Name): Section<Name> {
  return { ...configs.user[name], ...configs.project[name] } as Section<Name>;
}

/** Whether a mistake in a config file leaves a hook's settings in doubt. */
export function isBroken({ problems }: Configs, name: HookName): boolean {
  return problems.some(({ section }) => section === undefined || section === name);
}

/** Whether config leaves a hook on. Neither a mistake nor a project switches off guards that the person sets up. */
export function isEnabled(configs: Configs, name: HookName): boolean {
  if (!name.endsWith("-guard")) return sectionOf(configs, name).enabled !== false;
  const personal = configs.user["bash-guard"] ?? configs.user["file-guard"];
  return isBroken(configs, name) ||
    (personal ? configs.user[name] : configs.project[name])?.enabled !== false;
}

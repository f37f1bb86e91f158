import type { HookName } from "../../hooks/manifest.ts";
import type { Project } from "../project/project.ts";
import { type State, stateKey } from "../store/state.ts";
import { findUp, readExactly, stat } from "../system/files.ts";
import { claudeFolder, homeFolder } from "../system/folders.ts";
import { reasonOf } from "../system/unavailable.ts";
import { VERSION } from "../system/version.ts";
import type { ConfigMistake, Parsed } from "./parse.ts";
import type { Config } from "./schema.ts";

const VALIDATED = stateKey<{ text: string; config: Config }>("config");

export type Section<Name extends HookName> = NonNullable<Config[Name]>;

/** The person's and the project's config. */
export interface Configs {
  readonly user: Config;
  readonly project: Config;
  /** Where the two files are, or would be. */
  readonly paths: readonly string[];
  /** The folder that globs count from. */
  readonly root: string;
  readonly problems: readonly ConfigMistake[];
}

/** The paths of the two config files, whether or not they exist. */
function configFiles({ start, root }: Project): { user: string; project?: string; root: string } {
  const candidates = [...new Set([claudeFolder(), `${homeFolder()}/.claude`])].map((folder) =>
    `${folder}/tenter.jsonc`
  );
  const user = candidates.find(stat) ?? candidates[0];
  const folder = findUp(start, (folder) => stat(`${folder}/.claude/tenter.jsonc`) && folder, root) ?? root;
  const project = `${folder}/.claude/tenter.jsonc`;
  return { user, project: project === user ? undefined : project, root: folder };
}

/** Reads both config files. Mistakes become problems, never errors. */
export async function loadConfigs(project: Project, state?: State): Promise<Configs> {
  const files = configFiles(project);
  const [user, own] = [await load(files.user, state), await load(files.project, state)];
  return {
    user: user.config,
    project: own.config,
    paths: [files.user, files.project ?? files.user],
    root: files.root,
    problems: [...user.problems, ...own.problems],
  };
}

/** Loading the parser and the schema takes 5 ms, so a conversation remembers a text that had no mistake. */
async function load(path: string | undefined, state?: State): Promise<Parsed> {
  if (!path || !stat(path)) return { config: {}, problems: [] };
  try {
    const text = readExactly(path).replace(/^\ufeff/, "");
    const known = state?.get(VALIDATED(VERSION, path));
    if (known?.text === text) return { config: known.config, problems: [] };
    const { config, problems } = (await import("./parse.ts")).parseConfig(text);
    if (problems.length === 0) state?.put(VALIDATED(VERSION, path), { text, config });
    return {
      config,
      problems: problems.map((problem) => ({ ...problem, message: `${path}: ${problem.message}` })),
    };
  } catch (error) {
    return {
      config: {},
      problems: [{ kind: "unparsable", message: `${path}: ${reasonOf(error)}`, path: [] }],
    };
  }
}

/** One hook's settings: the project's keys over the person's. */
export function sectionOf<Name extends HookName>(configs: Configs, name: Name): Section<Name> {
  return { ...configs.user[name], ...configs.project[name] } as Section<Name>;
}

/** The mistakes that may concern a hook: those in its section, and files that do not parse. */
export function mistakesOf({ problems }: Configs, name: HookName): ConfigMistake[] {
  return problems.filter(({ kind, path }) => kind === "unparsable" || path[0] === name);
}

/** Whether a hook's settings may not be what was meant. An edit hook then rewrites nothing. */
export function isBroken(configs: Configs, name: HookName): boolean {
  return mistakesOf(configs, name).length > 0;
}

/** Whether something that config sets for a hook could not be used. An unknown key is only reported. */
export function hasUnusableSetting(configs: Configs, name: HookName): boolean {
  return mistakesOf(configs, name).some(({ kind }) => kind !== "unknown key");
}

/** The hooks that a value of TENTER_SKIP switches off. */
export function skippedBy(value: unknown): string[] {
  return typeof value === "string" ? value.split(",").map((name) => name.trim()) : [];
}

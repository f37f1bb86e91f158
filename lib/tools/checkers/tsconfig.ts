// What a tsconfig.json says about which files and which other projects belong to it.
import { stat } from "../../system/files.ts";
import { absolute, contains, parentOf } from "../../system/paths.ts";
import { jsoncFile, valueAt } from "../documents.ts";

/** One config file. */
export interface TsProject {
  readonly path: string;
  readonly references: readonly string[];
  /** It has no files of its own, and only lists other projects. */
  readonly isSolution: boolean;
  /** Whether a file lies in a folder that it includes. Patterns count up to their first wildcard. */
  mayInclude(file: string): boolean;
}

/** The config file that a path on the command line or in `references` stands for. */
export function configPath(folder: string, path: string): string {
  const full = absolute(folder, path);
  return full.endsWith(".json") ? full : `${full}/tsconfig.json`;
}

/** The projects of some config files and all that they refer to. A file that does not exist is left out. */
export async function projectsOf(configs: readonly string[]): Promise<TsProject[]> {
  const paths = new Set(configs);
  const projects: TsProject[] = [];
  for (const path of paths) {
    if (!stat(path)) continue;
    const project = await projectAt(path);
    projects.push(project);
    for (const reference of project.references) paths.add(reference);
  }
  return projects;
}

async function projectAt(path: string): Promise<TsProject> {
  const folder = parentOf(path);
  // tsc itself says what is wrong with a config that does not parse.
  const config = await jsoncFile(path).catch(() => undefined);
  const listAt = (key: string) => {
    const value = valueAt(config, key);
    return Array.isArray(value) ? value : undefined;
  };
  const references = (listAt("references") ?? []).map((entry) =>
    configPath(folder, `${valueAt(entry, "path")}`)
  );
  const inputs = listAt("files") || listAt("include")
    ? [...listAt("files") ?? [], ...listAt("include") ?? []]
    : ["."];
  const included = inputs.map((pattern) => absolute(folder, `${pattern}`.replace(/[^/]*[*?].*/, "")));
  const excluded = (listAt("exclude") ?? []).map((pattern) =>
    absolute(folder, `${pattern}`.replace(/\/\*\*.*/, ""))
  );
  return {
    path,
    references,
    isSolution: inputs.length === 0,
    mayInclude: (file) =>
      included.some((base) => contains(base, file)) && !excluded.some((base) => contains(base, file)),
  };
}

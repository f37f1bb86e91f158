// Finds a project's own tools, and the files that show which tools it uses.
import { repositoryOf } from "../git/repository.ts";
import { findUp, realPath, stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, ancestry, contains, parentOf, PLATFORM } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { attempt } from "../system/unavailable.ts";

const VIRTUAL_ENVIRONMENTS = [".venv", "venv", ".env", "env", ".pixi/envs/default"];

/** The text of a config file; "" if there is none. */
export const configText = memoized((path: string): string => textOf(path) ?? "");

const isFile = memoized((path: string): boolean => stat(path)?.isFile ?? false);

/** Whether a folder holds one of these files. */
export function hasFile(folder: string, names: readonly string[]): boolean {
  return names.some((name) => isFile(`${folder}/${name}`));
}

/** The folders above a file, nearest first, within its repository. */
export function foldersAbove(path: string): string[] {
  const root = repositoryOf(parentOf(path))?.root;
  return ancestry(parentOf(path)).filter((folder) => !root || contains(root, folder));
}

/** The nearest of them for which `test` holds. */
export function nearest(path: string, test: (folder: string) => boolean): string | undefined {
  return foldersAbove(path).find(test);
}

/** Whether a folder's pyproject.toml has the table `[tool.NAME]` or one below it. */
export function pyprojectHas(folder: string, name: string): boolean {
  const text = configText(`${folder}/pyproject.toml`);
  return text !== "" && new RegExp(String.raw`^[ \t]*\[? *tool\.(${name})\b`, "m").test(text);
}

interface PackageJson {
  readonly name?: string;
  readonly version?: string;
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly prettier?: unknown;
  readonly eslintConfig?: unknown;
}

/** A folder's package.json; empty if it has none. */
export const packageJson = memoized((folder: string): PackageJson =>
  attempt(() => JSON.parse(textOf(`${folder}/package.json`) ?? "{}")) ?? {}
);

/** Whether a folder's package.json depends on a package. */
export function dependsOn(folder: string, name: string): boolean {
  const { dependencies, devDependencies } = packageJson(folder);
  return Boolean(devDependencies?.[name] ?? dependencies?.[name]);
}

/** Where a Python environment keeps its programs. Conda on Windows has python.exe at the top. */
export function programFolders(environment: string, os = PLATFORM): string[] {
  return os === "windows" ? [`${environment}/Scripts`, environment] : [`${environment}/bin`];
}

const environmentsIn = memoized((folder: string) =>
  VIRTUAL_ENVIRONMENTS.map((venv) => `${folder}/${venv}`).filter((venv) => stat(venv))
);

/** A program in a virtual environment that lies directly in `folder`. */
export function inEnvironmentAt(folder: string, name: string): string | undefined {
  return which(name, environmentsIn(folder).flatMap((venv) => programFolders(venv)));
}

/** A program in the active Python environment, or else on PATH. */
export const ambientProgram = memoized((name: string): string | undefined => {
  const active = ["VIRTUAL_ENV", "CONDA_PREFIX"].flatMap((variable) => Deno.env.get(variable) || []);
  return which(name, active.flatMap((venv) => programFolders(absolute("/", venv)))) ?? which(name);
});

/** Finds a Python tool for a folder: the nearest virtual environment, then the active one, then PATH. */
export function pythonProgram(name: string): (folder: string) => string | undefined {
  return memoized((start) =>
    findUp(start, (folder) => inEnvironmentAt(folder, name)) ?? ambientProgram(name)
  );
}

/** The real folder of a package in a `node_modules` at or above `start`, going no higher than `top`. */
export function installedPackage(
  name: string,
  { start, top }: { start: string; top?: string },
): string | undefined {
  const look = (folder: string) => hasFile(`${folder}/node_modules/${name}`, ["package.json"]) && folder;
  const folder = findUp(start, look, top);
  return folder && realPath(`${folder}/node_modules/${name}`);
}

/** Finds a Node package for a folder: the project's own, or else the one whose `program` is within reach. */
export function nodePackage(name: string, program = name): (folder: string) => string | undefined {
  return memoized((start) => {
    const own = installedPackage(name, { start });
    if (own) return own;
    const link = findUp(start, (folder) => which(program, [`${folder}/node_modules/.bin`])) ?? which(program);
    return link && findUp(parentOf(realPath(link)), (folder) => packageJson(folder).name === name && folder);
  });
}

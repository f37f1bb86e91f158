// Finds a project's own tools, and the files that show which tools it uses.
import { basename } from "@std/path/posix";
import { repositoryOf } from "../git/repository.ts";
import { entriesOf, findUp, realPath, stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, ancestry, contains, parentOf, PLATFORM } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { attempt } from "../system/unavailable.ts";

const VIRTUAL_ENVIRONMENTS = [".venv", "venv", ".env", "env", ".pixi/envs/default"];

/** One listing answers for the dozens of config files that a folder might hold. */
export const namesIn = memoized((folder: string): ReadonlySet<string> =>
  new Set(entriesOf(folder).map(({ name }) => name))
);

const isFile = memoized((path: string): boolean =>
  namesIn(parentOf(path)).has(basename(path)) && (stat(path)?.isFile ?? false)
);

/** The text of a config file; "" if there is none. */
export const configText = memoized((path: string): string => (isFile(path) && textOf(path)) || "");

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

interface PackageJson {
  readonly name?: string;
  readonly version?: string;
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

/** A folder's package.json; empty if it has none. */
export const packageJson = memoized((folder: string): PackageJson =>
  attempt(() => JSON.parse(configText(`${folder}/package.json`) || "{}")) ?? {}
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

/** The folders directly in `folder` that may be virtual environments. */
export const environmentsIn = memoized((folder: string) =>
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

/** A program as the project's own commands find it: in its environment or `node_modules`, and then outside. */
export function projectProgram(name: string, folder: string): string | undefined {
  if (/[/\\]/.test(name)) return which(name, [folder]);
  const own = (folder: string) =>
    inEnvironmentAt(folder, name) ?? which(name, [`${folder}/node_modules/.bin`]);
  return findUp(folder, own) ?? ambientProgram(name);
}

/** A command from config, with the project's own program in place of its name where there is one. */
export function withProjectProgram([name, ...args]: readonly string[], folder: string): string[] {
  return [projectProgram(name, folder) ?? name, ...args];
}

// What a Python project says about itself outside any tool's config.
import { repositoryOf } from "../git/repository.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf } from "../system/paths.ts";
import { iniFile, pairsOf, textsOf, tomlFile, valueAt } from "./documents.ts";
import { configText, environmentsIn, foldersAbove, hasFile, namesIn, nearest } from "./locate.ts";

/** The folder that a file's own imports count from. */
export function pythonRoot(path: string): string {
  return nearest(path, (folder) => hasFile(folder, ["pyproject.toml", "setup.py"])) ??
    repositoryOf(parentOf(path))?.root ?? parentOf(path);
}

/** One mention of a package among a project's dependencies. */
export interface Requirement {
  readonly file: string;
  /** What follows the name, such as "==1.2.3". */
  readonly specifier: string;
}

/** Where a folder's requirements files and pyproject.toml name a package. */
export async function requirementsOf(folder: string, name: string): Promise<Requirement[]> {
  const pattern = new RegExp(String.raw`^\s*${name.replaceAll("_", "[-_]")}(?![\w.-])(?:\[.*?\])?(.*)`, "i");
  const among = (file: string, entries: readonly string[]): Requirement[] =>
    entries.map((entry) => pattern.exec(entry)).filter((match) => match !== null)
      .map(([, specifier]) => ({ file, specifier: specifier.trim() }));
  const names = [...namesIn(folder)];
  const lists = [
    ...names.filter((name) => /requirements.*\.(txt|in)$/.test(name)),
    ...names.includes("requirements")
      ? [...namesIn(`${folder}/requirements`)].map((name) => `requirements/${name}`)
      : [],
  ].map((name) => `${folder}/${name}`);
  const pyproject = `${folder}/pyproject.toml`;
  return [
    ...configText(pyproject).includes(name)
      ? among(pyproject, dependenciesIn(await tomlFile(pyproject)))
      : [],
    ...lists.flatMap((file) => among(file, configText(file).split("\n"))),
  ];
}

/** Whether a folder's requirements files or pyproject.toml name a package. */
export async function requiresPackage(folder: string, name: string): Promise<boolean> {
  return (await requirementsOf(folder, name)).length > 0;
}

function dependenciesIn(pyproject: unknown): string[] {
  const groups = (...keys: string[]) => pairsOf(valueAt(pyproject, ...keys)).map(([, group]) => group);
  const listed = [
    valueAt(pyproject, "project", "dependencies"),
    valueAt(pyproject, "tool", "uv", "dev-dependencies"),
    ...groups("project", "optional-dependencies"),
    ...groups("dependency-groups"),
    ...groups("tool", "pdm", "dev-dependencies"),
  ].flatMap(textsOf);
  const poetry = [valueAt(pyproject, "tool", "poetry"), ...groups("tool", "poetry", "group")]
    .flatMap((group) => [valueAt(group, "dependencies"), valueAt(group, "dev-dependencies")])
    .flatMap(pairsOf).map(([name, version]) => [name, ...textsOf(version)].join(" "));
  return [...listed, ...poetry];
}

/** Minor versions of Python 3. */
export interface PythonVersions {
  /** The one that the project is run with. */
  readonly running?: number;
  /** The oldest that it declares to support. */
  readonly oldest?: number;
}

/** The Python versions of the project that a file belongs to. */
export async function pythonVersionsOf(path: string): Promise<PythonVersions> {
  const found = await Promise.all(foldersAbove(path).map(versionsIn));
  return {
    running: found.find(({ running }) => running)?.running,
    oldest: found.find(({ oldest }) => oldest)?.oldest,
  };
}

const versionsIn = memoized(async (folder: string): Promise<PythonVersions> => {
  const minor = (text: unknown, pattern: RegExp) => Number(pattern.exec(String(text))?.[1]) || undefined;
  const pinned = [".python-version", "runtime.txt"].map((name) => configText(`${folder}/${name}`)).join("\n");
  const environment = environmentsIn(folder).map((venv) => configText(`${venv}/pyvenv.cfg`)).join("\n");
  const file = `${folder}/pyproject.toml`;
  const pyproject = configText(file).includes("python") ? await tomlFile(file) : undefined;
  const declared = valueAt(pyproject, "project", "requires-python") ??
    valueAt(pyproject, "tool", "poetry", "dependencies", "python") ??
    iniFile(`${folder}/setup.cfg`).options?.python_requires ??
    /python_requires *= *["']([^"']*)/.exec(configText(`${folder}/setup.py`))?.[1];
  return {
    running: minor(pinned, /^[a-z@-]*3\.(\d+)/m) ?? minor(environment, /^version(?:_info)? *= *3\.(\d+)/m),
    oldest: minor(declared, /(?:^|>=?|~=?|==|\^) *3\.(\d+)/),
  };
});

// Which Python runs a folder's tests, so that they import the code of their own workplace and of no other.
import { repositoryOf } from "../../git/repository.ts";
import { entriesOf, findUp, realPath, stat, textOf } from "../../system/files.ts";
import { homeFolder } from "../../system/folders.ts";
import { contains, parentOf } from "../../system/paths.ts";
import { listSeparator, which } from "../../system/programs.ts";
import { temporaryFolder } from "../../system/scratch.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { ambientProgram, hasFile, inEnvironmentAt, programFolders } from "../../tools/locate.ts";
import { type Move, movedPath } from "../copy/links.ts";
import { editableFolders, isVenv, writeThinVenv } from "../copy/venv.ts";
import { testedFolderOf } from "../layout.ts";
import type { TestCommand, Workplace } from "../suite.ts";
import { PYTHON } from "./python.ts";

/** Where Poetry and Pipenv keep the environments of all projects, below the home folder. */
const SHARED_PLACES = [
  ".cache/pypoetry/virtualenvs",
  "Library/Caches/pypoetry/virtualenvs",
  "AppData/Local/pypoetry/Cache/virtualenvs",
  ".local/share/virtualenvs",
  ".virtualenvs",
];

interface Where {
  readonly root: string;
  readonly folder: string;
}

export interface PythonEnvironment {
  readonly python: string;
  readonly programFolders: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The main checkout, when this is a worktree that borrows from it. */
  readonly lender?: string;
}

const thinVenvs = new Map<string, string>();

/** The project's environment for a folder, as it is used from a workplace; undefined if it has none. */
export function pythonEnvironment(where: Where, workplace: Workplace): PythonEnvironment | undefined {
  const { root, folder } = where;
  const own = pythonAbove(where);
  if (own) return environmentOf(workplace.pathIn(own), { owner: root, workplace });

  const main = mainCheckoutOf(root);
  const active = ambientProgram("python");
  const python = (active && isVenv(prefixOf(active)) && !otherProjectOf(active, root) ? active : undefined) ??
    sharedPythonFor(where) ??
    (main && pythonAbove({ root: main, folder: movedPath(folder, { from: root, to: main }) }));
  if (!python) return undefined;
  const prefix = prefixOf(python);
  const isForThisTree = [realPath(prefix), ...editableFolders(prefix)].some((path) => contains(root, path));
  const lender = isForThisTree ? undefined : checkoutOf(prefix, root) ?? main;
  const move = { from: lender ?? root, to: workplace.root };
  const isUsableAsItIs = move.from === move.to || !isVenv(prefix);
  const usable = isUsableAsItIs ? python : movedPath(python, { from: prefix, to: thinVenvOf(prefix, move) });
  return { ...environmentOf(usable, { owner: move.from, workplace }), lender };
}

/**
 * Python with `args`, as the project would run it. Where it has no environment of its own, its code comes first
 * on the import path, and `program` on PATH stands in for all of that.
 */
export function pythonCommand(
  args: readonly string[],
  { where, workplace, program }: { where: Where; workplace: Workplace; program?: string },
): TestCommand {
  const own = pythonEnvironment(where, workplace);
  if (own) {
    const env = { ...own.env, PATH: pathWith(own.programFolders, workplace) };
    return { argv: [own.python, ...args], env, lender: own.lender };
  }
  const python = ambientProgram("python3") ?? ambientProgram("python") ?? "python3";
  const owner = otherProjectOf(python, where.root);
  if (owner) {
    throw new Unavailable(`The only Python environment belongs to ${owner}. Create one here.`, "setup");
  }
  const lender = mainCheckoutOf(where.root);
  const folder = workplace.pathIn(testedFolderOf(where));
  const installed = [where.root, lender ?? []].flat().flatMap((from) =>
    movedEditables(python, { from, to: workplace.root })
  );
  const standalone = program && ambientProgram(program);
  return {
    argv: standalone ? [standalone] : [python, ...args],
    env: { PYTHONPATH: importPathWith([folder, `${folder}/src`, ...installed].filter(stat), workplace) },
    lender,
  };
}

/** What makes any program that runs in a copy use the copy's Python environment. */
export function activeEnvironmentIn(workplace: Workplace, root: string): Record<string, string> {
  const own = pythonEnvironment({ root, folder: root }, workplace);
  if (own) return { ...own.env, PATH: pathWith(own.programFolders, workplace) };
  const python = ambientProgram("python3") ?? ambientProgram("python");
  const installed = python ? movedEditables(python, { from: root, to: workplace.root }) : [];
  return { PYTHONPATH: importPathWith(installed, workplace), PATH: pathWith([], workplace) };
}

/** PATH with some folders first, and with the workplace's folders in place of the project's. */
export function pathWith(folders: readonly string[], workplace: Workplace): string {
  return listWith("PATH", { folders, workplace });
}

function importPathWith(folders: readonly string[], workplace: Workplace): string {
  return listWith("PYTHONPATH", { folders, workplace });
}

function listWith(
  variable: string,
  { folders, workplace }: { folders: readonly string[]; workplace: Workplace },
): string {
  const inherited = (Deno.env.get(variable) ?? "").split(listSeparator()).filter(Boolean);
  return [...new Set([...folders, ...inherited.map((path) => workplace.pathIn(path))])].join(listSeparator());
}

function environmentOf(
  python: string,
  { owner, workplace }: { owner: string; workplace: Workplace },
): PythonEnvironment {
  const prefix = prefixOf(python);
  // Only a venv can be made thin. The editable installs of any other kind are overruled through PYTHONPATH.
  const overruled = isVenv(prefix) ? [] : movedEditables(python, { from: owner, to: workplace.root });
  const env = {
    ...isVenv(prefix) && { VIRTUAL_ENV: prefix },
    PYTHONPATH: importPathWith(overruled, workplace),
  };
  return { python, programFolders: programFolders(prefix), env };
}

function movedEditables(python: string, move: Move): string[] {
  const own = editableFolders(prefixOf(python)).filter((path) => contains(move.from, path));
  return move.from === move.to ? [] : own.map((path) => movedPath(path, move));
}

function thinVenvOf(venv: string, move: Move): string {
  const name = `${venv}\n${move.to}`;
  if (!thinVenvs.has(name)) {
    const at = `${temporaryFolder()}/venv`;
    writeThinVenv(venv, { at, move });
    thinVenvs.set(name, at);
  }
  return thinVenvs.get(name)!;
}

function pythonAbove({ root, folder }: Where): string | undefined {
  return findUp(folder, (above) => inEnvironmentAt(above, "python"), root);
}

/** Poetry's environment has the project installed as editable, and Pipenv's names it in a file. */
function sharedPythonFor({ root, folder }: Where): string | undefined {
  const project = findUp(folder, (above) => hasFile(above, ["poetry.lock", "Pipfile"]) && above, root);
  if (!project) return undefined;
  const venv = SHARED_PLACES.map((place) => `${homeFolder()}/${place}`)
    .flatMap((place) => entriesOf(place).map(({ name }) => `${place}/${name}`))
    .find((venv) =>
      textOf(`${venv}/.project`)?.trim() === project ||
      editableFolders(venv).some((path) => path === project || path === `${project}/src`)
    );
  return venv && which("python", programFolders(venv));
}

/** The folder of the environment that a Python belongs to. */
function prefixOf(python: string): string {
  const folder = parentOf(python);
  return /\/(bin|Scripts)$/.test(folder) ? parentOf(folder) : folder;
}

/** The repository's main checkout, if `root` is one of its other worktrees. */
function mainCheckoutOf(root: string): string | undefined {
  const commonDir = repositoryOf(root)?.commonDir;
  return commonDir?.endsWith("/.git") && !contains(root, commonDir) && repositoryOf(root)?.root === root
    ? parentOf(commonDir)
    : undefined;
}

/** The checkout of the same repository in which an environment lies. */
function checkoutOf(prefix: string, root: string): string | undefined {
  const theirs = repositoryOf(realPath(parentOf(prefix)));
  return theirs?.commonDir === repositoryOf(root)?.commonDir ? theirs?.root : undefined;
}

/** The other project to which a Python's environment belongs. */
function otherProjectOf(python: string, root: string): string | undefined {
  const prefix = prefixOf(python);
  const owner = realPath(parentOf(prefix));
  const isProjects = isVenv(prefix) && repositoryOf(owner) && hasFile(owner, PYTHON.manifests);
  return isProjects && !checkoutOf(prefix, root) ? owner : undefined;
}

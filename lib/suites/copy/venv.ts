// A thin Python environment: the packages of a real one, with its editable installs aimed at another tree.
import { entriesOf, realPath, stat, textOf } from "../../system/files.ts";
import { contains, isAbsolute, portable } from "../../system/paths.ts";
import { linesOf } from "../../system/text.ts";
import { copyLink, copyWithMovedPaths, link, type Move, movedPath } from "./links.ts";

/** The folders that hold programs, and those on the way to the packages' records. All others are linked whole. */
const OPENED = /^(bin|Scripts|lib(64)?(\/(python|pypy)[^/]*)?(\/site-packages(\/[^/]*\.dist-info)?)?)$/i;

/** The files that name the environment's own place, or the source of an editable install. */
const NAMES_PATHS = /^(bin|Scripts)\/|\.(pth|egg-link)$|\/_+editable[^/]*\.py$/;

export function isVenv(folder: string): boolean {
  return stat(`${folder}/pyvenv.cfg`) !== undefined;
}

export function isCondaEnvironment(folder: string): boolean {
  return stat(`${folder}/conda-meta`) !== undefined;
}

/** Writes an environment at `at` that has the packages of `venv`, and finds the project's code where `move` puts it. */
export function writeThinVenv(venv: string, { at, move }: { at: string; move: Move }): void {
  const moves = [{ from: venv, to: at }, { from: realPath(venv), to: at }, move];
  const folders = [""];
  for (const folder of folders) {
    Deno.mkdirSync(`${at}/${folder}`, { recursive: true });
    for (const { name, isDirectory, isSymlink } of entriesOf(`${venv}/${folder}`)) {
      const relative = `${folder}${name}`;
      const original = `${venv}/${relative}`;
      const copy = `${at}/${relative}`;
      if (name === "__pycache__" || name === ".lock") continue;
      if (isSymlink) repeatLink(original, { copy, venv, at, move });
      else if (isDirectory && OPENED.test(relative)) folders.push(`${relative}/`);
      else if (name === "RECORD") Deno.writeTextFileSync(copy, ownLinesOf(textOf(original) ?? ""));
      else if (relative === "pyvenv.cfg") Deno.copyFileSync(original, copy);
      else if (!NAMES_PATHS.test(relative) || !copyWithMovedPaths(original, { at: copy, moves })) {
        link(original, copy);
      }
    }
  }
}

/**
 * An installer removes the files that a package's record lists, and would follow a linked folder to the person's.
 * So the thin environment's records list only what lies in its own folders.
 */
function ownLinesOf(record: string): string {
  return linesOf(record).filter((line) =>
    /^([^/,]+|[^/,]*\.dist-info\/[^/,]+|[./]*(bin|Scripts)\/[^/,]+),/.test(line)
  ).join("");
}

function repeatLink(
  original: string,
  { copy, venv, at, move }: { copy: string; venv: string; at: string; move: Move },
): void {
  const target = Deno.readLinkSync(original);
  const real = realPath(original);
  // Such as lib64 to lib, and python3 to python.
  if (!portable(target).includes("/")) link(target, copy);
  else if (contains(realPath(venv), real)) link(movedPath(real, { from: realPath(venv), to: at }), copy);
  else if (/\/(bin|Scripts)\/[^/]+$/.test(original)) link(real, copy);
  else copyLink(target, { original, at: copy, move });
}

/** The folders that the `.pth` files of an environment add to the import path. */
export function editableFolders(environment: string): string[] {
  const versions = entriesOf(`${environment}/lib`).filter(({ name }) => name.startsWith("python"));
  const sites = [...versions.map(({ name }) => `lib/${name}`), "Lib"].map((lib) =>
    `${environment}/${lib}/site-packages`
  );
  const files = sites.flatMap((site) =>
    entriesOf(site).filter(({ name }) => name.endsWith(".pth")).map(({ name }) => `${site}/${name}`)
  );
  const lines = files.flatMap((file) => (textOf(file) ?? "").split("\n")).map((line) => line.trim());
  return lines.filter((line) => isAbsolute(line)).map((line) => realPath(portable(line)));
}

// The ignored files that tests need, such as .env. They are copied, since a test could write through a link.
import { basename } from "@std/path/posix";
import { MAX_CHECKPOINT_BYTES, MAX_FILE_BYTES, MAX_FOLDER_FILES } from "../../checkpoints/limits.ts";
import { listFiles } from "../../git/git.ts";
import { repositoryOf } from "../../git/repository.ts";
import { isCache, isRegenerable } from "../../project/regenerable.ts";
import { entriesOf, lstat, stat } from "../../system/files.ts";
import { absolute, contains, parentOf } from "../../system/paths.ts";
import { attempt } from "../../system/unavailable.ts";
import { concernsTests, nearestOf } from "../layout.ts";
import { packagesOf, packagesReachedBy } from "../packages.ts";
import { copyLink, type Move, movedPath } from "./links.ts";

const NATIVE_OUTPUT = /\.(so|pyd|dylib|dll|node|wasm)$/;
const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|rs|zig|go|f90)$/;

/** Made by a tool, but from no source file. */
const INERT = /\.(egg-info|lock|lockb)$|-lock\.(json|yaml)$/;

/**
 * Copies the ignored files that the copy lacks, within caps. Build output is left out where it may hold
 * current code, and is returned.
 */
export async function copyIgnoredFiles(
  move: Move,
  { differing, installs }: { differing: readonly string[]; installs: readonly string[] },
): Promise<string[]> {
  const root = move.from;
  if (repositoryOf(root)?.root !== root) return [];
  const listed = await listFiles(root, ["--others", "--ignored", "--exclude-standard", "--directory"]);
  const mayHoldCurrentCode = await outputJudge(root, differing.filter((path) => concernsTests(path, root)));
  const isWanted = (path: string) =>
    !installs.some((install) => contains(install, path)) && (!isCache(basename(path)) || INERT.test(path));
  const leftOut: string[] = [];
  let room = MAX_CHECKPOINT_BYTES;
  for (const top of listed.map((path) => absolute(root, path)).filter(isWanted)) {
    const isLeftOut = mayHoldCurrentCode(top);
    if (isLeftOut) leftOut.push(top);
    // What an earlier tree's record holds of it is no safer.
    if (isLeftOut) attempt(() => Deno.removeSync(movedPath(top, move), { recursive: true }));
    const kept = isLeftOut ? strictEditablesIn(top) : [top];
    for (const path of kept.flatMap((start) => filesBelow(start, isWanted))) {
      const size = lstat(path)?.size ?? Infinity;
      if (size > Math.min(room, MAX_FILE_BYTES) || lstat(movedPath(path, move))) continue;
      room -= size;
      attempt(() => copyEntry(path, move));
    }
  }
  return leftOut.filter((path) => !/\.(log|pid|tmp)$|cache$|coverage|\/(logs?|te?mp|target)$/.test(path));
}

/** Tells whether an ignored path is build output that a changed file may have gone into. */
async function outputJudge(root: string, changed: readonly string[]): Promise<(path: string) => boolean> {
  const folders = new Set((await packagesOf(root)).map(({ folder }) => folder));
  const { dependants } = await packagesReachedBy(changed, root);
  const sources = [...changed, ...dependants.map(({ folder }) => folder)];
  const stems = new Set(changed.map(stemOf));
  return (path) => {
    if (INERT.test(path)) return false;
    if (NATIVE_OUTPUT.test(path)) {
      return stems.has(stemOf(path)) || changed.some((file) => NATIVE_SOURCE.test(file));
    }
    const isCompiledBeside = /\.([cm]?[jt]s|py|css|go)$/.test(path) && stems.has(stemOf(path));
    const owner = nearestOf(folders, parentOf(path)) ?? root;
    return isCompiledBeside ||
      (isRegenerable(path, { root, kind: "ignored" }) && sources.some((source) => contains(owner, source)));
  };
}

/** "api" for api.ts, api.js, api.proto and api_pb2.py. */
function stemOf(path: string): string {
  return basename(path).replace(/(_pb2\w*)?\..*$/, "");
}

/** setuptools keeps a strict editable install in build/, as links to the source. */
function strictEditablesIn(folder: string): string[] {
  return entriesOf(folder).filter(({ name }) => name.startsWith("__editable__")).map(({ name }) =>
    `${folder}/${name}`
  );
}

/** The files and links at or below a path; none if there are too many. Other checkouts are passed over. */
function filesBelow(top: string, isWanted: (path: string) => boolean): string[] {
  if (!lstat(top)?.isDirectory) return [top];
  const files: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    if (stat(`${folder}/.git`)) continue;
    for (const { name, isDirectory } of entriesOf(folder)) {
      if (isWanted(`${folder}/${name}`)) (isDirectory ? folders : files).push(`${folder}/${name}`);
    }
    if (files.length + folders.length > MAX_FOLDER_FILES) return [];
  }
  return files;
}

function copyEntry(path: string, move: Move): void {
  const at = movedPath(path, move);
  const info = lstat(path);
  Deno.mkdirSync(parentOf(at), { recursive: true });
  if (info?.isSymlink) copyLink(Deno.readLinkSync(path), { original: path, at, move });
  else if (info?.isFile) Deno.copyFileSync(path, at);
}

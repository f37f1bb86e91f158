// A private copy of an earlier tree, in which tests and type checkers run the old code and change nothing else.
import { projectFiles } from "../../project/files.ts";
import { entriesOf, lstat, realPath } from "../../system/files.ts";
import { below, parentOf } from "../../system/paths.ts";
import { temporaryFolder } from "../../system/scratch.ts";
import { attempt } from "../../system/unavailable.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import { activeEnvironmentIn } from "../languages/python_environment.ts";
import type { Workplace } from "../suite.ts";
import { copyIgnoredFiles } from "./ignored.ts";
import { copyLink, link, type Move, movedPath } from "./links.ts";
import { mirrorNodeModules, wayBackThrough } from "./node_modules.ts";
import { type Doubt, holdsFor, upgradesIn } from "./upgrades.ts";
import { isCondaEnvironment, isVenv, writeThinVenv } from "./venv.ts";

/** The project's files as they were before a change. */
export interface EarlierTree {
  /** Equal for trees that hold the same files. */
  readonly id: string;
  /** Writes the files into an empty folder. */
  writeTo(folder: string): Promise<void>;
}

export interface TreeCopy extends Workplace {
  /** Why a run in one of its folders may reach the project's current code or packages. */
  doubtsIn(folder: string): Doubt[];
  /** Ignored build output that it lacks, since that may be built from the current code. */
  readonly outputLeftOut: readonly string[];
  /** The project's paths at which it holds something else than the project does. */
  readonly differing: readonly string[];
}

/**
 * Left to themselves, uv would aim the person's environment at the copy, and pnpm would empty the person's
 * node_modules to install it afresh.
 */
const HANDS_OFF = {
  UV_NO_SYNC: "1",
  UV_OFFLINE: "1",
  pnpm_config_verify_deps_before_run: "false",
  npm_config_verify_deps_before_run: "false",
};

const copies = new Map<string, Promise<TreeCopy>>();

/** The copy of an earlier tree. A process makes it once, and removes it when it ends. */
export function copyOf(root: string, earlier: EarlierTree): Promise<TreeCopy> {
  const name = `${root}\n${earlier.id}`;
  if (!copies.has(name)) copies.set(name, makeCopy(root, earlier));
  return copies.get(name)!;
}

async function makeCopy(root: string, earlier: EarlierTree): Promise<TreeCopy> {
  const scratch = temporaryFolder();
  // Some tests and tools go by the name of the project's folder.
  const move: Move = { from: root, to: `${scratch}/tree/${below(parentOf(root), root) || "root"}` };
  Deno.mkdirSync(move.to, { recursive: true });
  await earlier.writeTo(move.to);

  const { installs, files } = linkInstalls(move);
  const paths = new Set([...files, ...await projectFiles(root)]);
  const differing = [...paths].filter((path) => !isSameFile(path, movedPath(path, move)));
  const wayBack = await wayBackThrough(installs.filter((path) => path.endsWith("/node_modules")), {
    root,
    differing,
  });
  const doubts: Doubt[] = [
    ...wayBack ? [{ language: JAVASCRIPT, reason: wayBack }] : [],
    ...upgradesIn(differing, move),
  ];
  const outputLeftOut = await copyIgnoredFiles(move, { differing, installs });
  const workplace: Workplace = {
    root: move.to,
    // With the project's own target folder, cargo would later take the old code's build for the current one's.
    env: { ...HANDS_OFF, CARGO_TARGET_DIR: `${scratch}/target`, CARGO_BUILD_BUILD_DIR: `${scratch}/target` },
    pathIn: (path) => movedPath(path, move),
    asProject: (text) => text.replaceAll(move.to, root).replaceAll(encodeURI(move.to), encodeURI(root)),
  };
  return {
    ...workplace,
    env: { ...workplace.env, ...activeEnvironmentIn(workplace, root) },
    doubtsIn: (folder) => doubts.filter((doubt) => holdsFor(doubt, { root, folder })),
    outputLeftOut,
    differing,
  };
}

function isSameFile(path: string, other: string): boolean {
  const [ours, theirs] = [path, other].map(lstat);
  if (!ours?.isFile || !theirs?.isFile) return ours?.isFile === theirs?.isFile;
  if (ours.size !== theirs.size) return false;
  const [bytes, otherBytes] = [path, other].map((file) => attempt(() => Deno.readFileSync(file)));
  if (!bytes || !otherBytes) return false;
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== otherBytes[index]) return false;
  return true;
}

/**
 * Gives the copy the project's environments, and aims its links at itself. Returns the environments' folders and
 * the copy's files, both as paths of the project.
 */
function linkInstalls(move: Move): { installs: string[]; files: string[] } {
  const installs: string[] = [];
  const files: string[] = [];
  const folders = [move.from];
  for (const folder of folders) {
    for (const { name } of entriesOf(folder)) {
      const path = `${folder}/${name}`;
      const install = installerFor(path, name);
      if (!install) continue;
      attempt(() => Deno.removeSync(movedPath(path, move), { recursive: true }));
      install(move);
      installs.push(path);
    }
    for (const { name, isDirectory, isSymlink } of entriesOf(movedPath(folder, move))) {
      const path = `${folder}/${name}`;
      if (installs.includes(path)) continue;
      if (isDirectory) folders.push(path);
      else if (isSymlink) aimAtCopy(movedPath(path, move), { original: path, move });
      else files.push(path);
    }
  }
  return { installs, files };
}

/** How to give the copy what is installed at `path`; undefined if nothing is. */
function installerFor(path: string, name: string): ((move: Move) => void) | undefined {
  if (name === "node_modules") return (move) => mirrorNodeModules(path, move);
  if (/\.\w+$/.test(name.slice(1)) && !/env/.test(name)) return undefined;
  if (isVenv(path)) return (move) => writeThinVenv(path, { at: movedPath(path, move), move });
  if (name === ".pixi" || isCondaEnvironment(path)) {
    return (move) => link(realPath(path), movedPath(path, move));
  }
}

function aimAtCopy(path: string, { original, move }: { original: string; move: Move }): void {
  const target = Deno.readLinkSync(path);
  Deno.removeSync(path);
  copyLink(target, { original, at: path, move });
}

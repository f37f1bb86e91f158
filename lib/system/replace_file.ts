import { basename } from "@std/path/posix";
import { findUp, readExactly, realPath, stat } from "./files.ts";
import { stateFolder, temporaryFolders } from "./folders.ts";
import { parentOf, PLATFORM } from "./paths.ts";
import { attempt, Unavailable } from "./unavailable.ts";

/**
 * Replaces a file's content in one step, keeping its mode, its owner and any link that leads to it.
 * With `expected`, it refuses unless the file still holds that text.
 */
export function replaceFile(path: string, text: string, expected?: string): void {
  const target = realPath(path);
  const old = stat(target);
  // A rename would get past a read-only mode.
  if (old?.mode && (old.mode & 0o222) === 0) throw new Unavailable("The file is read-only");
  let problem: unknown;
  for (const folder of draftFolders(target)) {
    const draft = `${folder}/.${basename(target).slice(0, 100)}.tenter-${Deno.pid}`;
    try {
      const mode = old?.mode ? old.mode & 0o7777 : 0o666;
      attempt(() => Deno.removeSync(draft));
      Deno.writeTextFileSync(draft, text, { createNew: true, ...(old && { mode }) });
      if (old && PLATFORM !== "windows") {
        attempt(() => Deno.chownSync(draft, old.uid, old.gid));
        Deno.chmodSync(draft, mode);
      }
      if (expected !== undefined && readExactly(target) !== expected) {
        throw new Unavailable("The file changed while Tenter was working on it");
      }
      return Deno.renameSync(draft, target);
    } catch (error) {
      attempt(() => Deno.removeSync(draft));
      if (error instanceof Unavailable) throw error;
      problem = error;
    }
  }
  throw problem;
}

/**
 * Where the new content can wait for its rename, which works only within one file system. Beside the file
 * comes last, because a killed process would leave the draft in the project.
 */
function* draftFolders(target: string): Generator<string> {
  attempt(() => Deno.mkdirSync(stateFolder(), { recursive: true, mode: 0o700 }));
  yield stateFolder();
  yield temporaryFolders()[0];
  const git = findUp(parentOf(target), (folder) => stat(`${folder}/.git`)?.isDirectory && `${folder}/.git`);
  if (git) yield git;
  yield parentOf(target);
}

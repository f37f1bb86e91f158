import { findUp, readExactly, realPath, stat } from "./files.ts";
import { stateFolder } from "./folders.ts";
import { parentOf, PLATFORM } from "./paths.ts";
import { scratchName, scratchParent } from "./scratch.ts";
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
    const draft = `${folder}/${scratchName("draft")}`;
    try {
      const mode = old?.mode ? old.mode & 0o7777 : 0o666;
      attempt(() => Deno.removeSync(draft));
      Deno.writeTextFileSync(draft, text, { createNew: true, ...(old && { mode }) });
      if (old && PLATFORM !== "windows") {
        keepOwner(draft, old);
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

/** Only root can give a file to another user, or to a group that the person is not in. */
function keepOwner(draft: string, { uid, gid }: Deno.FileInfo): void {
  attempt(() => Deno.chownSync(draft, uid, gid));
  const own = Deno.statSync(draft);
  if (own.uid !== uid || own.gid !== gid) {
    throw new Unavailable("Replacing the file would change its owner or its group");
  }
}

/**
 * Where the new content can wait for its rename, which works only within one file system. Beside the file
 * comes last, because a killed process would leave the draft in the project.
 */
function* draftFolders(target: string): Generator<string> {
  attempt(() => Deno.mkdirSync(stateFolder(), { recursive: true, mode: 0o700 }));
  yield stateFolder();
  yield scratchParent();
  const git = findUp(parentOf(target), (folder) => stat(`${folder}/.git`)?.isDirectory && `${folder}/.git`);
  if (git) yield git;
  yield parentOf(target);
}

// Temporary files and folders. Each carries its process's id, so that a later hook can tell what a killed one left.
import { entriesOf, lstat, realPath } from "./files.ts";
import { stateFolder, temporaryFolders } from "./folders.ts";
import { memoized } from "./memoized.ts";
import { PLATFORM, portable } from "./paths.ts";
import { attempt } from "./unavailable.ts";

/** No hook runs this long. It settles things where a process id was reused, or cannot be asked about. */
const ABANDONED_AFTER_MS = 86_400_000;

const SCRATCH_NAME = /^tenter-(\d+)-[0-9a-z]+$/;

const ownFolders: string[] = [];

/** A name for something temporary of this process's. */
export function scratchName(suffix: string): string {
  return `tenter-${Deno.pid}-${suffix}`;
}

/** The first temporary folder that can be used. Deno 2.9 refuses /dev/shm unless it has every permission. */
export const scratchParent = memoized((_: void): string => {
  return temporaryFolders().find((folder) => lstat(folder)?.isDirectory) ?? stateFolder();
});

/** A private folder for children to work in, which is removed however the process ends. */
export function temporaryFolder(): string {
  if (ownFolders.length === 0) removeAbandonedScratch();
  const folder = realPath(portable(Deno.makeTempDirSync({ dir: scratchParent(), prefix: scratchName("") })));
  ownFolders.push(folder);
  return folder;
}

/** Removes this process's temporary folders. */
export function removeOwnScratch(): void {
  for (const folder of ownFolders.splice(0)) attempt(() => Deno.removeSync(folder, { recursive: true }));
}

/** Removes what killed hooks of the same user left behind. */
export function removeAbandonedScratch(): void {
  for (const parent of [scratchParent(), stateFolder()]) {
    for (const { name } of entriesOf(parent)) {
      const pid = SCRATCH_NAME.exec(name)?.[1];
      const info = pid ? lstat(`${parent}/${name}`) : undefined;
      if (!info || info.uid !== Deno.uid()) continue;
      const isOld = Date.now() - (info.mtime?.getTime() ?? Date.now()) > ABANDONED_AFTER_MS;
      if (isOld || hasEnded(Number(pid))) {
        attempt(() => Deno.removeSync(`${parent}/${name}`, { recursive: true }));
      }
    }
  }
}

/** Deno 1.41 cannot send signal 0. Processes ignore SIGURG unless they ask for it. */
function hasEnded(pid: number): boolean {
  if (PLATFORM === "windows" || pid === 0) return false;
  try {
    Deno.kill(pid, "SIGURG");
    return false;
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}

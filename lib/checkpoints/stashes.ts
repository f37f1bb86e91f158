// Git's list of stashes, read from its file.
import { repositoryOf } from "../git/repository.ts";
import { textOf } from "../system/files.ts";

/** The commits of the stashes of the repository around a folder, newest first. */
export function stashesAt(folder: string): string[] {
  const repository = repositoryOf(folder);
  const reflog = repository ? textOf(`${repository.commonDir}/logs/refs/stash`) ?? "" : "";
  return Array.from(reflog.matchAll(/^\w+ (\w+) /gm), ([, commit]) => commit).reverse();
}

import { listFiles } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { entriesOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute } from "../system/paths.ts";

const MAX_FOLDERS = 2_000;

/** The files of a working tree that git does not ignore. Without git, those outside the usual tool folders. */
export const projectFiles = memoized(async (root: string): Promise<string[]> => {
  const tracked = repositoryOf(root)?.root === root &&
    await listFiles(root, ["--cached", "--others", "--exclude-standard", "--deduplicate"]).catch(() =>
      undefined
    );
  if (tracked) return tracked.map((path) => `${root}/${path}`);
  const [folders, files]: string[][] = [[root], []];
  for (const folder of folders) {
    for (const { name, isDirectory } of entriesOf(folder)) {
      const skipped = /^(\.|node_modules$|v?env$|__pycache__$|dist$|build$)/.test(name) ||
        folders.length > MAX_FOLDERS;
      if (!isDirectory) files.push(absolute(folder, name));
      else if (!skipped) folders.push(absolute(folder, name));
    }
  }
  return files;
});

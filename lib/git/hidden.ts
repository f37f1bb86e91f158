// What `git status` does not show: edits to files that git was told to overlook, and the insides of submodules.
import { lstat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { git, listFiles } from "./git.ts";

interface IndexEntry {
  /** Relative to the root. */
  readonly path: string;
  readonly mode: string;
  readonly blob: string;
  /** Marked with `--assume-unchanged` or `--skip-worktree`. */
  readonly overlooked: boolean;
}

const SUBMODULE_MODE = "160000";

const indexOf = memoized(async (root: string): Promise<IndexEntry[]> => {
  // A record is "TAG MODE BLOB STAGE\tPATH". The tag is H for a file that git watches, and M for a conflict.
  return (await listFiles(root, ["--stage", "-v"])).map((record) => {
    const tab = record.indexOf("\t");
    const [tag, mode, blob] = record.slice(0, tab).split(" ");
    return { path: record.slice(tab + 1), mode, blob, overlooked: tag !== "H" && tag !== "M" };
  });
});

/** The folders of a repository's submodules, relative to its root. */
export async function submodulesOf(root: string): Promise<string[]> {
  return (await indexOf(root)).filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path);
}

/** The overlooked files that differ from the index or cannot be compared with it, relative to the root. */
export async function hiddenChangesOf(root: string): Promise<string[]> {
  const overlooked = (await indexOf(root)).filter((entry) => entry.overlooked);
  // A name that is not UTF-8 cannot be opened, and one with a line break cannot be handed to git below.
  const hasOddName = ({ path }: IndexEntry) => /[\ufffd\r\n]|^"/.test(path);
  const present = overlooked.filter((entry) => !hasOddName(entry) && lstat(`${root}/${entry.path}`)?.isFile);
  const blobs = await hashFiles(root, present.map(({ path }) => path));
  const changed = present.filter(({ blob }, index) => blob !== blobs[index]);
  return [...changed, ...overlooked.filter(hasOddName)].map(({ path }) => path);
}

/** The ids that files would get as blobs. The list ends at the first file that git cannot read. */
async function hashFiles(root: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = `${paths.join("\n")}\n`;
  return (await git(root, ["hash-object", "--stdin-paths"], { input, tolerate: 128 })).stdout.split("\n");
}

// Files as git stores them, read back as the content that a checkout would give.
import { blobsOf, git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import { mapLimited } from "../system/parallel.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";

/** With more paths than this, listing the whole tree is quicker, and cannot overflow the command line. */
const MAX_NAMED_PATHS = 100;

const LFS_POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;

/** One version of a file. The path is relative to the root. */
export interface StoredFile {
  readonly path: string;
  readonly blob: string;
  /** The filter that git applies to it, such as "lfs" or "git-crypt". */
  readonly filter?: string;
}

/** What a commit has at one path. */
export interface TreeEntry {
  /** Undefined for a link or a submodule. */
  readonly blob?: string;
  readonly isExecutable: boolean;
}

/** What a commit has at some paths. */
export async function entriesIn(
  commit: string,
  { root, paths }: { root: string; paths: readonly string[] },
): Promise<Map<string, TreeEntry>> {
  const named = paths.length <= MAX_NAMED_PATHS ? paths : [];
  const { stdout } = await git(root, ["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", ...named]);
  const entries = new Map<string, TreeEntry>();
  for (const [, mode, id, path] of stdout.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    entries.set(path, { blob: mode.startsWith("100") ? id : undefined, isExecutable: mode === "100755" });
  }
  return entries;
}

/** The sizes of blobs, without reading them. One that a partial clone lacks has none. */
export async function sizesOf(blobs: readonly string[], root: string): Promise<Map<string, number>> {
  if (blobs.length === 0) return new Map();
  const { stdout } = await git(root, ["cat-file", "--batch-check", "--buffer"], {
    input: `${blobs.join("\n")}\n`,
  });
  return new Map([...stdout.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, blob, size]) => [blob, Number(size)]));
}

/** The filters of those of some paths that have one. */
export async function filtersOf(paths: readonly string[], root: string): Promise<Map<string, string>> {
  const input = paths.map((path) => `${path}\0`).join("");
  const { stdout } = await git(root, ["check-attr", "-z", "--stdin", "filter"], { input });
  const filters = [...stdout.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)]
    .filter(([, , filter]) => !/^(unspecified|unset|set)$/.test(filter));
  return new Map(filters.map(([, path, filter]) => [path, filter]));
}

/** The content of stored files; undefined where git does not have it, or it is over `limit` bytes. */
export async function contentsOf(
  files: readonly StoredFile[],
  { repository, limit }: { repository: Repository; limit: number },
): Promise<(Uint8Array | undefined)[]> {
  const stored = await blobsOf(repository.root, files.map(({ blob }) => blob));
  return await mapLimited([...files.entries()], async ([index, { path, blob, filter }]) => {
    const bytes = stored[index];
    if (!bytes || !filter) return bytes;
    if (filter === "lfs") return lfsContent(bytes, { repository, limit });
    const args = ["cat-file", "--filters", `--path=${path}`, blob];
    return (await git(repository.root, args).catch(() => undefined))?.bytes;
  });
}

/** LFS's own filter would download what it lacks, so its store is read directly. */
function lfsContent(
  bytes: Uint8Array,
  { repository, limit }: { repository: Repository; limit: number },
): Uint8Array | undefined {
  const [, id, size] = LFS_POINTER.exec(new TextDecoder().decode(bytes.subarray(0, 1024))) ?? [];
  if (!id) return bytes;
  const path = `${repository.commonDir}/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
  return Number(size) > limit ? undefined : attempt(() => Deno.readFileSync(path));
}

/** Those of some absolute paths that git ignores. Where git cannot say, none. */
export async function ignoredAmong(paths: readonly string[], root: string): Promise<Set<string>> {
  const input = [...new Set(paths)].filter((path) => below(root, path)).map((path) => `${path}\0`).join("");
  if (!input) return new Set();
  const result = await git(root, ["check-ignore", "-z", "--stdin"], { input, tolerate: 1 }).catch(() =>
    undefined
  );
  return new Set(result?.stdout.split("\0"));
}

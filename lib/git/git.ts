// Questions for git. None of them writes anything, not even the index's cache.
import { memoized } from "../system/memoized.ts";
import { failure, type Result, run } from "../system/process.ts";

export interface Entry {
  /** Relative to the root. An ignored folder or a nested repository ends with a slash. */
  readonly path: string;
  readonly kind: "tracked" | "unmerged" | "untracked" | "ignored";
  /** Git's letters for the index against HEAD, and for the disk against the index; "." is unchanged. */
  readonly staged: string;
  readonly unstaged: string;
  /** The object in the index, where that is a regular file. */
  readonly blob?: string;
}

export interface Status {
  /** Undefined before the first commit. */
  readonly head?: string;
  readonly branch?: string;
  /** Undefined also where it has been deleted. */
  readonly upstream?: string;
  readonly ahead: number;
  readonly behind: number;
  readonly entries: readonly Entry[];
  /** The folders that git could not open, relative to the root. Nothing in them is among the entries. */
  readonly unreadable: readonly string[];
}

export interface GitOptions {
  readonly input?: string;
  /** Exit codes above this one mean that git gave no answer. */
  readonly tolerate?: number;
  readonly seconds?: number;
  /** An index file to use instead of the repository's own, as git hands one to its hooks. */
  readonly index?: string;
}

/** Runs git in `cwd`. */
export async function git(
  cwd: string,
  args: readonly string[],
  { input, tolerate = 0, seconds, index }: GitOptions = {},
): Promise<Result> {
  // A partial clone would otherwise fetch the objects that it lacks. Some answers exist only as English sentences.
  const env = {
    GIT_NO_LAZY_FETCH: "1",
    GIT_TERMINAL_PROMPT: "0",
    LANGUAGE: "en",
    ...index && { GIT_INDEX_FILE: index },
  };
  const result = await run(["git", "--no-optional-locks", ...args], { cwd, input, env, seconds });
  if (result.code > tolerate) throw failure(result);
  return result;
}

/** The paths that `git ls-files` lists, relative to the repository's root. */
export async function listFiles(cwd: string, args: readonly string[]): Promise<string[]> {
  return (await git(cwd, ["ls-files", "-z", "--full-name", ...args])).stdout.split("\0").filter(Boolean);
}

/** Whether git ignores a file. Where git cannot say, it does not. */
export async function isIgnored(root: string, path: string): Promise<boolean> {
  const result = await git(root, ["check-ignore", "-q", "--", path], { tolerate: 1 }).catch(() => undefined);
  return result?.code === 0;
}

/** The state of the working tree at `root`, asked once per process. */
export const statusOf = memoized((root: string): Promise<Status> => readStatus(root, []));

/** The same, with the ignored files and folders too. */
export const fullStatusOf = memoized((root: string): Promise<Status> =>
  readStatus(root, ["--ignored=matching"])
);

/** The state of the working tree as it is now. `extra` are more flags for `git status`. */
export async function readStatus(
  root: string,
  extra: readonly string[],
  options: Pick<GitOptions, "seconds" | "index"> = {},
): Promise<Status> {
  const args = ["status", "--porcelain=v2", "-z", "--branch", "-uall", "--no-renames", ...extra];
  const headers: Record<string, string> = {};
  const entries: Entry[] = [];
  const { stdout, stderr } = await git(root, args, options);
  for (const record of stdout.split("\0")) {
    if (record[0] === "#") {
      const [, name, ...value] = record.split(" ");
      headers[name] = value.join(" ");
    } else if (record) entries.push(entryOf(record));
  }
  const [ahead = 0, behind = 0] = headers["branch.ab"]?.match(/\d+/g)?.map(Number) ?? [];
  const unlessPlaceholder = (
    header: string,
  ) => (/^\((initial|detached)\)$/.test(header) ? undefined : header);
  return {
    head: unlessPlaceholder(headers["branch.oid"]),
    branch: unlessPlaceholder(headers["branch.head"]),
    upstream: headers["branch.ab"] && headers["branch.upstream"],
    ahead,
    behind,
    entries,
    unreadable: Array.from(
      stderr.matchAll(/could not open directory '(.*?)\/?': /gs),
      ([, folder]) => folder,
    ),
  };
}

/** One record of `git status --porcelain=v2`, whose last field is the path. */
function entryOf(record: string): Entry {
  const type = record[0];
  if (type === "?" || type === "!") {
    return {
      path: record.slice(2),
      kind: type === "?" ? "untracked" : "ignored",
      staged: ".",
      unstaged: type,
    };
  }
  const fields = record.split(" ");
  const [staged, unstaged] = fields[1];
  if (type === "u") return { path: fields.slice(10).join(" "), kind: "unmerged", staged, unstaged };
  const blob = fields[4].startsWith("100") ? fields[7] : undefined;
  return { path: fields.slice(8).join(" "), kind: "tracked", staged, unstaged, blob };
}

/** What git prints in answer to a question; undefined if it has no answer. */
export async function answerOf(
  cwd: string,
  args: readonly string[],
  input?: string,
): Promise<string | undefined> {
  const { code, stdout } = await git(cwd, args, { input, tolerate: 128 });
  return code === 0 ? stdout.trim() : undefined;
}

/** The id of the commit that a name stands for, if any. */
export function commitOf(root: string, name: string): Promise<string | undefined> {
  return answerOf(root, ["rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`]);
}

/** The paths that `git clean` with these arguments would remove, relative to `cwd`; undefined if git refuses them. */
export async function cleanedBy(cwd: string, args: readonly string[]): Promise<string[] | undefined> {
  const dryRun = ["-c", "core.quotePath=false", "clean", "--dry-run", ...args];
  const { code, stdout } = await git(cwd, dryRun, { tolerate: 128 });
  if (code !== 0) return undefined;
  return Array.from(stdout.matchAll(/Would remove ([^\n]+)/g), ([, path]) => unquoted(path));
}

const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** A path without the quotes and escapes that git gives an unusual one. */
function unquoted(path: string): string {
  if (path[0] !== '"') return path;
  return path.slice(1, -1).replace(
    /\\([0-7]{3})|\\(.)/g,
    (_, octal, letter) => (octal ? String.fromCharCode(parseInt(octal, 8)) : ESCAPES[letter] ?? letter),
  );
}

/** The content of objects such as `HEAD:app.py`, in one call; undefined for those that are not files. */
export async function blobsOf(root: string, names: readonly string[]): Promise<(Uint8Array | undefined)[]> {
  if (names.length === 0) return [];
  // The batch has one name on each line, so a name with a newline is first turned into its object id.
  const ids = await Promise.all(names.map(async (name) => {
    if (!/[\r\n]/.test(name)) return name;
    return (await git(root, ["rev-parse", "-q", "--verify", name], { tolerate: 1 })).stdout.trim();
  }));
  const { bytes } = await git(root, ["cat-file", "--batch", "--buffer"], { input: `${ids.join("\n")}\n` });
  let offset = 0;
  return ids.map(() => {
    const end = bytes.indexOf(10, offset);
    const header = /^[0-9a-f]+ (\w+) (\d+)$/.exec(new TextDecoder().decode(bytes.subarray(offset, end)));
    offset = end + 1 + (header ? Number(header[2]) + 1 : 0);
    return header?.[1] === "blob" ? bytes.subarray(end + 1, offset - 1) : undefined;
  });
}

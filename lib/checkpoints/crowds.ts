// A checkpoint leaves out folders with too many files. What changes in them has no step, and only its time tells.
import { listFiles } from "../git/git.ts";
import { isCache, isOutput } from "../project/regenerable.ts";
import { entriesOf, lstat } from "../system/files.ts";
import { below } from "../system/paths.ts";
import { CLOCK_SLACK_MS } from "./compare.ts";
import { CROWDED } from "./listing.ts";
import type { Snapshot } from "./snapshot.ts";

const MAX_SEARCH_MS = 2_000;

/** The crowded folders in which a file that is not `seen` was written after a moment, or that are too large to tell. */
export async function crowdsChangedSince(
  trees: readonly Snapshot[],
  { since, seen }: { since: number; seen: ReadonlySet<string> },
): Promise<string[]> {
  const deadline = Date.now() + MAX_SEARCH_MS;
  const changed: string[] = [];
  for (const tree of trees) {
    const isNew = (path: string) =>
      !seen.has(path) && !(path in tree.files) &&
      (lstat(path)?.mtime?.getTime() ?? 0) >= since - CLOCK_SLACK_MS;
    for (const folder of Object.keys(tree.leftOut).filter((folder) => tree.leftOut[folder] === CROWDED)) {
      for (const path of tree.git ? await untrackedBelow(folder, tree) : walk(folder)) {
        if (Date.now() < deadline && !isNew(path)) continue;
        changed.push(folder);
        break;
      }
    }
  }
  return changed;
}

/** Without ignored files and caches, which no gate checks. */
async function untrackedBelow(folder: string, { root }: Snapshot): Promise<string[]> {
  const pathspec = `:(literal)${below(root, folder) || "."}`;
  const paths = await listFiles(root, ["--others", "--exclude-standard", "--", pathspec]);
  return paths.filter((path) => !path.split("/").some(isCache)).map((path) => `${root}/${path}`);
}

function* walk(folder: string): Generator<string> {
  for (const { name, isDirectory } of entriesOf(folder)) {
    if (name === ".git" || isOutput(name)) continue;
    if (isDirectory) yield* walk(`${folder}/${name}`);
    else yield `${folder}/${name}`;
  }
}

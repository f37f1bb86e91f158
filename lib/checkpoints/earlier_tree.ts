// Whole trees as they were, for running tests and type checkers on.
import type { Context } from "../core/hook.ts";
import { digest } from "../store/state.ts";
import { below, contains, parentOf, PLATFORM } from "../system/paths.ts";
import { type Checkpoint, snapshotAt, takeCheckpoint } from "./checkpoint.ts";
import { versionsInCommit } from "./committed.ts";
import { copierFor } from "./conversation.ts";
import type { Snapshot } from "./snapshot.ts";
import { whileWriting } from "./store_lock.ts";
import { eachWithBytes, type Version } from "./version.ts";

/** One tree of a checkpoint with the repositories inside it, and with other versions of some files. */
export function snapshotWith(
  checkpoint: Checkpoint,
  { root, files }: { root: string; files: Snapshot["files"] },
): Snapshot {
  const own = checkpoint.trees.find((tree) => tree.root === root) ??
    { root, files: {}, leftOut: { [root]: "it was not covered" } };
  const isWorktree = ({ git }: Snapshot) => git !== undefined && git.commonDir === own.git?.commonDir;
  const nested = checkpoint.trees.filter((tree) =>
    tree !== own && contains(root, tree.root) && !isWorktree(tree)
  );
  return { ...own, files: { ...own.files, ...files }, nested };
}

/** A working tree as it is now, with the repositories inside it. */
export async function presentTree(context: Omit<Context, "event">, root: string): Promise<Snapshot> {
  const copier = copierFor(context);
  const checkpoint = await whileWriting(() => takeCheckpoint(context.project, { roots: [root], copier }));
  if (!snapshotAt(checkpoint, root)) return { root, files: {}, leftOut: { [root]: "it is never scanned" } };
  return snapshotWith(checkpoint, { root, files: {} });
}

/** A commit's files, and beside them the ignored files that are in the working tree now. */
export async function commitWithIgnored(
  context: Omit<Context, "event">,
  { root, commit }: { root: string; commit: string | undefined },
): Promise<Snapshot> {
  const now = await presentTree(context, root);
  if (!now.git) throw new Error(`Git could not list ${root}`);
  const onlyIgnored = (tree: Snapshot): Snapshot => ({
    ...tree,
    files: Object.fromEntries(
      Object.entries(tree.files).filter(([, version]) => version?.state === "ignored"),
    ),
  });
  return { ...onlyIgnored(now), git: { ...now.git, head: commit }, nested: now.nested?.map(onlyIgnored) };
}

/** Every file of a snapshot, by absolute path. */
async function allFilesOf(snapshot: Snapshot): Promise<Map<string, Version>> {
  const files = new Map<string, Version>();
  for (const tree of [...snapshot.nested ?? [], snapshot]) {
    for (const [path, version] of await versionsInCommit(tree, { commit: tree.git?.head })) {
      files.set(`${tree.root}/${path}`, version);
    }
    for (const [path, version] of Object.entries(tree.files)) {
      if (version) files.set(path, version);
      else files.delete(path);
    }
  }
  return files;
}

/** Writes a snapshot's files into an empty folder, and returns the paths of those that it had no copy of. */
export async function writeTree(snapshot: Snapshot, folder: string): Promise<string[]> {
  const missing: string[] = [];
  const links: [path: string, target: string][] = [];
  const files = [...await allFilesOf(snapshot)];
  for await (
    const [[original, { type, mode }], bytes] of eachWithBytes(
      files,
      ([, version]) => withoutConversion(version),
    )
  ) {
    const path = `${folder}/${below(snapshot.root, original)}`;
    if (!bytes) missing.push(original);
    else if (type === "link") links.push([path, new TextDecoder().decode(bytes)]);
    else {
      Deno.mkdirSync(parentOf(path), { recursive: true });
      Deno.writeFileSync(path, bytes, { mode: mode | 0o600 });
    }
  }
  // Links come last, so that nothing is written through one. One that leads into the project leads into the copy.
  for (const [path, target] of links) {
    const inside = below(snapshot.root, target);
    Deno.mkdirSync(parentOf(path), { recursive: true });
    if (PLATFORM === "windows") Deno.writeTextFileSync(path, target);
    else Deno.symlinkSync(inside === undefined ? target : `${folder}/${inside}`, path);
  }
  return missing;
}

/** Converting each file as a checkout would takes a process for each. */
function withoutConversion(version: Version): Version {
  return version.inGit?.checkoutAs
    ? { ...version, inGit: { ...version.inGit, checkoutAs: undefined } }
    : version;
}

/** An id that is equal for two snapshots whose files are, whichever of them are committed. */
export async function idOfTree(snapshot: Snapshot): Promise<string> {
  const lines = Array.from(
    await allFilesOf(snapshot),
    ([path, { id, stamp, type, mode }]) =>
      `${below(snapshot.root, path)} ${id ?? stamp} ${type === "link" ? type : mode & 0o100}`,
  );
  return digest(lines.sort().join("\0"));
}

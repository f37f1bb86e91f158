import { bytesOf } from "../checkpoints/version.ts";
import { blobsOf } from "../git/git.ts";
import { type Project, treeOf } from "../project/project.ts";
import { below } from "../system/paths.ts";
import type { Edit } from "./call_edits.ts";

/** What each file held before its edit: by the agent's word, the checkpoint's, or else git's. */
export async function earlierTextsOf(
  edits: readonly Edit[],
  project: Project,
): Promise<(string | undefined)[]> {
  const copies = await bytesOf(edits.map(({ recorded }) => (recorded?.type === "file" ? recorded : null)));
  const texts: (string | undefined)[] = [];
  for (const [index, { path, created, original, movedFrom }] of edits.entries()) {
    const needsCopy = !created && original === undefined;
    const bytes = needsCopy ? copies[index] ?? await gitCopy(movedFrom ?? path, project) : undefined;
    texts.push(bytes ? new TextDecoder().decode(bytes) : original);
  }
  return texts;
}

async function gitCopy(path: string, project: Project): Promise<Uint8Array | undefined> {
  const root = treeOf(project, path) ?? project.root;
  const names = ["", "HEAD"].map((commit) => `${commit}:./${below(root, path)}`);
  return (await blobsOf(root, names).catch(() => [])).find(Boolean);
}

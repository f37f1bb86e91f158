// The folder that holds all checkpoints. Every file in it is written whole and then renamed, so neither a kill
// nor a second conversation can leave half of one. docs/checkpoints.md describes the layout.
import { repositoryOf } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { digest } from "../store/state.ts";
import { textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { parentOf } from "../system/paths.ts";
import { scratchName } from "../system/scratch.ts";
import { attempt } from "../system/unavailable.ts";

/** A change to the layout or to a record's meaning gets a new number, and the old folder must still be read. */
const FORMAT_VERSION = 1;

let drafts = 0;

/** The folder of every format version. */
export function checkpointsFolder(): string {
  return `${stateFolder()}/checkpoints`;
}

export function storePath(name: string): string {
  return `${checkpointsFolder()}/v${FORMAT_VERSION}/${name}`;
}

/** Where one project's records of a kind are. Its worktrees share them, and they are still found once `.git` is gone. */
export function projectPath({ root }: Project, name: string): string {
  const repository = repositoryOf(root);
  const home = repository?.root === root ? repository.commonDir.replace(/\/\.git$/, "") : root;
  return storePath(`projects/${digest(home)}/${name}`);
}

export function blobPath(id: string): string {
  return storePath(`blobs/${id}`);
}

/** Runs an action that makes a file, and makes its folder only if that turns out to be missing. */
export function withFolder(path: string, create: () => void): void {
  try {
    create();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    Deno.mkdirSync(parentOf(path), { recursive: true, mode: 0o700 });
    create();
  }
}

/** A later hook removes what a killed one leaves under such a name. */
export function newDraftPath(): string {
  return `${stateFolder()}/${scratchName(`draft${drafts++}`)}`;
}

/** Writes content to a private draft, and hands that to `publish`. No draft stays behind. */
export function withDraft(content: Uint8Array | string, publish: (draft: string) => void): void {
  const draft = newDraftPath();
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    withFolder(draft, () => Deno.writeFileSync(draft, bytes, { mode: 0o600 }));
    publish(draft);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}

export function writeFile(path: string, content: Uint8Array | string): void {
  withDraft(content, (draft) => withFolder(path, () => Deno.renameSync(draft, path)));
}

export function removeFile(path: string): void {
  attempt(() => Deno.removeSync(path));
}

export function writeRecord(path: string, record: unknown): void {
  writeFile(path, JSON.stringify(record));
}

/** A record that is missing or damaged is absent. */
export function readRecord<Value>(path: string): Value | undefined {
  return attempt(() => JSON.parse(textOf(path, Infinity) ?? "null")) ?? undefined;
}

/** Adds a line to a file that parallel hooks add to as well. The leading break ends a line that a kill cut off. */
export function appendLine(path: string, line: string): void {
  withFolder(path, () => Deno.writeTextFileSync(path, `\n${line}`, { append: true, mode: 0o600 }));
}

/** Keeps content under its id. */
export function writeBlob(id: string, bytes: Uint8Array): void {
  writeFile(blobPath(id), bytes);
  noteGrowth(bytes.length);
}

export function blobHolds(id: string, bytes: Uint8Array): boolean {
  const kept = attempt(() => Deno.readFileSync(blobPath(id)));
  if (kept?.length !== bytes.length) return false;
  for (let index = 0; index < bytes.length; index++) if (kept[index] !== bytes[index]) return false;
  return true;
}

let grownBytes = 0;

export function noteGrowth(bytes: number): void {
  grownBytes += bytes;
}

/** How many bytes this process has added since it last asked. */
export function takeGrowth(): number {
  const bytes = grownBytes;
  grownBytes = 0;
  return bytes;
}

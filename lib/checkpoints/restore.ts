// Carries an undo out. Nothing is overwritten or deleted before the store has a copy of it, and a step that names it.
import { basename } from "@std/path/posix";
import type { Project } from "../project/project.ts";
import { entriesOf, lstat, realPath } from "../system/files.ts";
import { ancestry, contains, parentOf, PLATFORM, shown } from "../system/paths.ts";
import { scratchName } from "../system/scratch.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import { CLOCK_SLACK_MS, type Difference } from "./compare.ts";
import { type Copier, describe } from "./copier.ts";
import { databaseOf, filesOfDatabase, isDatabase } from "./databases.ts";
import { newStepId, type RecordedStep, saveStep } from "./steps.ts";
import { newDraftPath, removeFile } from "./store.ts";
import type { UndoPlan } from "./undo.ts";
import { eachWithBytes, matchesId, sameContent, sameVersion, type Version } from "./version.ts";

/** One file that an undo changes. */
export interface Restoration {
  readonly path: string;
  readonly present: Version | null;
  readonly wanted: Version | null;
  /** It had changed again since the step. */
  readonly changedSince: boolean;
}

/** One file that an undo has to leave as it is. */
export interface Refusal {
  readonly path: string;
  readonly reason: string;
}

export interface Restorations {
  readonly restorations: readonly Restoration[];
  readonly refusals: readonly Refusal[];
}

/** Copies what the plan's files hold now, and works out which of them can be put back. */
export async function prepareUndo(plan: UndoPlan, copier: Copier): Promise<Restorations> {
  const candidates: Restoration[] = [];
  for (const { path, before: wanted, after } of withSideFiles(plan.files)) {
    const present = await copier.copy(path);
    if (!sameVersion(present, wanted)) {
      candidates.push({ path, present, wanted, changedSince: !sameContent(present, after) });
    }
  }
  const reasons = new Map<string, string>();
  for await (const [{ path, present, wanted }, bytes] of withWantedBytes(candidates)) {
    if (wanted && !bytes) {
      reasons.set(path, `there is no copy of what it held (${wanted.noCopy ?? "the copy is gone"})`);
    } else if (present && !present.id) {
      reasons.set(path, `what it holds now cannot be copied (${present.noCopy})`);
    }
  }
  // A file that stays can be in the way of the next, or be the reason why that has to stay too.
  for (let known = -1; known < reasons.size;) {
    known = reasons.size;
    const open = candidates.filter(({ path }) => !reasons.has(path));
    const deleted = new Set(open.filter(({ wanted }) => !wanted).map(({ path }) => path));
    const stuckDatabases = new Set([...reasons.keys()].map(databaseOf));
    const stranded = strandedBy(plan, reasons);
    for (const { path, present, wanted } of open) {
      const reason = (present && stranded.get(path)) ??
        (stuckDatabases.has(databaseOf(path))
          ? "another file of the same database cannot be put back"
          : undefined) ??
        (wanted && obstacleAt(path, deleted));
      if (reason) reasons.set(path, reason);
    }
  }
  return {
    restorations: candidates.filter(({ path }) => !reasons.has(path)),
    refusals: Array.from(reasons, ([path, reason]) => ({ path, reason })),
  };
}

/** The files that a step moved and that cannot go back, each with the reason. They are in no other place. */
function strandedBy({ step }: UndoPlan, refused: ReadonlyMap<string, string>): Map<string, string> {
  const copied = new Set(step.changes.filter(({ before }) => before?.id).map(({ path }) => path));
  const stranded = new Map<string, string>();
  for (const { path, movedFrom } of step.changes) {
    if (!movedFrom || (copied.has(movedFrom) && !refused.has(movedFrom))) continue;
    stranded.set(
      path,
      `the step moved it here from ${shown(movedFrom, step.tree ?? "/")}, which cannot be restored`,
    );
  }
  return stranded;
}

/** A log that a database has gained since would corrupt the older one, so it goes. */
function withSideFiles(files: readonly Difference[]): Difference[] {
  const paths = new Set(files.map(({ path }) => path));
  const sideFiles = [...paths].flatMap((path) => isDatabase(path) ? filesOfDatabase(path) : []);
  return [
    ...files,
    ...sideFiles.filter((path) => !paths.has(path)).map((path) => ({ path, before: null, after: null })),
  ];
}

/** Each restoration with the bytes that it needs, if they are there and intact. */
export async function* withWantedBytes(
  restorations: readonly Restoration[],
): AsyncGenerator<[Restoration, Uint8Array | undefined]> {
  for await (const [restoration, bytes] of eachWithBytes(restorations, ({ wanted }) => wanted)) {
    const isIntact = bytes && (restoration.wanted!.inGit || await matchesId(bytes, restoration.wanted!.id!));
    yield [restoration, isIntact ? bytes : undefined];
  }
}

/** Why no file can be written at a path, even after the undo's own deletions. */
function obstacleAt(path: string, deleted: ReadonlySet<string>): string | undefined {
  for (const folder of ancestry(parentOf(path)).reverse()) {
    const info = lstat(folder);
    if (!info || deleted.has(folder)) return undefined;
    if (!info.isDirectory) return `${basename(folder)} is no longer a folder`;
  }
  const info = lstat(path);
  if (!info || info.isFile || info.isSymlink) return undefined;
  return info.isDirectory && holdsOnly(path, deleted) ? undefined : "something else is in its place";
}

function holdsOnly(folder: string, files: ReadonlySet<string>): boolean {
  return entriesOf(folder).every(({ name, isDirectory }) =>
    isDirectory ? holdsOnly(`${folder}/${name}`, files) : files.has(`${folder}/${name}`)
  );
}

/** Records the undo as a step, and then changes the files. Returns that step, and the files that failed. */
export async function applyUndo(
  restorations: readonly Restoration[],
  { project, undone }: { project: Project; undone: RecordedStep },
): Promise<{ step: RecordedStep; failures: Refusal[] }> {
  const now = Date.now();
  const step: RecordedStep = {
    id: newStepId(),
    kind: "undo",
    label: `tenter undo ${undone.id}`,
    tree: undone.tree,
    started: now,
    ended: now,
    movedHeads: [],
    changes: restorations.map(({ path, present, wanted }) => ({
      path,
      before: present,
      after: wanted,
      author: "unknown",
    })),
    companions: undone.companions?.filter(({ path }) => !restorations.some((each) => each.path === path)),
  };
  saveStep(project, step);

  const failures: Refusal[] = [];
  const deletionsFirst = restorations.toSorted((a, b) =>
    Number(Boolean(a.wanted)) - Number(Boolean(b.wanted))
  );
  for await (const [{ path, present, wanted }, bytes] of withWantedBytes(deletionsFirst)) {
    try {
      const info = lstat(path);
      const stamp = info && !info.isDirectory ? describe(info).stamp : undefined;
      if (stamp !== present?.stamp) throw new Error("it changed while the undo ran");
      if (wanted) writeVersion(path, { wanted, bytes: bytes!, folderModes: undone.folderModes });
      else removeWithNewFolders(path, { project, since: undone.started });
    } catch (error) {
      failures.push({ path, reason: reasonOf(error) });
    }
  }
  return { step, failures };
}

/** Deletes a file, and the folders around it that the step made and that are empty now. */
function removeWithNewFolders(path: string, { project, since }: { project: Project; since: number }): void {
  Deno.removeSync(path);
  for (const folder of ancestry(parentOf(path))) {
    const isNew = (lstat(folder)?.birthtime?.getTime() ?? 0) >= since - CLOCK_SLACK_MS;
    if (!isNew || contains(folder, project.start) || contains(folder, Deno.cwd())) return;
    removeFile(folder);
  }
}

function writeVersion(
  path: string,
  { wanted, bytes, folderModes }: { wanted: Version; bytes: Uint8Array } & Pick<RecordedStep, "folderModes">,
): void {
  const old = lstat(path);
  if (old?.isDirectory) removeEmptyFolders(path);
  for (const folder of ancestry(parentOf(path)).filter((folder) => !lstat(folder)).reverse()) {
    Deno.mkdirSync(folder);
    if (folderModes?.[folder] !== undefined) Deno.chmodSync(folder, folderModes[folder] | 0o700);
  }
  if (realPath(parentOf(path)) !== parentOf(path)) throw new Error("its folder is now a link");

  const putInPlace = (draft: string) => {
    if (wanted.type === "file" && PLATFORM !== "windows") {
      const owner = old?.isFile ? old : lstat(parentOf(path))!;
      if (old?.isFile || Deno.uid() === 0) attempt(() => Deno.chownSync(draft, owner.uid, owner.gid));
      Deno.chmodSync(draft, wanted.mode);
    }
    Deno.renameSync(draft, path);
  };
  function writeBy(draft: string): true {
    try {
      if (wanted.type === "link") Deno.symlinkSync(new TextDecoder().decode(bytes), draft);
      else Deno.writeFileSync(draft, bytes, { mode: 0o600, createNew: true });
      putInPlace(draft);
      return true;
    } finally {
      removeFile(draft);
    }
  }
  // A rename works only within one file system. A kill would leave the second draft in the project.
  if (!attempt(() => writeBy(newDraftPath()))) writeBy(`${parentOf(path)}/.${scratchName("undo")}`);
}

/** Fails rather than remove a file. */
function removeEmptyFolders(folder: string): void {
  for (const { name, isDirectory } of entriesOf(folder)) {
    if (isDirectory) removeEmptyFolders(`${folder}/${name}`);
  }
  Deno.removeSync(folder);
}

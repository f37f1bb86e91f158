// Which files an undo puts back, and which it must leave.
import { type Project, treeOf } from "../project/project.ts";
import { realPath } from "../system/files.ts";
import { contains, parentOf } from "../system/paths.ts";
import type { Difference } from "./compare.ts";
import { databaseOf, isDatabase } from "./databases.ts";
import { type RecordedStep, stepsIn } from "./steps.ts";
import { isUnsaved } from "./version.ts";

export interface UndoRequest {
  /** A step's id, or "last". */
  readonly id: string;
  /** Only the files at or below these absolute paths. */
  readonly paths: readonly string[];
  /** The folder that the command is typed in. */
  readonly cwd?: string;
}

export interface UndoPlan {
  readonly step: RecordedStep;
  /** The files to put back as they were `before`. */
  readonly files: readonly Difference[];
  /** Databases that exist and were not named. */
  readonly databases: readonly string[];
  /** The step moved HEAD, and some of its changes are therefore not undone. */
  readonly leavesCommitted: boolean;
  /** The requested paths at which the step changed nothing. */
  readonly unmatched: readonly string[];
}

/** The step with an id. "last" is the newest one in this worktree, since other agents may be busy in the others. */
export function findStep(
  project: Project,
  { id, cwd = project.root }: UndoRequest,
): RecordedStep | undefined {
  if (id !== "last") return [...stepsIn(project, { id })][0];
  const here = treeOf(project, cwd);
  let elsewhere: RecordedStep | undefined;
  for (const step of stepsIn(project)) {
    // What changed while a call ran in the background is often the person's.
    if (!step.lost && (step.meanwhile || undoableChanges(step).length === 0)) continue;
    if (!step.tree || step.tree === here || step.changes.some(({ path }) => treeOf(project, path) === here)) {
      return step;
    }
    elsewhere ??= step;
  }
  return elsewhere;
}

/** Undo leaves HEAD alone. Where a step moved it, going back to the old commit's files would make them look edited. */
export function undoableChanges({ changes, movedHeads }: RecordedStep): Difference[] {
  return changes.filter(({ path, before }) =>
    isUnsaved(before) || !movedHeads.some((root) => contains(root, path))
  );
}

export function planUndo(step: RecordedStep, requested: readonly string[]): UndoPlan {
  // The last part of a path may be a link that the step made or removed.
  const paths = requested.map((path) =>
    `${realPath(parentOf(path)).replace(/\/$/, "")}${path.slice(path.lastIndexOf("/"))}`
  );
  const covers = (wanted: string, path: string) =>
    contains(wanted, path) || databaseOf(wanted) === databaseOf(path);
  const isWanted = ({ path }: Difference) =>
    paths.length === 0 || paths.some((wanted) => covers(wanted, path));
  const changes = undoableChanges(step).filter(isWanted);

  const namedDatabases = new Set(paths.map(databaseOf));
  const databases = [...new Set(changes.map(({ path }) => databaseOf(path)))].filter(isDatabase);
  const spared = databases.filter((database) => !namedDatabases.has(database));
  const companions = (step.companions ?? []).filter(({ path }) =>
    changes.some((change) => databaseOf(change.path) === databaseOf(path))
  );
  const known = [...step.changes, ...step.lost ?? []];
  return {
    step,
    files: [...changes, ...companions].filter(({ path }) => !spared.includes(databaseOf(path))),
    databases: spared,
    leavesCommitted: changes.length < step.changes.filter(isWanted).length,
    unmatched: requested.filter((_, index) => !known.some(({ path }) => covers(paths[index], path))),
  };
}

/** What `tenter undo` would touch; nothing if there is no such step. */
export function filesOfUndo(
  project: Project,
  request: UndoRequest,
): { path: string; action: "write" | "delete" }[] {
  const step = findStep(project, request);
  const files = step ? planUndo(step, request.paths).files : [];
  return files.filter(({ before }) => !before || before.id).map(({ path, before }) => ({
    path,
    action: before ? "write" : "delete",
  }));
}

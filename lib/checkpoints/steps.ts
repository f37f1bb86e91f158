// The record of what each call, and each undo, changed.
import type { Project } from "../project/project.ts";
import { maskCommand } from "../secrets/command_mask.ts";
import { digest } from "../store/state.ts";
import { entriesOf } from "../system/files.ts";
import { oneLine } from "../system/text.ts";
import type { Intent } from "./calls.ts";
import type { Difference } from "./compare.ts";
import { noteGrowth, projectPath, readRecord, writeFile } from "./store.ts";

/** "nobody" is for what a checkout, a pull or a merge brought from commits that existed. */
export type Author = "claude" | "unknown" | "nobody";

export interface FileChange extends Omit<Difference, "isBrought"> {
  readonly author: Author;
  /** The new content comes from the command's own text, as that of an edit does. */
  readonly written?: true;
  /** It began before other steps changed the file, and includes what they did. */
  readonly spansOthers?: true;
  /** Where the step took the new content from. */
  readonly movedFrom?: string;
}

/** Unsaved work that a step left nowhere else. */
export interface LostFile {
  readonly path: string;
  readonly how: "deleted" | "emptied" | "reverted";
  readonly noCopy?: string;
}

export interface RecordedStep {
  readonly id: string;
  readonly kind: "shell" | "mcp" | "edit" | "undo";
  /** The command with its credentials masked, or what stands for one. */
  readonly label: string;
  readonly started: number;
  readonly ended: number;
  /** The working tree that the call ran in. */
  readonly tree?: string;
  readonly conversation?: string;
  readonly subagent?: string;
  /** The call was still running in the background. */
  readonly background?: true;
  /** Not the call's own time, but a stretch during which it ran in the background and others worked too. */
  readonly meanwhile?: true;
  /** The roots of the trees whose HEAD it moved. */
  readonly movedHeads: readonly string[];
  readonly changes: readonly FileChange[];
  /** Unchanged files that can only be put back together with a changed one. */
  readonly companions?: readonly Difference[];
  /** The modes of the folders that it removed, where they were not the usual one. */
  readonly folderModes?: Readonly<Record<string, number>>;
  readonly lost?: readonly LostFile[];
}

const STEP_FILE = /^(\d+)-(\w+)\.json$/;

const MAX_LABEL = 200;

/** What a call's step is listed as. */
export function labelOf({ kind, title }: Intent): string {
  return kind === "shell" ? oneLine(maskCommand(title), MAX_LABEL) : title;
}

/** A new id, short enough to type. */
export function newStepId(): string {
  return digest(`${Deno.pid} ${Date.now()} ${Math.random()}`).replace("_", "").slice(-6).padStart(6, "0");
}

export function saveStep(project: Project, step: RecordedStep): void {
  const text = JSON.stringify(step);
  writeFile(projectPath(project, `steps/${step.ended}-${step.id}.json`), text);
  noteGrowth(text.length);
}

/** A project's steps, newest first, each read only when it is reached. */
export function* stepsIn(
  project: Project,
  { since = 0, id }: { since?: number; id?: string } = {},
): Generator<RecordedStep> {
  const folder = projectPath(project, "steps");
  for (const { name } of entriesOf(folder).reverse()) {
    const [, ended, ownId] = STEP_FILE.exec(name) ?? [];
    if (!ended || Number(ended) < since || (id !== undefined && ownId !== id)) continue;
    const step = readRecord<RecordedStep>(`${folder}/${name}`);
    if (Array.isArray(step?.changes)) yield step;
  }
}

/** The steps that ended at or after a moment, oldest first. */
export function stepsSince(project: Project, since: number): RecordedStep[] {
  return [...stepsIn(project, { since })].reverse();
}

// Calls that have begun and not yet ended, each with the checkpoint from before it.
import type { Project } from "../project/project.ts";
import { entriesOf, lstat } from "../system/files.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { projectPath, readRecord, removeFile, withDraft, withFolder, writeRecord } from "./store.ts";

/** No client waits longer for a call, so one that is older was refused or lost its conversation. */
const LONGEST_CALL_MS = 11 * 60_000;
const LONGEST_QUIET_BACKGROUND_MS = 3_600_000;

/** Content that a command takes from one path to another. */
export interface Transfer {
  readonly from: string;
  readonly to: string;
  /** A "derived" file is made from the source, as an archive or a patch is. */
  readonly how: "moved" | "copied" | "derived";
}

/** What a call's own text tells about it. All paths are real. */
export interface Intent {
  readonly kind: "shell" | "mcp" | "edit";
  /** The start of the command, with any credential in it, or what stands for a command. */
  readonly title: string;
  /** The files that it says it changes. They are copied wherever they are. */
  readonly targets: readonly string[];
  /** The paths that it names, and those that its globs match. */
  readonly named: readonly string[];
  readonly matched?: readonly string[];
  /** The folders that it makes, moves or deletes by name, with all that is in them. */
  readonly folders?: readonly string[];
  /** Those of its targets that lie in a temporary folder. */
  readonly scratch?: readonly string[];
  /** Folders outside the project that it deletes. */
  readonly extraRoots?: readonly string[];
  /** The files whose new content comes from its text. */
  readonly written?: readonly string[];
  /** It also writes files that cannot be named beforehand. */
  readonly writesOthers?: boolean;
  /** For each file whose whole new text is known, the digest of that. */
  readonly texts?: Readonly<Record<string, string>>;
  readonly transfers?: readonly Transfer[];
  /** It checks out or merges, and stages nothing itself. */
  readonly bringsCommits?: boolean;
  readonly stashes?: boolean;
  readonly unstashes?: boolean;
  /** If it does either, the stashes that there were. */
  readonly stashesBefore?: readonly string[];
  readonly onlyCommits?: boolean;
}

export interface OpenCall {
  /** The same for the events before and after the call. */
  readonly key: string;
  readonly callId?: string;
  readonly conversation?: string;
  readonly subagent?: string;
  readonly cwd: string;
  readonly started: number;
  readonly intent: Intent;
  /** Whether an event will come when the call has run. If so, its absence means that it may not have. */
  readonly expectsEnd: boolean;
  /** It was recorded without that event, and is kept in case it only runs in parallel. */
  readonly recordedEarly?: true;
  readonly background?: { readonly taskId: string };
}

function pathOf(project: Project, key: string, ending = "call"): string {
  return projectPath(project, `calls/${key}.${ending}`);
}

/** Writes a call unless it is there. Of any number of parallel hooks, one gets true. */
export function claimCall(project: Project, call: OpenCall): boolean {
  const path = pathOf(project, call.key);
  let isFirst = true;
  withDraft(JSON.stringify(call), (draft) => {
    try {
      withFolder(path, () => Deno.linkSync(draft, path));
      removeFile(draft);
    } catch {
      // Some file systems have no hard links.
      isFirst = !lstat(path);
      if (isFirst) Deno.renameSync(draft, path);
      else removeFile(draft);
    }
  });
  return isFirst;
}

export function saveCall(project: Project, call: OpenCall): void {
  writeRecord(pathOf(project, call.key), call);
}

export function findCall(project: Project, key: string): OpenCall | undefined {
  const call = readRecord<OpenCall>(pathOf(project, key));
  return call?.intent ? call : undefined;
}

/** The open calls of every conversation in a project, oldest first. */
export function openCallsIn(project: Project): OpenCall[] {
  const keys = entriesOf(projectPath(project, "calls")).flatMap(({ name }) =>
    /^(.*)\.call$/.exec(name)?.[1] ?? []
  );
  return keys.flatMap((key) => findCall(project, key) ?? []).sort((a, b) => a.started - b.started);
}

/** Whether a call may still be changing files. */
export function isRunning({ started, background, recordedEarly }: OpenCall): boolean {
  return !recordedEarly &&
    Date.now() - started < (background ? LONGEST_QUIET_BACKGROUND_MS : LONGEST_CALL_MS);
}

export function saveCheckpointBefore(project: Project, { key }: OpenCall, checkpoint: Checkpoint): void {
  writeRecord(pathOf(project, key, "before"), checkpoint);
}

export function checkpointBefore(project: Project, { key }: OpenCall): Checkpoint | undefined {
  const checkpoint = readRecord<Checkpoint>(pathOf(project, key, "before"));
  return checkpoint?.trees ? checkpoint : undefined;
}

export function removeCall(project: Project, key: string): void {
  removeFile(pathOf(project, key));
  removeFile(pathOf(project, key, "before"));
}

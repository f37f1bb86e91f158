// What one conversation has learnt about whose content is whose. Entries name content and not only paths, so a
// file that the person changes matches none of them any more, without anyone having to notice the change.
import type { Project } from "../project/project.ts";
import { digest } from "../store/state.ts";
import { lstat, textOf } from "../system/files.ts";
import { attempt } from "../system/unavailable.ts";
import { type Base, committedAmong } from "./committed.ts";
import { appendLine, projectPath } from "./store.ts";
import { contentKeyOf, type Version } from "./version.ts";

/** Claude made this content. It is all Claude's own if there is no `base`, or if git has that. */
export interface Claim {
  readonly kind: "claim";
  readonly path: string;
  readonly id: string;
  readonly time: number;
  readonly base?: Base;
}

export type JournalEntry =
  | Claim
  /** This content appeared during a call, and nobody knows who wrote it. */
  | { readonly kind: "appeared"; readonly path: string; readonly id: string; readonly time: number }
  /** A call took the person's unsaved content from this path. It `left` if no edited form of it stayed there. */
  | { readonly kind: "displaced"; readonly path: string; readonly id?: string; readonly left: boolean }
  /** A call that edited the person's file at `original` left its earlier content here, as `sed -i.bak` does. */
  | { readonly kind: "backup"; readonly path: string; readonly id: string; readonly original: string }
  /** A call put content that an earlier one had displaced at this path. */
  | { readonly kind: "returned"; readonly path: string }
  /** A call moved or copied the person's unsaved work out of the project. */
  | { readonly kind: "parked"; readonly from: string; readonly to: string; readonly moved: boolean }
  | { readonly kind: "stash"; readonly commit: string };

export interface Journal {
  readonly entries: readonly JournalEntry[];
  /** The latest claim to this content at this path. */
  claimTo(path: string, version: Version | null | undefined): Claim | undefined;
  add(entries: readonly JournalEntry[]): void;
}

export function journalOf(project: Project, conversation = ""): Journal {
  const file = projectPath(project, `journals/${digest(conversation)}.jsonl`);
  const lines = conversation ? textOf(file, Infinity)?.split("\n").filter(Boolean) ?? [] : [];
  const entries: JournalEntry[] = [];
  const claims = new Map<string, Claim>();
  function remember(entry: JournalEntry): void {
    entries.push(entry);
    if (entry.kind === "claim") claims.set(`${entry.id} ${entry.path}`, entry);
  }
  for (const line of lines) attempt(() => JSON.parse(line).forEach(remember));
  return {
    entries,
    claimTo: (path, version) => claims.get(`${contentKeyOf(version)} ${path}`),
    add(added) {
      if (added.length === 0 || !conversation) return;
      appendLine(file, JSON.stringify(added));
      added.forEach(remember);
    },
  };
}

/** Whether a file is only the backup of one whose edited form is still in its place. */
export function isSpareBackup({ entries }: Journal, path: string, version: Version | null): boolean {
  const backup = entries.findLast((entry) =>
    entry.kind === "backup" && entry.path === path && entry.id === contentKeyOf(version)
  );
  if (backup?.kind !== "backup" || !lstat(backup.original)?.size) return false;
  return !entries.slice(entries.indexOf(backup)).some((entry) =>
    entry.kind === "displaced" && entry.left && entry.path === backup.original
  );
}

/** The paths among these whose version holds nothing unsaved but Claude's work of this conversation. */
export async function claudesAmong(
  journal: Journal,
  files: Iterable<readonly [path: string, version: Version | null]>,
): Promise<Set<string>> {
  const claims = [...files].flatMap(([path, version]) => journal.claimTo(path, version) ?? []);
  const committed = await committedAmong(claims.flatMap(({ base }) => base ?? []));
  return new Set(claims.filter(({ base }) => !base || committed.has(base)).map(({ path }) => path));
}

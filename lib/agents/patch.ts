// The many-file patches that OpenAI's models write, in Codex and in Copilot CLI.
import type { FinishedEdit, PlannedEdit } from "../core/event.ts";
import { type Received, resolvePath } from "./payload.ts";

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: *(.+)$/;
const MOVE_HEADER = /^\*\*\* Move to: *(.+)$/;
const HOW = { Add: "replace", Update: "edit", Delete: "delete" } as const;

interface PatchedFile {
  readonly path: string;
  readonly how: PlannedEdit["how"];
  movedTo?: string;
  readonly lines: string[];
}

/** What a patch will do to each file. A text that is no patch does nothing, since the agent refuses it. */
export function plannedEditsOf(patch: string, received: Received): PlannedEdit[] {
  const files: PatchedFile[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = files.at(-1);
    // Headers may be indented, but within an update a leading space marks a line of the file.
    const header = current?.how === "edit" ? line.trimEnd() : line.trim();
    const [, action, path] = FILE_HEADER.exec(header) ?? [];
    const [, destination] = MOVE_HEADER.exec(header) ?? [];
    if (path) {
      files.push({ path: resolvePath(received, path), how: HOW[action as keyof typeof HOW], lines: [] });
    } else if (current && destination) current.movedTo = resolvePath(received, destination);
    else current?.lines.push(line);
  }
  return files.map(({ lines, ...file }) => {
    const marked = (mark: string) =>
      lines.filter((line) => line.startsWith(mark)).map((line) => `${line.slice(1)}\n`).join("");
    return { ...file, added: marked("+"), removed: file.how === "edit" ? marked("-") : undefined };
  });
}

/** What a patch has done to each file. "Add File" overwrites too, so only the checkpoint knows which files are new. */
export function finishedEditsOf(patch: string, received: Received): FinishedEdit[] {
  return plannedEditsOf(patch, received).flatMap(({ path, how, movedTo }): FinishedEdit[] => {
    if (!movedTo || movedTo === path) {
      return [{ path, created: false, deleted: how === "delete" }];
    }
    return [{ path, created: false, deleted: true }, { path: movedTo, created: false, movedFrom: path }];
  });
}

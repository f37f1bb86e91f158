// What a turn did to one file, apart from what the person and git did to it.
import { PLATFORM } from "../system/paths.ts";
import type { Difference } from "./compare.ts";
import type { FileChange, RecordedStep } from "./steps.ts";
import type { UncheckedFile } from "./turn.ts";
import { isUnknown, sameContent, textIdOf, type Version } from "./version.ts";

export type StepChange = FileChange & { readonly step: RecordedStep };

/**
 * From the steps that changed it, in order. `start` is what it held when the turn began. `trustsGaps` says that what
 * happened between the steps was the person's doing.
 */
export function fromHistory(
  all: readonly StepChange[],
  { after, start, trustsGaps }: { after: Version | null; start?: Version | null; trustsGaps: boolean },
): UncheckedFile {
  const history = all.slice(all.findIndex(({ author }) => author !== "nobody"));
  const [first] = history;
  const knowsStart = start !== undefined && !isUnknown(start);
  const before = knowsStart && (isUnknown(first.before) || !trustsGaps) ? start : first.before;
  const gaps = history.map((change, index) => ({
    before: change.after,
    after: index + 1 < history.length ? history[index + 1].before : after,
  }));
  const isRevert = ({ after, step }: StepChange) =>
    after?.state === "committed" && step.movedHeads.length === 0;
  const written = history.filter((change) => change.author !== "nobody" && !isRevert(change));
  const ownIds = new Set(written.flatMap((change) => textIdOf(change.after) ?? []));
  const isOthers = (version: Version | null) => !ownIds.has(textIdOf(version)!);
  const checkouts = history.filter(({ author, after }) => author === "nobody" && isOthers(after));
  const personsEdits = [...trustsGaps ? gaps : [], ...checkouts]
    .filter((edit) =>
      !sameContent(edit.before, edit.after) && !isUnknown(edit.before) && !isUnknown(edit.after)
    )
    .map(({ before, after }) => ({ before, after }));
  const reverts = history.filter(isRevert).map((change) => change.after!);
  const brought = [...all.flatMap((change) => change.brought ?? []), ...reverts].filter(isOthers);
  // Without the events after calls, a checkout before the first change shows only in what that began from.
  const checkedOut = before !== first.before && first.before?.state === "committed" ? [first.before] : [];
  return {
    path: first.path,
    author: history.some(({ author }) => author === "claude") ? "claude" : "unknown",
    byEditTool: history.some(({ step }) => step.kind === "edit"),
    befores: distinct([...before ? [before] : [], ...checkedOut, ...brought]),
    after,
    personsEdits,
  };
}

/** For a file that changed in no step. */
export function fromDifference({ path, before, after, brought = [] }: Difference): UncheckedFile {
  const befores = distinct([...before ? [before] : [], ...brought]);
  return { path, author: "unknown", byEditTool: false, befores, after, personsEdits: [] };
}

function distinct(versions: readonly Version[]): Version[] {
  return versions.filter((version, index) =>
    !versions.slice(0, index).some((other) => sameContent(version, other))
  );
}

export function isChanged({ befores, after }: UncheckedFile): boolean {
  if (!after) return befores.length > 0;
  return !befores.some((before) => sameContent(before, after) && canRun(before) === canRun(after));
}

function canRun({ type, mode }: Version): boolean {
  return PLATFORM !== "windows" && type === "file" && (mode & 0o100) !== 0;
}

// Ownership follows content: which of a step's results are Claude's own, and where the person's work went.
import { type Project, treeOf } from "../project/project.ts";
import { lstat } from "../system/files.ts";
import { contains } from "../system/paths.ts";
import { namedBy } from "./authorship.ts";
import type { OpenCall, Transfer } from "./calls.ts";
import { type Checkpoint, filesIn, leftOutAt, snapshotAt } from "./checkpoint.ts";
import type { Base } from "./committed.ts";
import { claudesAmong, type Journal, type JournalEntry } from "./journal.ts";
import { BUILD_OUTPUT } from "./listing.ts";
import { stashesAt } from "./stashes.ts";
import type { FileChange } from "./steps.ts";
import { contentKeyOf, isUnknown, isUnsaved, sameContent, textIdOf, type Version } from "./version.ts";

const RECENT_BASES = 10;

interface EndedCall {
  readonly project: Project;
  readonly call: OpenCall;
  readonly before: Checkpoint;
  readonly changes: readonly FileChange[];
  readonly journal: Journal;
}

/** What the journal should learn from a call. */
export async function entriesFor(ended: EndedCall): Promise<JournalEntry[]> {
  const { call, changes, journal, project } = ended;
  const { intent } = call;
  const time = Date.now();
  const persons = await personsFiles(ended);
  const displaced = changes.filter(({ path, before, after }) =>
    persons.has(path) && !sameContent(before, after)
  );
  const entries: JournalEntry[] = displaced.map((change) => (
    { kind: "displaced", path: change.path, id: textIdOf(change.before), left: hasLeft(change) }
  ));
  const displacedIds = new Set(
    journal.entries.map((entry) => (entry.kind === "displaced" ? entry.id : undefined)),
  );
  const personsIds = new Set([...Array.from(persons.values(), textIdOf), ...displacedIds]);
  const carried = (intent.transfers ?? []).filter(({ from }) =>
    holdsPersonsWork(from, { ...ended, persons })
  );
  // A program that made the person's file vanish may have put it, changed, under any new name.
  const isNamed = namedBy(intent);
  const mayHaveRenamed = displaced.some((change) => !isNamed(change.path) && hasLeft(change));

  const edited = new Map(
    displaced.filter((change) => !hasLeft(change)).map(({ path, before }) => [textIdOf(before), path]),
  );

  for (const change of changes) {
    const { path, after, author } = change;
    const id = contentKeyOf(after);
    if (!id || !isUnsaved(after)) continue;
    const earlier = journal.claimTo(path, after);
    const isPersons = (after.size > 0 && personsIds.has(id)) || carried.some(({ to }) =>
      contains(to, path)
    ) ||
      intent.unstashes || (mayHaveRenamed && !intent.written?.includes(path));
    const original = change.before ? undefined : edited.get(id);
    if (original) entries.push({ kind: "backup", path, id, original });
    if (displacedIds.has(id)) entries.push({ kind: "returned", path });
    if (earlier) entries.push({ ...earlier, time });
    else if (isPersons || author === "nobody" || isUnknown(change.before)) continue;
    else if (author === "claude") {
      entries.push({
        kind: "claim",
        path,
        id,
        time,
        base: baseOf(change, ended),
      });
    } else if (!persons.has(path)) entries.push({ kind: "appeared", path, id, time });
  }

  for (const transfer of carried.filter(({ to }) => !treeOf(project, to) && lstat(to))) {
    entries.push(...parkedBy(transfer, journal));
  }
  const made = intent.stashesBefore
    ? stashesAt(call.cwd).filter((commit) => !intent.stashesBefore!.includes(commit))
    : [];
  for (const commit of intent.stashes ? made : []) entries.push({ kind: "stash", commit });
  return entries;
}

/** Whether a change left nothing of the file's unsaved content at its path. */
export function hasLeft({ after }: FileChange): boolean {
  return !after || after.size === 0 || after.state === "committed";
}

/** The unsaved files from before the call that are not Claude's, as far as the call has to do with them. */
async function personsFiles({ before, changes, call, journal }: EndedCall): Promise<Map<string, Version>> {
  const sources = call.intent.transfers?.map(({ from }) => from) ?? [];
  // An edit's claim names its base, and git is asked about that only if it comes to matter.
  if (call.intent.kind === "edit" && sources.length === 0) return new Map();
  const results = new Set(changes.map(({ after }) => textIdOf(after)));
  const others = [...filesIn(before)].filter(([path, version]) =>
    (version?.id && results.has(textIdOf(version))) || sources.some((source) => contains(source, path))
  );
  const files = new Map([...others, ...changes.map(({ path, before }) => [path, before] as const)]);
  const isCommitted = (path: string) => {
    const tree = snapshotAt(before, path);
    return Boolean(tree?.git) && !(path in tree!.files) && !leftOutAt(tree!, path);
  };
  const unsaved = [...files].filter((file): file is [string, Version] =>
    isUnsaved(file[1]) && !isCommitted(file[0])
  );
  const claudes = await claudesAmong(journal, unsaved);
  return new Map(unsaved.filter(([path]) => !claudes.has(path)));
}

function holdsPersonsWork(
  source: string,
  { before, journal, persons }: EndedCall & { persons: ReadonlyMap<string, Version> },
): boolean {
  if ([...persons].some(([path, { size }]) => size > 0 && contains(source, path))) return true;
  if (journal.entries.some((entry) => entry.kind === "parked" && overlap(entry.to, source))) return true;
  const tree = snapshotAt(before, source);
  if (!tree) return !journal.entries.some((entry) => entry.kind === "claim" && contains(source, entry.path));
  // What was left out may be anyone's.
  return before.trees.some(({ leftOut }) =>
    Object.entries(leftOut).some(([folder, reason]) => reason !== BUILD_OUTPUT && overlap(folder, source))
  );
}

export function overlap(a: string, b: string): boolean {
  return contains(a, b) || contains(b, a);
}

/**
 * What Claude's new content rests on: what the file held before Claude first changed it. A commit of any of Claude's
 * later versions saves that too.
 */
function baseOf({ path, before }: FileChange, { journal }: EndedCall): Base | undefined {
  if (!before || before.size === 0) return undefined;
  const ids = [before.id, before.lfId].filter((id) => id !== undefined);
  const earlier = before.state === "committed" ? undefined : journal.claimTo(path, before);
  if (!earlier) return { path, ids };
  if (!earlier.base) return undefined;
  const all = [...earlier.base.ids, ...ids];
  return { path, ids: [...new Set([...all.slice(0, 2), ...all.slice(-RECENT_BASES)])] };
}

/** Work that moves on from one temporary place to the next still belongs where it first was. */
function parkedBy({ from, to, how }: Transfer, journal: Journal): JournalEntry[] {
  const moved = how === "moved";
  const earlier = journal.entries.flatMap((entry) =>
    entry.kind === "parked" && overlap(entry.to, from) ? [entry] : []
  );
  if (earlier.length === 0) return [{ kind: "parked", from, to, moved }];
  if (!moved) return [];
  return earlier.map((entry) =>
    contains(entry.to, from)
      ? { ...entry, from: entry.from + from.slice(entry.to.length), to }
      : { ...entry, to: to + entry.to.slice(from.length) }
  );
}

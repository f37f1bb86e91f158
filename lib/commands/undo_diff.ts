// What `tenter undo --dry-run` shows.
import { type Restoration, withWantedBytes } from "../checkpoints/restore.ts";
import type { FileChange, RecordedStep } from "../checkpoints/steps.ts";
import { bytesOf, type Version } from "../checkpoints/version.ts";
import { mayHoldSecrets } from "../secrets/files.ts";
import { createMasker, type Masker } from "../secrets/masker.ts";
import { valuesInFile } from "../secrets/known_values.ts";
import { print } from "../system/stdio.ts";
import { decodeExactly } from "../system/files.ts";
import { shown } from "../system/paths.ts";
import { plain } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";

/** A diff of two texts that have little in common takes minutes, and tells nothing. */
const MAX_CHANGED_LINES = 5_000;

type Side = (Version & { readonly bytes?: Uint8Array }) | null;

/** Prints the diff from what each file holds to what the undo would put there. */
export async function printDiffs(
  restorations: readonly Restoration[],
  { step, cwd, masker }: { step: RecordedStep; cwd: string; masker: Masker },
): Promise<void> {
  const secretFiles = step.changes.filter(({ path }) => mayHoldSecrets(path));
  const secretIds = new Set(secretFiles.flatMap(({ before, after }) => [before?.id, after?.id]));
  const earlierMasker = await maskerOfEarlierSecrets(secretFiles, masker);
  const mask = (text: string) => masker.mask(earlierMasker.mask(text));
  for await (const [{ path, present, wanted }, bytes] of withWantedBytes(restorations)) {
    // A secret file stays one under another name.
    const isSecret = mayHoldSecrets(path) ||
      [present, wanted].some((version) => version && secretIds.has(version.id));
    const [presentBytes] = await bytesOf([present]);
    const from = present && { ...present, bytes: presentBytes };
    print(await diffOf({ path, isSecret, from, to: wanted && { ...wanted, bytes } }, { cwd, mask }));
  }
}

/** The step may have removed the only file from which a value could be known as a secret. */
async function maskerOfEarlierSecrets(
  secretFiles: readonly FileChange[],
  { judgeName }: Masker,
): Promise<Masker> {
  const contents = await bytesOf(secretFiles.map(({ before }) => before));
  const values = secretFiles.flatMap(({ path }, index) =>
    valuesInFile({ path, text: new TextDecoder().decode(contents[index]) }, judgeName)
  );
  return createMasker(() => values, judgeName);
}

/** A unified diff, or one line where content must not or cannot be shown. */
async function diffOf(
  { path, isSecret, from, to }: { path: string; isSecret: boolean; from: Side; to: Side },
  { cwd, mask }: { cwd: string; mask: (text: string) => string },
): Promise<string> {
  const name = shown(path, cwd);
  const header = [`\n--- ${from ? name : "/dev/null"}`, `+++ ${to ? name : "/dev/null"}`];
  if (from && to && kindOf(from) !== kindOf(to)) header.push(`${kindOf(from)} becomes ${kindOf(to)}`);
  const note = (text: string) => [...header, text].join("\n");
  if (from?.id === to?.id) return header.join("\n");
  if (isSecret) return note("It may hold secrets, so its content is not shown.");
  const [old, text] = [from, to].map(textOf);
  if (old === undefined || text === undefined) {
    return note(`Not text: ${from?.size ?? 0} bytes become ${to?.size ?? 0}.`);
  }

  const { structuredPatch } = await import("diff/lib/patch/create.js");
  // Whole texts are masked, since a hunk may hold only the middle of a key.
  const options = { context: 3, maxEditLength: from && to ? MAX_CHANGED_LINES : Infinity };
  const patch = structuredPatch("", "", mask(old), mask(text), "", "", options);
  if (!patch) return note(`More than ${MAX_CHANGED_LINES} lines differ.`);
  const hunks = patch.hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    [`@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`, ...lines].join("\n")
  );
  return note(plain(hunks.join("\n")));
}

function kindOf({ type, mode }: Version): string {
  return type === "link" ? "a link" : `mode ${mode.toString(8)}`;
}

function textOf(side: Side): string | undefined {
  if (!side) return "";
  const { bytes } = side;
  return bytes && !bytes.includes(0) ? attempt(() => decodeExactly(bytes)) : undefined;
}

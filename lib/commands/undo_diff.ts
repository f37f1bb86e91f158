// What `tenter undo --dry-run` shows of one file.
import type { Version } from "../checkpoints/version.ts";
import { mayHoldSecrets } from "../secrets/files.ts";
import type { Masker } from "../secrets/masker.ts";
import { decodeExactly } from "../system/files.ts";
import { shown } from "../system/paths.ts";
import { plain } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";

/** A diff of two texts that have little in common takes minutes, and tells nothing. */
const MAX_CHANGED_LINES = 5_000;

type Side = (Version & { readonly bytes?: Uint8Array }) | null;

/** A unified diff, or one line where content must not or cannot be shown. */
export async function diffOf(
  { path, from, to }: { path: string; from: Side; to: Side },
  { cwd, masker }: { cwd: string; masker: Masker },
): Promise<string> {
  const name = shown(path, cwd);
  const header = [`\n--- ${from ? name : "/dev/null"}`, `+++ ${to ? name : "/dev/null"}`];
  if (from && to && kindOf(from) !== kindOf(to)) header.push(`${kindOf(from)} becomes ${kindOf(to)}`);
  const note = (text: string) => [...header, text].join("\n");
  if (from?.id === to?.id) return header.join("\n");
  if (mayHoldSecrets(path)) return note("It may hold secrets, so its content is not shown.");
  const [old, text] = [from, to].map(textOf);
  if (old === undefined || text === undefined) {
    return note(`Not text: ${from?.size ?? 0} bytes become ${to?.size ?? 0}.`);
  }

  const { structuredPatch } = await import("diff");
  // Whole texts are masked, since a hunk may hold only the middle of a key.
  const options = { context: 3, maxEditLength: from && to ? MAX_CHANGED_LINES : Infinity };
  const patch = structuredPatch("", "", masker.mask(old), masker.mask(text), "", "", options);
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

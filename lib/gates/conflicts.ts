import type { Change } from "../edits/change.ts";

const MARKER = /^(<{7}|>{7})( |$)/gm;

/** A fenced block, up to the fence that closes it. */
const FENCED = /^ {0,3}(`{3,}|~{3,}).*\n[^]*?^ {0,3}\1[`~]*[ \t]*$/gm;

/** The line of the first conflict marker, if a change added any. Outside a merge, Markdown may show examples. */
export function conflictLine(
  { path, befores, after }: Change,
  { isMerging }: { isMerging: boolean },
): number | undefined {
  if (!after.includes("<<<<<<< ") && !after.includes(">>>>>>> ")) return undefined;
  const hasExamples = !isMerging && /\.(md|mdx|markdown)$/i.test(path);
  const withoutExamples = (text: string) =>
    hasExamples ? text.replace(FENCED, (block) => block.replace(/.+/g, "")) : text;
  const text = withoutExamples(after);
  const markers = [...text.matchAll(MARKER)];
  const isNew = befores.every((before) =>
    [...withoutExamples(before).matchAll(MARKER)].length < markers.length
  );
  // A line of arrows in prose has no label.
  const labelled = markers.find(([marker]) => marker.endsWith(" "));
  return isNew && labelled ? text.slice(0, labelled.index).split("\n").length : undefined;
}

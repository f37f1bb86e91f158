// Text that cannot be known without running something is marked with Unicode noncharacters. The marks travel
// through variables, pipes and nested shells like any other text.

/** Stands for any text. */
export const UNKNOWN = "\ufdd0";

/** Stands for text from the network. */
export const DOWNLOADED = "\ufdd1";

/** Encloses a description of the paths that `find` would print. */
export const SELECTED = "\ufdd2";

/** The first folder of a path on another machine. */
export const REMOTE = "/\ufdd3";

/** Whether all of a text is known. */
export function isKnown(text: string): boolean {
  return !/[\ufdd0-\ufdd2]/.test(text);
}

/** Text with its marks made readable. */
export function readable(text: string): string {
  return text.replaceAll(REMOTE, "").replace(/\ufdd2\w*\ufdd2?|[\ufdd0\ufdd1]/g, "…");
}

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

/** Encloses the number of a secret, after an UNKNOWN. */
export const SECRET = "\ufdd4";

/** Stands for more values than are followed one by one. Nothing may be done to it unjudged. */
export const TOO_MANY = `${UNKNOWN}\ufdd5`;

/** Whether all of a text is known. */
export function isKnown(text: string): boolean {
  return !/[\ufdd0-\ufdd2]/.test(text);
}

/** Text with its marks made readable. */
export function readable(text: string): string {
  return text.replaceAll(REMOTE, "").replace(/\ufdd4\d+\ufdd4|\ufdd5/g, "").replace(
    /\ufdd2\w*\ufdd2?|[\ufdd0\ufdd1]/g,
    "…",
  );
}

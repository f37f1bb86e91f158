/** The part of picomatch that Tenter uses. The package has no types of its own. */
export function loadPicomatch(): {
  makeRe(pattern: string, options: Record<string, boolean | undefined>): RegExp;
};

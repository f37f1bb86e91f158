/** The part of picomatch that Tenter uses. The package has no types of its own. */
declare const picomatch: {
  makeRe(pattern: string, options: Record<string, boolean | undefined>): RegExp;
};
export default picomatch;

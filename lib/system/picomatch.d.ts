declare const picomatch: { makeRe(pattern: string, options: Record<string, boolean | string>): RegExp };
export default picomatch;

// Stands in for @std/path/posix.
import path from "path-browserify";

export const basename: (path: string) => string = path.basename;
export const dirname: (path: string) => string = path.dirname;
export const extname: (path: string) => string = path.extname;
export const normalize: (path: string) => string = path.normalize;

// Files that a program writes. They are neither formatted nor linted.
import { basename } from "@std/path/posix";
import { covered } from "../system/glob.ts";
import { configText, foldersAbove } from "./locate.ts";

const LOCK_FILE = /^(npm-shrinkwrap\.json|pylock(\..+)?\.toml)$|[.-]lock(\.(jsonc?|ya?ml|toml))?$/;
const HEADER_LINES = 20;
const COMMENT = /^\s*(#|\/\/|\/\*|\*|<!--|--|"""|"(\/\/|_+comment|\$comment)")/;
const SAYS_GENERATED = /\b(auto-?)?generated\b/i;
const SAYS_HANDS_OFF = /\b(do not|don't|should not be|must not be) (\w+ )?(edit|modif)|will be overwritten/i;

/** Whether a file's name, or `linguist-generated` in .gitattributes, says that it is generated. */
export function isGeneratedPath(path: string): boolean {
  if (LOCK_FILE.test(basename(path))) return true;
  for (const root of foldersAbove(path)) {
    const lines = [
      ...configText(`${root}/.gitattributes`).matchAll(/^([^#\s]\S*).*\s([-!]?linguist-generated\S*)/gm),
    ];
    const last = lines.findLast(([, glob]) => covered(path, { globs: [glob.replace(/^\//, "./")], root }));
    if (last) return /^linguist-generated(=true)?$/.test(last[2]);
  }
  return false;
}

/** Whether the comments at the top of a text mark it as generated. */
export function isMarkedGenerated(text: string): boolean {
  const header = text.slice(0, 4000).split("\n", HEADER_LINES).filter((line) => COMMENT.test(line)).join(
    "\n",
  );
  return /(?<![\w`"'])@generated\b/.test(header) ||
    (SAYS_GENERATED.test(header) && SAYS_HANDS_OFF.test(header));
}

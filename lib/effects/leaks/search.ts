// The secret files that a search of whole folders comes across.
import { isInStateFolder } from "../../secrets/files.ts";
import { secretFilesBelow } from "../../secrets/sources.ts";
import { isKnown } from "../../shell/markers.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { stat } from "../../system/files.ts";
import { glob } from "../../system/glob.ts";
import { below } from "../../system/paths.ts";
import { grepOptions } from "./line_filters.ts";
import { followedText, lineMark } from "./listings.ts";

/** The marked lines of the secret files in the folders that a search goes through. */
export function linesInSearchedFolders(call: Call): string {
  return searchedSecretFiles(call).flatMap((path) =>
    followedText(path)?.split(/\r?\n/).map((line) => `${lineMark(line, path)}\n`) ?? []
  ).join("");
}

function searchedSecretFiles(call: Call): string[] {
  const options = grepOptions(call);
  const isGrep = call.program.endsWith("grep");
  // Secret files are taken to be ignored by git, which ripgrep respects unless it is told not to.
  const unrestricted = options.flags.filter(({ name }) => name === "u" || name === "unrestricted").length;
  const searches = isGrep
    ? options.has("r R recursive")
    : unrestricted > 0 || call.args.some((arg) => /^--no-ignore(-vcs)?$/.test(arg));
  if (!searches || call.scope.elsewhere || options.has("t")) return [];
  const skipsHidden = !isGrep && unrestricted < 2 && !options.has("hidden .");

  const globs = options.values("include g glob iglob");
  const matchers = (patterns: readonly string[]) =>
    patterns.map((pattern) => glob(pattern.replace(/^!?(\*\*\/)?|\/(\*\*)?$/g, ""), { braces: true }));
  const included = matchers(globs.filter((pattern) => !pattern.startsWith("!")));
  const excluded = matchers([
    ...options.values("exclude exclude-dir"),
    ...globs.filter((pattern) => pattern.startsWith("!")),
  ]);
  const isSearched = (names: readonly string[]) =>
    (included.length === 0 || included.some((matches) => matches(names.at(-1)!))) &&
    !names.some((name) => (skipsHidden && name.startsWith(".")) || excluded.some((matches) => matches(name)));

  const operands = options.operands.slice(options.values("e regexp f file").length > 0 ? 0 : 1);
  const folders = (operands.length > 0 ? operands : ["."]).map((operand) => hostPath(call.scope, operand))
    .filter((path) => isKnown(path) && stat(path)?.isDirectory && !isInStateFolder(path));
  return folders.flatMap((folder) =>
    secretFilesBelow(folder).filter((path) => isSearched(below(folder, path)!.split("/")))
  );
}

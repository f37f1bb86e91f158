// What a path's name says about its part in a project.
import { basename } from "@std/path/posix";
import { ancestry, below, parentOf } from "../system/paths.ts";

/** Folders of other people's packages, and of sample projects that tests work on. */
const NOT_THE_PROJECTS =
  /(^|\/)(node_modules|site-packages|vendor|_vendor|third_party|testdata|_*fixtures?_*|templates|[^/]*\{\{[^/]*)\//;

const PROSE_EXTENSION = /\.(md|mdx|markdown|rst|adoc)$/i;
const PROSE_NAME =
  /^(README|CHANGE(S|LOG)|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS)(\.txt)?$/;
const PICTURE_OR_TEXT_IN_DOCS = /(^|\/)docs?\/(?!.*requirements).*\.(txt|png|jpe?g|gif|svg|webp)$/;
const DATA_FOLDER = /(^|\/)(_*tests?_*|specs?|testdata|_*fixtures?_*|templates?|_*snapshots_*|prompts)\//;

/** Settings of editors, coding agents and CI, which no test run reads. */
const OUTSIDE_TESTS = /^\.(claude|codex|gemini|github|vscode|idea)\/|(^|\/)\.gitignore$/;

/** Whether a file can be a manifest or a test of the project's own. */
export function isProjectsOwn(path: string, root: string): boolean {
  return !NOT_THE_PROJECTS.test(below(root, path) ?? "");
}

/** Whether a change to this file can change a test's outcome. Prose cannot, unless it lies among tests' data. */
export function concernsTests(path: string, root: string): boolean {
  const relative = below(root, path) ?? path;
  if (OUTSIDE_TESTS.test(relative)) return false;
  if (PROSE_NAME.test(basename(path).replace(PROSE_EXTENSION, ""))) return /fixture|testdata/.test(relative);
  return !(PROSE_EXTENSION.test(path) || PICTURE_OR_TEXT_IN_DOCS.test(relative)) ||
    DATA_FOLDER.test(relative.replace(/^(packages|apps)\/[^/]+\//, ""));
}

/** The folders that hold a file with one of these names. */
export function foldersWith(names: readonly string[], files: readonly string[]): string[] {
  const named = files.filter((path) => names.some((name) => path.endsWith(`/${name}`)));
  return [...new Set(named.map((path) => parentOf(path)))];
}

/** The innermost of `folders` that is `start` or lies above it. */
export function nearestOf(folders: { has(folder: string): boolean }, start: string): string | undefined {
  return ancestry(start).find((folder) => folders.has(folder));
}

/** Text as a part of a regular expression that matches exactly it. */
export function literal(text: string): string {
  return text.replace(/\W/g, "\\$&");
}

/** The folder whose code a suite tests: its own, or for one that lives in a tests folder the one above that. */
export function testedFolderOf({ root, folder }: { root: string; folder: string }): string {
  return root + folder.slice(root.length).replace(/\/tests?(\/.*)?$/, "");
}

// Writes settings files, and keeps those that hold a path of this machine out of git.
import { isIgnored, listFiles } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { readExactly, realPath, stat } from "../system/files.ts";
import { below, parentOf } from "../system/paths.ts";
import { replaceFile } from "../system/replace_file.ts";
import { linesOf } from "../system/text.ts";
import { reasonOf } from "../system/unavailable.ts";

/** Replaces a file that still holds the text that it was read with, or creates it. */
export function saveText({ path, text: expected }: { path: string; text?: string }, text: string): void {
  try {
    Deno.mkdirSync(parentOf(realPath(path)), { recursive: true });
    replaceFile(path, text, expected);
  } catch (error) {
    throw new Error(`${path} was left untouched. ${reasonOf(error)}`);
  }
}

/** Whether git tracks a file or, where it is a link into a repository of dotfiles, the file behind it. */
export async function isTracked(path: string): Promise<boolean> {
  const real = realPath(path);
  const repository = repositoryOf(parentOf(real));
  if (!repository) return false;
  const pathspec = `:(literal)${below(repository.root, real)}`;
  return (await listFiles(repository.root, ["--", pathspec]).catch(() => [])).length > 0;
}

/** Whether git ignores a file. */
export async function isOutOfGit(path: string): Promise<boolean> {
  const repository = repositoryOf(parentOf(path));
  return repository !== undefined && await isIgnored(repository.root, path);
}

/** `.git/info/exclude`, which hides a file without a change to commit, and the line that would hide this one. */
function exclusionOf(path: string) {
  const repository = repositoryOf(parentOf(path));
  if (!repository) return undefined;
  const list = `${repository.commonDir}/info/exclude`;
  const file = { path: list, text: stat(list) ? readExactly(list) : undefined };
  return { file, lines: linesOf(file.text ?? ""), line: `/${below(repository.root, path)}` };
}

/** Has git ignore a file, and answers whether that took a new line. */
export async function excludeFromGit(path: string): Promise<boolean> {
  const exclusion = exclusionOf(path);
  if (!exclusion || await isOutOfGit(path)) return false;
  const { file, lines, line } = exclusion;
  if (lines.some((other) => other.trimEnd() === line)) return false;
  const separator = /[^\n]$/.test(file.text ?? "") ? "\n" : "";
  saveText(file, `${file.text ?? ""}${separator}${line}\n`);
  return true;
}

/** Removes the line that `excludeFromGit` added. */
export function stopExcluding(path: string): void {
  const exclusion = exclusionOf(path);
  if (exclusion?.file.text === undefined) return;
  const { file, lines, line } = exclusion;
  saveText(file, lines.filter((other) => other.trimEnd() !== line).join(""));
}

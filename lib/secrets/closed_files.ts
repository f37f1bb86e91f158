// Whether a file must be kept from the model, judged by its name, its content and what git knows of it.
import { blobsOf, git } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { stat, textOf } from "../system/files.ts";
import { below, parentOf } from "../system/paths.ts";
import { isDoubtful, isInStateFolder, isSecret, secretBehind } from "./files.ts";
import type { Masker } from "./masker.ts";
import { secretFilesBelow } from "./sources.ts";

/** Whether a path, or what it links to, holds secrets or may be about to. */
export async function isClosed(path: string, masker: Masker): Promise<boolean> {
  const file = secretBehind(path);
  if (file === undefined) return false;
  if (isInStateFolder(file)) return true;
  const info = stat(file);
  // A package of source code may have this name too.
  if (info?.isDirectory && /\/\.?secrets$/i.test(file)) {
    return secretFilesBelow(file).some((inner) => !isFreeOfSecrets(inner, masker));
  }
  if (!info?.isDirectory && /\/secrets$/i.test(file)) return false;
  if (isDoubtful(file)) return info ? info.isFile && !isFreeOfSecrets(file, masker) : isSecret(file);
  return !(isFreeOfSecrets(file, masker) && await isCommittedAsItIs(file));
}

/** What cannot be read as text is not known to be free of them. */
function isFreeOfSecrets(path: string, masker: Masker): boolean {
  const text = textOf(path);
  return text !== undefined && !/[\0\ufffd]/.test(text) && masker.including(path).find(text).length === 0;
}

/** Whether HEAD has a text file as it is on disk. A filter such as git-crypt's means that git has something else. */
export async function isCommittedAsItIs(path: string): Promise<boolean> {
  const root = repositoryOf(parentOf(path))?.root;
  const name = root && below(root, path);
  if (!root || !name) return false;
  try {
    const [[blob], filter] = await Promise.all([
      blobsOf(root, [`HEAD:${name}`]),
      git(root, ["check-attr", "filter", "--", name]),
    ]);
    const withLf = (text?: string) => text?.replaceAll("\r\n", "\n");
    const isSame = blob !== undefined && withLf(new TextDecoder().decode(blob)) === withLf(textOf(path));
    return isSame && /: (unspecified|unset)\s*$/.test(filter.stdout);
  } catch {
    return false;
  }
}

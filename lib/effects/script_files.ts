// Which scripts on disk are followed, and whose text they are.
import { blobsOf, isIgnored } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { isCache, isOutput } from "../project/regenerable.ts";
import { isSecret } from "../secrets/files.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import type { Call, ScriptSource } from "../shell/scope.ts";
import { realPath, stat, textOf } from "../system/files.ts";
import { homeFolder, temporaryFolders } from "../system/folders.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains } from "../system/paths.ts";

/** Outside every project, a script that has been there for longer is taken for an installed program. */
const NEW_FOR_MS = 24 * 60 * 60 * 1000;

const INSTALLED = /\/(site-packages|venv|vendor\/bin|\.yarn)\/|\/bin\/activate$/;

/** The first lines of what autoconf, automake, libtool and CMake write: very long, and all about their own output. */
const BUILD_SYSTEMS_OWN =
  /^#.*(generated (automatically )?by (GNU Autoconf|automake|configure|config\.status)|CMAKE generated file)/im;

/** The text of a script that is the project's or Claude's, for a command that starts in `cwd`. */
export function scriptTextOf(path: string, cwd: string): string | undefined {
  if (!isKnown(path) || path.startsWith(REMOTE) || isSecret(path)) return undefined;
  const changed = stat(path)?.mtime?.getTime();
  if (changed === undefined) return undefined;
  const project = repositoryOf(cwd)?.root ?? cwd;
  const inProject = project === homeFolder() ? undefined : below(project, path);
  const name = inProject === undefined ? path : `/${inProject}`;
  if (INSTALLED.test(name) || name.split("/").some(isCache)) return undefined;
  const isOwn = inProject !== undefined || temporaryFolders().some((folder) => contains(folder, path)) ||
    (!below(homeFolder(), path)?.startsWith(".") &&
      (repositoryOf(path) || Date.now() - changed < NEW_FOR_MS));
  const text = isOwn ? textOf(path) : undefined;
  const isScript = text !== undefined && !text.includes("\0") && !BUILD_SYSTEMS_OWN.test(text.slice(0, 500));
  return isScript ? text.replaceAll("\r\n", "\n") : undefined;
}

/** The typed command and each script's line that lead to a call, outermost first. Empty for a call that was typed. */
export function wayTo(call: Call): string[] {
  const way: string[] = [];
  for (let inner = call; inner.parent; inner = inner.parent) {
    if (inner.source !== inner.parent.source) way.unshift(inner.parent.text);
  }
  return way.filter((text, index) => text !== (way[index + 1] ?? call.text));
}

const committedText = memoized(async (file: string): Promise<{ text?: string; isBuilt?: boolean }> => {
  const path = realPath(file);
  const root = repositoryOf(path)?.root;
  if (!root) return {};
  const relative = below(root, path)!;
  const [bytes] = await blobsOf(root, [`HEAD:${relative}`]);
  if (bytes) return { text: new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") };
  const isScratch = /(^|\/)\.?(te?mp|scratch)/.test(relative) && !relative.split("/").some(isOutput);
  return { isBuilt: !isScratch && await isIgnored(root, path) };
});

async function isCommitted({ file, part }: ScriptSource): Promise<boolean> {
  const { text, isBuilt = false } = await committedText(file).catch(() => ({
    text: undefined,
    isBuilt: false,
  }));
  if (text === undefined) return isBuilt;
  return part === undefined ? text === textOf(file)?.replaceAll("\r\n", "\n") : text.includes(part);
}

/**
 * Whether a call stands in a script, recipe or entry whose own text is as in HEAD. So does, for this purpose, one that
 * the project's build made and git ignores, such as a compiled `lib/cli.js`.
 */
export async function isAsInHead({ source }: Call): Promise<boolean> {
  return source !== undefined && await isCommitted(source);
}

/** Whether a program runs the code of another language. */
export function isInterpreter(program: string): boolean {
  return /^(python|pypy|py|node|nodejs|tsx|ts-node|ts-node-esm|esno|jiti|vite-node|babel-node|deno|bun|perl|ruby|php)$/
    .test(program);
}

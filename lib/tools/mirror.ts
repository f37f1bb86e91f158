// Some tools take many texts only as files, and nothing may be written to the project. A mirror is a temporary
// folder that holds those texts at their relative paths, with links to everything beside and above them.
import { basename } from "@std/path/posix";
import { repositoryOf } from "../git/repository.ts";
import { temporaryFolder } from "../system/scratch.ts";
import { entriesOf, stat, textOf } from "../system/files.ts";
import { absolute, ancestry, below, contains, parentOf, PLATFORM } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { isToolConfig } from "./catalog/catalog.ts";
import type { ResolvedTool, Source } from "./tool.ts";

/** Windows allows 32,767 characters in a command line. */
const MAX_ARGUMENT_CHARACTERS = PLATFORM === "windows" ? 24_000 : 500_000;

/** Files that hold the sources' texts, and the folder to run the tool in. */
export interface Files {
  readonly cwd: string;
  readonly paths: readonly string[];
}

/**
 * Calls `work` with files that hold the sources' texts, and returns its answers in the sources' order.
 * With `readOnly`, files that already hold their text are used where they are.
 */
export async function withFiles<T>(
  sources: readonly Source[],
  { tool, readOnly, work }: { tool: ResolvedTool; readOnly?: boolean; work: (files: Files) => Promise<T[]> },
): Promise<T[]> {
  const answers = new Map<Source, T>();
  await Promise.all(
    batchesOf(sources).map(async (batch) => {
      const inPlace = readOnly && batch.every(({ path, text }) => textOnDisk(path) === text);
      const files = inPlace
        ? { cwd: tool.folder, paths: batch.map(({ path }) => path) }
        : mirrorOf(batch, tool);
      // A message must name the project's files, and be the same each time so that it is told once.
      const own = await work(files).catch((error) => {
        if (error instanceof Error) error.message = error.message.replaceAll(files.cwd, tool.folder);
        throw error;
      });
      own.forEach((answer, index) => answers.set(batch[index], answer));
    }),
  );
  return sources.map((source) => answers.get(source)!);
}

/** A file's text in the form that sources have. */
export function textOnDisk(path: string): string | undefined {
  return textOf(path, Infinity)?.replaceAll("\r\n", "\n");
}

/** What a formatter has left in a file, with the line endings that it chose. */
export function formattedText(path: string): string {
  return textOf(path, Infinity) ?? "";
}

/** The files as a command line names them. Biome 1 matches its patterns against all of an absolute path. */
export function namesOf({ cwd, paths }: Files): string[] {
  return paths.map((path) => below(cwd, path)?.replace(/^-/, "./-") ?? path);
}

/** Splits sources so that no batch has two texts for one path, or too long a command line. */
function batchesOf(sources: readonly Source[]): Source[][] {
  const batches: { byPath: Map<string, Source>; size: number }[] = [];
  for (const source of sources) {
    let batch = batches.find(({ byPath, size }) =>
      !byPath.has(source.path) && size < MAX_ARGUMENT_CHARACTERS
    );
    if (!batch) batches.push(batch = { byPath: new Map(), size: 0 });
    batch.byPath.set(source.path, source);
    batch.size += source.path.length + 64;
  }
  return batches.map(({ byPath }) => [...byPath.values()]);
}

function mirrorOf(sources: readonly Source[], { folder: cwd, row }: ResolvedTool): Files {
  const holdsAll = (folder: string) => sources.every(({ path }) => contains(folder, path));
  const root = ancestry(repositoryOf(cwd)?.root ?? cwd).find(holdsAll)!;
  const isCopied = (name: string) => isToolConfig(name) || row.markers?.includes(name);
  const temporary = temporaryFolder();
  const mirrored = (path: string) => absolute(`${temporary}/${basename(root)}`, below(root, path)!);

  const above = [...ancestry(cwd), ...sources.flatMap(({ path }) => ancestry(parentOf(path)))];
  const folders = new Set(above.filter((folder) => contains(root, folder)));
  const own = new Set([...folders, ...sources.map(({ path }) => path)]);
  for (const folder of folders) Deno.mkdirSync(mirrored(folder), { recursive: true });
  // Texts before links: a text written after them could pass through one into the project.
  for (const { path, text } of sources) {
    // Some rules look at the executable bit.
    const mode = 0o600 | ((stat(path)?.mode ?? 0) & 0o100);
    Deno.writeTextFileSync(mirrored(path), text, { createNew: true, mode });
  }
  for (const folder of folders) {
    for (const { name, isFile } of entriesOf(folder)) {
      const path = absolute(folder, name);
      if (own.has(path)) continue;
      // Tools resolve a link to their config, and would then count its paths from the project.
      if (isFile && isCopied(name)) attempt(() => Deno.copyFileSync(path, mirrored(path)));
      else attempt(() => link(path, { at: mirrored(path), isFile }));
    }
  }
  return { cwd: mirrored(cwd), paths: sources.map(({ path }) => mirrored(path)) };
}

/** On Windows a symbolic link needs privileges, and a junction or a copy does not. */
function link(target: string, { at, isFile }: { at: string; isFile: boolean }): void {
  if (PLATFORM !== "windows") Deno.symlinkSync(target, at);
  else if (!isFile) Deno.symlinkSync(target.replaceAll("/", "\\"), at, { type: "junction" });
  else if (stat(target)!.size < 1 << 20) Deno.copyFileSync(target, at);
}

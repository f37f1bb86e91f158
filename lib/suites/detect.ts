// Finds a working tree's suites, and those that a change concerns.
import { basename } from "@std/path/posix";
import { stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { contains, parentOf } from "../system/paths.ts";
import { literal, nearestOf, testedFolderOf } from "./layout.ts";
import { ownFiles, packagesReachedBy } from "./packages.ts";
import { LANGUAGES, RUNNERS } from "./runners/runners.ts";
import type { Language, Suite } from "./suite.ts";

/** A suite, with the files through which a change reaches it. */
export interface ConcernedSuite {
  readonly suite: Suite;
  /** It takes time to work out for a dependant, and a whole run does not need it. */
  readonly changedFiles: () => string[];
}

/** Every suite of a working tree, in the order of their folders. */
export const findSuites = memoized(async (root: string): Promise<Suite[]> => {
  const files = await ownFiles(root);
  const suites: Suite[] = [];
  for (const language of LANGUAGES) suites.push(...await suitesOfLanguage(language, { root, files }));
  return suites.sort((a, b) => (a.folder < b.folder ? -1 : Number(a.folder > b.folder)));
});

async function suitesOfLanguage(
  language: Language,
  { root, files }: { root: string; files: readonly string[] },
): Promise<Suite[]> {
  const folders = new Set(await language.suiteFolders(files, root));
  if (folders.size === 0) return [];
  const ownerOf = memoized((folder: string) => nearestOf(folders, folder));
  const filesByFolder = Map.groupBy(files, (path) => ownerOf(parentOf(path)));
  const suites: Suite[] = [];
  for (const folder of folders) {
    const own = filesByFolder.get(folder) ?? [];
    const candidate = {
      root,
      folder,
      files: own,
      tests: own.filter((path) => language.tests.test(path) && stat(path)),
      nested: [...folders].filter((other) => other !== folder && contains(folder, other)),
    };
    for (const runner of RUNNERS.filter((row) => row.language === language)) {
      if (!await runner.claims(candidate)) continue;
      suites.push({ ...candidate, runner });
      break;
    }
  }
  return suites;
}

/** The suites that hold `paths`, and then, with `dependants`, those of the packages that depend on theirs. */
export async function suitesConcernedBy(
  paths: readonly string[],
  { root, dependants }: { root: string; dependants: boolean },
): Promise<ConcernedSuite[]> {
  if (paths.length === 0) return [];
  const suites = await findSuites(root);
  const direct = new Map<Suite, string[]>();
  for (const path of paths) {
    for (const suite of suitesOfFile(path, suites)) {
      if (!direct.has(suite)) direct.set(suite, []);
      direct.get(suite)!.push(path);
    }
  }
  const reached = dependants && suites.length > 0 ? await packagesReachedBy(paths, root) : undefined;
  const indirect = new Set(
    reached?.dependants.flatMap(({ folder, language }) =>
      nearestSuites(suites.filter(({ runner }) => runner.language === language), folder)
    ),
  );
  const names = [...reached?.changed ?? [], ...reached?.dependants ?? []].flatMap(({ name }) => name ?? []);
  return [...new Set([...direct.keys(), ...indirect])].map((suite) => ({
    suite,
    changedFiles: () => [...direct.get(suite) ?? [], ...indirect.has(suite) ? filesNaming(names, suite) : []],
  }));
}

/** A source file belongs to the nearest suite of its language, and any other file to the nearest of all. */
function suitesOfFile(path: string, suites: readonly Suite[]): Suite[] {
  const folder = parentOf(path);
  const owners = nearestSuites(suites.filter(({ runner }) => runner.language.sources.test(path)), folder);
  const sharers = suites.filter((suite) =>
    contains(folder, suite.folder) && suite.runner.language.sharedFiles.test(basename(path))
  );
  if (owners.length + sharers.length === 0) return nearestSuites(suites, folder);
  const sharedWith = new Set(sharers.map(({ runner }) => runner.language));
  const above = nearestSuites(suites.filter(({ runner }) => sharedWith.has(runner.language)), folder);
  return [...new Set([...owners, ...sharers, ...above])];
}

/** The suites of the nearest folder that has any, with those in its tests folder. */
function nearestSuites(suites: readonly Suite[], start: string): Suite[] {
  const folders = suites.flatMap((suite) => [suite.folder, testedFolderOf(suite)]);
  const nearest = nearestOf(new Set(folders), start);
  return suites.filter((suite) => suite.folder === nearest || testedFolderOf(suite) === nearest);
}

/** The source files of a suite that name one of these packages. */
function filesNaming(names: readonly string[], { files, runner }: Suite): string[] {
  const spellings = names.map((name) => name.split("-").map(literal).join("[-_.]"));
  const pattern = new RegExp(`(^|[\\s"'])(${spellings.join("|")})\\b`, "i");
  return files.filter((path) => runner.language.sources.test(path) && pattern.test(textOf(path) ?? ""));
}

// The packages of a working tree, and which of them a change reaches.
import { projectFiles } from "../project/files.ts";
import { stat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf } from "../system/paths.ts";
import { foldersWith, isProjectsOwn, nearestOf } from "./layout.ts";
import { LANGUAGES } from "./runners/runners.ts";
import type { Language } from "./suite.ts";

export interface Package {
  readonly folder: string;
  readonly language: Language;
  readonly name?: string;
  readonly dependencies: readonly string[];
}

/** The project's files, less those of vendored packages and fixtures. */
export const ownFiles = memoized(async (root: string): Promise<string[]> =>
  (await projectFiles(root)).filter((path) => isProjectsOwn(path, root))
);

/** Every package of a working tree. One whose manifest cannot be read depends on nothing. */
export const packagesOf = memoized(async (root: string): Promise<Package[]> => {
  const files = await ownFiles(root);
  const packages: Package[] = [];
  for (const language of LANGUAGES) {
    for (const folder of foldersWith(language.manifests, files).filter(stat)) {
      const manifest = await language.packageAt(folder).catch(() => ({ dependencies: [] }));
      packages.push({ folder, language, ...manifest });
    }
  }
  return packages;
});

/** The packages that hold `paths`, and those that depend on one of them, directly or not. */
export async function packagesReachedBy(
  paths: readonly string[],
  root: string,
): Promise<{ changed: Package[]; dependants: Package[] }> {
  const packages = await packagesOf(root);
  const folders = new Set(packages.map(({ folder }) => folder));
  const owners = new Set(paths.map((path) => nearestOf(folders, parentOf(path))));
  const changed = packages.filter(({ folder }) => owners.has(folder));
  // A test is no part of what a package gives to others.
  const exporters = new Set(
    paths.filter((path) => !LANGUAGES.some(({ tests }) => tests.test(path)))
      .map((path) => nearestOf(folders, parentOf(path))),
  );
  const reached = new Set(packages.filter(({ folder }) => exporters.has(folder)));
  const dependants = new Set<Package>();
  for (const { name, language } of reached) {
    for (const other of packages) {
      if (name === undefined || other.name === name || other.language !== language) continue;
      if (!other.dependencies.includes(name)) continue;
      reached.add(other);
      dependants.add(other);
    }
  }
  return { changed, dependants: [...dependants] };
}

// The packages of a JavaScript project, and the filters that pick among them.
import { matchesOnDisk } from "../shell/globs.ts";
import { isKnown } from "../shell/markers.ts";
import { findUp } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { isObject } from "../system/objects.ts";
import { absolute, contains, parentOf } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import type { Disk, ScriptAccess } from "./effect.ts";

export interface Package {
  readonly folder: string;
  readonly name: string;
  /** Its package.json, as text and parsed. */
  readonly text: string;
  readonly manifest: Readonly<Record<string, unknown>>;
}

export interface Workspace {
  readonly root: string;
  /** Without the root's own. */
  readonly packages: readonly Package[];
}

/** Where files are looked up: first among what the same command wrote. */
export interface Files {
  readonly disk: Disk;
  readonly scripts: ScriptAccess;
}

export function textIn(path: string, { disk, scripts }: Files): string | undefined {
  const written = disk.written(path);
  return written !== undefined && isKnown(written) ? written : scripts.textOf(path);
}

export function packageAt(folder: string, files: Files): Package | undefined {
  const text = textIn(absolute(folder, "package.json"), files);
  const manifest = text && attempt(() => JSON.parse(text));
  return text && isObject(manifest) ? { folder, name: `${manifest.name ?? ""}`, text, manifest } : undefined;
}

export function nearestPackage(cwd: string, files: Files): Package | undefined {
  return isKnown(cwd) ? findUp(cwd, (folder) => packageAt(folder, files)) : undefined;
}

/** The globs with which a folder lists its packages; undefined where it is no workspace's root. */
function memberGlobsAt(folder: string, files: Files): string[] | undefined {
  const yaml = textIn(absolute(folder, "pnpm-workspace.yaml"), files);
  let listed = packageAt(folder, files)?.manifest.workspaces;
  if (yaml !== undefined) {
    const parser = files.scripts.loaded("yaml", () => import("yaml"));
    listed = attempt(() => parser?.parse(yaml)) ?? listed ?? [];
  }
  if (isObject(listed) && !Array.isArray(listed)) listed = listed.packages ?? [];
  return Array.isArray(listed) ? listed.map(String) : undefined;
}

export function workspaceAround(cwd: string, files: Files): Workspace | undefined {
  if (!isKnown(cwd)) return undefined;
  return findUp(cwd, (root) => {
    const globs = memberGlobsAt(root, files);
    if (!globs) return undefined;
    const foldersOf = (pattern: string) =>
      matchesOnDisk(`${pattern.replace(/^!|\/$/g, "")}/package.json`, { cwd: root, hidden: false })
        .filter(isKnown).map((file) => parentOf(absolute(root, file)));
    const leftOut = [root, ...globs.filter((pattern) => pattern[0] === "!").flatMap(foldersOf)];
    const folders = new Set(globs.filter((pattern) => pattern[0] !== "!").flatMap(foldersOf));
    const packages = [...folders].filter((folder) => !leftOut.includes(folder))
      .flatMap((folder) => packageAt(folder, files) ?? []);
    return { root, packages };
  });
}

function dependsOn({ manifest }: Package, { name }: Package): boolean {
  return [manifest.dependencies, manifest.devDependencies].some((listed) =>
    isObject(listed) && Object.hasOwn(listed, name)
  );
}

/** The packages that one filter picks: by name or folder, and with `...` their dependencies or dependents. */
function matching(
  filter: string,
  { packages, cwd }: { packages: readonly Package[]; cwd: string },
): Package[] {
  const [, dependents, subject, dependencies] = /^(\.\.\.\^?)?(.*?)(?:\[.*\])?(\^?\.\.\.)?$/s.exec(filter)!;
  const place = absolute(cwd, subject.replace(/^.*\{(.*)\}$/, "$1"));
  const isAtPlace = glob(place, { braces: true });
  const isNamed = glob(subject, { acrossFolders: true, braces: true });
  const byName = packages.filter(({ name }) => isNamed(name));
  const found = new Set(
    byName.length > 0
      ? byName
      : packages.filter(({ name, folder }) =>
        !subject || !isKnown(subject) || isNamed(name.replace(/^@.*\//, "")) || isAtPlace(folder) ||
        (subject !== "." && contains(place, folder))
      ),
  );
  for (const one of found) {
    for (const other of packages) {
      if ((dependencies && dependsOn(one, other)) || (dependents && dependsOn(other, one))) found.add(other);
    }
  }
  return [...found];
}

/** The packages that filters pick, as pnpm reads them; the others' filters are a part of that. With none, all. */
export function selectPackages(
  filters: readonly string[],
  { cwd, files }: { cwd: string; files: Files },
): Package[] {
  const workspace = workspaceAround(cwd, files);
  if (!workspace) return [nearestPackage(cwd, files) ?? []].flat();
  const packages = [...workspace.packages, ...[packageAt(workspace.root, files) ?? []].flat()];
  const picked = (some: readonly string[]) => some.flatMap((filter) => matching(filter, { packages, cwd }));
  const wanted = filters.filter((filter) => filter[0] !== "!");
  const leftOut = picked(filters.filter((filter) => filter[0] === "!").map((filter) => filter.slice(1)));
  // Only a filter that names the root picks it.
  const isPickable = ({ folder, name }: Package) =>
    folder !== workspace.root || wanted.some((filter) => filter === name || filter === ".");
  return [...new Set(wanted.length > 0 ? picked(wanted) : packages)].filter((one) =>
    isPickable(one) && !leftOut.includes(one)
  );
}

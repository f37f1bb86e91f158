// How Python projects lay out their tests and packages.
import { basename } from "@std/path/posix";
import { findUp, stat } from "../../system/files.ts";
import { memoized } from "../../system/memoized.ts";
import { contains, parentOf } from "../../system/paths.ts";
import { iniFile, pairsOf, pyprojectTable, textsOf, tomlFile, valueAt } from "../../tools/documents.ts";
import { hasFile, inEnvironmentAt } from "../../tools/locate.ts";
import { literal, nearestOf } from "../layout.ts";
import type { Language } from "../suite.ts";

const TESTS = /\/(test_[^/]*|[^/]*_tests?|tests(_[^/]*)?)\.py$/;
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

/** The files that are pytest's config whatever they hold. */
const PYTEST_FILES = ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"];

export const PYTHON: Language = {
  sources: /\.pyi?$/,
  tests: TESTS,
  manifests: MANIFESTS,
  sharedFiles:
    /^((uv|poetry|pdm|Pipfile|pixi)\.lock|requirements.*\.(txt|in)|pyproject\.toml|\.python-version)$/,
  installedFrom: [
    { files: /\/(uv|poetry|pdm|Pipfile|pixi)\.lock$/, lines: /^("?version"? ?[=:] |- conda: )/ },
    {
      files: /\/(requirements[^/]*\.txt|requirements\/[^/]*\.txt|pyproject\.toml|setup\.(py|cfg))$/,
      lines: /[\w\]] ?[=<>~]= ?\d/,
    },
  ],
  suiteFolders,
  packageAt,
  namedTests,
  importOf: (path) => new RegExp(String.raw`^\s*(from|import)\s(.*|.*\([^)]*)\b_*${stemOf(path)}\b`, "m"),
};

/** Whether a folder holds a config for pytest. */
export const hasPytestConfig = memoized(async (folder: string): Promise<boolean> => {
  if (hasFile(folder, PYTEST_FILES)) return true;
  const settings = await pyprojectTable(folder, "pytest").catch(() => undefined) ??
    iniFile(`${folder}/tox.ini`).pytest ?? iniFile(`${folder}/setup.cfg`)["tool:pytest"];
  return settings !== undefined;
});

/**
 * Tests run from the nearest folder that has pytest's config, manage.py, or a package with its own environment.
 * With none of those, they run from the nearest package.
 */
async function suiteFolders(files: readonly string[], root: string): Promise<string[]> {
  const isTest = (path: string) => TESTS.test(path) || /\/tests?\/[^/]+\.py$/.test(path);
  const testFolders = new Set(
    files.filter((path) => isTest(path) && stat(path)).map((path) => parentOf(path)),
  );
  const isPackage = (folder: string) => hasFile(folder, [...MANIFESTS, "tox.ini"]);
  const startingPoints = new Set<string>();
  const above = new Set(testFolders);
  for (const folder of above) {
    const standsAlone = hasFile(folder, ["manage.py"]) ||
      (folder !== root && isPackage(folder) && inEnvironmentAt(folder, "python"));
    if (standsAlone || await hasPytestConfig(folder)) startingPoints.add(folder);
    else if (folder !== root) above.add(parentOf(folder));
  }
  return [...testFolders].map((start) =>
    nearestOf(startingPoints, start) ?? findUp(start, (folder) => isPackage(folder) && folder, root) ?? root
  );
}

async function packageAt(folder: string): Promise<{ name?: string; dependencies: string[] }> {
  const manifest = await tomlFile(`${folder}/pyproject.toml`);
  const groups = [
    valueAt(manifest, "project", "optional-dependencies"),
    valueAt(manifest, "dependency-groups"),
  ];
  const requirements = [
    ...textsOf(valueAt(manifest, "project", "dependencies")),
    ...groups.flatMap(pairsOf).flatMap(([, group]) => textsOf(group)),
    ...pairsOf(valueAt(manifest, "tool", "poetry", "dependencies")).map(([name]) => name),
  ];
  const [name] = textsOf(valueAt(manifest, "project", "name") ?? valueAt(manifest, "tool", "poetry", "name"));
  return { name: name && normalName(name), dependencies: requirements.map(normalName) };
}

/** "my-lib" for "My_Lib[extra]>=1". */
function normalName(requirement: string): string {
  return requirement.trim().replace(/[^\w.-].*/s, "").replace(/[-_.]+/g, "-").toLowerCase();
}

/** A module's name without leading underscores, as a pattern. */
function stemOf(path: string): string {
  const module = basename(/\/__(init|main)__\.pyi?$/.test(path) ? parentOf(path) : path);
  return literal(module.replace(/\.pyi?$/, "").replace(/^_+/, ""));
}

function namedTests(path: string, tests: readonly string[]): string[] {
  if (TESTS.test(path)) return tests.filter((test) => test === path);
  const folder = parentOf(path);
  if (path.endsWith("/conftest.py")) return tests.filter((test) => contains(folder, test));
  const stem = stemOf(path);
  const parent = literal(basename(folder));
  const named = new RegExp(
    `/(test_(${parent}_)?${stem}(_\\w+)?|${stem}_test)\\.py$|/tests?/(.*/)?(test_)?${stem}/[^/]+$`,
  );
  return tests.filter((test) => named.test(test) || test === `${folder}/tests.py`);
}

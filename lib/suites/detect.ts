// Which tests belong to a set of changed files.
import { projectFiles } from "../project/files.ts";
import { findUp, stat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { contains, parentOf } from "../system/paths.ts";
import { dependsOn, hasFile } from "../tools/locate.ts";
import { NODE_SOURCE, nodeSuite, testScript } from "./node.ts";
import {
  isPythonTest,
  PYTHON_PACKAGE_FILES,
  type PythonPackage,
  pythonSuite,
  relatedTests,
} from "./python.ts";
import type { Suite } from "./suite.ts";

const PYTHON_SOURCE = /\.pyi?$/;

/** The packages of a working tree that have Python tests, by folder. */
const pythonPackages = memoized(async (root: string): Promise<Map<string, PythonPackage>> => {
  const tests = (await projectFiles(root)).filter((path) =>
    isPythonTest(path) && !path.includes("/node_modules/") && stat(path)
  );
  const byFolder = Map.groupBy(
    tests,
    (test) =>
      findUp(parentOf(test), (folder) => hasFile(folder, PYTHON_PACKAGE_FILES) && folder, root) ?? root,
  );
  return new Map([...byFolder].map(([folder, tests]) => {
    const nested = [...byFolder.keys()].filter((other) => other !== folder && contains(folder, other));
    return [folder, { root, folder, tests, nested }];
  }));
});

/** The suites of the packages that `paths` lie in: whole, or with `related` only the tests that belong to them. */
export async function suitesFor(
  paths: readonly string[],
  { root, related }: { root: string; related: boolean },
): Promise<Suite[]> {
  const sources = related
    ? paths.filter((path) => PYTHON_SOURCE.test(path) || (NODE_SOURCE.test(path) && stat(path)))
    : paths;
  const pythons = sources.every((path) => NODE_SOURCE.test(path))
    ? new Map<string, PythonPackage>()
    : await pythonPackages(root);
  const hasNodeTests = (folder: string) =>
    testScript(folder) !== undefined ||
    (related && (dependsOn(folder, "vitest") || dependsOn(folder, "jest")));

  // A source file belongs to the nearest package of its language, and any other file to the nearest of all.
  const [python, node] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const path of sources) {
    findUp(parentOf(path), (folder) => {
      const owners = [
        pythons.has(folder) && !NODE_SOURCE.test(path) && python,
        hasNodeTests(folder) && !PYTHON_SOURCE.test(path) && node,
      ];
      for (const owner of owners) {
        if (owner) (owner.get(folder) ?? owner.set(folder, []).get(folder)!).push(path);
      }
      return owners.some(Boolean);
    }, root);
  }
  return [
    ...[...python].flatMap(([folder, own]) => {
      const found = pythons.get(folder)!;
      const files = related
        ? [...new Set(own.flatMap((path) => relatedTests(path, found.tests)))]
        : undefined;
      return files?.length === 0 ? [] : pythonSuite(found, files);
    }),
    ...[...node].flatMap(([folder, own]) => nodeSuite({ root, folder }, related ? own : undefined) ?? []),
  ];
}

/** Every suite of a working tree. */
export async function findSuites(root: string): Promise<Suite[]> {
  return await suitesFor(await projectFiles(root), { root, related: false });
}

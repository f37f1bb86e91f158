// Picks a part of a suite for a change.
import { basename } from "@std/path/posix";
import { stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { ancestry, contains, parentOf } from "../system/paths.ts";
import type { Suite, TestSelection } from "./suite.ts";

/** In "related" scope, a file that no test is named after runs this many of its importers. */
const MAX_IMPORTERS = 10;

const sourceText = memoized((path: string): string => textOf(path) ?? "");

/** The tests that are named after the changed source files, or else those that import them. */
export function relatedTests(changed: readonly string[], suite: Suite): TestSelection {
  const sources = changed.filter((path) => suite.runner.language.sources.test(path));
  const tests = sources.flatMap((path) => {
    const named = suite.runner.language.namedTests(path, suite.tests);
    const runnerFindsThem = suite.runner.followsImports && stat(path);
    return named.length > 0 || runnerFindsThem ? named : importersOf(path, suite).slice(0, MAX_IMPORTERS);
  });
  return selectionOf(tests, { sources, suite });
}

/**
 * The tests of the nearest folder that has any, those named after the changed files, and their importers.
 * Where the folders hold more than `mostTests` test files, they are left out.
 */
export function nearestTests(
  changed: readonly string[],
  { suite, mostTests }: { suite: Suite; mostTests: number },
): TestSelection {
  const { language } = suite.runner;
  const sources = [...new Set(changed.flatMap((path) => sourcesFor(path, suite)))];
  const closest = sources.flatMap((
    path,
  ) => [...language.namedTests(path, suite.tests), ...importersOf(path, suite)]);
  const folders = new Set(
    [...changed, ...sources].filter((path) => !language.tests.test(path)).map((path) => parentOf(path)),
  );
  const nearby = [...folders].map((folder) => testsNear(folder, suite)).filter(({ length }) =>
    length <= mostTests
  );
  const wider = new Set([...closest, ...nearby.flat()]);
  return selectionOf(wider.size <= mostTests ? [...wider] : closest, { sources, suite });
}

/** Whether a selection cannot run any test. */
export function isEmptySelection({ tests, sources }: TestSelection): boolean {
  return tests.length + sources.length === 0;
}

function selectionOf(
  tests: readonly string[],
  { sources, suite }: { sources: readonly string[]; suite: Suite },
): TestSelection {
  return {
    tests: [...new Set(tests)].sort(),
    sources: suite.runner.followsImports ? sources.filter(stat).sort() : [],
  };
}

/** A source file stands for itself. A template or data file stands for the source files that name it. */
function sourcesFor(path: string, { files, runner: { language } }: Suite): string[] {
  if (language.sources.test(path)) return [path];
  const name = basename(path);
  return files.filter((file) => language.sources.test(file) && sourceText(file).includes(name));
}

function importersOf(path: string, { tests, runner: { language } }: Suite): string[] {
  const pattern = language.importOf(path);
  return tests.filter((test) => pattern.test(sourceText(test)));
}

function testsNear(start: string, { folder: top, tests }: Suite): string[] {
  const folder = ancestry(start).find((above) =>
    above === top || tests.some((test) => contains(above, test))
  );
  return tests.filter((test) => contains(folder ?? top, test));
}

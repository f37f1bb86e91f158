// Evidence that a run did not test the code that it was meant to test.
import { realPath, textOf } from "../system/files.ts";
import { below, contains, portable, shown } from "../system/paths.ts";
import type { SuiteRun } from "./run.ts";

/** Where an environment keeps what is installed in it, the standard library included. */
const INSTALLED = /\/(site-packages|dist-packages|lib\/python[\d.]+t?|Lib)\/|\/(bin|Scripts)\/[\w-]+$/;

/** A source file of the checkout at `other` that a run in `own` loaded. */
export function codeLoadedFrom(
  run: SuiteRun,
  { other, own }: { other: string; own: string },
): string | undefined {
  const sources = (run.loaded ?? []).map((path) => portable(path)).filter((path) => !INSTALLED.test(path));
  const leaked = sources.map((path) => realPath(path)).find((path) =>
    contains(other, path) && !contains(own, path)
  );
  return leaked && shown(leaked, other);
}

/** The files of `paths` in whose place a run loaded an installed copy, each with that copy. */
export function installedCopiesOf(
  paths: readonly string[],
  { run, folder }: { run: SuiteRun; folder: string },
): { path: string; copy: string }[] {
  const loaded = new Map(
    (run.loaded ?? []).map((file) => [portable(file).split("/site-packages/")[1], file]),
  );
  return paths.flatMap((path) => {
    const module = below(folder, path)?.replace(/^(.*\/)?src\//, "");
    const copy = module && loaded.get(module);
    // An install that links to the source is no copy.
    return copy && realPath(portable(copy)).includes("/site-packages/") ? { path, copy } : [];
  });
}

/** A changed file that a run did not test, because it loaded an older installed copy of it. */
export function staleInstallOf(
  paths: readonly string[],
  where: { run: SuiteRun; folder: string },
): string | undefined {
  return installedCopiesOf(paths, where).find(({ path, copy }) => textOf(path) !== textOf(copy))?.path;
}

// Runs one type checker on one package: in the working tree, or in a copy of another tree.
import { isIgnored } from "../git/git.ts";
import { projectFiles } from "../project/files.ts";
import { digest } from "../store/state.ts";
import { copyOf, type EarlierTree } from "../suites/copy/copy.ts";
import { JAVASCRIPT } from "../suites/languages/javascript.ts";
import { PYTHON } from "../suites/languages/python.ts";
import type { Language } from "../suites/suite.ts";
import { entriesOf, stat, textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains, parentOf } from "../system/paths.ts";
import { run } from "../system/process.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";
import type { CheckerJob, TypeFinding } from "../tools/checkers/checker.ts";
import type { PackageChecker } from "../tools/checkers/checkers.ts";
import { projectProgram } from "../tools/locate.ts";

const CACHE_DAYS = 7;

/** The checkers' languages whose installed packages a copy shares with the project. */
const SHARES_PACKAGES: Readonly<Record<string, Language>> = { Python: PYTHON, TypeScript: JAVASCRIPT };

/** A finding with the text of its line, by which it is known again in another tree. Its path is the project's. */
export interface QuotedFinding extends TypeFinding {
  readonly source: string;
}

export interface CheckerRun {
  readonly findings: readonly QuotedFinding[];
  /** Why the copy may have led to the project's current code. */
  readonly doubt?: string;
  /** Why the copy may have been checked against newer packages than its tree had. */
  readonly upgrade?: string;
  /** The copy lacks build output that the code may import. */
  readonly lacksOutput?: boolean;
  /** The package had no file for it to check. */
  readonly isEmpty?: boolean;
}

/** Checks the working tree at `root`, or a copy of `tree`. `deadline` is a time, in milliseconds. */
export async function runChecker(
  { checker, folder, program, commands, paths }: PackageChecker,
  { root, tree, deadline }: { root: string; tree?: EarlierTree; deadline: number },
): Promise<CheckerRun> {
  const copy = tree && await copyOf(root, tree);
  const inTree = (path: string) => (copy ? copy.pathIn(path) : path);
  const inProject = (text: string) => (copy ? copy.asProject(text) : text);
  if (!stat(inTree(folder))) return { findings: [], isEmpty: true };

  const job: CheckerJob = {
    folder: inTree(folder),
    isCopy: copy !== undefined,
    program: inTree(program!),
    commands,
    cache: cacheFolder([checker.name, folder, copy ? "copy" : ""]),
    async sources(keep = () => true) {
      return [...new Set([...await projectFiles(root), ...paths])]
        .filter((path) =>
          contains(folder, path) && checker.sources.test(path) && keep(path) && stat(inTree(path))
        )
        .map((path) => below(folder, path)!);
    },
    isIgnored: (path) => isIgnored(root, `${folder}/${path}`),
    find(name) {
      const found = projectProgram(name, folder);
      return found && inTree(found);
    },
    run(argv, env) {
      const seconds = (deadline - Date.now()) / 1000;
      if (seconds <= 0) throw new Unavailable("No time was left", "timeout");
      return run(argv, { cwd: job.folder, env: { ...copy?.env, ...env }, seconds });
    },
  };
  const found = await checker.check(job);
  if (!found) return { findings: [], isEmpty: true };
  const linesIn = memoized((path: string) => textOf(path)?.split("\n") ?? []);
  // A file that belongs to several projects or targets is reported for each.
  const distinct = new Map(found.map((finding) => [JSON.stringify(finding), finding]));
  const findings = [...distinct.values()].map((finding) => ({
    ...finding,
    path: inProject(finding.path),
    message: inProject(finding.message),
    source: linesIn(finding.path)[finding.line - 1]?.trim().slice(0, 500) ?? "",
  }));
  const doubts = (copy?.doubtsIn(folder) ?? []).filter(({ language }) =>
    language === SHARES_PACKAGES[checker.language]
  );
  return {
    findings,
    doubt: doubts.find(({ isUpgrade }) => !isUpgrade)?.reason,
    upgrade: doubts.find(({ isUpgrade }) => isUpgrade)?.reason,
    lacksOutput: Boolean(copy?.outputLeftOut.length),
  };
}

/** Changes when packages are installed or removed, which changes what a checker finds in the same files. */
export function environmentStamp({ folder, program }: PackageChecker, root: string): string {
  const environment = parentOf(parentOf(projectProgram("python", folder) ?? folder));
  const places = [
    program!,
    `${folder}/node_modules`,
    `${root}/node_modules`,
    `${environment}/Lib/site-packages`,
    ...entriesOf(`${environment}/lib`).filter(({ name }) => name.startsWith("python"))
      .map(({ name }) => `${environment}/lib/${name}/site-packages`),
  ];
  return places.map((place) => stat(place)?.mtime?.getTime()).join();
}

/** A private folder that is kept for as long as it is used every few days. */
function cacheFolder(name: readonly string[]): string {
  const parent = `${stateFolder()}/caches`;
  const folder = `${parent}/${digest(JSON.stringify(name))}`;
  const now = new Date();
  attempt(() => {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    Deno.utimeSync(folder, now, now);
  });
  for (const { name } of entriesOf(parent)) {
    const used = stat(`${parent}/${name}`)?.mtime?.getTime() ?? Infinity;
    const isStale = now.getTime() - used > CACHE_DAYS * 86_400_000;
    if (isStale) attempt(() => Deno.removeSync(`${parent}/${name}`, { recursive: true }));
  }
  return folder;
}

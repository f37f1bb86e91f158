// The table of type checkers, and which of them a project uses for a file.
import { basename } from "@std/path/posix";
import { programName } from "../../shell/scope.ts";
import { memoized } from "../../system/memoized.ts";
import { ancestry, contains, parentOf } from "../../system/paths.ts";
import { projectProgram } from "../locate.ts";
import { commandsNaming, type ProjectCommand } from "../project_commands.ts";
import { cargoCheck, clippy } from "./cargo.ts";
import type { Checker } from "./checker.ts";
import { denoCheck } from "./deno.ts";
import { goVet } from "./go.ts";
import { mypy } from "./mypy.ts";
import { basedpyright, pyright } from "./pyright.ts";
import { tsc, tsgo } from "./typescript.ts";

/** Where several are set up and the project's commands name none, the first that is installed runs. */
export const CHECKERS: readonly Checker[] = [
  mypy,
  pyright,
  basedpyright,
  denoCheck,
  tsc,
  tsgo,
  goVet,
  clippy,
  cargoCheck,
];

/** A checker as one package uses it. */
export interface PackageChecker {
  readonly checker: Checker;
  readonly folder: string;
  /** Undefined when it is not installed. */
  readonly program?: string;
  readonly commands: readonly ProjectCommand[];
  /** The paths, of those asked about, that it serves. */
  readonly paths: readonly string[];
}

type Choice = Omit<PackageChecker, "paths">;

/** Whether a change to a file can change what a checker finds. */
export function matters(path: string, { sources, configFiles, manifests }: Checker): boolean {
  return [sources, configFiles, manifests].some((pattern) => pattern?.test(basename(path)));
}

/** The checkers that serve some files of the working tree at `root`. Throws if a config file cannot be read. */
export async function checkersFor(paths: readonly string[], root: string): Promise<PackageChecker[]> {
  const found = new Map<string, Choice & { paths: string[] }>();
  for (const rows of Map.groupBy(CHECKERS, ({ language }) => language).values()) {
    const served = paths.filter((path) => rows.some((checker) => matters(path, checker)));
    for (const siblings of Map.groupBy(served, (path) => parentOf(path)).values()) {
      for (const choice of await choose(rows, { path: siblings[0], root })) {
        const key = `${choice.checker.name}\0${choice.folder}`;
        if (!found.has(key)) found.set(key, { ...choice, paths: [] });
        found.get(key)!.paths.push(...siblings.filter((path) => matters(path, choice.checker)));
      }
    }
  }
  return [...found.values()].filter(({ paths }) => paths.length > 0);
}

/** The programs that start a project's commands by their names. */
const STARTED_BY: Partial<Record<ProjectCommand["source"], RegExp>> = {
  script: /^(npm|pnpm|yarn|bun|deno)$/,
  recipe: /^(make|just)$/,
};

/** Whether a command that runs in `folder` starts a package's checker: itself, or through a script or a target. */
export function startsChecker(
  argv: readonly string[],
  { target, folder }: { target: PackageChecker; folder: string },
): boolean {
  const { checker, commands } = target;
  if (target.folder !== folder) return false;
  const at = argv.findIndex((word) => programName(word) === checker.program);
  if (at >= 0) return checker.isCheck?.(argv.slice(at + 1)) ?? true;
  const words = argv.slice(1).filter((word) => !/^(run|task|-s|--silent)$/.test(word));
  return commands.some(({ source, name }) =>
    STARTED_BY[source]?.test(programName(argv[0])) && words.length === 1 && words[0] === name
  );
}

const commandsIn = memoized((checker: Checker) =>
  memoized(async (folder: string) =>
    (await commandsNaming([checker.program], folder)).filter(({ args }) => checker.isCheck?.(args) ?? true)
  )
);

/** Chooses among the checkers of one language: those that the project's commands name, or else by config. */
async function choose(
  rows: readonly Checker[],
  { path, root }: { path: string; root: string },
): Promise<Choice[]> {
  const folders = ancestry(parentOf(path)).filter((folder) => contains(root, folder));
  const home = await nearestConfigured(rows, folders);
  const named: Choice[] = [];
  const namedAbove: Checker[] = [];
  for (const checker of rows) {
    const all = (await Promise.all(folders.map(commandsIn(checker)))).flat()
      .filter(({ folder }) => contains(folder, path));
    if (all.length > 0) namedAbove.push(checker);
    const reaching: ProjectCommand[] = [];
    for (const command of all) {
      const isInside = !home || contains(home.folder, command.folder);
      if (isInside || await checker.reaches?.(command, path)) reaching.push(command);
    }
    const folder = folders.find((folder) => reaching.some((command) => command.folder === folder));
    const commands = reaching.filter((command) => command.folder === folder);
    if (folder) named.push({ checker, folder, commands, program: programOf(checker, folder) });
  }
  if (named.some(({ program }) => program)) return named.filter(({ program }) => program);
  if (!home) return named;

  const configured = home.checkers.map((checker): Choice => (
    { checker, folder: home.folder, commands: [], program: programOf(checker, home.folder) }
  ));
  // A checker that the project does not run is no stand-in for the one that it does. Every crate compiles, though.
  const candidates = configured.filter(({ checker }) =>
    namedAbove.length === 0 || namedAbove.some(({ program }) => program === checker.program)
  );
  const chosen = candidates.find(({ program }) => program && contains(root, program)) ??
    candidates.find(({ program }) => program) ?? named[0] ??
    candidates.find(({ checker }) => !checker.needs) ?? configured[0];
  return [chosen];
}

async function nearestConfigured(
  rows: readonly Checker[],
  folders: readonly string[],
): Promise<{ folder: string; checkers: Checker[] } | undefined> {
  for (const folder of folders) {
    const answers = await Promise.all(rows.map((checker) => checker.isConfiguredIn(folder)));
    if (answers.includes(true)) return { folder, checkers: rows.filter((_, index) => answers[index]) };
  }
}

function programOf({ program, needs }: Checker, folder: string): string | undefined {
  return needs && !projectProgram(needs, folder) ? undefined : projectProgram(program, folder);
}

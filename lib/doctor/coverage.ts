// What is checked in a project, and what is not. All of it is a note, and none a fault.
import type { Configs } from "../config/config.ts";
import { budgetOf } from "../gates/settings.ts";
import { slowCheckers } from "../gates/slow_checkers.ts";
import { hooksFolderOf, installedHooksIn } from "../git/installed_hooks.ts";
import { repositoryOf } from "../git/repository.ts";
import { projectFiles } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import { stat } from "../system/files.ts";
import { listed } from "../system/paths.ts";
import { reasonOf } from "../system/unavailable.ts";
import { languageOf, PRE_COMMIT_CONFIG } from "../tools/catalog/catalog.ts";
import { checkersFor, type PackageChecker } from "../tools/checkers/checkers.ts";
import { describeLanguage, languagesOf } from "../tools/survey.ts";
import type { Diagnosis } from "./diagnosis.ts";

interface ConfiguredProject {
  readonly project: Project;
  readonly configs: Configs;
}

/** Each of the project's languages with the tools that serve it, and the type checkers that cannot run. */
export async function checkLanguages(scope: ConfiguredProject): Promise<Diagnosis[]> {
  const { root } = scope.project;
  const notes: Diagnosis[] = [];
  const note = (message: string) => notes.push({ level: "info", id: "type-checker", message });
  let checkers: PackageChecker[] = [];
  try {
    checkers = await checkersFor(await projectFiles(root), root);
  } catch (error) {
    note(`Types are not checked: ${reasonOf(error)}`);
  }
  const missing = Map.groupBy(checkers.filter(({ program }) => !program), ({ checker }) => checker.name);
  for (const [name, packages] of missing) {
    const folders = packages.map(({ folder }) => folder).filter((folder) => folder !== root);
    const where = folders.length === packages.length ? ` in ${listed(folders, root)}` : "";
    note(`${name}: not found, so types${where} are not checked with it`);
  }

  const languages = (await languagesOf(scope)).map((coverage): Diagnosis => {
    const serving = checkers.filter(({ program, paths }) =>
      program && paths.some((path) => languageOf(path) === coverage.language)
    );
    const names = [...new Set(serving.map(({ checker }) => checker.name))];
    const isServed = coverage.tools.length + names.length > 0;
    return { level: isServed ? "ok" : "info", id: "language", message: describeLanguage(coverage, names) };
  });
  return [...languages, ...notes];
}

/** The type checkers that the stop gate has given up on. */
export function noteSlowCheckers({ project, configs }: ConfiguredProject): Diagnosis[] {
  return slowCheckers(project.root, budgetOf("stop-gate", { configs })).map((label) => ({
    level: "info",
    id: "slow-checker",
    message: `${label} overran the stop gate's budget twice, so it runs only at commits.`,
    fix: 'To have it at the end of a turn again, raise "timeoutSeconds" under "stop-gate".',
  }));
}

/** A pre-commit config whose hooks git does not run. */
export async function notePreCommit({ root }: Project): Promise<Diagnosis[]> {
  const file = `${root}/${PRE_COMMIT_CONFIG}`;
  if (!stat(file) || !repositoryOf(root)) return [];
  const installed = installedHooksIn(await hooksFolderOf(root), ["pre-commit", "pre-push"]);
  if (installed.some(({ manager }) => manager === "pre-commit")) return [];
  const message =
    "Its git hook is not installed, so a commit runs none of these checks but those that Tenter has too.";
  return [{ level: "info", id: "pre-commit", file, message, fix: "pre-commit install" }];
}

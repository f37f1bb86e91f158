import { optionsOf } from "../../shell/options.ts";
import { below } from "../../system/paths.ts";
import { failure } from "../../system/process.ts";
import { dependsOn, hasFile } from "../locate.ts";
import type { ProjectCommand } from "../project_commands.ts";
import { type Checker, type CheckerJob, findingsIn, flagsMatching, type TypeFinding } from "./checker.ts";
import { configPath, projectsOf, type TsProject } from "./tsconfig.ts";

export const TYPESCRIPT_SOURCE = /\.[cm]?[jt]sx?$/;

export const TYPESCRIPT_SUPPRESSION = /@ts-(ignore|nocheck|expect-error)/;

const VALUED = "p project outDir outFile rootDir declarationDir tsBuildInfoFile t target m module " +
  "moduleResolution lib types jsx";

/** The flags of a project's command that change what is found. */
const KEPT =
  /^(t|target|m|module|moduleResolution|lib|types|jsx|strict\w*|skipLibCheck|no(Implicit|Unused)\w+)$/;

/** With one of these, plain tsc cannot read the project's components. */
const OWN_CHECKERS = ["vue-tsc", "svelte-check", "@astrojs/check", "@glint/core"];

const ERROR =
  /^(?:(?<path>\S.*?)\((?<line>\d+),(?<column>\d+)\): )?error (?<code>TS\d+): (?<message>.*(?:\n {2}.*)?)/gm;

function row(name: "tsc" | "tsgo"): Checker {
  return {
    name,
    language: "TypeScript",
    program: name,
    sources: TYPESCRIPT_SOURCE,
    configFiles: /^tsconfig.*\.json$/,
    manifests: /^package\.json$/,
    suppression: TYPESCRIPT_SUPPRESSION,
    isConfiguredIn: (folder) =>
      hasFile(folder, ["tsconfig.json"]) && !OWN_CHECKERS.some((checker) => dependsOn(folder, checker)),
    isCheck(args) {
      const options = flagsOf(args);
      const namesFiles = options.operands.some((operand) => TYPESCRIPT_SOURCE.test(operand));
      return !namesFiles && !options.has("w watch init clean v version showConfig noCheck listFilesOnly");
    },
    async reaches(command, path) {
      return (await projectsFor(command.folder, [command])).some((project) => project.mayInclude(path));
    },
    writes: async (folder, commands) => needsBuild(await projectsFor(folder, commands), commands),
    check,
  };
}

export const tsc = row("tsc");
export const tsgo = row("tsgo");

function flagsOf(args: readonly string[]) {
  return optionsOf(args, { valued: VALUED, singleDash: true });
}

/** The commands that only check, where there are any: a build often leaves the tests out. */
function preferred(commands: readonly ProjectCommand[]): readonly ProjectCommand[] {
  const checks = commands.filter(({ args, name }) =>
    args.includes("--noEmit") || /type|check|lint/i.test(name)
  );
  return checks.length > 0 ? checks : commands.slice(0, 1);
}

function configsOf(folder: string, commands: readonly ProjectCommand[]): string[] {
  const named = preferred(commands).flatMap(({ args }) => {
    const options = flagsOf(args);
    const paths = options.has("b build")
      ? options.operands.filter((operand) => !/^(true|false)$/.test(operand))
      : options.values("p project");
    return paths.length > 0 ? paths : ["."];
  });
  return [...new Set((named.length > 0 ? named : ["."]).map((path) => configPath(folder, path)))];
}

/** The projects to check. References are followed under `--build`, and from a config that only lists others. */
async function projectsFor(folder: string, commands: readonly ProjectCommand[]): Promise<TsProject[]> {
  const configs = configsOf(folder, commands);
  const all = await projectsOf(configs);
  const named = all.filter(({ path }) => configs.includes(path));
  const follows = builds(commands) || named.some(({ isSolution }) => isSolution);
  return (follows ? all : named).filter(({ isSolution }) => !isSolution);
}

function builds(commands: readonly ProjectCommand[]): boolean {
  return preferred(commands).some(({ args }) => flagsOf(args).has("b build"));
}

/**
 * A project that refers to another is checked against that one's build output, which may be stale. Only `--build`
 * gets that right, and it always writes. A project whose own command trusts the output is checked as it does.
 */
function needsBuild(projects: readonly TsProject[], commands: readonly ProjectCommand[]): boolean {
  return projects.some(({ references }) => references.length > 0) &&
    (commands.length === 0 || builds(commands));
}

async function check(job: CheckerJob): Promise<TypeFinding[] | undefined> {
  const { folder, commands } = job;
  const projects = await projectsFor(folder, commands);
  if (projects.length === 0) return undefined;
  if (needsBuild(projects, commands)) {
    return await errorsOf(["--build", ...configsOf(folder, commands), "--force"], job);
  }

  const flags = flagsMatching(flagsOf(preferred(commands)[0]?.args ?? []), KEPT);
  const findings: TypeFinding[] = [];
  for (const { path } of projects) {
    const buildInfo = `${job.cache}/${(below(folder, path) ?? path).replace(/\W/g, "_")}.tsbuildinfo`;
    const quiet = [
      "--noEmit",
      "--emitDeclarationOnly",
      "false",
      "--incremental",
      "--tsBuildInfoFile",
      buildInfo,
    ];
    findings.push(...await errorsOf(["--project", path, ...flags, ...quiet], job));
  }
  return findings;
}

async function errorsOf(args: readonly string[], job: CheckerJob): Promise<TypeFinding[]> {
  const result = await job.run([job.program, ...args, "--pretty", "false"]);
  const errors = findingsIn(result.stdout, { pattern: ERROR, folder: job.folder });
  if (result.code !== 0 && errors.length === 0) throw failure(result);
  // After a syntax error or a mistake in its options, tsc looks at no types.
  const isEarly = ({ path, code }: TypeFinding) =>
    !TYPESCRIPT_SOURCE.test(path) || /^TS1[01]\d\d$/.test(code);
  const halts = errors.every(isEarly);
  return errors.map((error) => ({ ...error, halts }));
}

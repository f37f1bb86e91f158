import { optionsOf } from "../../shell/options.ts";
import { stat } from "../../system/files.ts";
import { absolute, parentOf } from "../../system/paths.ts";
import { failure } from "../../system/process.ts";
import { iniFile, tomlFile, valueAt } from "../documents.ts";
import { configText } from "../locate.ts";
import type { ProjectCommand } from "../project_commands.ts";
import { type Checker, type CheckerJob, findingsIn, flagsMatching, type TypeFinding } from "./checker.ts";
import { prepareCache } from "./mypy_cache.ts";

const REPORTS = "junit-xml junit-format any-exprs-report cobertura-xml-report html-report linecount-report " +
  "linecoverage-report lineprecision-report txt-report xml-report xslt-html-report xslt-txt-report";

const VALUED =
  "m module p package c command O output config-file python-version python-executable platform " +
  "always-true always-false follow-imports exclude enable-error-code disable-error-code cache-dir " +
  `custom-typeshed-dir package-root enable-incomplete-feature untyped-calls-exclude n num-workers ${REPORTS}`;

/** Every flag but those that choose the files or the output. */
const KEPT = /^(?!(O|output|cache-dir|m|module|p|package|junit-.*|.*-report)$)/;

/** The last of two opposite flags wins, and any flag beats the config. With both install settings, mypy runs pip. */
const OWN_FLAGS = [
  "--no-install-types",
  "--interactive",
  "--no-pretty",
  "--no-color-output",
  "--show-column-numbers",
  "--show-error-codes",
];

const ERROR =
  /^(?<path>.+?\.pyi?):(?:(?<line>\d+):)?(?:(?<column>\d+):)?(?:\d+:\d+:)? error: (?<message>.*?)(?: {2}\[(?<code>[\w-]+)\])?$/gm;

export const mypy: Checker = {
  name: "mypy",
  language: "Python",
  program: "mypy",
  sources: /\.pyi?$/,
  configFiles: /^\.?mypy\.ini$/,
  manifests: /^(pyproject\.toml|setup\.cfg)$/,
  pyprojectTable: "mypy",
  suppression: /type: *ignore|mypy: *(ignore-errors|disable-error-code)/,
  isConfiguredIn: async (folder) => await settingsIn(folder) !== undefined,
  isCheck: (args) => !optionsOf(args, { valued: VALUED }).hasExactly("V version c command"),
  async check(job) {
    const findings: TypeFinding[] = [];
    const runs = await argumentLists(job);
    if (runs.length === 0) return undefined;
    const cacheFlags = await prepareCache(job);
    for (const [index, args] of runs.entries()) {
      const python = job.find("python");
      // A mypy that is installed apart from the project would not see the project's packages.
      const isApart = python && parentOf(python) !== parentOf(job.program) &&
        stat(`${parentOf(parentOf(python))}/pyvenv.cfg`);
      const environment = isApart ? ["--python-executable", python] : [];
      const cache = ["--cache-dir", `${job.cache}/${index}`, ...cacheFlags];
      const result = await job.run([job.program, ...args, ...environment, ...cache, ...OWN_FLAGS]);
      const errors = findingsIn(result.stdout, { pattern: ERROR, folder: job.folder });
      if (result.code !== 0 && errors.length === 0) throw failure(result);
      findings.push(...errors.map((error) => ({ ...error, halts: result.code === 2 })));
    }
    return findings;
  },
};

/** The settings that mypy would find in a folder, or in the config file that a command names. */
async function settingsIn(folder: string, named?: string): Promise<unknown> {
  for (const name of named ? [named] : ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"]) {
    const path = absolute(folder, name);
    if (!configText(path).includes("mypy")) continue;
    const settings = name.endsWith(".toml")
      ? valueAt(await tomlFile(path), "tool", "mypy")
      : valueAt(iniFile(path), "mypy");
    if (settings) return settings;
  }
}

/** One argument list for each set of files that the project checks. Commands that differ only in flags run once. */
async function argumentLists(job: CheckerJob): Promise<string[][]> {
  const direct = job.commands.filter(({ takes }) => !takes);
  const commands = direct.length > 0 ? direct : job.commands;
  const lists = new Map<string, string[]>();
  for (const command of commands.length > 0 ? commands : [undefined]) {
    const { flags, targets } = await argumentsOf(command, job);
    const key = JSON.stringify(targets);
    if (targets && !lists.has(key)) lists.set(key, [...flags, ...targets]);
  }
  return [...lists.values()];
}

/** Without `targets`, this tree has none of the files that the command checks. */
async function argumentsOf(
  command: ProjectCommand | undefined,
  job: CheckerJob,
): Promise<{ flags: string[]; targets?: string[] }> {
  const options = optionsOf(command?.args ?? [], { valued: VALUED });
  const flags = flagsMatching(options, KEPT);
  // pre-commit's own hook for mypy runs apart from the project's packages.
  if (command?.isRemoteHook && command.args.length === 0) {
    flags.push("--ignore-missing-imports", "--scripts-are-modules");
  }
  const modules = flagsMatching(options, /^(m|module|p|package)$/);
  if (modules.length > 0) return { flags, targets: modules };

  const named = options.operands.filter((operand) => stat(absolute(job.folder, operand)));
  if (named.length > 0) return { flags, targets: named };
  const settings = await settingsIn(job.folder, options.values("config-file").at(-1));
  if (["files", "packages", "modules"].some((key) => valueAt(settings, key))) return { flags, targets: [] };

  const sources = command?.takes ? await job.sources(command.takes) : topFolders(await job.sources(), job);
  return { flags, targets: sources.length > 0 ? sources.map((path) => `./${path}`) : undefined };
}

/**
 * The top files and folders with Python code. Checking "." instead would take in ignored build output, and two
 * files with one module name stop mypy. So loose scripts are left out where there is a package.
 */
function topFolders(sources: readonly string[], { folder }: CheckerJob): string[] {
  const tops = [...new Set(sources.map((path) => path.split("/")[0]))].filter((name) =>
    !name.startsWith(".")
  );
  const packages = tops.filter((name) => name === "src" || stat(`${folder}/${name}/__init__.py`));
  if (packages.length === 0) return tops;
  return [
    ...packages,
    ...tops.filter((name) => /\.pyi?$/.test(name) && !/^(setup|conftest|noxfile)\./.test(name)),
  ];
}

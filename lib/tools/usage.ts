// Whether a project uses a tool for a file, going by its commands, its config files and its dependencies.
import { isKnown } from "../shell/markers.ts";
import { findUp, stat } from "../system/files.ts";
import { covered } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, contains, parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { rewrittenBy, toolOptions } from "./catalog/catalog.ts";
import type { JobName, ToolRow } from "./catalog/row.ts";
import { jsoncFile, pyprojectTable, tomlFile, valueAt } from "./documents.ts";
import { configText, dependsOn, foldersAbove, hasFile } from "./locate.ts";
import { commandsNaming, type CommandSource, type ProjectCommand } from "./project_commands.ts";
import { requiresPackage } from "./python_project.ts";
import type { ResolvedTool, ToolFlag } from "./tool.ts";

/** What shows that a project uses a tool for a job, weakest first. */
export const EVIDENCE = ["none", "dependency", "marker", "config", "command"] as const;

export interface Usage
  extends Pick<ResolvedTool, "folder" | "configured" | "hasConfig" | "flags" | "failsOn"> {
  readonly evidence: typeof EVIDENCE[number];
  /** The nearest folder that has evidence. */
  readonly namedIn: string;
  /** The project's commands for this job leave the file out. */
  readonly leavesOut?: boolean;
}

/** A command's part in one job. */
interface JobCommand extends ProjectCommand {
  readonly definedIn: string;
  readonly jobs: readonly JobName[];
  readonly operands: readonly string[];
  readonly flags: readonly ToolFlag[];
}

/** The names of scripts that keep a project tidy. */
const CHECKING_NAME =
  /lint|format|fmt|style|check|fix|test|\bci\b|pretty|tidy|verify|validate|qa|quality|commit/i;

const LOCAL_SOURCES: readonly CommandSource[] = ["pre-commit", "script", "recipe", "tox"];

/** How a project uses a tool for one job on a file. Throws if a file that would tell cannot be read. */
export async function usageOf(
  row: ToolRow,
  { job, path }: { job: JobName; path: string },
): Promise<Usage | undefined> {
  const { config, dependency, commands } = await evidenceFor(row)(parentOf(path));
  const own = commands.filter(({ jobs }) => jobs.includes(job));
  const covering = own.filter((command) => covers(command, path));
  if (covering.length > 0) {
    const command = plainest(covering);
    const settings = words(row[job]?.settings ?? "");
    const flags = command.flags.filter(({ name, value = "" }) => settings.includes(name) && isLiteral(value));
    const isNearer = config && contains(command.definedIn, config);
    return {
      evidence: "command",
      namedIn: isNearer ? config : command.definedIn,
      folder: command.folder,
      configured: true,
      hasConfig: !!config,
      flags,
      failsOn: failsOn(row, covering),
    };
  }

  const namedIn = config ?? dependency;
  const folder = namedIn ?? parentOf(path);
  const plain = { namedIn: folder, folder, hasConfig: !!config, flags: [], failsOn: "error" } as const;
  // A config further down than the commands belongs to a project of its own.
  const isAuthority = ({ definedIn }: JobCommand) => !config || contains(config, definedIn);
  const others = commands.filter(isAuthority);
  const isLeftOut = own.some(isAuthority) ||
    (others.length > 0 && !commands.some((each) => covers(each, path)));
  if (isLeftOut) return { ...plain, evidence: "command", configured: true, leavesOut: true };
  if (!namedIn) return row.servesEveryProject ? { ...plain, evidence: "none", configured: false } : undefined;

  const keys = row[job]?.configKeys;
  const settings = config && keys && await tomlSettings(row, config);
  if (keys && words(keys).some((key) => valueAt(settings, key) !== undefined)) {
    return { ...plain, evidence: "config", configured: true };
  }
  // The project runs the tool, and only for its other job.
  if (others.length > 0) return { ...plain, evidence: "none", configured: false };
  if (keys) return { ...plain, evidence: "none", configured: true };
  if (config && row.markers && !hasFile(config, row.configs ?? [])) {
    return { ...plain, evidence: "marker", configured: true };
  }
  // A list of Python requirements often holds what other packages need, too.
  return {
    ...plain,
    evidence: config ? "config" : "dependency",
    configured: !!config || row.ecosystem !== "python",
  };
}

const evidenceFor = memoized((row: ToolRow) =>
  memoized(async (start: string) => {
    const folders = foldersAbove(`${start}/file`);
    const config = await firstOf(folders, (folder) => hasConfig(row, folder)) ??
      (row.looksAboveRepository ? await configAbove(row, folders.at(-1)!) : undefined);
    const dependency = config ? undefined : await firstOf(folders, (folder) => hasDependency(row, folder));
    const local = await commandsOf(row, { folders, sources: LOCAL_SOURCES });
    // Workflows are long, and mostly call the scripts that have just been read.
    const commands = local.length > 0 ? local : await commandsOf(row, { folders, sources: ["ci"] });
    return { config, dependency, commands };
  })
);

async function firstOf(
  folders: readonly string[],
  test: (folder: string) => Promise<boolean>,
): Promise<string | undefined> {
  for (const folder of folders) if (await test(folder)) return folder;
}

async function hasConfig(row: ToolRow, folder: string): Promise<boolean> {
  const { configs = [], markers = [], sharedConfig, pyprojectTable: table, packageKey } = row;
  if (hasFile(folder, configs) || hasFile(folder, markers)) return true;
  if (sharedConfig?.text.test(configText(`${folder}/${sharedConfig.name}`))) return true;
  if (table && await pyprojectTable(folder, table) !== undefined) return true;
  const manifest = `${folder}/package.json`;
  return !!packageKey && configText(manifest).includes(packageKey) &&
    valueAt(await jsoncFile(manifest), packageKey) !== undefined;
}

/** Folders such as the home folder can be large, so each is listed only if it has a file of the right name. */
async function configAbove(row: ToolRow, top: string): Promise<string | undefined> {
  const names = [...row.configs ?? [], "pyproject.toml"];
  const folder = parentOf(top) !== top &&
    findUp(parentOf(top), (folder) => names.some((name) => stat(`${folder}/${name}`)) && folder);
  if (!folder) return undefined;
  return await hasConfig(row, folder) ? folder : await configAbove(row, folder);
}

async function hasDependency({ dependency, ecosystem }: ToolRow, folder: string): Promise<boolean> {
  if (!dependency) return false;
  return ecosystem === "python" ? await requiresPackage(folder, dependency) : dependsOn(folder, dependency);
}

/** A tool's settings in one folder, from its own TOML file or its table in pyproject.toml. */
export async function tomlSettings(row: ToolRow, folder: string): Promise<unknown> {
  const file = row.configs?.find((name) => hasFile(folder, [name]));
  return file ? await tomlFile(`${folder}/${file}`) ?? {} : await pyprojectTable(folder, row.pyprojectTable!);
}

async function commandsOf(
  row: ToolRow,
  { folders, sources }: { folders: readonly string[]; sources: readonly CommandSource[] },
): Promise<JobCommand[]> {
  const hookIds = words(`${row.lint?.hookIds ?? ""} ${row.format?.hookIds ?? ""}`);
  // A parser inside Tenter is no program that a script could call.
  const programs = row.driver === "parser" ? hookIds : [row.name, ...hookIds];
  const commands: JobCommand[] = [];
  for (const definedIn of folders) {
    for (const command of await commandsNaming(programs, definedIn, sources)) {
      const taken = { ...takenApart(command, row), definedIn };
      if (taken.jobs.length > 0 && setsStandard(taken, row)) commands.push(taken);
    }
  }
  return commands;
}

/** A command that only tidies up after a generator says nothing about which files the project checks. */
function setsStandard({ source, name, args, operands, flags, folder }: JobCommand, row: ToolRow): boolean {
  if (source === "pre-commit") return true;
  if (operands.includes("-") || flags.some(({ name }) => name.startsWith("stdin"))) return false;
  if (!rewrittenBy(row.name, args)) return true;
  const namesOnlyFiles = operands.length > 0 &&
    operands.every((operand) => stat(absolute(folder, operand))?.isFile);
  return !namesOnlyFiles && (name.includes(row.name) || CHECKING_NAME.test(name));
}

function takenApart(command: ProjectCommand, row: ToolRow): Omit<JobCommand, "definedIn"> {
  const { operands, flags, has } = toolOptions(row, command.args);
  const doesJob = (name: JobName) => {
    const job = row[name];
    if (!job || (flags.length === 1 && operands.length === 0 && has("version"))) return false;
    if (command.isRemoteHook) return words(job.hookIds ?? "").includes(command.program);
    return command.program === row.name && (!job.subcommands || words(job.subcommands).includes(operands[0]));
  };
  const jobs = (["lint", "format"] as const).filter(doesJob);
  const hasSubcommand = !command.isRemoteHook && jobs.some((job) => row[job]!.subcommands);
  return {
    ...command,
    jobs,
    operands: operands.slice(hasSubcommand ? 1 : 0),
    flags: flags.map(({ name, long, value }) => ({ name, long, value })),
  };
}

/** Whether a word is known without running anything. */
function isLiteral(word: string): boolean {
  return isKnown(word) && word !== "{}";
}

function covers({ folder, operands, takes }: JobCommand, path: string): boolean {
  const names = (operand: string) =>
    contains(absolute(folder, operand), path) ||
    covered(path, { globs: [`./${operand.replace(/^\.\//, "")}`], root: folder });
  const included = operands.filter((operand) => !operand.startsWith("!"));
  const excluded = operands.filter((operand) => operand.startsWith("!")).map((operand) => operand.slice(1));
  if (takes?.(path) === false || excluded.some(names)) return false;
  // A hook adds the files to whatever its command names.
  if (takes || included.length === 0 || !included.every(isLiteral)) return contains(folder, path);
  return included.some(names);
}

/** Of several commands, pre-commit's holds, and then one that picks no rules: the others do only a part of its work. */
function plainest(commands: readonly JobCommand[]): JobCommand {
  const hooks = commands.filter(({ source }) => source === "pre-commit");
  const narrowing = ({ flags }: JobCommand) =>
    flags.filter(({ name }) => /select|rule|only/.test(name)).length;
  return (hooks.length > 0 ? hooks : commands).toSorted((a, b) => narrowing(a) - narrowing(b))[0];
}

function failsOn(row: ToolRow, commands: readonly JobCommand[]): ResolvedTool["failsOn"] {
  const strict = words(row.failsOnWarnings ?? "");
  const isStrict = ({ name, value = "0" }: ToolFlag) => strict.includes(name) && value === "0";
  if (commands.some(({ flags }) => flags.some(isStrict))) return "warning";
  return commands.every(({ flags }) => flags.some(({ name }) => name === "exit-zero")) ? "nothing" : "error";
}

// Chooses the tools that serve a file.
import { extname } from "@std/path/posix";
import { type Configs, sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import { repositoryOf } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains, parentOf } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { Unavailable } from "../system/unavailable.ts";
import { TOOLS } from "./catalog/catalog.ts";
import type { JobName, ToolRow } from "./catalog/row.ts";
import { formatterRow, linterRow } from "./config_rows.ts";
import { isGeneratedPath } from "./generated.ts";
import { projectProgram, pythonProgram } from "./locate.ts";
import { driverOf } from "./runner.ts";
import type { ResolvedTool } from "./tool.ts";
import { EVIDENCE, type Usage, usageOf } from "./usage.ts";

/** The tools that serve one file. */
export interface Toolset {
  readonly linters: readonly ResolvedTool[];
  readonly formatter?: ResolvedTool;
  /** The names of tools that were left out because the repository is not trusted. */
  readonly withheld?: readonly string[];
}

export interface ToolScope {
  readonly configs: Configs;
  readonly project: Project;
  /** With `false`, nothing that the file's repository supplies is run: no program, plugin or script. */
  readonly trusted?: boolean;
}

/** A tool with the evidence for it. It has no `tool` where the project's own commands leave the file out. */
interface Claim extends Pick<Usage, "evidence" | "namedIn"> {
  readonly tool?: ResolvedTool;
}

const MAX_SCRIPT_BYTES = 1 << 20;

/** Chooses a file's tools from the project's own files. A formatter in Tenter's config beats a detected one. */
export async function toolsetOf(path: string, scope: ToolScope): Promise<Toolset> {
  const root = globRoot(path, scope);
  const { formatters = [], linters = [] } = sectionOf(scope.configs, "format");
  const selects = ({ include }: { include: readonly string[] }) => isSelected(path, { include, root });
  const rows = TOOLS.filter((row) => (row.lint ?? row.format) && serves(row, path));
  if (rows.length === 0 && !formatters.some(selects) && !linters.some(selects)) return { linters: [] };
  if (isGeneratedPath(path)) return { linters: [] };

  const fromConfig = (row: ToolRow, job: JobName): ResolvedTool => {
    const program = projectProgram(row.configuredProgram!, root);
    return { row, job, folder: root, program, configured: true, flags: [], failsOn: "error" };
  };
  const ownFormatter = formatters.find(selects);
  const toolset = {
    linters: [
      ...await detectedLinters(path, rows),
      ...linters.filter(selects).map(({ command }) => fromConfig(linterRow(command), "lint")),
    ],
    formatter: ownFormatter
      ? fromConfig(formatterRow(ownFormatter.command), "format")
      : await detectedFormatter(path, rows),
  };
  return scope.trusted === false ? withoutProjectCode(toolset, path) : toolset;
}

/** The part of a toolset that `keep` accepts. */
export function only(toolset: Toolset, keep: (tool: ResolvedTool) => boolean): Toolset {
  const { linters, formatter } = toolset;
  return {
    ...toolset,
    linters: linters.filter(keep),
    formatter: formatter && keep(formatter) ? formatter : undefined,
  };
}

/** The linters and the formatter of a toolset. */
export function toolsIn({ linters, formatter }: Toolset): ResolvedTool[] {
  return linters.concat(formatter ?? []);
}

/** Whether a toolset has nothing in it. */
export function isEmpty(toolset: Toolset): boolean {
  return toolsIn(toolset).length === 0;
}

const firstLineOf = memoized((path: string) => textOf(path, MAX_SCRIPT_BYTES)?.split("\n", 1)[0] ?? "");

function serves({ files, shebang, skips }: ToolRow, path: string): boolean {
  const isOwn = files.test(path) || (shebang && extname(path) === "" && shebang.test(firstLineOf(path)));
  return !!isOwn && !skips?.test(below(repositoryOf(parentOf(path))?.root ?? "/", path) ?? path);
}

async function detectedLinters(path: string, rows: readonly ToolRow[]): Promise<ResolvedTool[]> {
  const claims = await claimsOf(path, { rows, job: "lint" });
  // Where the project's commands run one linter, a bare config of another is a leftover, or is there for an editor.
  const hasCommand = claims.some(({ evidence, tool }) =>
    evidence === "command" && tool && tool.row.driver !== "parser"
  );
  const linters: ResolvedTool[] = [];
  for (const { tool, evidence } of claims) {
    if (!tool || tool.row.neverRun) continue;
    const isChosen = evidence === "command" || (evidence === "config" && !!tool.row.lint?.configKeys);
    const configured = tool.configured && (isChosen || !hasCommand || !!tool.fault);
    const completed = (configured || tool.row.servesEveryProject) &&
      await completedBy(path, { ...tool, configured });
    if (completed) linters.push(completed);
  }
  return linters;
}

/** The formatter named nearest to the file owns it. In one folder a command beats a config, and that a dependency. */
async function detectedFormatter(path: string, rows: readonly ToolRow[]): Promise<ResolvedTool | undefined> {
  const claims = await claimsOf(path, { rows, job: "format" });
  const unknown = claims.find(({ tool }) => tool?.fault);
  if (unknown) return unknown.tool;
  // A nested deno.json or a dependency does not take a file from a command that will check it.
  const hasCommand = claims.some(({ evidence }) => evidence === "command");
  const isWeak = ({ evidence }: Claim) => evidence !== "config" && evidence !== "command";
  const depth = (
    claim: Claim,
  ) => (claim.evidence === "none" || (hasCommand && isWeak(claim)) ? 0 : claim.namedIn.length);
  claims.sort((a, b) => depth(b) - depth(a) || EVIDENCE.indexOf(b.evidence) - EVIDENCE.indexOf(a.evidence));
  const isLeftOut = claims.some(({ tool }) => !tool);
  for (const claim of claims) {
    const { tool } = claim;
    if (!tool) continue;
    // What the project keeps from its formatter is not handed to one that it merely has.
    if (tool.row.neverRun || (isLeftOut && isWeak(claim))) {
      return undefined;
    }
    const completed = await completedBy(path, tool);
    if (completed && (completed.configured || completed.program || tool.row.servesEveryProject)) {
      return completed;
    }
  }
}

async function claimsOf(
  path: string,
  { rows, job }: { rows: readonly ToolRow[]; job: JobName },
): Promise<Claim[]> {
  const claims: Claim[] = [];
  for (const row of rows.filter((row) => row[job])) {
    try {
      const usage = await usageOf(row, { job, path });
      if (!usage) continue;
      const { evidence, namedIn, leavesOut, ...settings } = usage;
      claims.push({ evidence, namedIn, tool: leavesOut ? undefined : { row, job, ...settings } });
    } catch (error) {
      const folder = parentOf(path);
      const tool: ResolvedTool = { row, job, folder, configured: true, flags: [], failsOn: "error" };
      // A parser needs no settings, and is what will say where the unreadable file is broken.
      claims.push({
        evidence: "none",
        namedIn: folder,
        tool: row.driver === "parser" ? tool : withFault(tool, error),
      });
    }
  }
  return claims;
}

function withFault(tool: ResolvedTool, error: unknown): ResolvedTool {
  if (!(error instanceof Unavailable)) throw error;
  return { ...tool, fault: error.message };
}

const finderOf = memoized(({ name, ecosystem }: ToolRow) =>
  ecosystem === "python" ? pythonProgram(name) : memoized((folder: string) => projectProgram(name, folder))
);

/** A tool with its program, and with what its driver learns from the tool's own config. */
async function completedBy(path: string, tool: ResolvedTool): Promise<ResolvedTool | undefined> {
  if (tool.fault) return tool;
  const { resolve, locate = finderOf(tool.row) } = driverOf(tool.row);
  const located = { ...tool, program: locate(parentOf(path)) };
  try {
    return resolve ? await resolve(path, located) : located;
  } catch (error) {
    return withFault(located, error);
  }
}

function withoutProjectCode(toolset: Toolset, path: string): Toolset {
  const root = repositoryOf(parentOf(path))?.root ?? parentOf(path);
  const withheld: string[] = [];
  function safe(tool: ResolvedTool): ResolvedTool[] {
    const { row } = tool;
    if (row.driver === "parser") return [tool];
    const program = row.runsProjectCode ? undefined : which(row.name);
    if (program && !contains(root, program)) return [{ ...tool, program }];
    if (tool.configured) withheld.push(row.name);
    return [];
  }
  const linters = toolset.linters.flatMap(safe);
  const formatter = toolset.formatter && safe(toolset.formatter)[0];
  return { linters, formatter, withheld: [...new Set(withheld)] };
}

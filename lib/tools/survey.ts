// Which tools serve which of a project's files, for install and doctor.
import { extname } from "@std/path/posix";
import { projectFiles } from "../project/files.ts";
import { parentOf, shown } from "../system/paths.ts";
import { run } from "../system/process.ts";
import { counted } from "../system/text.ts";
import { languageOf } from "./catalog/catalog.ts";
import { isGeneratedPath } from "./generated.ts";
import { packageJson } from "./locate.ts";
import type { ResolvedTool } from "./tool.ts";
import { type ToolScope, toolsetOf, toolsIn } from "./toolset.ts";

/** A tool, and the files of the project that it serves. */
export interface Service {
  readonly tool: ResolvedTool;
  readonly version?: string;
  readonly extensions: readonly string[];
}

/** One of a project's languages. */
export interface LanguageCoverage {
  readonly language: string;
  readonly files: number;
  /** The names of the installed linters and formatters that serve it; none if nothing does. */
  readonly tools: readonly string[];
}

/** Files of one kind in one folder get the same tools, so one stands for them all. */
async function samplesOf(root: string): Promise<{ path: string; count: number }[]> {
  const kinds = Map.groupBy(await projectFiles(root), (path) => `${parentOf(path)}/*${extname(path)}`);
  return [...kinds.values()].map((paths) => (
    { path: paths.find((path) => !isGeneratedPath(path)) ?? paths[0], count: paths.length }
  ));
}

/** The external tools that serve a project. */
export async function survey(scope: ToolScope): Promise<Service[]> {
  const { root } = scope.project;
  const paths = (await samplesOf(root)).map(({ path }) => path);
  // Ruff is worth naming even before a project's first source file.
  if (!paths.some(languageOf)) paths.push(`${root}/x.py`);
  const found = new Map<string, { tool: ResolvedTool; extensions: Set<string> }>();
  for (const path of paths) {
    for (const tool of toolsIn(await toolsetOf(path, scope)).filter(({ row }) => row.driver !== "parser")) {
      const key = [tool.row.name, tool.fault ?? tool.folder, tool.program].join("\0");
      if (!found.has(key)) found.set(key, { tool, extensions: new Set() });
      found.get(key)!.extensions.add(extname(path));
    }
  }
  return await Promise.all([...found.values()].map(async ({ tool, extensions }) => (
    {
      tool,
      version: await versionOf(tool),
      extensions: [...extensions].filter(Boolean).sort(),
    }
  )));
}

/** A project's languages, the most used first. */
export async function languagesOf(scope: ToolScope): Promise<LanguageCoverage[]> {
  const found = new Map<string, { files: number; tools: Set<string> }>();
  for (const { path, count } of await samplesOf(scope.project.root)) {
    const language = languageOf(path);
    if (!language) continue;
    if (!found.has(language)) found.set(language, { files: 0, tools: new Set() });
    const coverage = found.get(language)!;
    coverage.files += count;
    for (const { row, program } of toolsIn(await toolsetOf(path, scope))) {
      if (program) coverage.tools.add(row.name);
    }
  }
  return [...found].map(([language, { files, tools }]) => ({ language, files, tools: [...tools] }))
    .sort((a, b) => b.files - a.files);
}

async function versionOf({ row, program }: ResolvedTool): Promise<string | undefined> {
  // A command from config is not run just to ask it.
  if (!program || row.configuredProgram) return undefined;
  const printed = async () =>
    (await run([program, "--version"], { env: row.env }).catch(() => undefined))?.stdout;
  return packageJson(program).version ?? /\d+\.\d+\.\w+/.exec(await printed() ?? "")?.[0];
}

/** A service in one line. */
export function describeService({ tool, version, extensions }: Service, root: string): string {
  const { row, folder, program, fault } = tool;
  const files = `${[...extensions, "files"].join(" ")}${
    folder === root || fault ? "" : ` in ${shown(folder, root)}`
  }`;
  if (!program || fault) return `${row.name}: ${fault ?? "not found"}, so ${files} are not checked with it`;
  return `${[row.name, version].filter(Boolean).join(" ")} (${shown(program, root)}) for ${files}`;
}

/** A language in one line. `checkers` names the type checkers that serve it. */
export function describeLanguage(
  { language, files, tools }: LanguageCoverage,
  checkers: readonly string[] = [],
): string {
  const all = [...tools, ...checkers];
  return `${language} (${counted(files, "file")}): ${
    all.length > 0 ? all.join(", ") : "nothing lints or formats it"
  }`;
}

// Runs a tool from its row alone: arguments in, and patterns to read what it prints.
import { stat } from "../../system/files.ts";
import { mapLimited } from "../../system/parallel.ts";
import { absolute } from "../../system/paths.ts";
import { failure, type Result, run } from "../../system/process.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { type Files, formattedText, namesOf, withFiles } from "../mirror.ts";
import type { Driver, Finding, Formatted, ResolvedTool, Source } from "../tool.ts";
import { blocksFor, flagArgs, programOf, secondsFor } from "./invocation.ts";

/** A finding, and the file that the tool named for it. */
interface Report extends Finding {
  readonly file?: string;
}

export const commandLine: Driver = {
  async lint(sources, tool) {
    const found = tool.row.lint!.takesFiles
      ? await withFiles(sources, { tool, readOnly: true, work: (files) => reportsByFile(files, tool) })
      : await mapLimited(sources, (source) => lintOnStdin(source, tool));
    return found.map((reports, index) =>
      reports.map((report) => findingOf(report, { tool, source: sources[index] }))
    );
  },

  format(sources, tool) {
    if (!tool.row.format!.takesFiles) return mapLimited(sources, (source) => formatOnStdin(source, tool));
    const work = async (files: Files) =>
      (await reportsByFile(files, tool)).map(([error], index) =>
        error ? syntaxFault(error) : formattedText(files.paths[index])
      );
    return withFiles(sources, { tool, work });
  },
};

function commandOf(tool: ResolvedTool, path = ""): string[] {
  const args = tool.row[tool.job]!.args ?? [];
  return [
    programOf(tool),
    ...args.map((arg) => arg.replaceAll("{file}", () => path)),
    ...flagArgs(tool.flags),
  ];
}

function runOnStdin({ path, text }: Source, tool: ResolvedTool): Promise<Result> {
  return run(commandOf(tool, path), { cwd: tool.folder, input: text, env: tool.row.env });
}

async function lintOnStdin(source: Source, tool: ResolvedTool): Promise<Report[]> {
  const result = await runOnStdin(source, tool);
  // An interpreter's warnings about the linter's own code look like findings.
  const isElsewhere = ({ file = "" }: Report) => {
    const path = absolute(tool.folder, file);
    return path !== source.path && stat(path)?.isFile;
  };
  const reports = reportsIn(result, tool).filter((report) => !isElsewhere(report));
  if (result.code !== 0 && reports.length === 0) throw failure(result);
  return reports;
}

async function formatOnStdin(source: Source, tool: ResolvedTool): Promise<Formatted> {
  const { name, configuredProgram, misconfigured, silentWhenIgnored } = tool.row;
  const result = await runOnStdin(source, tool);
  const complaint = misconfigured?.exec(result.stderr)?.[0];
  if (complaint) throw new Unavailable(`${name} cannot follow the project's settings: ${complaint}`, "setup");
  if (result.code === 0) return silentWhenIgnored && result.stdout === "" ? source.text : result.stdout;
  // An unknown program's exit code does not tell a syntax error from a broken set-up, so this is said every time.
  if (configuredProgram) throw new Unavailable(failure(result).message);
  return syntaxFault(reportsIn(result, tool)[0]);
}

async function reportsByFile(files: Files, tool: ResolvedTool): Promise<Report[][]> {
  const { cwd, paths } = files;
  const options = { cwd, env: tool.row.env, seconds: secondsFor(paths.length) };
  const result = await run([...commandOf(tool), ...namesOf(files)], options);
  const byFile = Map.groupBy(reportsIn(result, tool), ({ file = "" }) => absolute(cwd, pathIn(file)));
  return paths.map((path) => byFile.get(path) ?? []);
}

/** Deno names files by URL. */
function pathIn(file: string): string {
  if (!file.startsWith("file://")) return file;
  const path = file.replace(/^file:\/\/(\/(?=\w:))?/, "");
  return attempt(() => decodeURIComponent(path)) ?? path;
}

/** What a run reported. One that failed and reported nothing gave no answer. */
function reportsIn(result: Result, tool: ResolvedTool): Report[] {
  const { row, job } = tool;
  const output = `${result.stdout}\n${result.stderr}`.replaceAll("\r\n", "\n");
  const matching = (pattern: RegExp | undefined, kind?: "syntax"): Report[] =>
    [...pattern ? output.matchAll(pattern) : []].map(({ groups = {} }) => ({
      tool: row.name,
      file: groups.file,
      line: Number(groups.line) || 1,
      column: Number(groups.column) || 1,
      endLine: Number(groups.line) || 1,
      code: groups.code ?? kind ?? row.name,
      message: groups.message,
      kind,
      blocks: blocksFor(tool, { isWarning: groups.warning !== undefined }),
    }));
  const reports = [...matching(row.syntaxError, "syntax"), ...matching(row[job]!.finding)];
  if (result.code !== 0 && reports.length === 0) throw failure(result);
  return reports;
}

function syntaxFault({ message, line, column }: Report): Formatted {
  return { syntax: message, line, column };
}

function findingOf(
  { file: _, ...finding }: Report,
  { tool, source }: { tool: ResolvedTool; source: Source },
): Finding {
  const isImport = tool.row.importCodes?.test(finding.code) && isInImport(source.text, finding.line);
  return isImport ? { ...finding, kind: "import" } : finding;
}

/** Whether a line is part of an import statement, whose further lines are indented. */
function isInImport(text: string, line: number): boolean {
  return /^import\b/.test(text.split("\n", line).findLast((each) => /^\S/.test(each)) ?? "");
}

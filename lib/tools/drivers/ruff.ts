import * as z from "zod/mini";
import { below, portable } from "../../system/paths.ts";
import { failure, type Result, run } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { type Files, formattedText, withFiles } from "../mirror.ts";
import { asNotebook, flatten, isNotebook, markerLines } from "../notebook.ts";
import { pythonRoot } from "../python_project.ts";
import { isInProjectTemplate } from "../templates.ts";
import type { Driver, Finding, Formatted, ResolvedTool, Source } from "../tool.ts";
import { blocksFor, flagArgs, listIn, programOf, secondsFor } from "./invocation.ts";
import { isPlainModule, sortsMissingModule } from "./python_imports.ts";
import { underPinnedDefaults } from "./ruff_pinned.ts";
import { unchosenFindings, unchosenFlags } from "./ruff_unchosen.ts";

// A project's `fix` or `fix-only` would otherwise make a check write.
const CHECK = ["check", "--no-fix", "--no-fix-only", "--force-exclude", "--no-cache", "--output-format=json"];
const FORMAT = ["format", "--force-exclude", "--no-cache"];
const DOES_NOT_PARSE = "Failed to parse";

function diagnosticShape() {
  const place = z.object({ row: z.number(), column: z.number() });
  const span = { location: place, end_location: place };
  const edits = z.array(z.object({ ...span, content: z.string() }));
  return z.object({
    ...span,
    filename: z.string(),
    cell: z.nullable(z.number()),
    code: z.nullable(z.string()),
    name: z.optional(z.string()),
    message: z.string(),
    fix: z.nullable(z.object({ applicability: z.string(), edits })),
  });
}

type RuffDiagnostic = z.infer<ReturnType<typeof diagnosticShape>>;

export const ruff: Driver = {
  async resolve(path, tool) {
    // A project that only lints with ruff still has its line length and its Python version in ruff's config.
    if (tool.configured || (tool.job === "format" && tool.hasConfig)) return tool;
    if (isInProjectTemplate(path)) return undefined;
    // With no config, ruff takes its working directory for the root of the project's own imports.
    return { ...tool, folder: pythonRoot(path), flags: await unchosenFlags(path, tool.job) };
  },

  async lint(sources, tool) {
    const work = async ({ cwd, paths }: Files) => {
      const result = await run([...commandOf(tool, CHECK), ...paths], {
        cwd,
        seconds: secondsFor(paths.length),
      });
      const byFile = Map.groupBy(diagnosticsIn(result), ({ filename }) => portable(filename));
      return paths.map((path) => byFile.get(path) ?? []);
    };
    const diagnostics = sources.length === 1
      ? [diagnosticsIn(await onStdin(sources[0], { tool, args: CHECK }))]
      : await withFiles(sources.map(encoded), { tool, readOnly: true, work });
    return await Promise.all(sources.map(async (source, index) => {
      const findings = findingsOf(diagnostics[index], { tool, source });
      if (!tool.configured) return await unchosenFindings(findings, source);
      return await withImportOrder(await underPinnedDefaults(findings, { tool, path: source.path }), source);
    }));
  },

  async format(sources, tool) {
    if (sources.length === 1) return [await formatOne(sources[0], { tool, args: FORMAT })];
    const work = async ({ cwd, paths }: Files): Promise<Formatted[]> => {
      const result = await run([...commandOf(tool, FORMAT), ...paths], {
        cwd,
        seconds: secondsFor(paths.length),
      });
      const broken = result.stderr.split("\n").filter((line) => line.includes(DOES_NOT_PARSE));
      if (result.code !== 0 && broken.length === 0) throw failure(result);
      return paths.map((path) => {
        const error = broken.find((line) =>
          portable(line).includes(`${DOES_NOT_PARSE} ${below(cwd, path) ?? path}:`)
        );
        return error ? syntaxFault(error) : decoded({ path, text: formattedText(path) });
      });
    };
    return await withFiles(sources.map(encoded), { tool, work });
  },

  formatLines: (source, { tool, first, last }) =>
    formatOne(source, { tool, args: [...FORMAT, "--range", `${first}-${last + 1}`] }),
};

function commandOf(tool: ResolvedTool, args: readonly string[]): string[] {
  return [programOf(tool), ...args, ...flagArgs(tool.flags)];
}

function encoded({ path, text }: Source): Source {
  return { path, text: isNotebook(path) ? asNotebook(text) : text };
}

function decoded({ path, text }: Source): string {
  return isNotebook(path) ? flatten(text) : text;
}

function onStdin(
  source: Source,
  { tool, args }: { tool: ResolvedTool; args: readonly string[] },
): Promise<Result> {
  const argv = [...commandOf(tool, args), "--stdin-filename", source.path, "-"];
  return run(argv, { cwd: tool.folder, input: encoded(source).text });
}

async function formatOne(
  source: Source,
  options: { tool: ResolvedTool; args: readonly string[] },
): Promise<Formatted> {
  const result = await onStdin(source, options);
  if (result.code === 0) return decoded({ path: source.path, text: result.stdout });
  // A broken config fails to parse too, with exit code 2 and "ruff failed" above it.
  if (result.stderr.includes(DOES_NOT_PARSE) && !result.stderr.includes("Cause:")) {
    return syntaxFault(result.stderr);
  }
  throw failure(result);
}

function syntaxFault(error: string): Formatted {
  const [, line = 1, column = 1, syntax = error] = /:(\d+):(\d+): (.*)/.exec(error) ?? [];
  return { syntax, line: Number(line), column: Number(column) };
}

function diagnosticsIn(result: Result): RuffDiagnostic[] {
  if (result.code > 1) throw failure(result);
  if (result.stdout.trim() === "[]") return [];
  const diagnostics = listIn(result, { item: diagnosticShape() });
  const unreadable = diagnostics.find(({ code }) => code === "E902");
  if (unreadable) throw new Unavailable(unreadable.message);
  return diagnostics;
}

function findingsOf(
  diagnostics: readonly RuffDiagnostic[],
  { tool, source: { path, text } }: { tool: ResolvedTool; source: Source },
): Finding[] {
  const markers = isNotebook(path) ? markerLines(text) : [];
  return diagnostics.map(({ cell, code, name, message, location, end_location, fix }) => {
    const at = ({ row, column }: typeof location) => ({ line: row + (cell ? markers[cell - 1] : 0), column });
    // Ruff 0.11 gives a syntax error no code, and preview mode only a name.
    const id = code ?? name ?? "invalid-syntax";
    const isImport = id === "F401" || (id === "F811" && fix);
    const edits = fix?.applicability === "safe" ? fix.edits : undefined;
    // An edit does not say which cell it is in, so only a lone one on the finding's own rows is certain.
    const certain = !cell || (edits?.length === 1 && edits[0].location.row <= end_location.row &&
      edits[0].end_location.row >= location.row);
    return {
      tool: "ruff",
      ...at(location),
      endLine: at(end_location).line,
      code: id,
      message,
      blocks: blocksFor(tool, { isWarning: false }),
      kind: id === "invalid-syntax" ? "syntax" : isImport ? "import" : undefined,
      removable: id === "F811" || isPlainModule(/^`(\w+)/.exec(message)?.[1] ?? ""),
      fix: certain
        ? edits?.map((edit) => ({ start: at(edit.location), end: at(edit.end_location), text: edit.content }))
        : undefined,
    };
  });
}

function withImportOrder(findings: readonly Finding[], source: Source): Promise<Finding[]> {
  return Promise.all(findings.map(async (finding): Promise<Finding> => {
    const isPremature = finding.code === "I001" && await sortsMissingModule(finding, source);
    return isPremature ? { ...finding, kind: "import-order" } : finding;
  }));
}

import { absolute } from "../../system/paths.ts";
import { failure, run } from "../../system/process.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { batched } from "../batching.ts";
import { type Files, formattedText, namesOf, textOnDisk, withFiles } from "../mirror.ts";
import type { Driver, Finding, ResolvedTool, Source } from "../tool.ts";
import { locateBiome, resolveBiome } from "./biome_project.ts";
import { blocksFor, flagArgs, programOf, secondsFor } from "./invocation.ts";

interface BiomeDiagnostic extends Omit<Finding, "blocks"> {
  readonly isWarning: boolean;
}

/** The GitHub reporter's line. Unlike the JSON reporter's shape, it is the same from biome 1.9 to 2.6. */
const DIAGNOSTIC =
  /^::(\w+) title=(.*?),file=(.*?),line=(\d+),endLine=(\d+),col=(\d+),endColumn=\d+::(.*?)\r?$/;
const FLAGS = ["--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", "--colors=off"];

/** `import type` would break the edit that comes to use the import as a value. */
const KINDS: Readonly<Record<string, Finding["kind"]>> = {
  parse: "syntax",
  noUnusedImports: "import",
  useImportType: "import",
};

const isSyntax = ({ kind }: BiomeDiagnostic) => kind === "syntax";

/** `check` also reports formatting, and the order of imports. */
const isLint = ({ code }: BiomeDiagnostic) => !/^(format$|organizeImports$|assists?\/)/.test(code);

// On stdin biome gives no diagnostics, so every call takes files.
export const biome: Driver = {
  locate: locateBiome,
  resolve: resolveBiome,

  lint: (sources, tool) =>
    Promise.all(sources.map(async (source) =>
      (await check(source, tool)).filter(isLint)
        .map(({ isWarning, ...finding }) => ({ ...finding, blocks: blocksFor(tool, { isWarning }) }))
    )),

  isFormatted: async (source, tool) =>
    (await check(source, tool)).every((diagnostic) => diagnostic.code !== "format" && !isSyntax(diagnostic)),

  async fix(source, { tool, codes }) {
    const args = ["lint", "--write", ...codes.map((code) => `--only=${code.replace(/^lint\//, "")}`)];
    const work = async (files: Files) => {
      await call(files, { tool, args });
      return [textOnDisk(files.paths[0])!];
    };
    return (await withFiles([source], { tool, work }))[0];
  },

  format(sources, tool) {
    const work = async (files: Files) =>
      (await call(files, { tool, args: ["format", "--write"] })).map((diagnostics, index) => {
        const error = diagnostics.find(isSyntax);
        return error ? { ...error, syntax: error.message } : formattedText(files.paths[index]);
      });
    return withFiles(sources, { tool, work });
  },
};

/** One run lints, and tells which texts need formatting. So both jobs ask with the same settings. */
function check(source: Source, tool: ResolvedTool): Promise<BiomeDiagnostic[]> {
  return checkMany({ ...tool, job: "lint", configured: true, failsOn: "error" }, source);
}

const checkMany = batched((sources, tool) => {
  const work = async (files: Files) => {
    if (tool.oversized) await assertWithinMaxSize(files, tool);
    const found = await call(files, { tool, args: ["check"] });
    if (!found.flat().some(isSyntax)) return found;
    // `check` also parses the files that config keeps from both the linter and the formatter.
    const apart = await Promise.all(
      ["lint", "format"].map((command) => call(files, { tool, args: [command] })),
    );
    const matters = (index: number) => apart.some((all) => all[index].some(isSyntax));
    return found.map((own, index) => own.filter((diagnostic) => !isSyntax(diagnostic) || matters(index)));
  };
  return withFiles(sources, { tool, readOnly: true, work });
});

/** Biome passes over a large file as silently as an ignored one. Only its prose tells them apart. */
async function assertWithinMaxSize(files: Files, tool: ResolvedTool): Promise<void> {
  const argv = [programOf(tool), "check", "--colors=off", ...flagArgs(tool.flags), ...namesOf(files)];
  if (/exceeds (the )?configured maximum/.test((await run(argv, { cwd: files.cwd })).stderr)) {
    throw new Unavailable("It is over biome's files.maxSize");
  }
}

async function call(
  files: Files,
  { tool, args }: { tool: ResolvedTool; args: string[] },
): Promise<BiomeDiagnostic[][]> {
  const { cwd, paths } = files;
  // `lint` refuses the formatter's options.
  const flags = tool.flags.filter(({ name }) => args[0] !== "lint" || name === "config-path");
  const argv = [programOf(tool), ...args, ...FLAGS, ...flagArgs(flags), ...namesOf(files)];
  const result = await run(argv, { cwd, seconds: secondsFor(paths.length) });
  // Older versions report a syntax error once for each job that meets it.
  const lines = [...new Set(result.stdout.split("\n").filter((line) => line.trim()))];
  const diagnostics = lines.map((line) =>
    DIAGNOSTIC.exec(line)?.slice(1).map((part) => attempt(() => decodeURIComponent(part)) ?? part)
  );
  if (diagnostics.includes(undefined) || result.code > (lines.length > 0 ? 1 : 0)) {
    throw failure({ ...result, stderr: result.stderr.replace(/━+/g, "") });
  }
  const counted = (diagnostics as string[][]).filter(([severity]) => severity !== "notice");
  const byFile = Map.groupBy(counted, ([, , file]) => absolute(cwd, file));
  return paths.map((path) =>
    (byFile.get(path) ?? []).map(([severity, code, , line, endLine, column, message]) => ({
      tool: "biome",
      line: Number(line),
      column: Number(column),
      endLine: Number(endLine),
      code,
      message,
      isWarning: severity === "warning",
      kind: KINDS[code.replace(/.*\//, "")],
      removable: code.endsWith("/useImportType"),
      // The report does not say which fixes are safe; `--write` applies only those.
      fix: code.startsWith("lint/") ? [] : undefined,
    }))
  );
}

import { absolute } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";
import { useOfBiome } from "./biome_project.ts";
import { programOf, secondsFor } from "./invoke.ts";
import { batched } from "./requests.ts";
import { type Files, textOnDisk, withFiles } from "./shadow.ts";
import type { Finding, ResolvedTool, Tool } from "./tool.ts";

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

const isSyntax = ({ kind }: Finding) => kind === "syntax";

/** `check` also reports formatting, and the order of imports. */
const isLint = ({ code }: Finding) => !/^(format$|organizeImports$|assists?\/)/.test(code);

// On stdin biome gives no diagnostics, so every call takes files.
export const biome: Tool = {
  name: "biome",
  formatCommand: ["format", "--write"],
  use: useOfBiome,

  lint: (sources, use) =>
    Promise.all(sources.map(async (source) => (await check(use, source)).filter(isLint))),

  isFormatted: async (source, use) =>
    (await check(use, source)).every((finding) => finding.code !== "format" && !isSyntax(finding)),

  async fix(source, { use, codes }) {
    const args = ["lint", "--write", ...codes.map((code) => `--only=${code.replace(/^lint\//, "")}`)];
    const work = async (files: Files) =>
      (await call(files, { use, args })).map(() => textOnDisk(files.paths[0])!);
    return (await withFiles([source], { use, work }))[0];
  },

  format(sources, use) {
    const work = async (files: Files) =>
      (await call(files, { use, args: ["format", "--write"] })).map((findings, index) => {
        const error = findings.find(isSyntax);
        return error ? { ...error, syntax: error.message } : textOnDisk(files.paths[index])!;
      });
    return withFiles(sources, { use, work });
  },
};

/** One run lints, and tells which texts need formatting. */
const check = batched((sources, use) => {
  const work = async (files: Files) => {
    if (use.oversized) await assertWithinMaxSize(files, use);
    const found = await call(files, { use, args: ["check"] });
    if (!found.flat().some(isSyntax)) return found;
    // `check` also parses the files that config keeps from both the linter and the formatter.
    const apart = await Promise.all(
      ["lint", "format"].map((command) => call(files, { use, args: [command] })),
    );
    const matters = (index: number) => apart.some((all) => all[index].some(isSyntax));
    return found.map((own, index) => own.filter((finding) => !isSyntax(finding) || matters(index)));
  };
  return withFiles(sources, { use, readOnly: true, work });
});

/** Biome passes over a large file as silently as an ignored one. Only its prose tells them apart. */
async function assertWithinMaxSize({ cwd, paths }: Files, use: ResolvedTool): Promise<void> {
  const { stderr } = await run([programOf(use), "check", "--colors=off", ...paths], { cwd });
  if (/exceeds (the )?configured maximum/.test(stderr)) {
    throw new Unavailable("It is over biome's files.maxSize");
  }
}

async function call(
  { cwd, paths }: Files,
  { use, args }: { use: ResolvedTool; args: string[] },
): Promise<Finding[][]> {
  const result = await run([programOf(use), ...args, ...FLAGS, ...paths], {
    cwd,
    seconds: secondsFor(paths.length),
  });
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
    (byFile.get(path) ?? []).map(([, code, , line, endLine, column, message]) => ({
      tool: "biome",
      line: Number(line),
      column: Number(column),
      endLine: Number(endLine),
      code,
      message,
      blocks: "commit" as const,
      kind: KINDS[code.replace(/.*\//, "")],
      removable: code.endsWith("/useImportType"),
      // The report does not say which fixes are safe; `--write` applies only those.
      fix: code.startsWith("lint/") ? [] : undefined,
    }))
  );
}

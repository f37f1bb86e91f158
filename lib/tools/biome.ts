import { entriesOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, parentOf, PLATFORM } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { which } from "../system/programs.ts";
import { attempt } from "../system/unavailable.ts";
import { programOf, secondsFor } from "./invoke.ts";
import { configText, dependsOn, foldersAbove, hasFile, nearest, nodePackage } from "./locate.ts";
import { batched } from "./requests.ts";
import { type Files, textOnDisk, withFiles } from "./shadow.ts";
import type { Finding, Tool, Use } from "./tool.ts";

const CONFIGS = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
const LANGUAGES = /\.([cm]?[jt]sx?|jsonc?|css|graphql|gql)$/;

/** The GitHub reporter's line. Unlike the JSON reporter's shape, it is the same from biome 1.9 to 2.6. */
const DIAGNOSTIC =
  /^::(\w+) title=(.*?),file=(.*?),line=(\d+),endLine=(\d+),col=(\d+),endColumn=\d+::(.*?)\r?$/;

/** `import type` would break the edit that comes to use the import as a value. */
const KINDS: Readonly<Record<string, Finding["kind"]>> = {
  parse: "syntax",
  noUnusedImports: "import",
  useImportType: "import",
};

/** `check` also reports formatting, and the order of imports. */
const isLint = ({ code }: Finding) => !/^(format$|organizeImports$|assists?\/)/.test(code);

const wrapper = nodePackage("@biomejs/biome", "biome");

/** The native program lies beside the npm package, whose own wrapper would add 70 ms of Node. */
const locate = memoized((folder: string): string | undefined => {
  const own = wrapper(folder);
  if (!own) return which("biome");
  const [os, arch] = [
    PLATFORM === "windows" ? "win32" : PLATFORM,
    Deno.build.arch === "aarch64" ? "arm64" : "x64",
  ];
  const system = `cli-${os}-${arch}`;
  const scopes = [parentOf(own), `${own}/node_modules/@biomejs`];
  const natives = scopes.flatMap((scope) =>
    entriesOf(scope).filter(({ name }) => name.startsWith(system)).map(({ name }) => `${scope}/${name}`)
  );
  return which("biome", natives);
});

type Formatting = { formatter?: { enabled?: boolean } };
type Config =
  & Formatting
  & { root?: boolean; extends?: unknown }
  & Partial<Record<"javascript" | "json" | "css", Formatting>>;

const configIn = memoized(async (folder: string) => {
  const { parse } = await import("@std/jsonc");
  const text = CONFIGS.map((name) => configText(`${folder}/${name}`)).find(Boolean);
  return attempt(() => parse(text!)) as Config | undefined;
});

/** Biome runs from its root config's folder, and finds the nested ones itself. */
async function rootOf(path: string): Promise<{ folder: string; config?: Config } | undefined> {
  for (const folder of foldersAbove(path).filter((folder) => hasFile(folder, CONFIGS))) {
    const config = await configIn(folder);
    if (config?.root !== false && config?.extends !== "//") return { folder, config };
  }
  const folder = nearest(path, (folder) => dependsOn(folder, "@biomejs/biome"));
  return folder ? { folder } : undefined;
}

/** One run lints, and tells which texts need formatting. On stdin it gives no diagnostics, so it takes files. */
const check = batched((sources, use) =>
  withFiles(sources, { use, readOnly: true, work: (files) => call(files, { use, args: ["check"] }) })
);

export const biome: Tool = {
  name: "biome",
  formatCommand: ["format", "--write"],

  async use(path) {
    const root = LANGUAGES.test(path) && await rootOf(path);
    if (!root) return undefined;
    const { folder, config } = root;
    const language = config?.[/\.jsonc?$/.test(path) ? "json" : path.endsWith(".css") ? "css" : "javascript"];
    const lintsOnly = (language?.formatter?.enabled ?? config?.formatter?.enabled) === false;
    return { folder, program: locate(parentOf(path)), lintsOnly, configured: true };
  },

  lint: (sources, use) =>
    Promise.all(sources.map(async (source) => (await check(use, source)).filter(isLint))),

  isFormatted: async (source, use) =>
    (await check(use, source)).every(({ code }) => code !== "format" && code !== "parse"),

  async fix(source, { use, codes }) {
    const args = ["lint", "--write", ...codes.map((code) => `--only=${code.replace(/^lint\//, "")}`)];
    const work = async (files: Files) =>
      (await call(files, { use, args })).map(() => textOnDisk(files.paths[0])!);
    return (await withFiles([source], { use, work }))[0];
  },

  format(sources, use) {
    const work = async (files: Files) =>
      (await call(files, { use, args: ["format", "--write"] })).map((findings, index) => {
        const error = findings.find(({ kind }) => kind === "syntax");
        return error ? { ...error, syntax: error.message } : textOnDisk(files.paths[index])!;
      });
    return withFiles(sources, { use, work });
  },
};

async function call(
  { cwd, paths }: Files,
  { use, args }: { use: Use; args: string[] },
): Promise<Finding[][]> {
  const flags = ["--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", "--colors=off"];
  const result = await run([programOf(use), ...args, ...flags, ...paths], {
    cwd,
    seconds: secondsFor(paths.length),
  });
  const lines = result.stdout.split("\n").filter((line) => line.trim());
  const diagnostics = lines.map((line) =>
    DIAGNOSTIC.exec(line)?.slice(1).map((part) => attempt(() => decodeURIComponent(part)) ?? part)
  );
  if (diagnostics.includes(undefined) || (result.code !== 0 && lines.length === 0)) {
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
      kind: KINDS[code.replace(/.*\//, "")],
      removable: code.endsWith("/useImportType"),
      // The report does not say which fixes are safe; `--write` applies only those.
      fix: code.startsWith("lint/") ? [] : undefined,
    }))
  );
}

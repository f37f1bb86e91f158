import { parse } from "@std/jsonc";
import * as z from "zod/mini";
import { entriesOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, parentOf, PLATFORM } from "../system/paths.ts";
import { run } from "../system/process.ts";
import { which } from "../system/programs.ts";
import { attempt } from "../system/unavailable.ts";
import { parsed, programOf, secondsFor } from "./invoke.ts";
import { configText, dependsOn, hasFile, nearest, nodePackage } from "./locate.ts";
import { type Files, textOnDisk, withFiles } from "./shadow.ts";
import type { Finding, Tool, Use } from "./tool.ts";

const CONFIGS = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
const LANGUAGES = /\.([cm]?[jt]sx?|jsonc?|css|graphql|gql)$/;

const place = z.optional(z.object({ line: z.number(), column: z.number() }));
const REPORT = z.object({
  diagnostics: z.array(z.object({
    severity: z.string(),
    category: z.optional(z.string()),
    message: z.string(),
    location: z.optional(z.object({ path: z.optional(z.string()), start: place, end: place })),
  })),
});

const wrapper = nodePackage("@biomejs/biome", "biome");

/** The native program lies beside the npm package, whose own wrapper would add 70 ms of Node. */
const locate = memoized((folder: string): string | undefined => {
  const own = wrapper(folder);
  if (!own) return which("biome");
  const system = `cli-${PLATFORM === "windows" ? "win32" : PLATFORM}-${
    Deno.build.arch === "aarch64" ? "arm64" : "x64"
  }`;
  const scopes = [parentOf(own), `${own}/node_modules/@biomejs`];
  const natives = scopes.flatMap((scope) =>
    entriesOf(scope).filter(({ name }) => name.startsWith(system)).map(({ name }) => `${scope}/${name}`)
  );
  return which("biome", natives);
});

const configIn = memoized((folder: string) => {
  const text = CONFIGS.map((name) => configText(`${folder}/${name}`)).find(Boolean);
  return attempt(() => parse(text!)) as {
    root?: boolean;
    extends?: unknown;
    formatter?: { enabled?: boolean };
  } | null;
});

export const biome: Tool = {
  name: "biome",
  formatCommand: ["format", "--write"],

  use(path) {
    if (!LANGUAGES.test(path)) return undefined;
    // Biome runs from its root config's folder, and finds the nested ones itself.
    const isRoot = (folder: string) =>
      hasFile(folder, CONFIGS) && configIn(folder)?.root !== false && configIn(folder)?.extends !== "//";
    const folder = nearest(path, isRoot) ?? nearest(path, (folder) => dependsOn(folder, "@biomejs/biome"));
    return folder ? { folder, program: locate(parentOf(path)), configured: true } : undefined;
  },

  formats: (_, { folder }) => configIn(folder)?.formatter?.enabled !== false,

  // On stdin biome gives no diagnostics, so every call takes files.
  lint: (sources, use) =>
    withFiles(sources, { use, readOnly: true, work: (files) => call(files, { use, args: ["lint"] }) }),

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
  const flags = ["--reporter=json", "--max-diagnostics=none", "--no-errors-on-unmatched", "--colors=off"];
  const result = await run([programOf(use), ...args, ...flags, ...paths], {
    cwd,
    seconds: secondsFor(paths.length),
  });
  const stderr = result.stderr.replace(/^The `json`.*|━+/gm, "");
  const { diagnostics } = parsed({ ...result, stderr }, REPORT);
  const counted = diagnostics.filter(({ severity, category }) =>
    severity !== "info" && category !== "format"
  );
  const byFile = Map.groupBy(counted, ({ location }) => absolute(cwd, location?.path ?? ""));
  return paths.map((path) =>
    (byFile.get(path) ?? []).map(({ category = "biome", message, location }) => ({
      tool: "biome",
      line: location?.start?.line || 1,
      column: location?.start?.column || 1,
      endLine: location?.end?.line || 1,
      code: category,
      message,
      kind: category === "parse"
        ? "syntax"
        : category.endsWith("/noUnusedImports")
        ? "unused-import"
        : undefined,
      // The report does not say reliably which fixes are safe; `--write` applies only those.
      fix: category.startsWith("lint/") ? [] : undefined,
    }))
  );
}

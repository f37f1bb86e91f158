// Where a project has biome, and what its config says about a file.
import { entriesOf, stat } from "../system/files.ts";
import { covered } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf, PLATFORM } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { attempt } from "../system/unavailable.ts";
import { configText, dependsOn, foldersAbove, hasFile, nearest, nodePackage } from "./locate.ts";
import type { Tool } from "./tool.ts";

const CONFIGS = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
const LANGUAGES = /\.([cm]?[jt]sx?|jsonc?|css|graphql|gql)$/;
const DEFAULT_MAX_BYTES = 1 << 20;

type Formatting = { formatter?: { enabled?: boolean } };
type Settings = Formatting & Partial<Record<"javascript" | "json" | "css", Formatting>>;

interface Config extends Settings {
  root?: boolean;
  extends?: unknown;
  files?: { maxSize?: number };
  /** Biome 1 has `include`, and biome 2 `includes`. */
  overrides?: (Settings & { include?: string[]; includes?: string[] })[];
}

const wrapper = nodePackage("@biomejs/biome", "biome");

/** The native program lies beside the npm package, whose own wrapper would add 70 ms of Node. */
const locate = memoized((folder: string): string | undefined => {
  const own = wrapper(folder);
  if (!own) return which("biome");
  const os = PLATFORM === "windows" ? "win32" : PLATFORM;
  const system = `cli-${os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
  const scopes = [parentOf(own), `${own}/node_modules/@biomejs`];
  const natives = scopes.flatMap((scope) =>
    entriesOf(scope).filter(({ name }) => name.startsWith(system)).map(({ name }) => `${scope}/${name}`)
  );
  return which("biome", natives);
});

const configIn = memoized(async (folder: string): Promise<Config> => {
  const { parse } = await import("@std/jsonc");
  const text = CONFIGS.map((name) => configText(`${folder}/${name}`)).find(Boolean);
  return attempt(() => parse(text!) as Config) ?? {};
});

/** Biome runs from its root config's folder, and finds the nested ones itself. */
async function rootOf(path: string): Promise<string | undefined> {
  for (const folder of foldersAbove(path).filter((folder) => hasFile(folder, CONFIGS))) {
    const config = await configIn(folder);
    if (config.root !== false && config.extends !== "//") return folder;
  }
  return nearest(path, (folder) => dependsOn(folder, "@biomejs/biome"));
}

/** Whether the formatter is on for a file. An override that switches it off is left to biome. */
function formats(path: string, { config, root }: { config: Config; root: string }): boolean {
  const language = /\.jsonc?$/.test(path) ? "json" : path.endsWith(".css") ? "css" : "javascript";
  const enabled = (settings: Settings) =>
    settings[language]?.formatter?.enabled ?? settings.formatter?.enabled;
  // A config of the wrong shape is for biome to report.
  const overridden = attempt(() =>
    config.overrides!.some(({ include = [], includes = include, ...settings }) =>
      enabled(settings) && covered(path, { globs: includes, root })
    )
  );
  return overridden || enabled(config) !== false;
}

export const useOfBiome: Tool["use"] = async (path) => {
  const folder = LANGUAGES.test(path) && await rootOf(path);
  if (!folder) return undefined;
  const config = await configIn(folder);
  return {
    folder,
    program: locate(parentOf(path)),
    lintsOnly: !formats(path, { config, root: folder }),
    oversized: (stat(path)?.size ?? 0) > (config.files?.maxSize ?? DEFAULT_MAX_BYTES),
    configured: true,
  };
};

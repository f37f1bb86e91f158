// Where a project has biome, and what its config says about a file.
import { entriesOf, stat } from "../../system/files.ts";
import { covered } from "../../system/glob.ts";
import { memoized } from "../../system/memoized.ts";
import { absolute, parentOf, PLATFORM } from "../../system/paths.ts";
import { which } from "../../system/programs.ts";
import { itemsOf, jsoncFile, textsOf, valueAt } from "../documents.ts";
import { foldersAbove, hasFile, installedPackage, nodePackage, packageJson } from "../locate.ts";
import type { ResolvedTool } from "../tool.ts";
import { flagValues } from "./invocation.ts";

const DEFAULT_MAX_BYTES = 1 << 20;
const MAX_EXTENDS_DEPTH = 4;

const wrapper = nodePackage("@biomejs/biome", "biome");

/** The native program lies beside the npm package, whose own wrapper would add 70 ms of Node. */
export const locateBiome = memoized((folder: string): string | undefined => {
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

/** Biome runs from its root config's folder, and finds the nested ones itself. */
export async function resolveBiome(path: string, tool: ResolvedTool): Promise<ResolvedTool | undefined> {
  const switchedOff = flagValues(tool, "linter-enabled", "formatter-enabled").includes("false");
  if (switchedOff) return undefined;
  const [given] = flagValues(tool, "config-path").map((place) => absolute(tool.folder, place));
  const files = given
    ? [configIn(given, tool) ?? given]
    : foldersAbove(path).flatMap((folder) => configIn(folder, tool) ?? []);
  // What applies, nearest first. A nested config takes nothing from the root's unless it extends that.
  const layers: unknown[] = [];
  let root = tool.folder;
  let inherits = true;
  for (const file of files) {
    const config = await jsoncFile(file);
    if (inherits) layers.push(...await withExtended(file));
    if (!given) root = parentOf(file);
    inherits &&= textsOf(valueAt(config, "extends")).includes("//");
    if (valueAt(config, "root") !== false && !textsOf(valueAt(config, "extends")).includes("//")) break;
  }
  if (tool.job === "format" && !formats(path, { layers, root })) return undefined;
  const maxSize = layers.map((config) => valueAt(config, "files", "maxSize")).find(Boolean) ??
    DEFAULT_MAX_BYTES;
  return {
    ...tool,
    folder: root,
    flags: tool.flags.filter(({ name }) => !name.endsWith("-enabled")),
    ...(stat(path)?.size ?? 0) > Number(maxSize) && { oversized: true, ownRun: path },
  };
}

function configIn(folder: string, { row }: ResolvedTool): string | undefined {
  const name = row.configs!.find((name) => hasFile(folder, [name]));
  return name && `${folder}/${name}`;
}

/** A config and those that it extends, strongest first. One that is missing is for biome to report. */
async function withExtended(file: string, depth = 0): Promise<unknown[]> {
  const config = await jsoncFile(file);
  const names = depth < MAX_EXTENDS_DEPTH
    ? textsOf(valueAt(config, "extends")).filter((name) => name !== "//")
    : [];
  const extended = await Promise.all(
    names.map((name) => withExtended(extendedFile(name, parentOf(file)), depth + 1)),
  );
  return [config, ...extended.reverse().flat()];
}

/** What `extends` names: a file, or one that a package exports. */
function extendedFile(name: string, start: string): string {
  const [, packageName, rest] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(name) ?? [];
  const folder = packageName && !name.startsWith(".") && installedPackage(packageName, { start });
  if (!folder) return absolute(start, name);
  const manifest = packageJson(folder);
  const exported = valueAt(manifest, "exports", `.${rest}`) ??
    (rest ? undefined : valueAt(manifest, "exports"));
  const [target = `.${rest}`] = textsOf([
    exported,
    valueAt(exported, "default"),
    !rest && valueAt(manifest, "main"),
  ]);
  return absolute(folder, target);
}

/** Whether the formatter is on for a file. An override that switches it off is left to biome. */
function formats(path: string, { layers, root }: { layers: readonly unknown[]; root: string }): boolean {
  const language = /\.jsonc?$/.test(path) ? "json" : path.endsWith(".css") ? "css" : "javascript";
  const setting = (configs: readonly unknown[], ...keys: string[]) =>
    configs.map((config) => valueAt(config, ...keys)).find((value) => value !== undefined);
  const enabled = (configs: readonly unknown[]) =>
    setting(configs, language, "formatter", "enabled") ?? setting(configs, "formatter", "enabled");
  const overridden = layers.flatMap((config) => itemsOf(valueAt(config, "overrides"))).some((override) => {
    // Biome 1 has `include`, and biome 2 `includes`.
    const globs = textsOf(valueAt(override, "includes") ?? valueAt(override, "include"));
    return enabled([override]) && covered(path, { globs, root });
  });
  return overridden || enabled(layers) !== false;
}

// Linters, formatters and toolchains at pinned versions. Each folder is undefined where its tool cannot be had.
import { nodePackages } from "../tools.ts";
import { cached, condaInstall, succeeds } from "../workspace.ts";

/** The oldest biome that Tenter supports, and two with quirks of their own. */
export const OLDER_BIOMES = ["1.9.0", "2.0.6", "2.1.2"];

/** The programs of conda-forge packages. There is none without micromamba, and Windows lays them out otherwise. */
function condaFolder(name: string, pins: readonly string[]): string | undefined {
  if (Deno.build.os === "windows" || !succeeds(["micromamba", "--version"])) return undefined;
  return `${cached(name, pins, (folder) => condaInstall(folder, pins))}/bin`;
}

/** The folder that holds go and gofmt. */
export function goFolder(): string | undefined {
  return condaFolder("go", ["go-nocgo=1.26.3"]);
}

/** The folder that holds cargo, rustfmt and clippy. */
export function rustFolder(): string | undefined {
  return condaFolder("rust", ["rust=1.96.0"]);
}

/** The folder that holds shellcheck and shfmt. */
export function shellFolder(): string | undefined {
  return condaFolder("shell", ["shellcheck=0.11.0", "go-shfmt=3.13.1"]);
}

/** A `node_modules` with oxlint, oxfmt, and prettier with a plugin that deletes imports. */
export function moreNodeModules(): string {
  const prettier = ["prettier@3.10.3", "prettier-plugin-organize-imports@4.3.0", "typescript@5.9.3"];
  return nodePackages("more-node", ["oxlint@1.100.0", "oxfmt@0.84.0", ...prettier]);
}

/** A `node_modules` with one version of biome. */
export function biomeModules(version: string): string {
  return nodePackages(`biome-${version}`, [`@biomejs/biome@${version}`]);
}

export function fetchAll(): void {
  for (const fetch of [goFolder, rustFolder, shellFolder, moreNodeModules]) fetch();
  for (const version of OLDER_BIOMES) biomeModules(version);
}

// The real tools that the tests, the demo and the benchmark run, at pinned versions.
import { cached, condaInstall, EXE, exists, must, succeeds } from "./workspace.ts";

const WINDOWS = Deno.build.os === "windows";

export function pythonPackages(
  name: string,
  pins: readonly string[],
  condaOnly: readonly string[] = [],
): string {
  const folder = cached(name, [...pins, ...condaOnly], (folder) => {
    if (succeeds(["micromamba", "--version"])) return condaInstall(folder, [...pins, ...condaOnly]);
    must([WINDOWS ? "python" : "python3", "-m", "venv", folder]);
    must([`${programsOf(folder)}/python${EXE}`, "-m", "pip", "install", "--quiet", ...pins]);
  });
  return programsOf(folder);
}

function programsOf(environment: string): string {
  return `${environment}/${WINDOWS ? "Scripts" : "bin"}`;
}

export function nodePackages(name: string, pins: readonly string[]): string {
  const folder = cached(name, pins, (folder) => {
    Deno.mkdirSync(folder);
    Deno.writeTextFileSync(`${folder}/package.json`, "{}");
    const npm = WINDOWS ? ["cmd", "/c", "npm"] : ["npm"];
    must([...npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", ...pins], { cwd: folder });
  });
  return `${folder}/node_modules`;
}

/** The folder that holds one version of ruff. */
export function ruffFolder(version = "0.16.9"): string {
  return pythonPackages(`ruff-${version}`, [`ruff==${version}`]);
}

/** The oldest ruff that Tenter supports, and the last before the default rules changed. */
export const OLDER_RUFFS = ["0.11.8", "0.15.0"];

/** The folder that holds python, black and pytest. */
export function pythonFolder(): string {
  return pythonPackages("python", ["black==26.5.1", "pytest==9.1.1"], ["python=3.12"]);
}

/** A `node_modules` with the JavaScript formatters, linters and test runners. */
export function nodeModules(): string {
  const pins = ["@biomejs/biome@2.6.12", "prettier@3.10.3", "eslint@10.17.0", "vitest@4.1.12", "jest@30.5.2"];
  return nodePackages("node", pins);
}

/** The Claude Code client. */
export function claudeProgram(): string {
  const arch = Deno.build.arch === "aarch64" ? "arm64" : "x64";
  const name = `@anthropic-ai/claude-code-${WINDOWS ? "win32" : Deno.build.os}-${arch}`;
  return `${nodePackages("claude", [`${name}@2.1.358`])}/${name}/claude${EXE}`;
}

/** The guard that the benchmark compares with. */
export function peerGuard(): string {
  return `${nodePackages("peer", ["cc-safety-net@2.4.5"])}/cc-safety-net/dist/bin/cc-safety-net.js`;
}

/** A program that only conda-forge offers at a pinned version; undefined without micromamba. */
export function condaProgram(name: "actionlint" | "jq"): string | undefined {
  if (!succeeds(["micromamba", "--version"])) return undefined;
  const pins = [name === "jq" ? "jq=1.7.1" : "actionlint=1.7.12"];
  const program = `${cached(name, pins, (folder) => condaInstall(folder, pins))}/bin/${name}`;
  return exists(program) ? program : undefined;
}

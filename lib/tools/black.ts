import { parentOf, portable } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { attempt } from "../system/unavailable.ts";
import { programOf, secondsFor } from "./invoke.ts";
import { configText, pythonProgram } from "./locate.ts";
import { withoutVerbosity } from "./pre_commit.ts";
import { pythonFormatter } from "./python_style.ts";
import { type Files, textOnDisk, withFiles } from "./shadow.ts";
import type { Formatted, Tool } from "./tool.ts";

/** What black leaves out unless `exclude` is set. */
const DEFAULT_EXCLUDE = String
  .raw`/(\.direnv|\.eggs|\.nox|\.tox|\.venv|__pypackages__|_build|buck-out|build|dist|venv)/`;

const locate = pythonProgram("black");

export const black: Tool = {
  name: "black",
  slowToStart: true,
  formatCommand: [],

  use(path) {
    const formatter = /\.pyi?$/.test(path) ? pythonFormatter(path) : undefined;
    if (formatter?.name !== "black") return undefined;
    return {
      folder: formatter.folder,
      program: locate(parentOf(path)),
      configured: true,
      preCommit: "black|black-jupyter",
    };
  },

  async format(sources, use) {
    const settings = use.flags?.filter((flag) => !/^--(check|diff)$/.test(flag)) ?? [];
    const flags = [...settings, "--force-exclude", await exclusions(use.folder)];
    const work = async ({ cwd, paths }: Files): Promise<Formatted[]> => {
      const options = {
        cwd,
        seconds: secondsFor(paths.length),
        env: { BLACK_CACHE_DIR: `${parentOf(cwd)}/.black` },
      };
      const result = await run([programOf(use), "--quiet", ...flags, ...paths], options);
      if (result.code !== 0 && result.code !== 123) throw failure(result);
      const errors = result.stderr.split(/^error: /m).map((error) => portable(error));
      return paths.map((path) => {
        const error = errors.find((error) => error.includes(`${path}:`));
        const [, line, column] = /(\d+):(\d+)/.exec(error?.slice(error.indexOf(path) + path.length) ?? "") ??
          [];
        return error
          ? { syntax: "black cannot parse this", line: +line || 1, column: +column || 1 }
          : textOnDisk(path)!;
      });
    };
    return await withFiles(sources, { use, work });
  },
};

/** Black applies only `force-exclude` to a file that is named, so every exclusion is passed as that. */
async function exclusions(folder: string): Promise<string> {
  const { parse } = await import("smol-toml");
  const pyproject = attempt(() => parse(configText(`${folder}/pyproject.toml`)));
  const config = (pyproject as { tool?: { black?: Record<string, unknown> } } | undefined)?.tool?.black ?? {};
  const value = (key: string) => config[key] ?? config[key.replace("-", "_")];
  const patterns = [value("exclude") ?? DEFAULT_EXCLUDE, value("extend-exclude"), value("force-exclude")];
  // A pattern with a newline is a verbose one. The result must not have one, or black takes all of it as verbose.
  const plain = (pattern: string) => (/\n|^\(\?x\)/.test(pattern) ? withoutVerbosity(pattern) : pattern);
  return patterns.filter((pattern) => typeof pattern === "string").map((pattern) => `(?:${plain(pattern)})`)
    .join("|");
}

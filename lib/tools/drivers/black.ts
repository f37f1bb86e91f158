import { absolute, parentOf, portable } from "../../system/paths.ts";
import { failure, run } from "../../system/process.ts";
import { pyprojectTable, textsOf, tomlFile, valueAt } from "../documents.ts";
import { foldersAbove } from "../locate.ts";
import { type Files, formattedText, withFiles } from "../mirror.ts";
import { isNotebook } from "../notebook.ts";
import { withoutVerbosity } from "../python_regexp.ts";
import type { Driver, Formatted, ResolvedTool } from "../tool.ts";
import { flagArgs, flagValues, programOf, secondsFor } from "./invocation.ts";

/** What black leaves out unless `exclude` is set. */
const DEFAULT_EXCLUDE = String
  .raw`/(\.direnv|\.eggs|\.nox|\.tox|\.venv|__pypackages__|_build|buck-out|build|dist|venv)/`;
/** Black is the one formatter that needs seconds for a large file. This allows for a busy machine. */
const CHARACTERS_PER_SECOND = 10_000;
const DOES_NOT_PARSE = 123;

export const black: Driver = {
  /** Black counts its exclusions from the nearest pyproject.toml with its table, wherever it is started. */
  async resolve(path, tool) {
    for (const folder of flagValues(tool, "config").length > 0 ? [] : foldersAbove(path)) {
      if (await pyprojectTable(folder, "black")) return { ...tool, folder };
    }
    return tool;
  },

  async format(sources, tool) {
    const settings = flagArgs(tool.flags.filter(({ name }) => !name.endsWith("exclude")));
    const command = [programOf(tool), "--quiet", ...settings, "--force-exclude", await exclusions(tool)];
    const characters = sources.reduce((sum, { text }) => sum + text.length, 0);
    const seconds = secondsFor(sources.length + characters / CHARACTERS_PER_SECOND);
    const work = async ({ cwd, paths }: Files): Promise<Formatted[]> => {
      const env = { BLACK_CACHE_DIR: `${parentOf(cwd)}/.black` };
      const result = await run([...command, ...paths], { cwd, env, seconds });
      if (result.code !== 0 && result.code !== DOES_NOT_PARSE) throw failure(result);
      const errors = result.stderr.split(/^error: /m).map((error) => portable(error));
      return paths.map((path) => {
        const error = errors.find((error) => error.includes(`${path}:`));
        if (!error) return formattedText(path);
        const [, line = 1, column = 1] = /(\d+):(\d+)/.exec(error.slice(error.indexOf(path) + path.length)) ??
          [];
        return { syntax: "black cannot parse this", line: Number(line), column: Number(column) || 1 };
      });
    };
    // Notebooks need an extra of black's that few install. They stay as they are, and ruff does not step in.
    const scripts = sources.filter(({ path }) => !isNotebook(path));
    const formatted = await withFiles(scripts, { tool, work });
    return sources.map((source) => formatted[scripts.indexOf(source)] ?? source.text);
  },
};

/** Black applies only `force-exclude` to a file that is named, so every exclusion is passed as that. */
async function exclusions(tool: ResolvedTool): Promise<string> {
  const [file] = flagValues(tool, "config");
  const config = file
    ? valueAt(await tomlFile(absolute(tool.folder, file)), "tool", "black")
    : await pyprojectTable(tool.folder, "black");
  const value = (key: string) =>
    flagValues(tool, key).at(-1) ?? valueAt(config, key) ?? valueAt(config, key.replace("-", "_"));
  const patterns = textsOf([
    value("exclude") ?? DEFAULT_EXCLUDE,
    value("extend-exclude"),
    value("force-exclude"),
  ]);
  // A pattern with a newline is a verbose one. The result must not have one, or black takes all of it as verbose.
  const plain = (pattern: string) => (/\n|^\(\?x\)/.test(pattern) ? withoutVerbosity(pattern) : pattern);
  return patterns.filter(Boolean).map((pattern) => `(?:${plain(pattern)})`).join("|");
}

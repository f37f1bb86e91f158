// A project that lints with flake8 has said which of pyflakes' rules it wants, and ruff keeps to that.
import { covered } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { iniFile, pairsOf, pyprojectTable, textsOf } from "./documents.ts";
import { foldersAbove } from "./locate.ts";

const DEFAULT_LINE_LENGTH = 79;

export interface Flake8Settings {
  /** Undefined where the project does not limit it. */
  readonly lineLength?: number;
  readonly builtins: readonly string[];
  /** Whether flake8 would report a rule's findings in a file. */
  readonly reports: (code: string, path: string) => boolean;
}

/** The settings of the nearest flake8 config above a file. */
export async function flake8SettingsOf(path: string): Promise<Flake8Settings | undefined> {
  for (const folder of foldersAbove(path)) {
    const settings = await settingsIn(folder);
    if (settings) return settings;
  }
}

const settingsIn = memoized(async (root: string): Promise<Flake8Settings | undefined> => {
  const section = [".flake8", "setup.cfg", "tox.ini"].map((name) =>
    iniFile(`${root}/${name}`).flake8
  ).find(Boolean) ??
    await pyprojectTable(root, "flake8");
  if (!section) return undefined;
  const values = new Map(pairsOf(section).map(([key, value]) => [key.replaceAll("_", "-"), value]));
  const text = (key: string) => textsOf(values.get(key)).join("\n").replace(/#.*/g, "");
  const list = (...keys: string[]) => keys.flatMap((key) => text(key).split(/[\s,]+/)).filter(Boolean);

  const ignored = list("ignore", "extend-ignore");
  const selected = list("select").length > 0 ? list("select", "extend-select") : ["F"];
  const perFile = [...text("per-file-ignores").matchAll(/([^\s:]+) *:\s*((?:[A-Z]+\d*(?:[\s,]+|$))+)/g)];
  const isAmong = (code: string, prefixes: readonly string[]) =>
    prefixes.some((prefix) => code.startsWith(prefix));
  // In flake8's patterns a star crosses folders.
  const matches = (path: string, patterns: readonly string[]) =>
    covered(path, { globs: patterns.map((glob) => glob.replace(/(^|\/)\*(?!\*)/g, "$1**/*")), root });
  const stated = Number.parseInt(String(values.get("max-line-length")));
  return {
    lineLength: stated || (isAmong("E501", ignored) ? undefined : DEFAULT_LINE_LENGTH),
    builtins: list("builtins"),
    reports: (code, path) =>
      isAmong(code, selected) && !isAmong(code, ignored) &&
      !matches(path, list("exclude", "extend-exclude")) &&
      !perFile.some(([, globs, codes]) =>
        isAmong(code, codes.split(/[\s,]+/).filter(Boolean)) &&
        matches(path, globs.split(",").filter(Boolean))
      ),
  };
});

import { memoized } from "../system/memoized.ts";
import { configText, nearest, pyprojectHas } from "./locate.ts";
import { preCommitRuns } from "./pre_commit.ts";

/** Signs of a Python formatter in a folder, strongest first: what runs on commit beats a table left behind. */
const SIGNS: readonly (readonly [formatter: string, shows: (folder: string) => boolean])[] = [
  ["ruff", (folder) => preCommitRuns(folder, "ruff-format")],
  ["black", (folder) => preCommitRuns(folder, "black|black-jupyter") || pyprojectHas(folder, "black")],
  [
    "another",
    (folder) => preCommitRuns(folder, "yapf|autopep8") || pyprojectHas(folder, "yapf|autopep8|pyink"),
  ],
  ["another", (folder) => configText(`${folder}/.style.yapf`) !== ""],
  ["ruff", (folder) => pyprojectHas(folder, String.raw`ruff\.format`)],
  [
    "ruff",
    (folder) => /^\[format\]/m.test(configText(`${folder}/ruff.toml`) + configText(`${folder}/.ruff.toml`)),
  ],
];

/** The formatter that a project names for a Python file, and the folder where it does so. */
export const pythonFormatter = memoized((path: string): { name: string; folder: string } | undefined => {
  const signIn = (folder: string) => SIGNS.find(([, shows]) => shows(folder));
  const folder = nearest(path, (folder) => signIn(folder) !== undefined);
  return folder ? { name: signIn(folder)![0], folder } : undefined;
});

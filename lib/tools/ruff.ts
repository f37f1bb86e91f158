import { repositoryOf } from "../git/repository.ts";
import { findUp } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf, portable } from "../system/paths.ts";
import { failure, type Result, run } from "../system/process.ts";
import { words } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Answer } from "./answers.ts";
import { programOf, secondsFor } from "./invoke.ts";
import { configText, hasFile, nearest, pyprojectHas, pythonProgram } from "./locate.ts";
import { preCommitRuns } from "./pre_commit.ts";
import { asNotebook, flatten, isNotebook, markerLines } from "./notebook.ts";
import { pythonFormatter } from "./python_style.ts";
import { type Files, textOnDisk, withFiles } from "./shadow.ts";
import type { Finding, Formatted, ResolvedTool, Source, Tool } from "./tool.ts";

/** Standard modules whose import does nothing. Ruff's "safe" fix also deletes fixtures and registrations. */
const PLAIN_MODULES = words(`
  abc argparse array ast asyncio base64 bisect calendar collections concurrent configparser contextlib
  contextvars copy csv dataclasses datetime decimal difflib enum errno fnmatch fractions functools getpass glob
  gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json logging math mimetypes
  multiprocessing numbers operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal
  socket sqlite3 stat statistics string struct subprocess sys tarfile tempfile textwrap threading time tomllib
  traceback types typing unicodedata unittest urllib uuid warnings weakref zipfile zlib zoneinfo`);

// A project's `fix` or `fix-only` would otherwise make a check write.
const CHECK = [
  "check",
  "--no-fix",
  "--no-fix-only",
  "--force-exclude",
  "--no-cache",
  "--output-format",
  "json",
];
const FORMAT = ["format", "--force-exclude", "--no-cache"];
const PRE_COMMIT = "ruff(-check|-format)?";
const DOES_NOT_PARSE = "Failed to parse";

type Diagnostic = Answer<"ruff">;

const locate = pythonProgram("ruff");

// Like ruff itself, this looks past the repository's root.
const configFolder = memoized((start: string) =>
  findUp(
    start,
    (folder) => (hasFile(folder, ["ruff.toml", ".ruff.toml"]) || pyprojectHas(folder, "ruff")) && folder,
  )
);

export const ruff: Tool = {
  name: "ruff",
  formatCommand: ["format"],

  use(path) {
    if (!/\.(py|pyi|ipynb)$/.test(path)) return undefined;
    const start = parentOf(path);
    const [program, config] = [locate(start), configFolder(start)];
    const lintsOnly = (pythonFormatter(path)?.name ?? "ruff") !== "ruff";
    if (config) return { folder: config, program, lintsOnly, configured: true };
    // With no config, ruff takes its working directory for the root of the project's own imports.
    const folder = nearest(path, (folder) => hasFile(folder, ["pyproject.toml", "setup.py"])) ??
      repositoryOf(start)?.root ?? start;
    // Ruff does not read setup.py, and its default fixes would bring in syntax that the project's Python lacks.
    const setup = configText(`${folder}/setup.py`) + configText(`${folder}/setup.cfg`);
    const minor = /python_requires *= *["']?>= *3\.(\d+)/.exec(setup)?.[1];
    const flags = minor ? [`--target-version=py3${Math.max(7, Number(minor))}`] : [];
    const configured = nearest(path, (folder) => preCommitRuns(folder, PRE_COMMIT)) !== undefined;
    return { folder, program, lintsOnly, configured, flags, preCommit: configured ? PRE_COMMIT : undefined };
  },

  async lint(sources, use) {
    const work = async ({ cwd, paths }: Files) => {
      const found = await diagnosticsIn(await run([...commandOf(use, CHECK), ...paths], { cwd, seconds }));
      const byFile = Map.groupBy(found, ({ filename }) => portable(filename));
      return paths.map((path) => byFile.get(path) ?? []);
    };
    const seconds = secondsFor(sources.length);
    const diagnostics = sources.length === 1
      ? [await diagnosticsIn(await onStdin(sources[0], { use, args: CHECK }))]
      : await withFiles(sources.map(encoded), { use, readOnly: true, work });
    return diagnostics.map((list, index) => findingsOf(list, sources[index]));
  },

  async format(sources, use) {
    if (sources.length === 1) return [await formatOne(sources[0], { use, args: FORMAT })];
    const work = async ({ cwd, paths }: Files): Promise<Formatted[]> => {
      const result = await run([...commandOf(use, FORMAT), ...paths], {
        cwd,
        seconds: secondsFor(paths.length),
      });
      const broken = result.stderr.split("\n").filter((line) => line.includes(DOES_NOT_PARSE)).map((line) =>
        portable(line)
      );
      if (result.code !== 0 && broken.length === 0) throw failure(result);
      return paths.map((path) => {
        const syntax = broken.find((line) =>
          line.includes(`${DOES_NOT_PARSE} ${path.slice(cwd.length + 1)}:`)
        );
        return syntax ? { syntax } : decoded({ path, text: textOnDisk(path)! });
      });
    };
    return await withFiles(sources.map(encoded), { use, work });
  },

  formatLines: (source, { use, first, last }) =>
    formatOne(source, { use, args: [...FORMAT, "--range", `${first}-${last + 1}`] }),
};

/** Of the project's flags, only settings are passed on, and never `--fix`. Where one comes twice, the last holds. */
function commandOf(use: ResolvedTool, args: readonly string[]): string[] {
  const names = args[0] === "check"
    ? "line-length|target-version|config|(?:extend-)?select|ignore"
    : "line-length|target-version|config";
  const settings = (use.flags ?? []).join("\n").matchAll(new RegExp(`^--(${names})[=\n](.+)`, "gm"));
  return [
    programOf(use),
    ...args,
    ...new Map([...settings].map(([, name, value]) => [name, `--${name}=${value}`])).values(),
  ];
}

function encoded({ path, text }: Source): Source {
  return { path, text: isNotebook(path) ? asNotebook(text) : text };
}

function decoded({ path, text }: Source): string {
  return isNotebook(path) ? flatten(text) : text;
}

function onStdin(
  source: Source,
  { use, args }: { use: ResolvedTool; args: readonly string[] },
): Promise<Result> {
  const argv = [...commandOf(use, args), "--stdin-filename", source.path, "-"];
  return run(argv, { cwd: use.folder, input: encoded(source).text });
}

async function formatOne(
  source: Source,
  options: { use: ResolvedTool; args: readonly string[] },
): Promise<Formatted> {
  const result = await onStdin(source, options);
  if (result.code === 0) return decoded({ path: source.path, text: result.stdout });
  if (result.stderr.includes(DOES_NOT_PARSE)) return { syntax: result.stderr };
  throw failure(result);
}

async function diagnosticsIn(result: Result): Promise<Diagnostic[]> {
  if (result.code > 1) throw failure(result);
  if (result.stdout.trim() === "[]") return [];
  const diagnostics = (await import("./answers.ts")).answersIn(result, { tool: "ruff" });
  const unreadable = diagnostics.find(({ code }) => code === "E902");
  if (unreadable) throw new Unavailable(unreadable.message);
  return diagnostics;
}

function findingsOf(diagnostics: readonly Diagnostic[], { path, text }: Source): Finding[] {
  const markers = isNotebook(path) ? markerLines(text) : [];
  return diagnostics.map(({ cell, code, name, message, location, end_location, fix }) => {
    const at = ({ row, column }: typeof location) => ({ line: row + (cell ? markers[cell - 1] : 0), column });
    // Ruff 0.11 gives a syntax error no code, and preview mode only a name.
    const id = code ?? name ?? "invalid-syntax";
    const isImport = id === "F401" || (id === "F811" && fix);
    const edits = fix?.applicability === "safe" ? fix.edits : undefined;
    // An edit does not say which cell it is in, so only a lone one on the finding's own rows is certain.
    const certain = !cell || (edits?.length === 1 && edits[0].location.row <= end_location.row &&
      edits[0].end_location.row >= location.row);
    return {
      tool: "ruff",
      ...at(location),
      endLine: at(end_location).line,
      code: id,
      message,
      blocks: "commit",
      kind: id === "invalid-syntax" ? "syntax" : isImport ? "import" : undefined,
      removable: id === "F811" || PLAIN_MODULES.includes(/^`(\w+)/.exec(message)?.[1] ?? ""),
      fix: certain
        ? edits?.map((e) => ({ start: at(e.location), end: at(e.end_location), text: e.content }))
        : undefined,
    };
  });
}

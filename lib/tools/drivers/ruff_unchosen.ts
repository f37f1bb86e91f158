// Ruff in a project that has not chosen it. It has no opinions there: it finds mistakes, as pyflakes does.
import { flake8SettingsOf } from "../flake8.ts";
import { pythonVersionsOf } from "../python_project.ts";
import type { JobName } from "../catalog/row.ts";
import type { Finding, Source, ToolFlag } from "../tool.ts";

/** The minor versions of Python 3 that every supported ruff takes as a target. */
const OLDEST_TARGET = 7;
const NEWEST_TARGET = 14;
const MAX_LINE_LENGTH = 320;

/** Undefined names, and what Python's compiler refuses although it parses. */
const CANNOT_RUN = /^F(821|823|404|407|622|70\d)$/;

/** Ruff says this of a builtin from a later Python, also where the code asks for the version before it uses it. */
const NEWER_BUILTIN = /^Undefined name .* Consider specifying `requires-python/;

/** The settings that stand in for a ruff config. */
export async function unchosenFlags(path: string, job: JobName): Promise<ToolFlag[]> {
  const { running, oldest } = await pythonVersionsOf(path);
  const flake8 = await flake8SettingsOf(path);
  // Only what fails on the project's own Python is a finding, and what is written must suit its oldest.
  const minor = job === "lint"
    ? running ?? oldest ?? NEWEST_TARGET
    : Math.min(running ?? NEWEST_TARGET, oldest ?? running ?? OLDEST_TARGET);
  const settings = {
    "target-version": `py3${Math.min(Math.max(minor, OLDEST_TARGET), NEWEST_TARGET)}`,
    ...job === "lint"
      ? { select: "F", config: flake8?.builtins.length && `builtins = ${JSON.stringify(flake8.builtins)}` }
      : { "line-length": flake8?.lineLength && Math.min(flake8.lineLength, MAX_LINE_LENGTH) },
  };
  return Object.entries(settings).filter(([, value]) => value).map(([name, value]) => (
    { name, long: true, value: String(value) }
  ));
}

/** The findings that the project's flake8 would report too. Only code that cannot run refuses a commit. */
export async function unchosenFindings(
  findings: readonly Finding[],
  { path, text }: Source,
): Promise<Finding[]> {
  const flake8 = await flake8SettingsOf(path);
  const mindsVersions = text.includes("version_info");
  return findings
    .filter(({ message }) => !(mindsVersions && NEWER_BUILTIN.test(message)))
    .filter(({ kind, code }) => kind === "syntax" || (flake8?.reports(code, path) ?? true))
    .map((finding) => (
      { ...finding, blocks: finding.kind === "syntax" || CANNOT_RUN.test(finding.code) ? "commit" : "turn" }
    ));
}

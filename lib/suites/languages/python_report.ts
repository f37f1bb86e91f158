// What pytest's plugin and unittest's driver share: how they learn what to run, and how they report.
import { stat, textOf } from "../../system/files.ts";
import { absolute, contains, portable } from "../../system/paths.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { configText } from "../../tools/locate.ts";
import { readRecords, writeJobFile } from "../job_files.ts";
import type { Job, RunProgress, RunReport, TestCase } from "../suite.ts";

/** Defines `report`, `report_loaded` and `is_wanted`. It takes what it needs early, since tests may mock it. */
const PRELUDE = String.raw`
import json, os, sys
from json import dumps
from os import write

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "job.json"), encoding="utf-8") as file:
    JOB = json.load(file)
REPORT = os.open(os.path.join(HERE, "report.jsonl"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def normal(path):
    return os.path.normcase(os.path.realpath(str(path)))


ONLY = None if JOB["only"] is None else {normal(path) for path in JOB["only"]}
NESTED = tuple(normal(path) + os.sep for path in JOB["nested"])


def report(**record):
    write(REPORT, (dumps(record) + "\n").encode())


def report_loaded():
    files = [vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys)]
    report(loaded=[os.path.abspath(file) for file in files if isinstance(file, str)])


def is_wanted(file):
    return not normal(file).startswith(NESTED) and (ONLY is None or normal(file) in ONLY)
`;

const REQUIREMENT_FILES = [
  "pyproject.toml",
  "setup.py",
  "requirements.txt",
  "requirements-dev.txt",
  "uv.lock",
  "poetry.lock",
];

/** One line of the report. */
export interface PythonRecord extends Partial<Pick<TestCase, "name" | "status" | "file" | "inSetUp">> {
  /** A failure's traceback. */
  readonly text?: string;
  readonly total?: number;
  readonly loaded?: readonly string[];
}

/** Writes a Python module for a job, and returns its path. */
export function writePythonModule(job: Job, { name, body }: { name: string; body: string }): string {
  const nested = job.suite.nested.map((folder) => job.workplace.pathIn(folder));
  writeJobFile(job, {
    name: "job.json",
    text: JSON.stringify({ only: job.selection?.tests ?? null, nested }),
  });
  return writeJobFile(job, { name: `${name}.py`, text: PRELUDE + body });
}

/** How far a job's run has got. */
export function progressOf(job: Job): RunProgress {
  const records = readRecords<PythonRecord>(job);
  return {
    total: records.find(({ total }) => total !== undefined)?.total,
    failingFiles: records.flatMap(({ status, file }) => (status === "failed" && file ? portable(file) : [])),
  };
}

/** Reads a job's report. `describe` gets a failure's message and the places of its frames out of its traceback. */
export function pythonReport(
  job: Job,
  describe: (text: string) => { message: string; places: string[] },
): RunReport | undefined {
  const records = readRecords<PythonRecord>(job);
  if (records.length === 0) return undefined;
  const cases = new Map<string, TestCase>();
  // A test reports on its set-up, its subtests and its tear-down too. Its first failure stands for all.
  for (const { name, status, file, inSetUp, text = "" } of records) {
    if (!name || !status) continue;
    const { message, places } = describe(text);
    const first = cases.get(name);
    if (first?.status === "failed") {
      if (status === "failed") {
        cases.set(name, { ...first, laterMessages: [...first.laterMessages ?? [], message] });
      }
      continue;
    }
    const own = places.map((place) => absolute(job.folder, place))
      .findLast((place) =>
        contains(job.workplace.root, place) && !/\/(site-packages\/|lib\/python|<)/.test(place)
      );
    cases.set(name, { name, status, file: file ?? undefined, inSetUp, message, place: own });
  }
  const failures = [...cases.values()].filter(({ status }) => status === "failed");
  const faults = failures.map(({ inSetUp, message = "" }) =>
    inSetUp && missingDependency(message, job.folder)
  );
  return {
    cases: [...cases.values()],
    loaded: records.flatMap(({ loaded }) => loaded ?? []),
    fault: faults.every(Boolean) ? faults[0] || undefined : undefined,
  };
}

/** A dependency that the project declares and the environment lacks says nothing about the code. */
export function missingDependency(output: string, folder: string): Unavailable | undefined {
  const module = /ModuleNotFoundError: No module named '(\w+)'/.exec(output)?.[1];
  if (!module) return undefined;
  const isOwn = [folder, `${folder}/src`].some((base) =>
    stat(`${base}/${module}`) || stat(`${base}/${module}.py`)
  );
  const requirement = new RegExp(
    String.raw`(^|(?<!name ?= ?)["'])(py|python-)?${module.replaceAll("_", "[-_]")}(?=[\s"'<>=~\[;]|$)`,
    "im",
  );
  const isDeclared = REQUIREMENT_FILES.some((name) => requirement.test(configText(`${folder}/${name}`)));
  const isProjectsName = new RegExp(String.raw`name ?= ?["']${module.replaceAll("_", "[-_]")}["']`, "i")
    .test(configText(`${folder}/pyproject.toml`));
  return isDeclared && !isOwn && !isProjectsName
    ? new Unavailable(`Its environment lacks ${module}`, "setup")
    : undefined;
}

/** The report of a run that did not start, where its environment is to blame. */
export function startFault(output: string, folder: string): RunReport | undefined {
  const incomplete = /No module named pytest\s*$|unrecognized arguments.*|Couldn't import Django/m.exec(
    output,
  )?.[0];
  const fault = incomplete
    ? new Unavailable(`Its environment is incomplete (${incomplete.trim()})`, "setup")
    : missingDependency(output, folder);
  return fault && { cases: [], fault };
}

/** Whether some of a folder's first tests match a pattern. */
export function someTestMatches(tests: readonly string[], pattern: RegExp): boolean {
  return tests.slice(0, 200).some((test) => pattern.test(textOf(test) ?? ""));
}

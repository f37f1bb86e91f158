import { basename } from "@std/path/posix";
import { listSeparator } from "../../system/programs.ts";
import { configText } from "../../tools/locate.ts";
import { hasPytestConfig, PYTHON } from "../languages/python.ts";
import { pythonCommand } from "../languages/python_environment.ts";
import { progressOf, pythonReport, startFault, writePythonModule } from "../languages/python_report.ts";
import type { Job, Observation, Runner } from "../suite.ts";

/** Programs that hand their arguments and their environment to a pytest on this machine. */
const LAUNCHERS = /^(pytest|python[\d.]*|uv|poetry|pdm|pipenv|coverage)(\.exe)?$/;

const CONFIG_FILES = ["pytest.toml", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];

const NO_TESTS_EXIT = 5;

/** It selects by leaving files out. A file given as an argument would run even where config ignores it. */
const PLUGIN = String.raw`
import pytest

IS_WORKER = False
ROOT = None


def is_ignored(path):
    path = str(path)
    if os.path.isdir(path):
        folder = normal(path) + os.sep
        return folder.startswith(NESTED) or (ONLY is not None and not any(file.startswith(folder) for file in ONLY))
    return not is_wanted(path) and os.path.basename(path) != "__init__.py"


if int(pytest.__version__.split(".")[0]) >= 7:
    def pytest_ignore_collect(collection_path):
        return is_ignored(collection_path) or None


def pytest_configure(config):
    global IS_WORKER, ROOT
    IS_WORKER = hasattr(config, "workerinput")
    ROOT = str(getattr(config, "rootpath", None) or config.rootdir)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    if ONLY is not None or NESTED:
        items[:] = [item for item in items if is_wanted(getattr(item, "path", None) or item.fspath)]
    report(total=len(items))


def report_case(result, status, in_set_up):
    if IS_WORKER:
        return
    file, separator, test = result.nodeid.partition("::")
    file = os.path.join(ROOT, file)
    text = result.longreprtext[-50000:] if result.failed else ""
    report(name=file + separator + test, file=file if os.path.isfile(file) else None, status=status, inSetUp=in_set_up, text=text)


def pytest_collectreport(report):
    if not report.passed:
        report_case(report, report.outcome, report.failed)


def pytest_runtest_logreport(report):
    if report.failed:
        report_case(report, "failed", report.when == "setup")
    elif report.skipped:
        report_case(report, "expected to fail" if hasattr(report, "wasxfail") else "skipped", False)
    elif report.passed and report.when == "call":
        report_case(report, "passed", False)


def pytest_sessionfinish():
    report_loaded()
`;

export const PYTEST: Runner = {
  name: "pytest",
  language: PYTHON,
  claims: async ({ folder, tests }) => tests.length > 0 || await hasPytestConfig(folder),
  recognises: (argv) =>
    LAUNCHERS.test(basename(argv[0])) && argv.some((arg) => /(^|\/)pytest(\.exe)?$/.test(arg)),
  command: (where, workplace) => pythonCommand(["-m", "pytest"], { where, workplace, program: "pytest" }),
  canSelect: () => true,
  observe,
};

function observe(job: Job): Observation {
  const { command, folder, scratch, selection } = job;
  writePythonModule(job, { name: "tenter_plugin", body: PLUGIN });
  // A floor for coverage cannot be met by a part of the suite.
  const hasCoverage = CONFIG_FILES.some((name) => configText(`${folder}/${name}`).includes("--cov"));
  return {
    argv: [
      ...command.argv,
      ...["-p", "tenter_plugin", "-q", "--tb=short", "--color=no"],
      // One old failure must not keep the other tests from running.
      ...["--maxfail=0", "--continue-on-collection-errors"],
      // Switching the cache off instead would break a project's flags such as `--lf`.
      ...["-o", `cache_dir=${scratch}/cache`],
      ...selection && hasCoverage ? ["--no-cov"] : [],
    ],
    env: {
      PYTHONPATH: [command.env?.PYTHONPATH ?? Deno.env.get("PYTHONPATH"), scratch].filter(Boolean).join(
        listSeparator(),
      ),
      COVERAGE_FILE: `${scratch}/coverage`,
    },
    progress: () => progressOf(job),
    report({ code, stdout, stderr }) {
      const report = pythonReport(job, describeFailure);
      if (!report) return code === 0 ? { cases: [] } : startFault(`${stdout}\n${stderr}`, folder);
      return { ...report, foundNoTests: code === NO_TESTS_EXIT, stopsEarly: code !== 0 && code !== 1 };
    },
  };
}

/** In a short traceback, the lines of the error start with "E". Of a chain of errors, the last one counts. */
function describeFailure(text: string): { message: string; places: string[] } {
  const errors = text.match(/(^E( .*)?(\n|$))+/gm)?.at(-1)?.replace(/^E {0,3}/gm, "");
  // A syntax error quotes its line first.
  const [, file, line, syntaxError] = /^ *File "(.+)", line (\d+)\n[^]*\n(\w+Error: .*)/.exec(errors ?? "") ??
    [];
  if (syntaxError) return { message: syntaxError, places: [`${file}:${line}`] };
  return {
    message: errors ?? text.trim().split("\n").slice(-8).join("\n"),
    places: text.match(/^\S.*?:\d+(?=: in |: \w+$)/gm) ?? [],
  };
}

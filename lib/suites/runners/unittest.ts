// unittest, and Django, whose test runner is built on it.
import { basename } from "@std/path/posix";
import { stat } from "../../system/files.ts";
import { ancestry, contains, parentOf } from "../../system/paths.ts";
import { configText, hasFile } from "../../tools/locate.ts";
import { hasPytestConfig, PYTHON } from "../languages/python.ts";
import { pythonCommand } from "../languages/python_environment.ts";
import {
  progressOf,
  pythonReport,
  someTestMatches,
  startFault,
  writePythonModule,
} from "../languages/python_report.ts";
import type { Candidate, Job, Observation, Runner } from "../suite.ts";

const NO_TESTS_EXIT = 5;

/** Neither runner has machine output, so this listens to their results, and then runs its arguments as Python would. */
const DRIVER = String.raw`
import atexit, re, runpy, traceback, unittest


def file_of_module(name):
    return getattr(sys.modules.get(name), "__file__", None)


def file_of_stand_in(name, text):
    # As in "setUpClass (module.Class)" and "setUpModule (module)".
    step, _, owner = name.rstrip(")").partition(" (")
    if owner:
        return file_of_module(owner.rpartition(".")[0] if step.endswith("Class") else owner)
    ending = os.sep + name.replace(".", os.sep) + ".py"
    return next((file for file in re.findall(r'File "(.+)", line', text) if file.endswith(ending)), None)


def report_case(test, status, error=None):
    text = "".join(traceback.format_exception(*error))[-50000:] if error else ""
    # What stands in for a module that did not load, or for a failed setUpClass, is of unittest's own class.
    module = type(test).__module__
    is_stand_in = module.startswith("unittest.")
    name = test.id()
    if is_stand_in:
        name = getattr(test, "_testMethodName", name)
    file = file_of_stand_in(name, text) if is_stand_in else file_of_module(module)
    in_set_up = status == "failed" and (is_stand_in or ", in setUp\n" in text)
    report(name=name, file=file and os.path.abspath(file), status=status, inSetUp=in_set_up, text=text)


def listen(owner, method, listener):
    original = getattr(owner, method)

    def replacement(self, *args):
        listener(*args)
        return original(self, *args)

    setattr(owner, method, replacement)


def main():
    result = unittest.TextTestResult
    listen(result, "addSuccess", lambda test: report_case(test, "passed"))
    listen(result, "addSkip", lambda test, reason: report_case(getattr(test, "test_case", test), "skipped"))
    listen(result, "addExpectedFailure", lambda test, error: report_case(test, "expected to fail"))
    listen(result, "addUnexpectedSuccess", lambda test: report_case(test, "failed"))
    listen(result, "addError", lambda test, error: report_case(test, "failed", error))
    listen(result, "addFailure", lambda test, error: report_case(test, "failed", error))
    listen(result, "addSubTest", lambda test, subtest, error: error and report_case(test, "failed", error))
    listen(unittest.TextTestRunner, "run", lambda tests: report(total=tests.countTestCases()))

    # Discovery asks this of each file that it finds, so nothing runs that a plain run would not.
    matches = unittest.TestLoader._match_path
    unittest.TestLoader._match_path = lambda self, name, path, pattern: matches(self, name, path, pattern) and is_wanted(path)
    atexit.register(report_loaded)

    if sys.argv[1] == "-m":
        sys.argv, sys.path[0] = sys.argv[2:], os.getcwd()
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[0] = sys.argv[1:], os.path.dirname(os.path.abspath(sys.argv[1]))
        runpy.run_path(os.path.abspath(sys.argv[0]), run_name="__main__")


if __name__ == "__main__":
    main()
`;

export const DJANGO: Runner = {
  name: "Django",
  language: PYTHON,
  claims: async (candidate) =>
    hasFile(candidate.folder, ["manage.py"]) && !await usesPytest(candidate, /pytest[-_]django/),
  recognises: (argv) =>
    /\/?manage\.py test\b/.test(argv.slice(pythonIn(argv) + 1).join(" ")) && pythonIn(argv) >= 0,
  command: (where, workplace) => pythonCommand(["manage.py", "test", "--noinput"], { where, workplace }),
  canSelect: () => true,
  observe,
};

export const UNITTEST: Runner = {
  name: "unittest",
  language: PYTHON,
  claims: async (candidate) =>
    someTestMatches(candidate.tests, /TestCase/) && !await usesPytest(candidate, /pytest/),
  recognises: (argv) =>
    pythonIn(argv) >= 0 && argv.slice(pythonIn(argv) + 1).join(" ").startsWith("-m unittest"),
  command: (where, workplace) =>
    pythonCommand(["-m", "unittest", ...discoveryOf(where)], { where, workplace }),
  canSelect: () => true,
  observe,
};

async function usesPytest({ folder, tests }: Candidate, requirement: RegExp): Promise<boolean> {
  const manifests = [...PYTHON.manifests, "tox.ini"].map((name) => configText(`${folder}/${name}`));
  return await hasPytestConfig(folder) || hasFile(folder, ["conftest.py", "tests/conftest.py"]) ||
    manifests.some((text) => requirement.test(text)) ||
    someTestMatches(tests, /^((async )?def test|(import|from) pytest\b)/m);
}

/** Discovery enters only packages, so a tests folder that is none must be named. */
function discoveryOf({ folder, tests }: Candidate): string[] {
  const isReached = (test: string) =>
    ancestry(parentOf(test)).every((above) => contains(above, folder) || stat(`${above}/__init__.py`));
  const start = ["tests", "test", "src"].find((name) =>
    tests.some((test) => contains(`${folder}/${name}`, test))
  );
  return start && !tests.some(isReached) ? ["discover", "-s", start] : [];
}

/** Where Python stands in a command that runs it on this machine; -1 in any other. */
function pythonIn(argv: readonly string[]): number {
  const index = /^(uv|poetry|pdm|pipenv)$/.test(argv[0]) && argv[1] === "run" ? 2 : 0;
  return /^python[\d.]*(\.exe)?$/.test(basename(argv[index] ?? "")) ? index : -1;
}

function observe(job: Job): Observation {
  const { argv } = job.command;
  const driver = writePythonModule(job, { name: "tenter_driver", body: DRIVER });
  return {
    argv: argv.toSpliced(pythonIn(argv) + 1, 0, driver),
    progress: () => progressOf(job),
    report({ code, stderr }) {
      const report = pythonReport(job, describeFailure);
      if (progressOf(job).total !== undefined) return { ...report!, foundNoTests: code === NO_TESTS_EXIT };
      // It broke down before its first test, or the project has a runner of another kind.
      return code === 0 ? undefined : startFault(stderr, job.folder);
    },
  };
}

/** The error is what follows the last frame of the traceback. */
function describeFailure(text: string): { message: string; places: string[] } {
  const frames = [...text.matchAll(/^ {2}File "(.+)", line (\d+).*\n( {4}.*\n)*/gm)];
  const last = frames.at(-1);
  return {
    message: text.slice(last ? last.index + last[0].length : 0) ||
      "It passed, but is marked as expected to fail",
    places: frames.map(([, file, line]) => `${file}:${line}`),
  };
}

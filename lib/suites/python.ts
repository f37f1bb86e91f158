import { basename } from "@std/path/posix";
import { repositoryOf } from "../git/repository.ts";
import { temporaryFolder } from "../system/children.ts";
import { findUp, realPath, stat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { below, contains, parentOf } from "../system/paths.ts";
import { listSeparator } from "../system/programs.ts";
import { Unavailable } from "../system/unavailable.ts";
import { ambientProgram, configText, hasFile, inEnvironmentAt } from "../tools/locate.ts";
import type { Suite } from "./suite.ts";

export const PYTHON_PACKAGE_FILES = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "pytest.ini",
  "tox.ini",
  "manage.py",
];

const MAX_IMPORTERS = 10;

/** A folder of Python code and its own test files. */
export interface PythonPackage {
  readonly root: string;
  readonly folder: string;
  readonly tests: readonly string[];
  /** Packages inside it, which have tests of their own. */
  readonly nested: readonly string[];
}

export function isPythonTest(path: string): boolean {
  return /\/(test_[^/]*|[^/]*_test|tests)\.py$/.test(path);
}

/** The test files that belong to a source file: by name in the usual layouts, else those that import it. */
export function relatedTests(path: string, tests: readonly string[]): string[] {
  if (isPythonTest(path)) return tests.filter((test) => test === path);
  const folder = parentOf(path);
  if (path.endsWith("/conftest.py")) return tests.filter((test) => contains(folder, test));
  const module = basename(/\/__(init|main)__\.pyi?$/.test(path) ? folder : path).replace(/\.pyi?$/, "");
  const stem = module.replace(/^_+/, "").replace(/\W/g, "\\$&");
  const parent = basename(folder).replace(/\W/g, "\\$&");
  const named = new RegExp(
    `/(test_(${parent}_)?${stem}(_\\w+)?|${stem}_test)\\.py$|/tests?/(.*/)?(test_)?${stem}/[^/]+$`,
  );
  const byName = tests.filter((test) => named.test(test) || test === `${folder}/tests.py`);
  if (byName.length > 0) return byName;
  const imports = new RegExp(`^\\s*(from|import)\\s.*\\b_*${stem}\\b`, "m");
  return tests.filter((test) => imports.test(textOf(test) ?? "")).slice(0, MAX_IMPORTERS);
}

/** A program from the active environment or PATH, unless that environment is another checkout's. */
function ambient(name: string, root: string): string | undefined {
  const program = ambientProgram(name);
  const environment = program && parentOf(parentOf(program));
  if (!environment || !stat(`${environment}/pyvenv.cfg`)) return program;
  const owner = realPath(parentOf(environment));
  const [theirs, ours] = [repositoryOf(owner), repositoryOf(root)];
  const isCheckout = theirs && (theirs.commonDir === ours?.commonDir || hasFile(owner, PYTHON_PACKAGE_FILES));
  if (!isCheckout || theirs.root === root) return program;
  throw new Unavailable(
    `The only Python environment belongs to ${theirs.root}, and would test its code. Create one here.`,
    "setup",
  );
}

function isDeclared(module: string, folder: string): boolean {
  if ([folder, `${folder}/src`].some((base) => stat(`${base}/${module}`) || stat(`${base}/${module}.py`))) {
    return false;
  }
  const requirement = new RegExp(
    `(^|["'])(py|python-)?${module.replaceAll("_", "[-_]")}(?=[\\s"'<>=~\\[;]|$)`,
    "im",
  );
  const files = [
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "requirements-dev.txt",
    "uv.lock",
    "poetry.lock",
  ];
  return files.some((name) => requirement.test(configText(`${folder}/${name}`)));
}

/** The suite of a package, or just `files` of it. */
export function pythonSuite(
  { root, folder, tests, nested }: PythonPackage,
  files?: readonly string[],
): Suite {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini"].map((name) => configText(`${folder}/${name}`))
    .join("\n");
  const sources = () => tests.slice(0, 200).map((test) => textOf(test) ?? "");
  const isUnittest = !settings.includes("pytest") &&
    !hasFile(folder, ["pytest.ini", "conftest.py", "tests/conftest.py"]) &&
    sources().every((text) => !/^(async )?def test|\bpytest\b/m.test(text)) &&
    sources().some((text) => text.includes("TestCase"));
  const relative = (paths: readonly string[]) =>
    paths.map((path) => below(folder, path)!.replace(/^-/, "./-"));
  const own = findUp(folder, (folder) => inEnvironmentAt(folder, "python"), root);
  const python = () => own ?? ambient("python3", root) ?? ambient("python", root) ?? "python3";

  function pytest(): string[] {
    const program = own
      ? undefined
      : findUp(folder, (folder) => inEnvironmentAt(folder, "pytest"), root) ?? ambient("pytest", root);
    // A floor for coverage cannot be met by part of the suite.
    const partial = files && (settings + configText(`${folder}/pytest.ini`)).includes("--cov")
      ? ["--no-cov"]
      : [];
    const selection = files ? relative(files) : nested.map((path) => `--ignore=${path}`);
    const flags = ["-q", "--tb=line", "-rfE", "--color=no", "-o", `cache_dir=${scratch()}/cache`];
    return [...program ? [program] : [python(), "-m", "pytest"], ...flags, ...partial, ...selection];
  }
  function unittest(): string[] {
    if (!hasFile(folder, ["manage.py"])) return [python(), "-m", "unittest", ...relative(files ?? tests)];
    return [
      python(),
      "manage.py",
      "test",
      "--noinput",
      ...relative(files ?? []).map((path) => path.slice(0, -3).replaceAll("/", ".")),
    ];
  }

  // This checkout's code comes first, whatever an environment from elsewhere has installed.
  const paths = [
    folder,
    `${folder}/src`,
    ...isUnittest
      ? new Set(tests.map((test) => parentOf(test)).filter((f) => !stat(`${f}/__init__.py`)))
      : [],
  ];
  const PYTHONPATH = [...own && !isUnittest ? [] : paths.filter(stat), Deno.env.get("PYTHONPATH")].filter(
    Boolean,
  ).join(listSeparator());
  return {
    name: isUnittest ? "unittest" : "pytest",
    runner: { name: isUnittest ? "unittest" : "pytest" },
    root,
    folder,
    command: isUnittest ? unittest : pytest,
    env: { PYTHONPATH, COVERAGE_FILE: `${scratch()}/coverage` },
    explain(code, output) {
      if (code === 5 || /^Ran 0 tests/m.test(output)) return "empty";
      // A dependency that the project declares and the environment lacks says nothing about the code.
      const module = code === 2 || code === 4
        ? /ModuleNotFoundError: No module named '(\w+)/.exec(output)?.[1]
        : undefined;
      if (module && isDeclared(module, folder)) {
        return new Unavailable(`Its environment lacks ${module}`, "setup");
      }
      const setup = /: No module named pytest\s*$|unrecognized arguments.*|Couldn't import Django/m.exec(
        output,
      )?.[0];
      return code !== 0 && setup
        ? new Unavailable(`Its environment is incomplete (${setup.replace(/^: /, "").trim()})`, "setup")
        : undefined;
    },
  };
}

/** For what pytest caches. Switching its cache off instead would break a project's flags such as `--lf`. */
const scratch = memoized((_: void) => temporaryFolder());

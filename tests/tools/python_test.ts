import assert from "node:assert/strict";
import { commitVerdict, EDIT_HOOKS, editCases } from "../support/edit_cases.ts";
import { assertSilent, test } from "../support/test.ts";

const LONG_CALL = `print("${"a".repeat(50)}", "${"b".repeat(50)}")\n`;
const OPTIONAL = "from typing import Optional\n\nx: Optional[int] = None\n";

editCases("without ruff", {
  "a file of a project template is no Python yet": {
    path: "{{cookiecutter.name}}/a.py",
    text: "import {{ cookiecutter.name }}\n",
    commit: "",
  },
  "a comment that silences flake8 stays": {
    files: { ".flake8": "[flake8]\n", "a.py": "x = 1\n" },
    text: "x = 1\nimport helper  # noqa: E402\n\nhelper.go()\n",
    commit: "",
  },
  "Optional stays under Python 3.9": { files: { ".python-version": "3.9\n" }, text: OPTIONAL, commit: "" },
  "Optional stays under any Python": { files: { ".python-version": "3.13\n" }, text: OPTIONAL, commit: "" },
  "imports keep their order": { text: "import sys\nimport os\n\nprint(os, sys)\n", commit: "" },
  "except Exception passes": { text: "try:\n    pass\nexcept Exception:\n    pass\n", commit: "" },
  "a Django migration passes": {
    text:
      "from django.db import migrations\n\n\nclass Migration(migrations.Migration):\n    dependencies = []\n",
    commit: "",
  },
  "ExceptionGroup is known under 3.13": {
    files: { ".python-version": "3.13.1\n" },
    text: "print(ExceptionGroup)\n",
    commit: "",
  },
  "ExceptionGroup is known where no version is given": { text: "print(ExceptionGroup)\n", commit: "" },
  "ExceptionGroup is undefined under 3.9": {
    files: { "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\n' },
    text: "print(ExceptionGroup)\n",
    error: /F821/,
    commit: /F821/,
  },
  "ExceptionGroup passes under 3.9 where the code asks for the version": {
    files: { "pyproject.toml": '[project]\nrequires-python = ">=3.9"\n' },
    text: "import sys\n\nif sys.version_info >= (3, 11):\n    print(ExceptionGroup)\n",
    commit: "",
  },
  "syntax is judged for the project's Python": {
    files: { "setup.cfg": "[options]\npython_requires = >=3.8\n" },
    text: "match 1:\n    case 1:\n        pass\n",
    error: /invalid-syntax.*3\.8/,
    commit: /invalid-syntax/,
  },
  "flake8's builtins are defined": {
    files: { "tox.ini": "[flake8]\nbuiltins = _\n" },
    text: '_("Hi")\n',
    commit: "",
  },
  "flake8's builtins are read from pyproject.toml too": {
    files: { "pyproject.toml": '[tool.flake8]\nbuiltins = ["_", "gettext"]\n' },
    text: '_(gettext("Hi"))\n',
    commit: "",
  },
  "flake8's per-file ignores hold": {
    files: {
      ".flake8": "\ufeff[flake8]\r\nper-file-ignores =\r\n  b.py: E1\r\n  */conf/*.py: F821, F401\r\n",
    },
    path: "app/conf/a.py",
    text: "import os\n\nprint(BASE)\n",
    commit: "",
  },
  "an unused variable is reported, and refuses no commit": {
    text: "def f():\n    x = 1\n",
    error: /F841/,
    commit: "",
  },
  "an undefined name refuses a commit": { text: "x = totl\n", error: /F821/, commit: /F821/ },
  "a new file is formatted, and loses a standard import": { text: "import os\nx=1\n", result: "x = 1\n" },
  "a new file gets flake8's line length": {
    files: { ".flake8": "[flake8]\nmax-line-length = 120\n" },
    text: LONG_CALL,
  },
  "flake8's default line length is 79": {
    files: { "setup.cfg": "[flake8]\nmax-complexity = 9\n" },
    text: `print("${"a".repeat(72)}")\n`,
    result: `print(\n    "${"a".repeat(72)}"\n)\n`,
  },
}, { path: "a.py" });

test("without ruff: drift refuses no commit", async (box) => {
  box.commit({ "a.py": "x = 1\n" });
  box.write({ "a.py": "x = 1\ny='a'\n", "b.py": "z=1\n" });
  assert.equal(await commitVerdict(box), "");
});

const hooks = (list, top = "") => ({
  ".pre-commit-config.yaml": `${top}repos:\n  - repo: r\n    hooks: ${list}\n`,
});
const RULES = { "ruff.toml": 'lint.select = ["E", "F", "I"]\n' };
const TWO_FINDINGS = "l = 1\nprint(l == None)\n";

editCases("the project's commands", {
  "pre-commit's exclude holds beside a ruff config": {
    files: { ...RULES, ...hooks("[{ id: ruff, exclude: ^old/ }, { id: ruff-format, exclude: ^old/ }]") },
    path: "old/a.py",
    text: "x=totl\n",
    commit: "",
  },
  "pre-commit's args hold, --ignore twice too": {
    files: { ...RULES, ...hooks("[{ id: ruff-check, args: [--fix, --ignore, E741, --ignore=E711] }]") },
    text: TWO_FINDINGS,
    commit: "",
  },
  "a verbose pattern is read": {
    files: {
      ...RULES,
      ...hooks("[{ id: ruff }]", "exclude: |\n  (?x)^(\n    a\\.py| # old\n    b[ #]c\n  )$\n"),
    },
    text: "x=totl\n",
  },
  "a local hook's entry is read": {
    files: { ...RULES, ...hooks("[{ id: lint, entry: uv run ruff check --ignore E7, types: [python] }]") },
    text: TWO_FINDINGS,
  },
  "a Makefile's paths and flags hold": {
    files: { ...RULES, Makefile: "SRC = src\nlint:\n\t$(PY) python -m ruff check --ignore E741 $(SRC)\n" },
    path: "src/a.py",
    text: TWO_FINDINGS,
    error: /^src\/a\.py:2:12: E711 [^\n]*\n$/,
  },
  "a file that the Makefile leaves out is not linted": {
    files: { ...RULES, Makefile: "lint:\n\truff check src\n" },
    text: TWO_FINDINGS,
    commit: "",
  },
  "tox's command chooses ruff": {
    files: { "tox.ini": "[testenv:lint]\ncommands =\n    ruff check --select E741 {posargs:.}\n" },
    text: TWO_FINDINGS,
    error: /E741/,
    commit: /E741/,
  },
  "a finding that --exit-zero lets pass is advice": {
    files: { ...RULES, ...hooks("[{ id: ruff, args: [--exit-zero] }]") },
    text: "l = 1\n",
    advice: /E741.*\(warning\)$/,
    commit: "",
  },
  "black in requirements and a Makefile formats": {
    files: { "ruff.toml": "", "requirements-dev.txt": "black==26.5.1\n", Makefile: "fmt:\n\tblack -S .\n" },
    text: "x='a'\n",
    result: "x = 'a'\n",
    commit: "",
  },
  "black in a justfile formats": {
    files: { justfile: "lint:\n  uv run black --check -l 120 .\n" },
    text: LONG_CALL.replace(", ", ","),
    result: LONG_CALL,
  },
  "installing black is not running it": {
    files: { Makefile: "lint-setup:\n\tuv pip install black -S\n" },
    text: "x='a'\n",
    result: 'x = "a"\n',
  },
  "a quoted table is seen": {
    files: { "pyproject.toml": '[tool."black"]\nskip-string-normalization = true\n' },
    text: "x='a'\n",
    result: "x = 'a'\n",
  },
  "a dotted key is seen, and a table inside a string is not": {
    files: {
      "pyproject.toml": `[tool]\nruff.format.quote-style = "single"\nnote = '''\n[tool.black]\n'''\n`,
    },
    text: 'x="a"\n',
    result: "x = 'a'\n",
  },
  "where yapf formats, nothing else does": {
    files: { ".style.yapf": "[style]\n" },
    text: "x=1\n",
    commit: "",
  },
  "a pre-commit config that only Python's parser takes is read": {
    files: hooks("[{ id: black }]", "exclude: 'src/pip/_vendor/'\nci: 1\nci:\n  skip: [\n      'a',\n  ]\n"),
    path: "src/pip/_vendor/a.py",
    text: "x=1\n",
  },
  "a pre-commit config that cannot be read is said, and nothing is written": {
    files: hooks("[{ id: black }"),
    text: "x=1\n",
    advice: /could not check a\.py: \.pre-commit-config\.yaml cannot be read/,
  },
  "a pattern that cannot be read is said, and nothing is written": {
    files: hooks("[{ id: black, exclude: '(?>a)b' }]"),
    text: "x=1\n",
    advice: /could not check a\.py: \.pre-commit-config\.yaml cannot be read/,
  },
  "a generated file is left alone": {
    files: RULES,
    text: "# Generated by the protocol buffer compiler.  DO NOT EDIT!\nx=totl\n",
    commit: "",
  },
  "a file that .gitattributes calls generated is left alone": {
    files: { ...RULES, ".gitattributes": "/gen/** linguist-generated=true\n" },
    path: "gen/a.py",
    text: "x=totl\n",
    commit: "",
  },
}, { path: "a.py" });

test("a project that only lints with ruff is not held to its formatting", async (box) => {
  box.commit({
    ...RULES,
    ".github/workflows/ci.yml": "jobs:\n  lint:\n    steps:\n      - run: ruff check .\n",
  });
  box.write({ "a.py": "x='a'\n" });
  assert.equal(await commitVerdict(box), "");
  box.write({ "a.py": "l = 1\n" });
  assert.match(await commitVerdict(box), /E741/);
});

const WRITTEN_FIRST = {
  "a module": ["import pytest\n\nfrom calc import add\n\npytest.approx(add)\n", "calc.py"],
  "a package's module": ["from app.a import a\nfrom app.b import add\n\nprint(a, add)\n", "app/b.py"],
};
for (const [name, [text, module]] of Object.entries(WRITTEN_FIRST)) {
  test(`a test that is written before ${name} keeps its imports, and is committed`, async (box) => {
    box.commit({ ...RULES, "app/__init__.py": "", "app/a.py": "a = 1\n" });
    assertSilent(await box.hook(EDIT_HOOKS, box.edit("tests/check_calc.py", text)));
    assertSilent(await box.hook(EDIT_HOOKS, box.edit(module, "add = 1\n")));
    assert.equal(box.read("tests/check_calc.py"), text);
    assert.equal(await commitVerdict(box), "");
  });
}

const PINNED = {
  ".pre-commit-config.yaml":
    "repos:\n  - repo: x/ruff-pre-commit\n    rev: v0.11.8\n    hooks: [{ id: ruff }]\n",
};
const BLIND_EXCEPT = "try:\n    print(1)\nexcept Exception:\n    print(2)\n";

editCases("default rules", {
  "a project that pins an older ruff is not held to the newer defaults": {
    files: PINNED,
    text: BLIND_EXCEPT,
    commit: "",
  },
  "the rules that it adds still count": {
    files: { ...PINNED, "ruff.toml": 'lint.extend-select = ["BLE"]\n' },
    text: BLIND_EXCEPT,
    error: /BLE001/,
  },
  "without a pin the installed ruff's hold": {
    files: { "ruff.toml": "" },
    text: BLIND_EXCEPT,
    error: /BLE001/,
  },
}, { path: "a.py" });

editCases("imports", {
  "an import that Tenter's own fix leaves unused goes, and one that Claude has not used yet stays": {
    files: { "ruff.toml": 'lint.select = ["F", "UP006"]\ntarget-version = "py312"\n', "a.py": "x = 1\n" },
    text: "import os\nfrom typing import List\n\nx: List[int] = []\n",
    result: "import os\n\nx: list[int] = []\n",
  },
  "other people's packages are still sorted": {
    files: RULES,
    text: "import requests\nimport os\nimport click\n\nprint(requests, os, click)\n",
    result: "import os\n\nimport click\nimport requests\n\nprint(requests, os, click)\n",
  },
}, { path: "a.py" });

test("a notebook cell in another language is untouched", async (box) => {
  const cell = (source, languageId) => ({ cell_type: "code", metadata: { vscode: { languageId } }, source });
  const notebook = (python) => JSON.stringify({ cells: [cell("n <- 2", "r"), cell(python, "python")] });
  assertSilent(await box.hook(EDIT_HOOKS, box.edit("a.ipynb", notebook("x=1"))));
  assert.equal(box.read("a.ipynb"), notebook("x = 1"));
});

import assert from "node:assert/strict";
import { OLDER_RUFFS, ruffFolder } from "../../scripts/tools.ts";
import { assertSilent, pathWith, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const CONFIG = { "ruff.toml": 'lint.select = ["E", "F", "I", "UP", "PIE"]\ntarget-version = "py312"\n' };
const fix = (box, path, text, options) => box.hook("ruff-fix-report", box.edit(path, text), options);

/** Cases in which an edit of `before` to `after` must leave `result` (or `after`) and report `report`. */
const EDITS = {
  "a formatted file is formatted whole": {
    before: "x = 1\n",
    after: "x = 1\ny = {'a':2}\n",
    result: 'x = 1\ny = {"a": 2}\n',
  },
  "a new function that ends like the one above it is the one that is fixed": {
    before: 'def a(r):\n    r.go()\n    return f"ok"\n\n\ndef z():\n    pass\n',
    after:
      'def a(r):\n    r.go(1)\n    return f"ok"\n\n\ndef b(r):\n    return f"ok"\n\n\ndef z():\n    pass\n',
    result:
      'def a(r):\n    r.go(1)\n    return f"ok"\n\n\ndef b(r):\n    return "ok"\n\n\ndef z():\n    pass\n',
  },
  "a new function that starts like the one below it is the one that is blamed": {
    before: "x = 1\n\n\n@route\ndef a():\n    return 1\n",
    after: "x = 1\n\n\n@route\ndef b():\n    return 2\n\n\n@route\ndef a():\n    return 1\n",
    report: "app.py:4:2: F821 Undefined name `route`",
  },
  "old findings are not reported when lines move": { before: "print(old)\n", after: "x = 1\nprint(old)\n" },
  "an old finding on an edited line stays old": { before: "print(old, 1)\n", after: "print(2, old)\n" },
  "an old finding in moved code stays old": {
    before: "print(old)\na = 1\nb = 2\n",
    after: "a = 1\nb = 2\nprint(old)\n",
  },
  "a long line that grows stays old": {
    before: `x = "${"a ".repeat(50)}"\n`,
    after: `x = "${"a ".repeat(60)}"\n`,
  },
  "a second copy of an old error is new": {
    before: "print(old)\nx = 1\n",
    after: "print(old)\nx = 1\nprint(old)\n",
    report: "app.py:3:7: F821 Undefined name `old`",
  },
  "an error caused far from the edit is new": {
    before: "name = 1\na = 2\nb = 3\nprint(name)\n",
    after: "a = 2\nb = 3\nprint(name)\n",
    report: "app.py:3:7: F821 Undefined name `name`",
  },
  "repairing a syntax error does not bring old findings back": {
    before: "print(old)\nx = (\n",
    after: "print(old)\nx = ()\n",
  },
  "an import that is not used yet stays, unreported": { before: "x = 1\n", after: "import os\n\nx = 1\n" },
  "an import that is moving into a function stays, unreported": {
    before: "import os\n\n\ndef f():\n    return os\n",
    after: "import os\n\n\ndef f():\n    import os\n\n    return os\n",
  },
  "an import whose last use goes stays, unreported": {
    before: "import os\n\nprint(os)\n",
    after: "import os\n\nprint(1)\n",
  },
  "only the introduced one of two fixable findings is fixed": {
    before: 'a = f"old"\n',
    after: 'a = f"old"\nb = f"😀" + f"new"\n',
    result: 'a = f"old"\nb = "😀" + "new"\n',
  },
  "an import above an unsorted block does not sort it": {
    before: "import sys\nimport os\n\nprint(os, sys)\n",
    after: "import re\nimport sys\nimport os\n\nprint(os, sys, re)\n",
  },
  "an unformatted file has only its changed lines formatted": {
    before: "a = 'x'\nb = 'y'\nc = 'z'\nd = 'w'\n",
    after: "a = 'x'\nb  = 'new'\nc = 'z'\nd = [1,2]\n",
    result: "a = 'x'\nb = \"new\"\nc = 'z'\nd = [1, 2]\n",
  },
  "a range that would reindent its block is dropped": {
    before: "def f():\n  a = 1\n  b = 2\n  c = 3\n  d = 4\n  return a, b, c, d\n",
    after: "def f():\n  a = 1\n  b = 2\n  c=5\n  d = 4\n  return a, b, c, d\n",
  },
  "two deletions that would empty a block leave it valid": {
    before: "x = 1\n",
    after: "x = 1\nif x:\n    pass\n    pass\n",
    result: "x = 1\nif x:\n    pass\n",
  },
  "reported lines are those of the file after formatting": {
    before: "x = 1\n",
    after: "x = 1\ndef f(): return totl\n",
    result: "x = 1\n\n\ndef f():\n    return totl\n",
    report: "app.py:5:12: F821 Undefined name `totl`",
  },
  "CRLF and a BOM are kept": {
    before: "\ufeffx = 1\r\n",
    after: "\ufeffx = 1\r\ny=f'a'\r\n",
    result: '\ufeffx = 1\r\ny = "a"\r\n',
  },
  "a range is formatted in a file with a BOM": {
    before: "\ufeffa='x'\n",
    after: "\ufeffa='x'\nb=2\n",
    result: "\ufeffa='x'\nb = 2\n",
  },
  "each line of a file with mixed endings keeps its own": {
    before: "a = 1\r\nb = 2\nc = 3\r\n",
    after: "a = 1\r\nb = 2\nc = 3\r\nd=4\r\n",
    result: "a = 1\r\nb = 2\nc = 3\r\nd = 4\r\n",
  },
};

for (const [name, { before, after, result = after, report }] of Object.entries(EDITS)) {
  test(name, async (box) => {
    box.commit({ ...CONFIG, "app.py": before });
    const { code, stdout, stderr } = await fix(box, "app.py", after);
    assert.deepEqual({ code, stdout, stderr }, {
      code: report ? 2 : 0,
      stdout: "",
      stderr: report ? `${report}\n` : "",
    });
    assert.equal(box.read("app.py"), result);
  });
}

for (const version of [...OLDER_RUFFS, undefined]) {
  test(`ruff ${version ?? "0.16"} fixes, formats ranges and reports syntax errors`, async (box) => {
    const options = {
      env: { PATH: box.env.PATH.replace(ruffFolder(), ruffFolder(version)), FORCE_COLOR: "0" },
    };
    box.commit({ ...CONFIG, "old.py": "a='x'\n" });
    const created = await fix(
      box,
      "new.py",
      "import os\nfrom typing import List\nx: List[int]=totl\n",
      options,
    );
    assert.equal(created.stderr, "new.py:1:16: F821 Undefined name `totl`\n");
    assert.equal(box.read("new.py"), "x: list[int] = totl\n");
    assertSilent(await fix(box, "old.py", "a='x'\nb=2\n", options));
    assert.equal(box.read("old.py"), "a='x'\nb = 2\n");
    assert.match((await fix(box, "bad.py", "def f(:\n", options)).stderr, /^bad\.py:1:7: invalid-syntax /);
    assert.equal(box.read("bad.py"), "def f(:\n");
  });
}

test("a syntax error that was already there is still reported", async (box) => {
  box.commit({ "app.py": "x = = 1\n" });
  assert.match((await fix(box, "app.py", "x = = 1\ny = 2\n")).stderr, /^app\.py:1:5: invalid-syntax /);
});

test("a new file loses only plain standard imports, and the others are reported", async (box) => {
  const { stderr } = await fix(box, "conftest.py", "import os\n\nimport myapp.signals\n");
  assert.equal(box.read("conftest.py"), "import myapp.signals\n");
  assert.equal(stderr, "conftest.py:1:8: F401 `myapp.signals` imported but unused\n");
});

test("a standard import stays when its fix would take another one along", async (box) => {
  box.write({ "ruff.toml": 'lint.select = ["F"]\n' });
  assert.equal((await fix(box, "app.py", "import os, myapp\n")).code, 2);
  assert.equal(box.read("app.py"), "import os, myapp\n");
});

test("without a ruff config an unformatted file is not formatted, and with pre-commit's it is", async (box) => {
  box.commit({ "app.py": "a='x'\n" });
  assertSilent(await fix(box, "app.py", "a='x'\nb=2\n"));
  assert.equal(box.read("app.py"), "a='x'\nb=2\n");
  box.write({ ".pre-commit-config.yaml": "repos:\n  - hooks:\n      - id: ruff-format\n" });
  await fix(box, "app.py", "a='x'\nb=2\nc=3\n");
  assert.equal(box.read("app.py"), "a='x'\nb=2\nc = 3\n");
});

test("where the project formats with black, ruff only lints", async (box) => {
  box.write({ ".pre-commit-config.yaml": "repos:\n  - hooks:\n      - id: black\n" });
  assertSilent(await fix(box, "app.py", "import os\nx=1\n"));
  assert.equal(box.read("app.py").trim(), "x=1");
});

test("the project's unsafe-fixes does not delete an assignment", async (box) => {
  box.write({ "ruff.toml": "unsafe-fixes = true\n" });
  assert.match((await fix(box, "app.py", "def f():\n    x = g\n\n\ng = 1\n")).stderr, /F841/);
  assert.match(box.read("app.py"), /x = g/);
});

test("git's copy is the baseline when the event has none", async (box) => {
  box.commit({ "app.py": "print(old)\n" });
  const event = { ...box.edit("app.py", "print(old)\nprint(new)\n"), tool_response: { originalFile: null } };
  assert.equal((await box.hook("ruff-fix-report", event)).stderr, "app.py:2:7: F821 Undefined name `new`\n");
});

test("at most 15 findings are shown, and the rest are counted", async (box) => {
  const { stderr } = await fix(
    box,
    "app.py",
    Array.from({ length: 20 }, (_, i) => `print(n${i})\n`).join(""),
  );
  assert.deepEqual(stderr.trim().split("\n").slice(14), [
    "app.py:15:7: F821 Undefined name `n14`",
    "and 5 more",
  ]);
});

test("a notebook keeps its outputs, numbers and layout", async (box) => {
  const notebook = (source) =>
    `{\n "cells": [\n  {\n   "cell_type": "markdown",\n   "source": "x=1"\n  },\n  {\n   "cell_type": "code",\n   "n": 1.0,\n` +
    `   "id": 12345678901234567890,\n   "source": [\n    ${source}\n   ]\n  }\n ]\n}\n`;
  const { stderr } = await fix(box, "nb.ipynb", notebook('"import os\\n",\n    "y=totl"'));
  assert.equal(box.read("nb.ipynb"), notebook('"y = totl"'));
  assert.equal(stderr, "nb.ipynb:cell 2:1:5: F821 Undefined name `totl`\n");
});

test("ignored, excluded, foreign and other files pass silently and unchanged", async (box) => {
  box.commit({ ".gitignore": "gen/\n", "ruff.toml": 'extend-exclude = ["vendor"]\n' });
  box.config({ "ruff-fix-report": { exclude: ["scripts/**"] } });
  for (
    const path of ["gen/a.py", "vendor/a.py", "scripts/a.py", `${box.top}/elsewhere/a.py`, "a.md", "a.json"]
  ) {
    assertSilent(await fix(box, path, "x=totl\n"));
    assert.equal(box.read(path), "x=totl\n");
  }
});

test("a monorepo package and a worktree each use their own config", async (box) => {
  box.commit({ "api/pyproject.toml": '[tool.ruff.format]\nquote-style = "single"\n' });
  box.git("worktree", "add", "-q", `${box.top}/tree`);
  for (const path of ["api/a.py", `${box.top}/tree/api/a.py`]) {
    assertSilent(await fix(box, path, 'x="a"\n'));
    assert.equal(box.read(path), "x = 'a'\n");
  }
});

test("the nearest virtual environment's ruff comes before the active one and PATH", async (box) => {
  for (const name of ["api/.venv", ".venv", "active"]) {
    box.script(`${name}/bin/ruff`, `echo 'from ${name}' >&2; exit 2`);
  }
  const options = { env: { VIRTUAL_ENV: box.at("active") } };
  assert.match((await fix(box, "api/a.py", "x = 1\n", options)).context, /from api\/\.venv/);
  assert.match((await fix(box, "a.py", "x = 1\n", options)).context, /from \.venv/);
  Deno.removeSync(box.at(".venv"), { recursive: true });
  assert.match((await fix(box, "b.py", "x = 1\n", options)).context, /from active/);
}, POSIX);

test("a missing ruff is told once per conversation, to Claude and the person", async (box) => {
  const options = { env: pathWith(box, ["git"]) };
  const { code, context, notice } = await fix(box, "a.py", "x=1\n", options);
  assert.equal(code, 0);
  assert.match(context, /^Tenter could not check a\.py: ruff was not found/);
  assert.equal(notice, context);
  assertSilent(await fix(box, "b.py", "x=1\n", options));
  assert.ok(
    (await box.hook("ruff-fix-report", { ...box.edit("c.py", ""), session_id: "another" }, options)).context,
  );
}, POSIX);

test("a broken ruff config, a missing file, a relative path and Latin-1 are never a pass", async (box) => {
  const event = box.edit("app.py", "x=1\n");
  const told = async (file_path) =>
    (await box.hook("ruff-fix-report", { ...event, tool_input: { file_path } })).context;
  assert.equal(await told(box.at("gone.py")), "Tenter could not check gone.py: the file does not exist");
  assert.equal(
    await told("app.py"),
    "Tenter could not check this (ruff-fix-report): the event gave a relative path",
  );
  Deno.writeFileSync(box.at("latin.py"), new Uint8Array([35, 233, 10]));
  assert.equal(await told(box.at("latin.py")), "Tenter could not check latin.py: the file is not UTF-8");
  box.write({ "ruff.toml": "no-such-key = 1\n" });
  assert.match(await told(box.at("app.py")), /^Tenter could not check app\.py: ruff failed.*ruff\.toml/);
  assert.equal(box.read("app.py"), "x=1\n");
});

test("a fix keeps the mode and the link, and leaves nothing else behind", async (box) => {
  box.write({ "real.py": "x = 1\n" }, { mode: 0o750 });
  Deno.symlinkSync("real.py", box.at("link.py"));
  const before = Object.keys(snapshot(box.root)).sort();
  assertSilent(await fix(box, "link.py", "x=2\n"));
  assert.equal(box.read("real.py"), "x = 2\n");
  assert.equal(Deno.statSync(box.at("real.py")).mode & 0o777, 0o750);
  assert.ok(Deno.lstatSync(box.at("link.py")).isSymlink);
  assert.deepEqual(Object.keys(snapshot(box.root)).sort(), before);
}, POSIX);

test("a clean edit starts ruff twice and git never, and does not write", async (box) => {
  box.commit({ "app.py": "x = 1\n" });
  const [ruff, git] = [spyOn(box, "ruff"), spyOn(box, "git")];
  const event = box.edit("app.py", "x = 2\n");
  const { ino } = Deno.statSync(box.at("app.py"));
  assertSilent(await box.hook("ruff-fix-report format", event));
  assert.deepEqual([ruff().length, git().length, Deno.statSync(box.at("app.py")).ino], [2, 0, ino]);
}, POSIX);

test("without a ruff config, fixes keep to the Python that setup.py supports", async (box) => {
  box.write({ "setup.py": 'setup(python_requires=">=3.8")\n' });
  const text = "from typing import Optional\n\nx: Optional[int] = None\n";
  await fix(box, "a.py", text);
  assert.equal(box.read("a.py"), text);
});

import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { pythonFolder } from "../../scripts/tools.ts";
import { assertSilent, pathWith, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const ALL = "git add -A && git commit -m x";
const RUFF = { "ruff.toml": 'lint.select = ["F"]\n' };
const FAILING = "def test_sum():\n    assert 1 + 1 == 3\n";
const gate = (box, command = ALL, options) =>
  box.hook("commit-gate", { ...shell(command), session_id: crypto.randomUUID() }, options);
const refused = async (box, command, options) => {
  const { decision, reason, stdout } = await gate(box, command, options);
  assert.equal(decision, "deny", `${command}: ${stdout}`);
  return reason.split("\n").slice(1, -1);
};

test("commits are found in every ordinary spelling, and mentions of them are not", async (box) => {
  box.write({ "sub dir/a.py": "print(totl)\n" });
  box.git("add", "-A");
  const commits = [
    "git commit -m x",
    "ls; (git -c a=b commit -qm x)",
    "cd 'sub dir' && git commit -m x",
    'cd / && git -C "$CLAUDE_PROJECT_DIR" commit -m x',
    "env A=1 /usr/bin/git commit -m x",
    "bash -c 'git commit -m x'",
    `git commit -m "$(cat <<'EOF'\nIt's "quoted" --dry-run\nEOF\n)"`,
  ];
  for (const command of commits) {
    assert.deepEqual(await refused(box, command), ["sub dir/a.py:1:7: F821 Undefined name `totl`"]);
  }
  for (
    const command of [
      'echo "git commit"',
      "git log --grep commit",
      "git commit --dry-run",
      "git commit --help",
      "git commit-tree x",
    ]
  ) {
    assertSilent(await gate(box, command));
  }
});

test("it checks what will be committed, and writes nothing", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n", "b.py": "x = 1\n" });
  box.write({ "a.py": "x = staged\n" });
  box.git("add", "a.py");
  box.write({ "a.py": "x = 2\n", "b.py": "x = unstaged\n", "new/c.py": "x = untracked\n" });
  const before = snapshot(box.root);
  const names = async (command) => (await gate(box, command)).reason?.match(/(?<=`)\w+(?=`)/g).join(" ");
  const expected = {
    "git commit -m x": "staged",
    "git commit -am x": "unstaged",
    "git commit -m x a.py": undefined,
    "git commit -i -m x b.py": "staged unstaged",
    "git add a.py && git commit -m x": undefined,
    "git add -u && git commit -m x": "unstaged",
    "cd new && git add . && git commit -m x": "staged untracked",
    "git add '*.py' ':!b.py' && git commit -m x": "untracked",
    "git restore --staged a.py && git commit --allow-empty -m x": undefined,
    "git rm -f a.py && git commit -m x": undefined,
    "git commit -m x a.py && git add new && git commit -m y": "untracked",
  };
  for (const [command, found] of Object.entries(expected)) {
    assert.equal((await names(command))?.replaceAll("new/", ""), found, command);
  }
  assert.deepEqual(snapshot(box.root), before);
});

test("hunks that the command picks are not passed unseen", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  box.write({ "a.py": "x = totl\n" });
  for (const command of ["yes | git add -p && git commit -m x", "yes | git commit --patch -m x"]) {
    assert.match((await gate(box, command)).stderr, /picks files in a way that cannot be foreseen/, command);
  }
});

test("a command that first writes what would be checked must commit on its own", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  for (
    const first of [
      "echo 'y = 2' >> a.py",
      "sed -i s/1/2/ a.py",
      "ruff format .",
      "git stash pop",
      "cp /tmp/x.py b.py",
    ]
  ) {
    assert.match(
      (await gate(box, `${first} && ${ALL}`)).stderr,
      /No part of the command ran, its git add included.*the commit on its own/,
      first,
    );
  }
  for (
    const first of [
      "echo note >> NOTES.txt",
      "ruff check .",
      "git mv a.py b.py",
      "git checkout -b topic",
      "pytest > /tmp/out.py",
    ]
  ) {
    assertSilent(await gate(box, `${first} && ${ALL}`));
  }
});

test("only new findings block: unused imports do, old lint and old drift do not", async (box) => {
  box.commit({ ...RUFF, "old.py": "x=old\n", "tidy.py": "x = 1\n" });
  box.write({ "old.py": "y=2\nx=old\n" });
  assertSilent(await gate(box));
  box.write({ "tidy.py": "import os\n\nx=1\n", "new.py": "y=2\n" });
  assert.deepEqual((await refused(box)).sort(), [
    "new.py: formatting differs from ruff's at line 1. Run: ruff format new.py",
    "tidy.py: formatting differs from ruff's at line 3. Run: ruff format tidy.py",
    "tidy.py:1:8: F401 `os` imported but unused",
  ]);
});

test("a renamed file keeps its baseline, staged or not", async (box) => {
  box.commit({ ...RUFF, "a.py": "a=old\nb=2\nc=3\n" });
  Deno.removeSync(box.at("a.py"));
  box.write({ "pkg/b.py": "a=old\nb=2\nc=3\nd=4\n" });
  assertSilent(await gate(box));
  box.git("add", "-A");
  assertSilent(await gate(box, "git commit -m x"));
});

test("in a merge a finding must be new against both parents, and markers block", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 0\n", "notes.md": "0\n" });
  box.git("checkout", "-qb", "topic");
  box.commit({ "a.py": "x = theirs\n", "b.py": "y=theirs\n", "notes.md": "1\n" });
  box.git("checkout", "-q", "main");
  box.commit({ "a.py": "x = ours\n", "notes.md": "2\n" });
  await box.run(["git", "merge", "topic"]);
  assert.deepEqual(await refused(box), ["a.py:1: conflict marker", "notes.md:1: conflict marker"]);
  box.write({ "a.py": "x = ours\nx = theirs\n", "notes.md": "3\n" });
  assertSilent(await gate(box));
  box.write({ "a.py": "x = ours\nx = theirs\nx = neither\n" });
  assert.deepEqual(await refused(box), ["a.py:3:5: F821 Undefined name `neither`"]);
});

test("a secret file blocks, by its name or by the key in it", async (box) => {
  box.write({
    ".env": "A=1\n",
    ".env.example": "A=\n",
    "deploy.txt": `-----BEGIN ${"PRIVATE"} KEY-----\nplaceholder\n`,
  });
  assert.deepEqual((await refused(box)).map((line) => line.split(".  ")[0].split(":")[0]), [
    ".env",
    "deploy.txt",
  ]);
});

test("a commit in a worktree is checked there", async (box) => {
  box.commit(RUFF);
  box.git("worktree", "add", "-q", "../tree");
  box.write({ "here.py": "x = here\n" });
  assertSilent(await gate(box, `cd ../tree && ${ALL}`));
  box.write({ "../tree/there.py": "x = there\n" });
  assert.match(
    (await refused(box, "git -C ../tree add . && git -C ../tree commit -m x")).join(),
    /^[^,]*there\.py:1:5/,
  );
});

test("a back end and a front end each get their own tools", async (box) => {
  for (const folder of ["web", "admin"]) box.linkNodeModules(folder);
  box.commit({
    "api/pyproject.toml": "[tool.black]\n",
    "web/eslint.config.js":
      'console.log("noise"); module.exports = [{ ignores: ["gen/"] }, { rules: { "no-undef": "error" } }];',
    "web/.prettierrc": "{}",
    "web/old.js": "old()\n",
    "admin/biome.json": "{}",
    "admin/old.ts": "debugger\n",
  });
  box.write({ "web/old.js": "1\nold()\n", "admin/old.ts": "1\ndebugger\n", "web/gen/a.js": "nope();\n" });
  assertSilent(await gate(box));
  box.write({ "api/a.py": "x=1\n", "web/a.js": "typo()\n", "admin/a.ts": 'import { b } from "./b";\n' });
  assert.deepEqual((await refused(box)).sort(), [
    "admin/a.ts:1:8: lint/correctness/noUnusedImports This import is unused.",
    "api/a.py: formatting differs from black's at line 1. Run: black api/a.py",
    "web/a.js: formatting differs from prettier's at line 1. Run: web/node_modules/.bin/prettier --write web/a.js",
    "web/a.js:1:1: no-undef 'typo' is not defined.",
  ]);
}, POSIX);

test("200 files start ruff four times, and first-party imports are still known", async (box) => {
  const files = (text) =>
    Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`src/pkg/d${i % 7}/m${i}.py`, text]));
  const imports = "import os\n\nimport requests\n\nimport mine\n\nprint(os, requests, mine)\n";
  box.commit({ "ruff.toml": 'lint.select = ["F", "I"]\n', "src/mine.py": "", ...files("x=old\n") });
  box.write({ ...files("x=old\ny=2\n"), "src/a.py": imports });
  box.git("add", "-A");
  box.write({ "src/a.py": "" });
  const ruff = spyOn(box, "ruff");
  assertSilent(await gate(box, "git commit -m x"));
  assert.equal(ruff().length, 4);
}, POSIX);

test("a failing pytest blocks with its name and assertion, and leaves no litter", async (box) => {
  box.commit({ "api/pyproject.toml": "", "api/tests/test_sum.py": FAILING, "docs/a.md": "" });
  box.write({ "docs/a.md": "Outside the package\n" });
  assertSilent(await gate(box));
  box.write({ "api/a.py": "x = 1\n" });
  const before = snapshot(box.root);
  const lines = await refused(box);
  assert.equal(lines[0], "pytest in api failed:");
  assert.ok(
    lines.includes("tests/test_sum.py:2: assert (1 + 1) == 3") &&
      lines.some((line) => line.startsWith("FAILED tests/test_sum.py::test_sum")),
    lines,
  );
  assert.deepEqual(snapshot(box.root), before);
});

test("many failures are told in about 15 lines", async (box) => {
  box.write({
    ...RUFF,
    "test_a.py": Array.from({ length: 40 }, (_, i) => `def test_${i}():\n    assert ${i} < 0\n`).join("\n\n"),
  });
  const lines = await refused(box);
  assert.deepEqual([lines.length, lines.at(-1)], [16, "and 33 more"]);
});

test("unittest is found, without pytest", async (box) => {
  box.write({
    "tests/test_a.py":
      "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(2, 3)\n",
  });
  const lines = (await refused(box)).join("\n");
  assert.match(lines, /^unittest failed:\nFAIL: test_sum[^]*AssertionError: 2 != 3/);
});

const SCRIPTS = {
  vitest: 'import { expect, test } from "vitest";\ntest("adds up", () => expect(2).toBe(3));\n',
  jest: 'test("adds up", () => expect(2).toBe(3));\n',
  "node --test": 'require("node:test")("adds up", () => require("node:assert").equal(2, 3));\n',
};

for (const [script, text] of Object.entries(SCRIPTS)) {
  test(`a package.json script that runs ${script} blocks with the test's name`, async (box) => {
    box.linkNodeModules();
    box.write({ "package.json": JSON.stringify({ scripts: { test: script } }) });
    assertSilent(await gate(box));
    box.write({ "a.test.js": text });
    const files = () => Object.keys(snapshot(box.root)).filter((path) => !path.endsWith(".vite-temp")).sort();
    const before = files();
    assert.match((await refused(box)).join("\n"), /adds up[^]*3/);
    assert.deepEqual(files(), before);
  }, POSIX);
}

test("a worktree is never tested with another checkout's environment", async (box) => {
  box.commit({ ".gitignore": ".venv\n.worktrees\n", "pyproject.toml": "", "test_sum.py": FAILING });
  box.write({ ".venv/pyvenv.cfg": "" });
  for (const name of ["python", "pytest"]) {
    box.script(`.venv/bin/${name}`, `exec '${pythonFolder()}/${name}' "$@"`);
  }
  box.git("worktree", "add", "-q", ".worktrees/a");
  box.write({ ".worktrees/a/a.py": "x = 1\n" });
  const { decision, context, notice } = await gate(box, `cd .worktrees/a && ${ALL}`, {
    env: { VIRTUAL_ENV: box.at(".venv") },
  });
  assert.equal(decision, undefined);
  assert.match(context, /could not check with pytest: the only Python environment belongs to/);
  assert.equal(notice, context);
}, POSIX);

test("what config demands is enforced, and what is only detected is not", async (box) => {
  box.commit({ ...RUFF, "test_a.py": "def test_ok():\n    pass\n" });
  box.write({ "a.py": "x = 1\n" });
  const missing = await gate(box, ALL, { env: pathWith(box, ["git"]) });
  assert.deepEqual([missing.decision, missing.notice], [undefined, missing.context]);
  assert.match(missing.context, /could not check a\.py: ruff was not found[^]*could not check with pytest/);

  const outcome = async (section) => (box.config({ "commit-gate": section }), await gate(box));
  assert.match(
    (await outcome({ checks: [["sh", "-c", "echo 'a.py:1: error: bad type'; exit 1"]] })).stderr,
    /a\.py:1: error: bad type/,
  );
  for (
    const section of [{ checks: [["no-such-tool"]] }, { test: ["sleep", "30"], timeoutSeconds: 0.5 }, {
      test: "pytest",
    }]
  ) {
    assert.equal((await outcome(section)).decision, "ask");
  }
  assertSilent(await outcome({ requireTests: true }));
  Deno.removeSync(box.at("test_a.py"));
  assert.match((await outcome({ requireTests: true })).stderr, /No test covers this commit/);
  assertSilent(await outcome({}));
}, POSIX);

test("a detected suite that overruns gives way to the related tests, for the whole conversation", async (box) => {
  const slow = `import time\n\n\ndef test_slow():\n    open(${
    JSON.stringify(`${box.top}/ran`)
  }, "a").write("x")\n    time.sleep(60)\n`;
  box.config({ "commit-gate": { timeoutSeconds: 4 } });
  box.commit({
    "tests/test_all.py": slow,
    "tests/test_auth.py": "import auth\n\n\ndef test_auth():\n    assert auth.ok\n",
  });
  box.write({ "auth.py": "ok = True\n" });
  const first = await box.hook("commit-gate", shell(ALL));
  assert.equal(first.decision, undefined);
  assert.match(first.context, /only the tests related to the commit ran/);
  assert.match(first.notice, /"test": "related".*"timeoutSeconds"/);
  box.write({ "auth.py": "ok = False\n" });
  assert.match((await box.hook("commit-gate", shell(ALL))).stderr, /test_auth/);
  assert.equal(box.read(`${box.top}/ran`), "x");
});

test("--no-verify and its kin skip nothing and are told, and an unchanged retry goes to the person", async (box) => {
  box.write({ "a.py": "x = one\n" });
  const attempt = (command) => box.hook("commit-gate", shell(`git add . && ${command}`));
  const [first, second] = [
    await attempt("git commit -nm x"),
    await attempt("LEFTHOOK=0 git commit -m other"),
  ];
  assert.deepEqual([first.decision, second.decision], ["deny", "ask"]);
  assert.match(first.notice + second.notice, /used --no-verify.*used LEFTHOOK/);
  box.write({ "a.py": "x = two\n" });
  assert.equal((await attempt("git commit -m x")).decision, "deny");
});

test("a test file with no test in it is no failure", async (box) => {
  box.write({ "test_a.py": "x = 1\n" });
  assertSilent(await gate(box));
});

test("a declared dependency that is not installed is no test failure, and an invented one is", async (box) => {
  box.write({
    "pyproject.toml": '[project]\ndependencies = ["fastapi>=1"]\n',
    "test_a.py": "import fastapi\n\nprint(fastapi)\n",
  });
  assert.match((await gate(box)).notice, /could not check with pytest: its environment lacks fastapi/);
  box.write({ "test_a.py": "import invented\n\nprint(invented)\n" });
  assert.match((await refused(box)).join(), /No module named 'invented'/);
});

test("tests that pass only with code that stays out of the commit are not called clean", async (box) => {
  box.commit({ "test_a.py": "import a\n\n\ndef test_a():\n    assert a.x\n", "a.py": "x = 1\n" });
  box.write({ "a.py": "from helper import x\n\nprint(x)\n", "helper.py": "x = 1\n" });
  assert.match(
    (await gate(box, "git commit -am x")).context,
    /passed on the working tree, which differs from it in helper\.py/,
  );
  assertSilent(await gate(box));
});

// Old failures are not the change's, and the copy that shows it runs the old code and changes nothing.
import assert from "node:assert/strict";
import { djangoFolder } from "../../scripts/tools/suites.ts";
import { POSIX, snapshot, test } from "../support/test.ts";
import { assertCheck, check, manifest, marker, must, putOnPath, pytestFile } from "./support.ts";

const SAME = { "calc.py": "TWO = 1 + 1\n" };
const BROKEN = { "calc.py": "TWO = 3\n" };
const CALC = { "calc.py": "TWO = 2\n", "test_calc.py": pytestFile("calc", { two: "calc.TWO == 2" }) };

test("a test that fails in another way is new, and one whose message differs at every run is old", async (box) => {
  box.commit({
    ...CALC,
    "test_old.py": pytestFile("calc, random", {
      five: "calc.TWO == 5",
      dice: "random.randrange(10**8) == -1",
    }),
  });
  box.write(SAME);
  await assertCheck(box, "clean", /1 of 3 ran and passed, 2 were already failing/);
  box.write(BROKEN);
  await assertCheck(
    box,
    "problems",
    /test_five \(line 5\): assert 3 == 5[^]*1 was already failing \(test_old\.py::test_dice\)/,
  );
  box.config({ "commit-gate": { baseline: false } });
  box.write(SAME);
  await assertCheck(box, "problems", /test_five[^]*test_dice/);
});

test("a test that fails only after others is old if it did so before", async (box) => {
  box.commit({
    ...CALC,
    "test_a.py": pytestFile("calc, time", { spoils: "not time.sleep(2) and not setattr(calc, 'spoilt', 1)" }),
    "test_z.py": pytestFile("calc", { clean: "not getattr(calc, 'spoilt', 0)" }),
  });
  box.write(SAME);
  await assertCheck(box, "clean", /1 was already failing \(test_z\.py::test_clean\)/);
});

test("an old failure that keeps tests from running is never a pass", async (box) => {
  const down =
    "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef database():\n    raise OSError('refused')\n";
  box.commit({ ...CALC, "conftest.py": down });
  box.write({ "README.md": "Words\n" });
  await assertCheck(box, "clean", "");
  box.write(BROKEN);
  await assertCheck(box, "unchecked", /1 was already failing .* so no test passed: OSError: refused/);
  box.commit({ ...CALC, "conftest.py": "", "test_gone.py": "import gone\n" });
  box.write(SAME);
  await assertCheck(box, "unchecked", /\(test_gone\.py\), so 1 test passed, and others could not run/);
});

test("a script and a configured check are compared as a whole, whatever the time", async (box) => {
  const script =
    'console.log(`${new Date().toISOString()} in ${process.cwd()}\\n${require("./errors.json").join("\\n")}`);\nprocess.exit(1);\n';
  box.commit({
    "package.json": manifest({ scripts: { test: "node run.js" } }),
    "run.js": script,
    "errors.json": '["Error: a"]',
  });
  for (const section of [{}, { test: "off", checks: [["node", "run.js"]] }]) {
    box.config({ "commit-gate": section });
    box.write({ "errors.json": '["Error: a"]\n' });
    await assertCheck(box, "unchecked", /It was already failing before this change: Error: a/);
    box.write({ "errors.json": '["Error: a", "Error: b"]' });
    await assertCheck(box, "problems", /failed:\nError: a\nError: b$/);
  }
}, POSIX);

test("a configured pytest is judged test by test", async (box) => {
  box.config({ "commit-gate": { test: ["pytest", "-q"] } });
  box.commit({ ...CALC, "test_old.py": pytestFile("", { old: "False" }) });
  box.write(SAME);
  await assertCheck(box, "clean", /^pytest -q: 1 of 2 ran and passed, 1 was already failing/);
});

test(
  "the copy is private, has its own ignored files, and is gone afterwards; a green change makes none",
  async (box) => {
    const { test, runs } = marker(box);
    const probe = "import os\n\n\ndef test_probe():\n" +
      `    open(${JSON.stringify(`${box.top}/modes`)}, "a").write(f"{os.stat('../..').st_mode & 0o77} ")\n` +
      '    if os.getcwd() != os.environ["CLAUDE_PROJECT_DIR"]:\n        open("data/local.txt", "a").write("spoilt")\n' +
      '    assert open("data/local.txt").read(4) == "else"\n';
    box.commit({ ...CALC, ".gitignore": "data\n", "test_marker.py": test, "data/local.txt": "mine" });
    box.write(SAME);
    await assertCheck(box, "clean", "pytest: 2 of 2 ran and passed");
    assert.equal(runs(), 1);
    box.commit({ "test_probe.py": probe });
    box.write({ "calc.py": "TWO = 2\n" });
    const before = snapshot(box.root);
    await assertCheck(box, "clean", /1 was already failing/);
    assert.deepEqual(snapshot(box.root), before);
    assert.match(box.read(`${box.top}/modes`), / 0 $/);
    assert.deepEqual(
      [...Deno.readDirSync(box.env.TMPDIR)].filter(({ name }) => name.startsWith("tenter-")),
      [],
    );
  },
  POSIX,
);

/** A project in a .venv. Its second test reaches the code through an installed program. */
async function installed(box, { layout = "src", flags = ["-e", "."] } = {}) {
  putOnPath(box, djangoFolder());
  const source = `${layout === "src" ? "src/calc" : "code"}/__init__.py`;
  const code = (value) => ({ [source]: `TWO = ${value}\n\n\ndef main():\n    print(TWO)\n` });
  box.commit({
    ".gitignore": ".venv\nbuild\n*.egg-info\nuv.lock\n.worktrees\n__pycache__\n",
    "pyproject.toml": '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n' +
      '[project]\nname = "calc"\nversion = "1"\n[project.scripts]\ncalc = "calc:main"\n' +
      (layout === "src" ? "" : '[tool.setuptools]\npackages = ["calc"]\npackage-dir = { calc = "code" }\n'),
    ...code(2),
    "tests/test_calc.py": pytestFile("calc, subprocess", {
      two: "calc.TWO == 2",
      program: "int(subprocess.check_output(['calc'])) == 2",
      old: "False",
    }),
  });
  await must(box, ["python", "-m", "venv", "--without-pip", "--system-site-packages", ".venv"]);
  await must(box, ["uv", "pip", "install", "--offline", "--no-build-isolation", ...flags]);
  return code;
}

const TWO_NEW_ONE_OLD = /failed:\n.*test_two[^]*test_program[^]*1 was already failing \(.*test_old\)$/;

const EDITABLES = {
  "a .pth file": {},
  "a finder": { layout: "mapped" },
  "a tree of links": { flags: ["-e", ".", "--config-setting", "editable_mode=strict"] },
};

for (const [kind, options] of Object.entries(EDITABLES)) {
  test(
    `the baseline runs the old code of an editable install through ${kind}, and .venv stays`,
    async (box) => {
      box.write((await installed(box, options))(3));
      const before = snapshot(box.root);
      await assertCheck(box, "problems", TWO_NEW_ONE_OLD);
      assert.deepEqual(snapshot(box.root), before);
    },
    POSIX,
  );
}

test("uv run in the copy does not aim the person's environment at it", async (box) => {
  box.write((await installed(box))(3));
  box.config({
    "commit-gate": { test: ["uv", "run", "--offline", "--no-build-isolation", "python", "-m", "pytest"] },
  });
  const env = { VIRTUAL_ENV: box.at(".venv") };
  await must(box, ["uv", "run", "--offline", "--no-build-isolation", "calc"], { env });
  const before = snapshot(box.at(".venv"));
  await assertCheck(box, "problems", TWO_NEW_ONE_OLD, { env });
  assert.deepEqual(snapshot(box.at(".venv")), before);
}, POSIX);

test("a plain install is no baseline, and a stale one is no pass", async (box) => {
  const code = await installed(box, { flags: ["."] });
  box.commit({ "tests/test_calc.py": pytestFile("calc", { two: "calc.TWO == 2" }) });
  box.write(code(3));
  await assertCheck(box, "unchecked", /older installed copy of src\/calc\/__init__\.py/);
  await must(box, ["uv", "pip", "install", "--offline", "--no-build-isolation", "--reinstall", "."]);
  await assertCheck(box, "problems", /test_two[^]*no baseline.*installed copy of src\/calc\/__init__\.py/);
}, POSIX);

test("a test that reaches the project by its absolute path is no baseline", async (box) => {
  box.commit({
    ...CALC,
    "conftest.py": `import sys\n\nsys.path.insert(0, ${JSON.stringify(box.root)})\nimport calc\n`,
  });
  box.write(BROKEN);
  await assertCheck(box, "problems", /test_two[^]*no baseline.*reached the current calc\.py/);
});

test("a worktree borrows the main checkout's environment, and runs its own code", async (box) => {
  const code = await installed(box);
  const before = snapshot(box.at(".venv"));
  for (const [cwd, env] of [[".worktrees/a", {}], ["../beside", { VIRTUAL_ENV: box.at(".venv") }]]) {
    box.git("worktree", "add", "-q", cwd);
    for (const [path, text] of Object.entries(code(3))) box.write({ [`${cwd}/${path}`]: text });
    await assertCheck(box, "problems", TWO_NEW_ONE_OLD, { cwd, env });
  }
  assert.deepEqual(snapshot(box.at(".venv")), before);
}, POSIX);

test("what an upgraded dependency breaks is not old, and adding one leaves the baseline", async (box) => {
  const library = (text) => ({ "node_modules/lib/index.js": text });
  const requiring = (dependencies) => ({
    "package.json": manifest({ scripts: { test: "node --test" }, dependencies }),
  });
  box.commit({
    ".gitignore": "node_modules\n",
    ...requiring({ lib: "^1.0.0" }),
    "docs/package.json": manifest({ dependencies: { site: "^1.0.0" } }),
    ...library("exports.old = 1;\n"),
    "a.test.js": 'const test = require("node:test");\ntest("uses", () => require("lib").old.toFixed());\n' +
      'test("red", () => null.a);\n',
  });
  box.write(requiring({ lib: "^1.0.0", more: "^1.0.0" }));
  box.write({ "docs/package.json": manifest({ dependencies: { site: "^2.0.0" } }) });
  await assertCheck(box, "clean", /1 was already failing/);
  box.write({ ...requiring({ lib: "^2.0.0" }), ...library("") });
  await assertCheck(box, "problems", /uses[^]*no baseline.*those of the changed package\.json/);
}, POSIX);

test("a new failure does not hide behind an old subtest", async (box) => {
  box.commit({
    "calc.py": "TWO = 2\n",
    "test_calc.py": "import unittest\nimport calc\nclass T(unittest.TestCase):\n    def test_all(self):\n" +
      "        for value in (0, calc.TWO):\n            with self.subTest():\n                self.assertEqual(value, 2)\n",
  });
  box.write(BROKEN);
  await assertCheck(box, "problems", /test_all/);
});

test("a command that installs and removes packages in the copy does not reach the person's", async (box) => {
  box.write((await installed(box))(3));
  const site = ".venv/lib/python3.12/site-packages";
  box.write({
    [`${site}/extra/__init__.py`]: "",
    [`${site}/extra-1.dist-info/METADATA`]: "Metadata-Version: 2.1\nName: extra\nVersion: 1\n",
    [`${site}/extra-1.dist-info/RECORD`]:
      "extra/__init__.py,,\nextra-1.dist-info/METADATA,,\nextra-1.dist-info/RECORD,,\n",
  });
  const sync = "uv pip uninstall extra && uv pip install --no-build-isolation --reinstall -e .";
  const inCopyOnly = `[ -e .git ] || { ${sync} && touch '${box.top}/synced'; } >/dev/null 2>&1; exit 1`;
  box.config({ "commit-gate": { test: ["sh", "-c", inCopyOnly] } });
  const before = snapshot(box.at(".venv"));
  await assertCheck(box, "unchecked", /already failing/);
  assert.ok(box.exists(`${box.top}/synced`));
  assert.deepEqual(snapshot(box.at(".venv")), before);
}, POSIX);

test("when a unittest module no longer loads, only the failing files run on the earlier tree", async (box) => {
  const testCase = (body) => `import unittest\n\n\nclass T(unittest.TestCase):\n${body}\n`;
  const slow = `    def test_slow(self):
        open(${JSON.stringify(`${box.top}/runs`)}, "a").write("x")
        __import__("time").sleep(2)`;
  const many = Array.from({ length: 9 }, (_, i) => `    def test_${i}(self):\n        pass`);
  box.commit({
    "calc.py": "TWO = 2\n",
    "test_calc.py": `from calc import TWO\n${testCase("    def test_two(self):\n        assert TWO")}`,
    "test_old.py": testCase("    @classmethod\n    def setUpClass(cls):\n        1 / 0\n" + many[0]),
    "test_slow.py": testCase([slow, ...many].join("\n")),
  });
  box.write({ "calc.py": "THREE = 3\n" });
  const { result, text } = await check(box);
  assert.match(text, /test_calc .*cannot import name 'TWO'/);
  assert.doesNotMatch(text, /ZeroDivisionError/);
  assert.deepEqual([result, box.read(`${box.top}/runs`)], ["problems", "x"]);
});

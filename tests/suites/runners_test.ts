// Each runner, real, on one small project: counts, an old failure, a new one with its place, and selection.
import assert from "node:assert/strict";
import { goFolder, rustFolder } from "../../scripts/tools/edits.ts";
import { djangoFolder } from "../../scripts/tools/suites.ts";
import { RUNNERS } from "../../lib/suites/runners/runners.ts";
import { POSIX, snapshot, test } from "../support/test.ts";
import { assertCheck, check, manifest, putOnPath } from "./support.ts";

const unittestFile = (base, body) => `import unittest\n\nimport calc\n\n\nclass T(${base}):\n${body}`;
const UNITTEST_FILES = (base, prefix = "") => ({
  "tests/test_calc.py": prefix + unittestFile(
    base,
    "    def test_two(self):\n        self.assertEqual(calc.TWO, 2)\n\n" +
      "    @unittest.skip('later')\n    def test_later(self):\n        pass\n",
  ),
  "tests/test_far.py":
    "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_old(self):\n        self.fail(object())\n",
});
const PYTHON_SOURCE = { source: "calc.py", code: (value) => `TWO = ${value}\n` };

const jsFiles = (header, check) => ({
  "calc.test.js": `${header}\ntest("two", () => ${check("calc.two", 2)});\ntest.skip("later", () => {});\n`,
  "far.test.js": `${header.split(" const calc")[0].split(" import * as")[0]}\ntest("old", () => ${
    check(1, 0)
  });\n`,
});
const expectToBe = (actual, wanted) => `expect(${actual}).toBe(${wanted})`;
const COMMON_JS = { source: "calc.js", code: (value) => `exports.two = ${value};\n`, needsModules: true };

const PROJECTS = {
  pytest: {
    ...PYTHON_SOURCE,
    files: {
      "tests/test_calc.py":
        "import pytest\n\nimport calc\n\n\ndef test_two():\n    assert calc.TWO == 2\n\n\n@pytest.mark.skip\ndef test_later():\n    pass\n",
      "tests/test_far.py": "def test_old():\n    assert object() is None\n",
    },
    failure: /^tests\/test_calc\.py::test_two \(line 7\): assert 3 == 2$/m,
  },
  unittest: {
    ...PYTHON_SOURCE,
    files: UNITTEST_FILES("unittest.TestCase"),
    failure: /^test_calc\.T\.test_two \(tests\/test_calc\.py:8\): AssertionError: 3 != 2$/m,
  },
  Django: {
    ...PYTHON_SOURCE,
    programs: djangoFolder,
    files: {
      ...UNITTEST_FILES("TestCase", "from django.test import TestCase\n"),
      "tests/__init__.py": "",
      "settings.py":
        'SECRET_KEY = "x"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db"}}\n',
      "manage.py": "import os\n\nfrom django.core.management import execute_from_command_line\n\n" +
        'os.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nexecute_from_command_line()\n',
    },
    failure: /^tests\.test_calc\.T\.test_two \(tests\/test_calc\.py:9\): AssertionError: 3 != 2$/m,
  },
  vitest: {
    source: "calc.js",
    code: (value) => `export const two = ${value};\n`,
    needsModules: true,
    files: {
      "package.json": manifest({ scripts: { test: "vitest --coverage" } }),
      ...jsFiles('import { expect, test } from "vitest"; import * as calc from "./calc.js";', expectToBe),
    },
    failure: /^calc\.test\.js > two \(line 2\): AssertionError: expected 3 to be 2/m,
  },
  jest: {
    ...COMMON_JS,
    files: {
      "package.json": manifest({ scripts: { test: "jest --watch --bail" } }),
      ...jsFiles('"use strict"; const calc = require("./calc.js");', expectToBe),
    },
    failure: /^calc\.test\.js > two \(line 2\): Error: expect.*\n.*Expected: 2\n.*Received: 3$/m,
  },
  "node --test": {
    ...COMMON_JS,
    files: {
      "package.json": manifest({ scripts: { test: "node --test --test-reporter=dot" } }),
      ...jsFiles(
        'const test = require("node:test"), assert = require("node:assert"); const calc = require("./calc.js");',
        (actual, wanted) => `assert.equal(${actual}, ${wanted})`,
      ),
    },
    failure: /^calc\.test\.js > two \(line 2\): AssertionError.*: 3 == 2$/m,
  },
  "deno test": {
    source: "calc.ts",
    code: (value) => `export const two: number = ${value};\n`,
    programs: () => Deno.execPath().replace(/[/\\][^/\\]*$/, ""),
    files: {
      "deno.json": manifest({ tasks: { test: "deno test -A" } }),
      "calc_test.ts":
        'import { two } from "./calc.ts";\nDeno.test("two", () => {\n  if (two !== 2) throw new Error(`${two} & <2>`);\n});\n' +
        'Deno.test.ignore("later", () => {});\n',
      "far_test.ts": 'Deno.test("old", () => {\n  throw new Error("old");\n});\n',
    },
    failure: /^calc_test\.ts > two \(line 3\): Error: 3 & <2>$/m,
  },
  "go test": {
    source: "calc/calc.go",
    code: (value) => `package calc\n\nconst Two = ${value}\n`,
    programs: goFolder,
    files: {
      "go.mod": "module example.com/m\n\ngo 1.22\n",
      "calc/calc_test.go":
        'package calc\n\nimport "testing"\n\nfunc TestTwo(t *testing.T) {\n\tif Two != 2 {\n\t\tt.Errorf("got %d", Two)\n\t}\n}\n\n' +
        "func TestLater(t *testing.T) { t.Skip() }\n",
      "far/far_test.go": 'package far\n\nimport "testing"\n\nfunc TestOld(t *testing.T) { t.Fatal("old") }\n',
    },
    failure: /^calc TestTwo \(calc\/calc_test\.go:7\): got 3$/m,
  },
  "cargo test": {
    source: "src/lib.rs",
    code: (value) => `pub const TWO: u8 = ${value};\n`,
    programs: rustFolder,
    runsWhole: true,
    files: {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      "tests/all.rs":
        "#[test]\nfn two() {\n    assert_eq!(calc::TWO, 2);\n}\n#[test]\n#[ignore]\nfn later() {}\n" +
        '#[test]\nfn old() {\n    panic!("old");\n}\n',
    },
    failure: /^tests\/all\.rs > two \(line 3\): assertion `left == right` failed\n +left: 3/m,
  },
};

Deno.test("every runner that tells its tests apart has a project here", () => {
  assert.deepEqual(
    Object.keys(PROJECTS).sort(),
    RUNNERS.filter(({ observe }) => observe).map(({ name }) => name).sort(),
  );
});

const SHARED_GO_CACHE = new URL("../../.cache/go-build", import.meta.url).pathname;

function setUp(box, { files, source, code, programs, needsModules }) {
  if (programs) putOnPath(box, programs());
  if (needsModules) box.linkNodeModules();
  box.env.GOCACHE = SHARED_GO_CACHE;
  box.config({ "commit-gate": { types: false, timeoutSeconds: 600 } });
  box.commit({ ...files, [source]: code(2) });
}

for (const [name, project] of Object.entries(PROJECTS)) {
  const { source, code, failure, programs, runsWhole } = project;
  test(
    `${name}: counts, an old failure, a new one with its place, and only the related tests`,
    async (box) => {
      setUp(box, project);
      box.write({ [source]: code("1 + 1") });
      const litter = () =>
        Object.keys(snapshot(box.root)).filter((path) => !/\.vite-temp|target|Cargo\.lock/.test(path)).sort();
      const before = litter();
      await assertCheck(
        box,
        "clean",
        new RegExp(`^${name}: 1 of 3 ran and passed, 1 skipped, 1 was already failing \\(.*[oO]ld\\)$`),
      );
      assert.deepEqual(litter(), before);

      box.write({ [source]: code(3) });
      const { result, text } = await check(box);
      assert.equal(result, "problems");
      assert.match(text, failure);
      assert.doesNotMatch(text, /no baseline|[oO]ld \(/);
      if (runsWhole) return;

      box.config({ "commit-gate": { types: false, timeoutSeconds: 600, test: "related" } });
      box.write({ [source]: code("1 + 1") });
      await assertCheck(box, "clean", `${name}: 1 of 3 ran and passed, 1 skipped`);
    },
    { posix: true, ignore: programs !== undefined && !programs() },
  );
}

test(
  "a Rust compile error keeps its place, and the project's target folder never holds the old code",
  async (box) => {
    setUp(box, PROJECTS["cargo test"]);
    box.write({ "src/lib.rs": "pub const TWO: u8 = nope;\n" });
    await assertCheck(
      box,
      "problems",
      /^the build \(src\/lib\.rs:1\): error\[E0425\]: cannot find value `nope`/m,
    );
    box.write({ "src/lib.rs": "pub const TWO: u8 = 3;\n" });
    await box.run(["cargo", "test"]);
    const target = snapshot(box.at("target"));
    await assertCheck(box, "problems", /> two /);
    assert.deepEqual(snapshot(box.at("target")), target);
    assert.match((await box.run(["cargo", "test"])).stdout, /test two \.\.\. FAILED/);
  },
  { posix: true, ignore: !rustFolder() },
);

test(
  "Go: a compile error has its place, an old panic is no pass, and no module is downloaded",
  async (box) => {
    setUp(box, PROJECTS["go test"]);
    box.write({ "calc/calc.go": "package calc\n\nconst Two = nope\n" });
    await assertCheck(box, "problems", /^calc \(calc\/calc\.go:3\): undefined: nope$/m);
    box.commit({
      "calc/calc.go": "package calc\n\nconst Two = 2\n",
      "far/far_test.go": 'package far\n\nimport "testing"\n\nfunc TestOld(t *testing.T) { panic("old") }\n',
    });
    box.write({ "calc/calc.go": "package calc\n\nconst Two = 1 + 1\n" });
    await assertCheck(
      box,
      "unchecked",
      /1 was already failing \(far TestOld\), so 1 test passed, and others could not run/,
    );
    box.write({
      "go.mod": "module example.com/m\n\ngo 1.22\n\nrequire example.com/absent v1.0.0\n",
      "go.sum": "example.com/absent v1.0.0 h1:AAAA\nexample.com/absent v1.0.0/go.mod h1:AAAA\n",
      "calc/calc.go": 'package calc\n\nimport _ "example.com/absent"\n\nconst Two = 2\n',
    });
    await assertCheck(box, "unchecked", /Its modules are not downloaded/);
  },
  { posix: true, ignore: !goFolder() },
);

test(
  "pytest: xdist and -x hide nothing, many failures are few lines, and a set-up fault is no failure",
  async (box) => {
    putOnPath(box, djangoFolder());
    const many = Array.from({ length: 40 }, (_, i) => `def test_${i}():\n    assert ${i} < 0\n`).join("\n\n");
    box.commit({ "pytest.ini": "[pytest]\naddopts = -x -n 2\n" });
    box.write({ "test_a.py": many });
    const lines = (await check(box)).text.split("\n");
    assert.deepEqual([lines.length, lines.at(-1)], [10, "and 32 more"]);
    box.write({
      "pytest.ini": "",
      "test_a.py": `def down():\n    raise OSError\n\n\n${many.replaceAll("assert", "assert down() <")}`,
    });
    await assertCheck(
      box,
      "problems",
      "pytest failed:\ntest_a.py::test_0 (line 2): OSError\n  The same in 39 other tests",
    );

    box.write({
      "pytest.ini": "",
      "pyproject.toml": '[project]\ndependencies = ["fastapi>=1"]\n',
      "test_a.py": "import fastapi\n\nprint(fastapi)\n",
    });
    await assertCheck(box, "unchecked", "pytest: Its environment lacks fastapi");
    box.write({ "test_a.py": "import invented\n\nprint(invented)\n" });
    await assertCheck(
      box,
      "problems",
      /^test_a\.py \(line 1\): ModuleNotFoundError: No module named 'invented'$/m,
    );
    box.write({ "test_a.py": "x = 1\n" });
    await assertCheck(box, "clean", "pytest: no test ran");
    box.write({
      "test_a.py": "import pytest\n\npytestmark = pytest.mark.skip\n\n\ndef test_a():\n    pass\n",
    });
    await assertCheck(box, "clean", "pytest: no test ran, 1 skipped");
  },
  POSIX,
);

import assert from "node:assert/strict";
import { PYTHON } from "../../lib/suites/languages/python.ts";
import { concernsTests } from "../../lib/suites/layout.ts";
import { steadyMessage } from "../../lib/suites/sameness.ts";
import { weakenedTests } from "../../lib/suites/weakened.ts";
import { test } from "../support/test.ts";

Deno.test("a source file's tests are found in the usual layouts", () => {
  const layouts = [
    ["/p/src/auth.py", "/p/tests/test_auth.py"],
    ["/p/src/pkg/api/auth.py", "/p/tests/unit/api/test_auth.py"],
    ["/p/pkg/auth.py", "/p/pkg/auth_test.py"],
    ["/p/pkg/_auth.py", "/p/test/test_auth_tokens.py"],
    ["/p/pkg/auth.py", "/p/tests/test_pkg_auth.py"],
    ["/p/pkg/auth/__init__.py", "/p/tests/auth/test_login.py"],
    ["/p/shop/views.py", "/p/shop/tests.py"],
    ["/p/tests/db/conftest.py", "/p/tests/db/test_query.py"],
    ["/p/tests/test_auth.py", "/p/tests/test_auth.py"],
  ];
  for (const [source, test] of layouts) {
    assert.deepEqual(PYTHON.namedTests(source, [test, "/p/tests/test_author.py"]), [test], source);
  }
});

Deno.test("prose and editor settings concern no test; templates, data and lock files do", () => {
  const prose = [
    "README.md",
    "docs/api.rst",
    "docs/logo.png",
    "LICENSE",
    "tests/README.md",
    ".claude/tenter.jsonc",
  ];
  const others = [
    "templates/mail.md",
    "tests/data/a.md",
    "uv.lock",
    "requirements.txt",
    "docs/conf.py",
    "a.html",
  ];
  assert.deepEqual([...prose, ...others].filter((path) => concernsTests(`/p/${path}`, "/p")), others);
});

test("the runner is found behind wrappers and other scripts, and a Deno workspace's task serves its members", async (box) => {
  const scripts = {
    a: { test: "cross-env TZ=UTC c8 -r text jest" },
    b: { test: "run-s test:*", "test:lint": "eslint .", "test:unit": "vitest run" },
    c: { test: 'pnpm run "/^test:/"', "test:unit": "node --import tsx --test" },
    d: { test: "echo jest" },
  };
  for (const [name, own] of Object.entries(scripts)) {
    box.write({ [`${name}/package.json`]: JSON.stringify({ scripts: own }) });
  }
  box.write({
    "e/deno.json": JSON.stringify({ workspace: ["m"], tasks: { test: "deno test -A" } }),
    "e/m/deno.json": "{}",
    "e/m/a_test.ts": "",
  });
  const { stdout } = await box.tenter(["tests"]);
  assert.deepEqual(stdout.match(/(?<=^not allowed +)\S.*?(?=:)/gm), [
    "jest in a",
    "vitest in b",
    "node --test in c",
    "test script in d",
    "deno test in e",
  ]);
});

Deno.test("times, addresses and temporary paths do not tell two failures apart, and values do", () => {
  const same = [
    ["at 2027-01-02T10:00:01.5Z", "at 2027-01-03T11:22:33.25Z"],
    [
      "assert not '1'\n +  where '1' = environ({'A': 1})",
      "assert not '1'\n +  where '1' = environ({'B': 2})",
    ],
    ["<A object at 0x7f12>", "<A object at 0x55aa0>"],
    ["open '/tmp/pytest-1/a' failed", "open '/tmp/pytest-22/a' failed"],
    ["calc.go:12: refused by localhost:41234 in 3 ms", "calc.go:14: refused by localhost:5000 in 12 ms"],
  ];
  for (const [one, other] of same) assert.equal(steadyMessage(one), steadyMessage(other));
  assert.notEqual(steadyMessage("assert 3 == 2"), steadyMessage("assert 4 == 2"));
});

Deno.test("tests that a change skips, expects to fail or deletes are named, and moved ones are not", () => {
  const weakened = (...changes) =>
    weakenedTests(
      changes.map(([path, before, after]) => ({ path: `/p/${path}`, befores: [before], after })),
      "/p",
    );
  const python = "def test_a():\n    pass\n";
  const rust = "#[test]\nfn adds() {}\n";
  const go = "func TestA(t *testing.T) {\n}\n";
  const cases = [
    [
      [["test_a.py", python, `@pytest.mark.skipif(\n    True\n)\n${python}`]],
      "Tests skipped: test_a in test_a.py",
    ],
    [
      [["test_a.py", python, python.replace("pass", "pytest.xfail()")]],
      "Tests marked as expected to fail: test_a in test_a.py",
    ],
    [[["a.test.ts", 'it("adds", f);\n', 'it.skip("adds", f);\n']], "Tests skipped: adds in a.test.ts"],
    [[["a.spec.js", "test('adds', f);\n", "// test('adds', f);\n"]], "Tests deleted: adds in a.spec.js"],
    [[["a_test.go", go, go.replace("{\n", "{\n\tt.Skip()\n")]], "Tests skipped: TestA in a_test.go"],
    [[["a.rs", rust, rust.replace("fn", "#[ignore]\nfn")]], "Tests skipped: adds in a.rs"],
    [[["test_a.py", python, ""], ["test_b.py", "", python]]],
    [[["test_a.py", `@unittest.skip\n${python}`, `import os\n@unittest.skip\n${python}`]]],
    [[["package.json", '{"scripts":{"test":"a"}}', '{"scripts":{"test":"a","lint":"b"}}']]],
  ];
  for (const [changes, ...expected] of cases) assert.deepEqual(weakened(...changes), expected);
});

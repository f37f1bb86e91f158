import assert from "node:assert/strict";
import { assertSilent, POSIX, spyOn, test } from "../support/test.ts";

async function edit(box, path, text) {
  await box.tenter(["tests", "allow"]);
  return await box.hook("ruff-fix-report related-tests", box.edit(path, text));
}

const TEST = "import auth\n\n\ndef test_ok():\n    assert auth.ok\n";

test("a failure is advice, is not repeated, and comes again after a pass", async (box) => {
  box.commit({
    "src/auth.py": "ok = True\n",
    "tests/test_auth.py": TEST,
    "tests/test_other.py": "assert False\n",
  });
  const { code, context } = await edit(box, "src/auth.py", "ok = False\n");
  assert.equal(code, 0);
  assert.match(
    context,
    /^After the edit of src\/auth\.py, pytest failed:[^]*tests\/test_auth\.py::test_ok/,
  );
  assert.doesNotMatch(context, /test_other/);
  assertSilent(await edit(box, "src/auth.py", "ok = 0\n"));
  assertSilent(await edit(box, "src/auth.py", "ok = 1\n"));
  assert.match(
    (await edit(box, "tests/test_auth.py", TEST.replace("auth.ok", "not auth.ok"))).context,
    /test_ok/,
  );
});

test("no test runs after a syntax error, or for a file that has none", async (box) => {
  box.commit({ "auth.py": "ok = True\n", "test_auth.py": TEST });
  const pytest = spyOn(box, "pytest");
  assert.equal((await edit(box, "auth.py", "ok = (\n")).context, undefined);
  assertSilent(await edit(box, "other.py", "x = 1\n"));
  assert.deepEqual(pytest(), []);
  assertSilent(await box.hook("related-tests", box.edit("auth.py", "ok = [\n")));
}, POSIX);

test("tests that overrun are said to be unchecked, and do not hold up the next edit", async (box) => {
  box.config({ "related-tests": { timeoutSeconds: 0.5 } });
  box.commit({ "test_auth.py": "import time\n\ntime.sleep(60)\n" });
  const pytest = spyOn(box, "pytest");
  assert.match((await edit(box, "auth.py", "x = 1\n")).context, /could not check with pytest/);
  await edit(box, "auth.py", "x = 2\n");
  assert.equal(pytest().length, 1);
}, POSIX);

for (
  const [runner, load] of Object.entries({
    vitest: 'import * as sum from "./sum.js"',
    jest: 'const sum = require("./sum.js")',
  })
) {
  test(`${runner} runs the tests that import an edited file`, async (box) => {
    box.linkNodeModules();
    box.config({ "related-tests": { timeoutSeconds: 100 } });
    box.commit({
      "package.json": JSON.stringify({
        scripts: { test: runner === "vitest" ? "vitest run --globals" : "jest --coverage" },
      }),
      "math.test.js": `${load};\ntest("adds up", () => expect(sum.two).toBe(2));\n`,
      "other.test.js": 'test("unrelated", () => expect(1).toBe(0));\n',
    });
    const { context } = await edit(
      box,
      "sum.js",
      runner === "vitest" ? "export const two = 3;\n" : "exports.two = 3;\n",
    );
    assert.ok(context.includes("adds up") && !context.includes("unrelated"), context);
    assertSilent(await edit(box, "lonely.js", "1;\n"));
  }, POSIX);
}

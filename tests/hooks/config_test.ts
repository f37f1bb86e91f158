import assert from "node:assert/strict";
import { assertSilent, test } from "../support/test.ts";

const FILE = ".claude/tenter.jsonc";
const fix = (box, path, options) => box.hook("ruff-fix-report", box.edit(path, "x=1\n"), options);

test("config may have comments, trailing commas, a BOM, CRLF, or nothing at all", async (box) => {
  box.write({
    [FILE]: '\ufeff// Ours\r\n{\r\n\t"ruff-fix-report": { "include": ["src/**",], /* only */ },\r\n}',
  });
  assertSilent(await fix(box, "a.py"));
  assertSilent(await fix(box, "src/a.py"));
  assert.deepEqual([box.read("a.py"), box.read("src/a.py")], ["x=1\n", "x = 1\n"]);
  for (const [index, text] of ["", "// Nothing yet\n"].entries()) {
    box.write({ [FILE]: text });
    assertSilent(await fix(box, `${index}.py`));
    assert.equal(box.read(`${index}.py`), "x = 1\n");
  }
});

test("the project's keys win over the person's, and the person's other keys hold", async (box) => {
  box.write({ [`${box.home}/${FILE}`]: '{ "ruff-fix-report": { "enabled": false, "exclude": ["b.py"] } }' });
  await fix(box, "off.py");
  box.config({ "ruff-fix-report": { enabled: true } });
  await fix(box, "a.py");
  await fix(box, "b.py");
  assert.deepEqual(["off.py", "a.py", "b.py"].map(box.read), ["x=1\n", "x = 1\n", "x=1\n"]);
});

const MISTAKES = {
  '{ "ruff-fix-report": { "exclud": [] } }':
    'unknown key "ruff-fix-report.exclud"; expected one of: enabled, include, exclude',
  '{ "ruff-fix-report": { "enabled": "no" } }':
    '"ruff-fix-report.enabled": expected a boolean (true or false)',
  '{ "ruff-fix-report": { "include": "src" } }':
    '"ruff-fix-report.include": expected a list, such as ["src/**"]',
  '{ "ruff-fix-report": { "exclude": ["*.py"] }, "ruff-fix-report": { "exclude": [] } }':
    '"ruff-fix-report" is written twice',
  '{\n  "ruff-fix-report": {}\n  "format": {}\n}': "line 3, column 3: comma expected",
  "[]": "the file: expected an object",
};

for (const [text, message] of Object.entries(MISTAKES)) {
  test(`a broken config rewrites nothing and is told once: ${message}`, async (box) => {
    box.write({ [FILE]: text });
    const { context, notice } = await fix(box, "a.py");
    assert.ok(context.startsWith(`Tenter could not use its config: ${box.at(FILE)}: ${message}`), context);
    assert.equal(notice, context);
    assertSilent(await fix(box, "b.py"));
    assert.deepEqual(["a.py", "b.py"].map(box.read), ["x=1\n", "x=1\n"]);
  });
}

test("a mistake in another hook's section is told, and stops no rewrite", async (box) => {
  box.config({ notify: { route: "pigeon" } });
  assert.match((await fix(box, "a.py")).notice, /"notify\.route": expected one of "auto", "terminal"/);
  assert.equal(box.read("a.py"), "x = 1\n");
});

test("an unknown section is only reported", async (box) => {
  box.config({ "from-a-later-version": {} });
  assert.match(
    (await fix(box, "a.py")).notice,
    /unknown key "from-a-later-version"; expected one of: bash-guard, /,
  );
  assert.equal(box.read("a.py"), "x = 1\n");
});

test("TENTER_SKIP switches off the hooks that it names", async (box) => {
  assertSilent(await fix(box, "a.py", { env: { TENTER_SKIP: "notify, ruff-fix-report" } }));
  await fix(box, "b.py", { env: { TENTER_SKIP: "format" } });
  assert.deepEqual(["a.py", "b.py"].map(box.read), ["x=1\n", "x = 1\n"]);
});

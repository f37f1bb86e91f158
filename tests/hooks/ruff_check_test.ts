import assert from "node:assert/strict";
import { assertSilent, snapshot, test } from "../support/test.ts";

const check = (box, path, text) => box.hook("ruff-check", box.edit(path, text));

test("ruff-check names the drift, the new findings and the commands that fix them", async (box) => {
  box.commit({ "ruff.toml": "", "app.py": "print(old)\n" });
  const { code, context } = await check(box, "app.py", "print(old)\nx  = totl\ny = 1\nz = f'a'\n");
  assert.equal(code, 0);
  assert.deepEqual(context.split("\n"), [
    "app.py: formatting differs from ruff's at lines 2, 4. Run: ruff format app.py",
    "app.py:2:6: F821 Undefined name `totl`",
    "app.py:4:5: F541 f-string without any placeholders",
    "To fix 1 of these, run: ruff check --fix app.py",
  ]);
});

test("the commands that ruff-check gives spare old code and a just-added import", async (box) => {
  box.commit({ "ruff.toml": 'lint.select = ["F"]\n', "app.py": "a='old'\n" });
  const { context } = await check(box, "app.py", "import os\na='old'\nb=f'new'\n");
  for (const [, command] of context.matchAll(/[Rr]un: (.*)/g)) await box.run(["sh", "-c", command]);
  assert.equal(box.read("app.py"), "import os\na='old'\nb = \"new\"\n");
}, { posix: true });

for (const setting of ["fix", "fix-only"]) {
  test(`ruff-check writes nothing under ${setting} = true`, async (box) => {
    box.write({ "ruff.toml": `${setting} = true\n` });
    const event = box.edit("app.py", "import os\n");
    const before = snapshot(box.root);
    assert.match((await box.hook("ruff-check", event)).context, /F401/);
    assert.deepEqual(snapshot(box.root), before);
  });
}

test("ruff-check is silent on a clean edit of an unclean file", async (box) => {
  box.commit({ "ruff.toml": "", "app.py": "a=old\n" });
  assertSilent(await check(box, "app.py", "a=old\nb = 1\n"));
});

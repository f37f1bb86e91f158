import assert from "node:assert/strict";
import { bash, converse, edit, install, read, timesTold, write } from "../support/client.ts";
import { test } from "../support/test.ts";

test("in the real client a fixable file is fixed without a word, and a typo is one plain line", async (box) => {
  await install(box);
  const turns = [
    write(box.at("tidy.py"), "import os\nx = {'a':1}\n"),
    write(box.at("app.py"), "def f(total):\n    return totl\n"),
  ];
  const { received, ...rest } = await converse(box, turns, { env: { FORCE_COLOR: "0" } });
  const replies = rest.replies.filter(({ hook_event }) => hook_event === "PostToolUse");
  assert.equal(box.read("tidy.py"), 'x = {"a": 1}\n');
  // The client adds a note of its own that the file changed.
  assert.deepEqual([replies[0].exit_code, replies[0].output], [0, ""]);
  assert.doesNotMatch(received[1], /blocking error|F401/);
  assert.equal(timesTold([received[2]], "app.py:2:12: F821 Undefined name `totl`"), 1);
  assert.ok(!received[2].includes("\x1b"));
});

test("in the real client ruff-check tells of drift and leaves the file alone", async (box) => {
  await install(box, "--check-only");
  const { received } = await converse(box, [write(box.at("app.py"), "x = 1\ny  =  2\n")]);
  assert.match(
    received[1],
    /additional context: app\.py: formatting differs from ruff's at line 2\. Run: ruff format app\.py/,
  );
  assert.equal(box.read("app.py"), "x = 1\ny  =  2\n");
});

test("in the real client an import survives until the next edit uses it", async (box) => {
  box.commit({ "app.py": "import sys\n\nprint(sys.argv)\n" });
  await install(box);
  const path = box.at("app.py");
  const turns = [
    read(path),
    edit(path, "import sys\n", "import os\nimport sys\n"),
    edit(path, "sys.argv", "sys.argv, os.sep"),
  ];
  const { received } = await converse(box, turns);
  assert.equal(box.read("app.py"), "import os\nimport sys\n\nprint(sys.argv, os.sep)\n");
  assert.doesNotMatch(received.slice(1).join("\n"), /hook|not found/);
});

test("in the real client a notebook edit is fixed and its typo is placed by cell", async (box) => {
  const cell = {
    cell_type: "code",
    id: "c1",
    metadata: {},
    source: ["x = 1"],
    outputs: [],
    execution_count: null,
  };
  box.commit({ "nb.ipynb": JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 5 }) });
  await install(box);
  const change = {
    name: "NotebookEdit",
    input: { notebook_path: box.at("nb.ipynb"), cell_id: "c1", new_source: "x=totl" },
  };
  const { received } = await converse(box, [read(box.at("nb.ipynb")), change]);
  assert.match(received[2], /nb\.ipynb:cell 1:1:5: F821/);
  assert.equal(JSON.parse(box.read("nb.ipynb")).cells[0].source, "x = totl");
});

test("in the real client a heredoc is fixed, and Claude hears of that and of its typo", async (box) => {
  box.commit();
  await install(box);
  const heredoc = (name) => `cat > ${name} <<'EOF'\nimport os\nx={'a':totl}\nEOF`;
  const { received } = await converse(box, [bash(heredoc("a.py")), bash(`${heredoc("b.py")}\nfalse`)]);
  for (const [index, name] of ["a.py", "b.py"].entries()) {
    assert.equal(box.read(name), 'x = {"a": totl}\n');
    assert.equal(timesTold([received[index + 1]], `Tenter rewrote ${name} with ruff after this command.`), 1);
    assert.equal(timesTold([received[index + 1]], `${name}:1:11: F821 Undefined name \`totl\``), 1);
  }
}, { posix: true });

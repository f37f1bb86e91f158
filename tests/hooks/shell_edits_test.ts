import assert from "node:assert/strict";
import { hunksOf, patched, patchesOf } from "../../lib/edits/diff.ts";
import { undo } from "../support/conversation.ts";
import { assertSilent, POSIX, spyOn, test } from "../support/test.ts";

const AFTER = "checkpoint ruff-fix-report format";

/** Runs a command between its two events, and returns the answer to the second. */
async function shellEdit(box, command, after = {}) {
  const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
  await box.hook("checkpoint", { hook_event_name: "PreToolUse", ...call });
  const { code } = await box.run(["sh", "-c", command]);
  const result = code === 0
    ? { hook_event_name: "PostToolUse", tool_response: { stdout: "", stderr: "" } }
    : { hook_event_name: "PostToolUseFailure", error: `Exit code ${code}` };
  return await box.hook(AFTER, { ...call, ...result, duration_ms: 10, ...after });
}

const said = ({ stderr, context = "" }) => `${stderr}${context}`;

test("a heredoc gets what a Write gets, and Claude is told of the rewrite", async (box) => {
  box.commit();
  const answer = await shellEdit(box, "cat > new.py <<'EOF'\nimport os\nx={'a':totl}\nEOF");
  assert.equal(box.read("new.py"), 'x = {"a": totl}\n');
  assert.match(said(answer), /Tenter rewrote new\.py with ruff after this command\./);
  assert.match(said(answer), /new\.py:1:11: F821 Undefined name `totl`/);
}, POSIX);

test("sed -i is an edit: the person's unsaved lines and old findings stay", async (box) => {
  box.commit({ "ruff.toml": "", "a.py": "a = 1\n" });
  box.write({ "a.py": "a = 1\nb=old\n" });
  const answer = await shellEdit(box, "sed -i.bak 's/a = 1/a=[1,2]/' a.py");
  assert.equal(box.read("a.py"), "a = [1, 2]\nb=old\n");
  assert.deepEqual([answer.code, answer.context], [0, "Tenter rewrote a.py with ruff after this command."]);
}, POSIX);

test("a command that fails has its edits fixed too, in every file and in one line", async (box) => {
  box.commit({ "c.json": "{}\n" });
  const answer = await shellEdit(box, "echo x=1 > a.py; printf 'y=2\\n' > b.py; echo '}' >> c.json; false");
  assert.deepEqual([box.read("a.py"), box.read("b.py")], ["x = 1\n", "y = 2\n"]);
  assert.match(said(answer), /Tenter rewrote a\.py, b\.py with ruff/);
  assert.match(said(answer), /c\.json:2:1: syntax/);
}, POSIX);

test("a line that is appended to a CRLF file gets the ending that the formatter wants", async (box) => {
  box.commit({ "ruff.toml": 'format.line-ending = "cr-lf"\n', "a.py": "x = 1\r\n" });
  await shellEdit(box, "echo 'y = 2' >> a.py");
  assert.equal(box.read("a.py"), "x = 1\r\ny = 2\r\n");
}, POSIX);

test("one command can edit more files than are worked on at once", async (box) => {
  const names = Array.from({ length: 45 }, (_, index) => `m${index}.py`);
  box.commit({ "ruff.toml": "", ...Object.fromEntries(names.map((name) => [name, "x = 1\n"])) });
  const ruff = spyOn(box, "ruff");
  const { context } = await shellEdit(box, "sed -i.bak 's/ = 1/=2/' *.py");
  assert.match(context, /^Tenter rewrote (m\d+\.py, ){10}and 35 more with ruff after this command\.$/);
  assert.deepEqual([...new Set(names.map(box.read))], ["x = 2\n"]);
  assert.ok(ruff().length < names.length, `${ruff().length} runs`);
}, POSIX);

test("a tidy shell edit draws no word", async (box) => {
  box.commit();
  assertSilent(await shellEdit(box, "echo 'x = 1' > a.py"));
}, POSIX);

const NOT_EDITS = {
  "a copy": "cp untidy.txt a.py",
  "a move": "mv untidy.txt a.py",
  "a file's content through a redirect": "cat untidy.txt > a.py",
  "another program's output": "git show HEAD:untidy.txt > a.py",
  "another program's output through tee": "git show HEAD:untidy.txt | tee a.py",
  "a generator": "./generate",
};
for (const [name, command] of Object.entries(NOT_EDITS)) {
  test(`${name} is never rewritten`, async (box) => {
    box.script("generate", "echo x=1 > a.py");
    box.commit({ "untidy.txt": "x=1\n" });
    assertSilent(await shellEdit(box, command));
    assert.equal(box.read("a.py"), "x=1\n");
  }, POSIX);
}

test("nothing is rewritten while the command runs in the background", async (box) => {
  box.commit();
  assertSilent(
    await shellEdit(box, "echo x=1 > a.py", { tool_response: { stdout: "", backgroundTaskId: "b1" } }),
  );
  assert.equal(box.read("a.py"), "x=1\n");
}, POSIX);

test("the rewrite is part of the command's step, and is undone with it", async (box) => {
  box.commit({ "a.py": "x = 0\n" });
  await shellEdit(box, "echo x=1 > a.py; echo y=2 > b.py");
  const { code, lines } = await undo(box, "last");
  assert.doesNotMatch(lines.join("\n"), /again|since/);
  assert.deepEqual([code, box.read("a.py"), box.exists("b.py")], [0, "x = 0\n", false]);
}, POSIX);

test("where the event has no earlier text, the checkpoint's is used and not git's", async (box) => {
  box.commit({ "a.py": "x = 1\n" });
  box.write({ "a.py": "x = 1\nprint( old )\n" });
  const call = {
    tool_name: "Edit",
    tool_use_id: "1",
    tool_input: { file_path: box.at("a.py"), new_string: "" },
  };
  await box.hook("checkpoint", { hook_event_name: "PreToolUse", ...call });
  box.write({ "a.py": "x = 1\nprint( old )\nprint(new)\n" });
  const { stderr } = await box.hook(AFTER, { hook_event_name: "PostToolUse", ...call, tool_response: {} });
  assert.equal(stderr, "a.py:3:7: F821 Undefined name `new`\n");
  assert.equal(box.read("a.py"), "x = 1\nprint( old )\nprint(new)\n");
});

test("a file whose earlier text nobody has is not rewritten", async (box) => {
  box.write({ "a.py": "x=1\n" });
  await box.hook("ruff-fix-report", {
    ...box.edit("a.py", "x=1\ny=2\n"),
    tool_response: { originalFile: null },
  });
  assert.equal(box.read("a.py"), "x=1\ny=2\n");
});

const ROWS = Array.from({ length: 20_000 }, (_, index) => `${index},name ${index}\n`);
const REORDERED = {
  reversed: [ROWS, ROWS.toReversed()],
  shuffled: [ROWS, ROWS.map((_, index) => ROWS[index * 7919 % ROWS.length])],
  "with few distinct rows, sorted": [
    ROWS.map((_, index) => `${index % 7}\n`),
    ROWS.map((_, index) => `${index % 7}\n`).sort(),
  ],
};
for (const [name, [before, after]] of Object.entries(REORDERED)) {
  Deno.test(`a table of 20,000 rows can be compared: ${name}`, () => {
    assert.equal(patched(before.join(""), patchesOf(before.join(""), after.join(""))), after.join(""));
  });
}

Deno.test("in a file with thousands of moved lines, those that stayed are still known", () => {
  const moved = [...ROWS.slice(3000), ...ROWS.slice(0, 3000)];
  assert.deepEqual(hunksOf(ROWS, moved), [
    { from: 0, to: 3000, start: 0, end: 0 },
    { from: 20_000, to: 20_000, start: 17_000, end: 20_000 },
  ]);
});

for (const origin of ["mv old.py a.py", "cp old.py a.py", "./generate"]) {
  test(
    `a file that comes from ${origin} is not taken for new when the same command edits it`,
    async (box) => {
      box.script("generate", "cp old.py a.py");
      box.commit({ "old.py": "import os\nx=1\ny = 1\n" });
      assertSilent(await shellEdit(box, `${origin} && sed -i.bak 's/y = 1/y = 2/' a.py`));
      assert.equal(box.read("a.py"), "import os\nx=1\ny = 2\n");
    },
    POSIX,
  );
}

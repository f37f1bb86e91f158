import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const RUFF = { "ruff.toml": 'lint.select = ["F"]\n' };
const prompt = (box, fields) => box.hook("stop-gate", { ...PROMPT, ...fields });
const stop = (box, fields) => box.hook("stop-gate", { ...STOP, ...fields });
const edit = (box, path, text) => box.hook("ruff-fix-report stop-gate", box.edit(path, text));
const findings = ({ context = "" }) => context.split("\n").filter((line) => /^\S+:/.test(line));

test("a finding written through the shell comes back, and the person's earlier work does not", async (box) => {
  box.commit({ ...RUFF, "shared.py": "x = 1\n" });
  box.write({ "theirs.py": "x = theirs\n", "shared.py": "x = theirs\n" });
  const git = snapshot(box.at(".git"));
  assertSilent(await prompt(box));
  box.write({ "shared.py": "x = theirs\ny = claudes\n" });
  const { code, context, notice } = await stop(box);
  assert.deepEqual([code, notice, ...context.split("\n")], [
    0,
    undefined,
    "Tenter found problems in what changed during this turn. Fix them before you finish:",
    "shared.py:2:5: F821 Undefined name `claudes`",
    "Tenter cannot tell who changed shared.py. If the change is the person's or another conversation's, leave it alone.",
  ]);
  assert.deepEqual(snapshot(box.at(".git")), git);
});

test("an unused import and an ignored finding of an earlier edit are reported now", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  await prompt(box);
  await edit(box, "a.py", "x = typo\n");
  assertSilent(await edit(box, "a.py", "import os\n\nx = typo\n"));
  const answer = await stop(box);
  assert.deepEqual(findings(answer), [
    "a.py:1:8: F401 `os` imported but unused",
    "a.py:3:5: F821 Undefined name `typo`",
  ]);
  assert.doesNotMatch(answer.context, /leave it alone/);
});

test("a turn that changed nothing starts git once and nothing else, even with no commit yet", async (box) => {
  box.write({ "a.py": "x = theirs\n", "test_a.py": "" });
  const calls = ["git", "ruff", "pytest"].map((name) => spyOn(box, name));
  assertSilent(
    await box.hook("repo-context stop-gate", PROMPT).then((answer) => ({ ...answer, stdout: "" })),
  );
  assertSilent(await stop(box));
  assert.deepEqual(calls.map((notes) => notes().length), [2, 0, 0]);
}, POSIX);

test("what a checkout brought in is not the turn's, even in a file that is then edited", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  box.git("checkout", "-qb", "topic");
  box.commit({ "a.py": "x=theirs\n", "b.py": "y = theirs\n" });
  box.git("checkout", "-q", "main");
  await prompt(box);
  box.git("checkout", "-q", "topic");
  assertSilent(await stop(box));
  box.write({ "a.py": "x=theirs\nz=1\n" });
  assert.deepEqual((await stop(box)).context, undefined);
});

test("a wake-up starts no turn", async (box) => {
  await prompt(box);
  box.write({ "a.py": "x = typo\n" });
  await prompt(box, { prompt: "<task-notification>\n</task-notification>", prompt_id: "later" });
  assert.equal(findings(await stop(box)).length, 1);
});

test("outside git it checks the files that Claude edited", async (box) => {
  box.write({ "a.py": "x = old\n" });
  await prompt(box);
  await edit(box, "a.py", "x = old\ny = new\n");
  box.write({ "b.py": "x = unseen\n" });
  assert.deepEqual(findings(await stop(box)), ["a.py:2:5: F821 Undefined name `new`"]);
}, { git: false });

test("a worktree entered during the turn is checked", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = old\n" });
  await prompt(box);
  box.git("worktree", "add", "-q", "../tree");
  box.write({ "../tree/a.py": "x = old\ny = new\n" });
  assert.deepEqual(findings(await stop(box, { cwd: `${box.top}/tree` })), [
    "a.py:2:5: F821 Undefined name `new`",
  ]);
});

test("it speaks once per set of failures and three times a turn, then tells the person", async (box) => {
  await prompt(box);
  const answers = [];
  for (const text of ["x = a\n", "\nx = a\n", "x = b\n", "x = c\n", "x = d\n"]) {
    box.write({ "a.py": text });
    answers.push(await stop(box, { stop_hook_active: true }));
  }
  assert.deepEqual(answers.map(({ context }) => Boolean(context)), [true, false, true, true, false]);
  assert.equal(
    answers[4].notice,
    "Tenter: 1 file changed, +1 -0.\nStill failing:\na.py:1:5: F821 Undefined name `d`",
  );
});

test("related tests run, the rest do not, and a failure that was given up on is not sent again", async (box) => {
  const tests = {
    "tests/test_auth.py": "import auth\n\n\ndef test_ok():\n    assert auth.ok\n",
    "tests/test_far.py": "assert False\n",
  };
  box.commit({ ...RUFF, ...tests, "src/auth.py": "ok = True\n" });
  box.config({ "stop-gate": { test: "related" } });
  await box.tenter(["tests", "allow"]);
  await prompt(box);
  box.write({ "src/auth.py": "ok = False\n" });
  const { context } = await stop(box);
  assert.ok(context.includes("FAILED tests/test_auth.py::test_ok") && !context.includes("test_far"), context);
  assert.match((await stop(box)).notice, /Still failing/);
  await prompt(box);
  box.write({ "src/auth.py": "ok = 0\n" });
  assert.equal((await stop(box)).context, undefined);
  box.config({ "stop-gate": { test: "full", checks: [["git", "no-such-check"]] } });
  assert.match((await stop(box)).context, /git no-such-check failed[^]*test_far/);
});

test("tests that overrun are told to the person, and the turn ends", async (box) => {
  box.config({ "stop-gate": { timeoutSeconds: 0.5 } });
  await prompt(box);
  box.write({ "test_a.py": "import time\n\ntime.sleep(60)\n" });
  await box.tenter(["tests", "allow"]);
  const { context, notice } = await stop(box);
  assert.equal(context, undefined);
  assert.match(notice, /could not check with pytest: it did not finish within the limit of 0\.5 s/);
});

test("the person gets one line, with lint config and suppressions, also for what was committed", async (box) => {
  box.commit({
    ...RUFF,
    "a.py": "x = old  # noqa: F821\n",
    "gone.txt": "1\n2\n",
    "pyproject.toml": "[project]\n",
  });
  await prompt(box);
  await edit(box, "a.py", "x = old  # noqa: F821\ny = new  # noqa: F821\n");
  box.commit();
  box.write({ "ruff.toml": "lint.select = []\n", "pyproject.toml": '[project]\nname = "a"\n' });
  Deno.removeSync(box.at("gone.txt"));
  const expected =
    "Tenter: 4 files changed, +3 -3. Lint config changed: ruff.toml. Suppression comments added: a.py:2 (noqa: F821).";
  assert.equal((await stop(box)).notice, expected);
  assertSilent(await stop(box));
});

test("state is private, holds no secret, expires, and goes when the conversation ends", async (box) => {
  const folder = `${box.home}/.local/state/tenter/conversations`;
  box.write({ [`${folder}/old/fact`]: "", ".env": "KEY=hunter2\n", "a.py": "x = 1\n" });
  Deno.utimeSync(`${folder}/old`, 0, 0);
  box.config({ cleanup: { commands: [["touch", "cleaned up"]] } });
  await prompt(box);
  await edit(box, ".env", "KEY=other\n");
  const paths = Object.keys(snapshot(folder));
  assert.ok(
    paths.length > 1 &&
      paths.every((path) => !path.includes("/old") && (Deno.statSync(path).mode & 0o077) === 0),
  );
  assert.ok(paths.every((path) => Deno.statSync(path).isDirectory || !box.read(path).includes("hunter2")));
  assertSilent(await box.hook("cleanup", { hook_event_name: "SessionEnd" }));
  assert.deepEqual([snapshot(folder), box.exists("cleaned up")], [{}, true]);
}, POSIX);

test("from a subfolder, eslint's unused import in a sibling package comes back", async (box) => {
  box.linkNodeModules();
  box.commit({
    "web/eslint.config.mjs": 'export default [{ rules: { "no-unused-vars": "warn" } }];',
    "api/a.txt": "",
  });
  await prompt(box);
  assertSilent(await box.hook("format stop-gate", box.edit("web/a.js", 'import b from "./b.js";\n')));
  assert.match((await stop(box, { cwd: box.at("api") })).context, /web\/a\.js:1:8: no-unused-vars/);
}, POSIX);

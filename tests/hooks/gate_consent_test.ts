import assert from "node:assert/strict";
import { PROMPT, shell, STOP } from "../../scripts/sandbox.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";

const ALL = "git add -A && git commit -m x";
const MARKING = 'def test_marks():\n    open("../marker", "w").close()\n';
const PROJECT = { "pyproject.toml": "[tool.ruff]\n", "test_a.py": MARKING, "a.py": "x = 1\n" };
const commit = (box, command = ALL) => box.hook("commit-gate", shell(command));

async function turn(box, files) {
  await box.hook("stop-gate", PROMPT);
  box.write(files);
  return await box.hook("stop-gate", STOP);
}

test("without consent no test runs, the work goes ahead, and the person is told once", async (box) => {
  box.commit(PROJECT);
  const first = await turn(box, { "a.py": "x = 2\n" });
  assert.equal(first.context, undefined);
  assert.match(first.notice, /did not run the tests \(pytest\).*`tenter tests allow` changes that/);
  assertSilent(await commit(box));
  assert.doesNotMatch((await turn(box, { "a.py": "x = 3\n" })).notice, /tests/);
  for (const test of ["related", "full"]) {
    box.config({ "commit-gate": { test } });
    assertSilent(await commit(box));
  }
  assert.ok(!box.exists("../marker"));
  await box.tenter(["tests", "allow"]);
  assertSilent(await commit(box));
  assert.ok(box.exists("../marker"));
});

test("a forbidden suite is not mentioned, and requireTests asks about it and about one without consent", async (box) => {
  box.commit(PROJECT);
  box.write({ "a.py": "x = 2\n" });
  box.config({ "commit-gate": { requireTests: true } });
  const waiting = await commit(box);
  assert.equal(waiting.decision, "ask");
  assert.match(waiting.reason, /pytest: the person has not allowed these tests/);
  await box.tenter(["tests", "forbid"]);
  assert.equal((await commit(box)).decision, "ask");
  box.config({});
  assertSilent(await commit(box));
  assert.doesNotMatch((await turn(box, { "a.py": "x = 3\n" })).notice, /test/);
  assert.ok(!box.exists("../marker"));
});

test('a command from config needs no consent, and "off" keeps the lint and drops the tests', async (box) => {
  box.commit(PROJECT);
  await box.tenter(["tests", "allow"]);
  box.config({ "commit-gate": { test: "off" }, "stop-gate": { test: "off" } });
  assert.doesNotMatch((await turn(box, { "a.py": "x = 2\n" })).notice, /test/);
  assertSilent(await commit(box));
  box.write({ "a.py": "x = totl\n" });
  assert.equal((await commit(box)).decision, "deny");
  assert.ok(!box.exists("../marker"));

  await box.tenter(["tests", "forbid"]);
  box.write({ "a.py": "x = 3\n" });
  box.config({ "commit-gate": { test: ["pytest", "-p", "no:cacheprovider"] } });
  assertSilent(await commit(box));
  assert.ok(box.exists("../marker"));
});

for (const [where, folder] of [["beside the project", "../other"], ["inside it", "vendor/other"]]) {
  test(`a repository ${where} has nothing of its own run until it is allowed`, async (box) => {
    const marks = (name) => `touch '${box.top}/ran-${name}'`;
    const config = JSON.stringify({ "commit-gate": { checks: [["sh", "-c", marks("check")]] } });
    box.write({
      ".claude/tenter.jsonc": config,
      [`${folder}/.claude/tenter.jsonc`]: config,
      [`${folder}/.gitignore`]: ".venv\n",
      [`${folder}/mypy.ini`]: "[mypy]\n",
      [`${folder}/a.py`]: "x = 1\n",
    });
    for (const tool of ["ruff", "mypy"]) box.script(`${folder}/.venv/bin/${tool}`, marks(tool));
    box.git("init", "-q", box.at(folder));
    const ran = () =>
      [...Deno.readDirSync(box.top)].map(({ name }) => name).filter((name) => /^ran-/.test(name));

    const { decision, notice } = await commit(box, `cd ${folder} && ${ALL}`);
    assert.deepEqual([decision, ran()], [undefined, []]);
    assert.match(notice, /ran none of the tests, tools or commands that \S+other supplies/);
    box.write({ [`${folder}/b.py`]: "x = totl\n" });
    assert.match((await commit(box, `cd ${folder} && ${ALL}`)).stderr, /F821/);

    Deno.removeSync(box.at(`${folder}/b.py`));
    await box.tenter(["tests", "allow"], { cwd: folder });
    await commit(box, `cd ${folder} && ${ALL}`);
    assert.deepEqual(ran().sort(), ["ran-check", "ran-mypy", "ran-ruff"]);
  }, POSIX);
}

// No detected suite runs until the person allows it, and then only what a plain run would collect.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { bash, converse, install, write } from "../support/client.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";
import { assertCheck, manifest, marker, pytestFile, turn } from "./support.ts";

const COMMIT = "git add -A && git commit -m x";
const lines = async (box, args, options) =>
  (await box.tenter(["tests", ...args], options)).stdout.trim().split("\n");

test("tenter tests lists the suites, and allows or forbids them by folder", async (box) => {
  box.commit({
    "api/pyproject.toml": "",
    "api/test_a.py": "",
    "web/package.json": manifest({ scripts: { test: "node --test" } }),
    "web/fixtures/app/package.json": manifest({ scripts: { test: "jest" } }),
  });
  const states = async () =>
    (await lines(box, [])).slice(0, 2).map((line) => line.replace(/: .*pytest.*/, ""));
  assert.deepEqual(await states(), [
    "not allowed  pytest in api",
    "not allowed  node --test in web: npm test",
  ]);
  assert.deepEqual(await lines(box, ["allow", "."], { cwd: "web" }), [
    "allowed      node --test in web: npm test",
  ]);
  await lines(box, ["forbid", "api"]);
  assert.deepEqual(await states(), [
    "forbidden    pytest in api",
    "allowed      node --test in web: npm test",
  ]);
  for (
    const [args, error] of [[["allow", "nowhere"], /no test suite in nowhere/], [
      ["permit"],
      /Unknown action "permit"/,
    ]]
  ) {
    const { code, stderr } = await box.tenter(["tests", ...args]);
    assert.ok(code !== 0 && error.test(stderr), stderr);
  }
  assert.equal((await states())[0], "forbidden    pytest in api");
});

test("consent is shared by worktrees, and holds for no other runner, folder or repository", async (box) => {
  const script = (text) => ({ "package.json": manifest({ scripts: { test: text } }) });
  box.commit(script("node --test"));
  await lines(box, ["allow"]);
  box.git("worktree", "add", "-q", "../tree");
  box.git("clone", "-q", ".", "../clone");
  const states = async (cwd) =>
    (await lines(box, [], { cwd })).flatMap((line) => /^(not )?allowed/.exec(line)?.[0] ?? []);
  assert.deepEqual([await states("../tree"), await states("../clone")], [["allowed"], ["not allowed"]]);
  box.write({ "new/package.json": script("node --test")["package.json"] });
  assert.deepEqual(await states("."), ["allowed", "not allowed"]);
  box.write(script("jest"));
  assert.deepEqual(await states("."), ["not allowed", "not allowed"]);
});

test("an answer is a private file in format 1, and a damaged one gives no consent", async (box) => {
  box.commit({ "test_a.py": "" });
  await lines(box, ["allow"]);
  const folder = `${box.home}/.local/state/tenter/consent`;
  const files = [...Deno.readDirSync(folder)].map(({ name }) => `${folder}/${name}`);
  const file = files.find((path) => box.read(path).includes("pytest"));
  const saved = {
    version: 1,
    repository: `${box.root}/.git`,
    folder: ".",
    runner: "pytest",
    consent: "allowed",
  };
  assert.deepEqual(JSON.parse(box.read(file)), saved);
  assert.equal(Deno.statSync(folder).mode & 0o077, 0);
  for (
    const text of [
      "{",
      "null",
      JSON.stringify({ ...saved, version: 2 }),
      JSON.stringify({ ...saved, folder: "a" }),
    ]
  ) {
    box.write({ [file]: text });
    assert.match((await lines(box, []))[0], /^not allowed/);
  }
}, POSIX);

test("a docstring edit runs no suite without consent, and a forbidden one is not mentioned", async (box) => {
  const { test, runs } = marker(box);
  box.commit({ "test_a.py": test, "a.py": "" });
  assert.match(
    (await box.hook("related-tests", box.edit("a.py", '"""A."""\n'))).notice,
    /tenter tests allow/,
  );
  assert.doesNotMatch((await turn(box, { "a.py": '"""B."""\n' })).notice, /[Pp]assed/);
  await lines(box, ["forbid"]);
  assertSilent(await box.hook("commit-gate", { ...shell(COMMIT), session_id: "another" }));
  await assertCheck(box, "clean", "");
  assert.equal(runs(), 0);
});

test("a forbidden package's tests do not run as a part of the suite around it", async (box) => {
  const { test, runs } = marker(box);
  box.commit({
    "test_a.py": pytestFile("", { a: "True" }),
    "live/pytest.ini": "",
    "live/test_live.py": test,
  });
  await lines(box, ["forbid", "live"]);
  box.write({ "a.py": "" });
  await assertCheck(box, "clean", "pytest: 1 of 1 ran and passed");
  assert.equal(runs(), 0);
});

test("only tests that a plain run collects are started", async (box) => {
  const { test, runs } = marker(box);
  const imported = `${test}\n\ntest_marker()\n`;
  box.commit({
    "pytest.ini": "[pytest]\ntestpaths = tests\naddopts = --ignore=tests/live\n",
    "tests/test_calc.py": pytestFile("", { a: "True" }),
    "tests/live/test_calc_live.py": imported,
    "tests/conftest.py": 'collect_ignore = ["test_calc_mail.py"]\n',
    "tests/test_calc_mail.py": imported,
  });
  box.write({ "calc.py": "", "scripts/test_send_mail.py": imported });
  for (const scope of ["full", "related"]) {
    box.config({ "commit-gate": { test: scope } });
    await assertCheck(box, "clean", "pytest: 1 of 1 ran and passed");
  }
  assert.equal(runs(), 0);
});

test("unittest starts only what its discovery reaches", async (box) => {
  const { test, runs } = marker(box);
  const tests = "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        pass\n";
  box.commit({ "tests/__init__.py": "", "tests/test_a.py": tests });
  box.write({ "scripts/test_mail.py": `${test.replace("test_marker", "send")}\n\nsend()\n` });
  box.config({ "commit-gate": { test: "related" } });
  await assertCheck(box, "clean", "unittest: no test ran");
  assert.equal(runs(), 0);
});

test("in the real client, an edit, a commit and a Stop run no test until tenter tests allow", async (box) => {
  const { test, runs } = marker(box);
  box.commit({ "test_a.py": test });
  await install(box, "--with", "related-tests");
  const day = (name) => [write(box.at(`${name}_test.py`), test), bash(COMMIT)];
  const { notices } = await converse(box, day("first"));
  assert.equal(runs(), 0);
  assert.equal(notices.filter((notice) => notice.includes("tenter tests allow")).length, 1);
  assert.equal(box.git("log", "-1", "--format=%s").trim(), "x");
  await lines(box, ["allow"]);
  assert.match((await converse(box, day("second"))).notices.join("\n"), /pytest: 3 of 3 ran and passed/);
  assert.ok(runs() > 0);
}, POSIX);

// The gates' side of running tests: what is refused, asked about, sent back and told.
import assert from "node:assert/strict";
import { PROMPT, shell, STOP } from "../../scripts/sandbox.ts";
import { assertSilent, pathWith, POSIX, test } from "../support/test.ts";

const ALL = "git add -A && git commit -m x";
const TESTS =
  "import shop\n\n\ndef test_price():\n    assert shop.price\n\n\ndef test_name():\n    assert shop.name\n";
const shop = (price, name = '"pen"') => ({ "shop.py": `price = ${price}\nname = ${name}\n` });
const commit = (box, command = ALL, options) =>
  box.hook("commit-gate", { ...shell(command), session_id: crypto.randomUUID() }, options);
const prompt = (box) => box.hook("stop-gate", PROMPT);
const stop = (box) => box.hook("stop-gate", STOP);

async function project(box, files) {
  box.commit({ "pyproject.toml": "[tool.ruff]\n", "test_shop.py": TESTS, ...shop(1), ...files });
  await box.tenter(["tests", "allow"]);
}

test("a test that the commit breaks refuses it, and one that was red before is only told to the person", async (box) => {
  await project(box, shop(1, '""'));
  box.write(shop(2, '""'));
  const { decision, context, notice } = await commit(box);
  assert.deepEqual([decision, context], [undefined, undefined]);
  assert.match(notice, /^Tenter: pytest: 1 was already failing \(\S*test_name\)\.$/);
  box.write(shop(0, '""'));
  const { reason } = await commit(box);
  assert.ok(reason.includes("test_price") && !reason.includes("test_name"), reason);
  box.write(shop(2, '""'));
  box.config({ "commit-gate": { baseline: false } });
  assert.match((await commit(box)).stderr, /test_name/);
});

test("at a stop the earlier tree is the turn's start, with the person's uncommitted work", async (box) => {
  await project(box);
  box.write(shop(1, '""'));
  await prompt(box);
  box.write(shop(2, '""'));
  const { context, notice } = await stop(box);
  assert.equal(context, undefined);
  assert.match(
    notice,
    /^Tenter: 1 file changed, \+1 -1\. pytest: 1 of 2 ran and passed, 1 was already failing/,
  );
});

test("an old failure that keeps tests from running is no pass: it is told, or asked about where demanded", async (box) => {
  await project(box, { "conftest.py": 'raise ConnectionError("The database is down")\n' });
  box.write(shop(2));
  const detected = await commit(box);
  assert.equal(detected.decision, undefined);
  assert.match(detected.notice, /could not check with pytest/);
  for (const section of [{ requireTests: true }, { test: ["pytest", "-p", "no:cacheprovider"] }]) {
    box.config({ "commit-gate": section });
    assert.equal((await commit(box)).decision, "ask");
  }
  box.commit();
  box.config({});
  box.commit();
  box.write({ "README.md": "Hello\n" });
  assert.equal((await commit(box)).decision, undefined);
});

test(
  "config's checks find the project's programs, and are compared with the earlier tree as a whole",
  async (box) => {
    box.script(".venv/bin/no-todos", "! grep -n TODO *.txt");
    box.script("node_modules/.bin/fine", "true");
    box.config({ "commit-gate": { checks: [["fine"], ["no-todos"]] } });
    box.commit({
      ".gitignore": ".venv\nnode_modules\n",
      ".venv/pyvenv.cfg": "",
      "list.txt": "Done\n",
      "a.py": "x = 1\n",
    });
    box.write({ "a.py": "x = 2\n" });
    assertSilent(await commit(box));
    box.write({ "list.txt": "TODO\n" });
    assert.match((await commit(box)).stderr, /no-todos failed:\n1:TODO/);
    box.commit();
    box.write({ "a.py": "x = 3\n" });
    assert.equal((await commit(box)).decision, "ask");
  },
  POSIX,
);

test("what config demands is enforced, and what is only detected is not", async (box) => {
  await project(box);
  box.write(shop(2));
  const missing = await commit(box, ALL, { env: pathWith(box, ["git"]) });
  assert.deepEqual([missing.decision, missing.notice], [undefined, missing.context]);
  assert.match(
    missing.context,
    /could not check shop\.py: ruff was not found[^]*could not check with pytest/,
  );

  const outcome = (section) => (box.config({ "commit-gate": section }), commit(box));
  for (
    const section of [{ checks: [["no-such-tool"]] }, { test: ["sleep", "600"], timeoutSeconds: 0.5 }, {
      test: "pytest",
    }]
  ) {
    assert.equal((await outcome(section)).decision, "ask");
  }
  assert.equal((await outcome({ typo: 1 })).decision, undefined);
  assertSilent(await outcome({ requireTests: true }));
  Deno.removeSync(box.at("test_shop.py"));
  assert.match((await outcome({ requireTests: true })).stderr, /No test covers this commit/);
  box.commit();
  box.write({ "README.md": "Hello\n" });
  assertSilent(await commit(box));
}, POSIX);

test("tests that pass only with code that stays out of the commit are not called clean", async (box) => {
  await project(box);
  box.write({
    "shop.py": "from helper import name, price\n\nprint(name, price)\n",
    "helper.py": "name = price = 1\n",
  });
  assert.match(
    (await commit(box, "git commit -am x")).context,
    /passed on the working tree, which differs from it in helper\.py/,
  );
  assertSilent(await commit(box));
});

test("a package.json that no longer parses refuses the commit", async (box) => {
  box.commit({ "package.json": '{"scripts": {"test": "exit 1"}}' });
  box.write({ "package.json": '{,"scripts": {"test": "exit 1"}}' });
  const { decision, reason } = await commit(box);
  assert.equal(decision, "deny");
  assert.match(reason, /package\.json:1:2/);
});

const HIDDEN = {
  skipped: [
    (box) => box.write({ "test_shop.py": `import pytest\n\n${TESTS}\n\npytestmark = pytest.mark.skip\n` }),
    /Tests skipped/,
  ],
  deleted: [(box) => Deno.removeSync(box.at("test_shop.py")), /Tests deleted: test_price/],
};

for (const [how, [hide, named]] of Object.entries(HIDDEN)) {
  test(`a failure is not cleared when its test is ${how}: Claude hears once more, then the person`, async (box) => {
    await project(box);
    await prompt(box);
    box.write(shop(0));
    assert.match((await stop(box)).context, /test_price/);
    hide(box);
    assert.match((await stop(box)).context, /test_price failed earlier in this turn, and .* That is no fix/);
    const { context, notice } = await stop(box);
    assert.equal(context, undefined);
    assert.match(notice, named);
    assert.match(notice, /Still failing/);
    assert.doesNotMatch(notice, /passed/);
  });
}

test("an error that holds a timestamp is sent back once", async (box) => {
  box.config({ "stop-gate": { checks: [["node", "check.js"]] } });
  await project(box, { "check.js": "" });
  await prompt(box);
  box.write({
    "shop.py": "import time\n\nraise ValueError(time.time_ns(), object())\n",
    "check.js": "console.log(new Date(), 'went wrong');\nprocess.exit(1);\n",
  });
  assert.match((await stop(box)).context, /went wrong[^]*ValueError/);
  const { context, notice } = await stop(box);
  assert.equal(context, undefined);
  assert.match(notice, /Still failing/);
});

test("without a baseline, a failure that a turn gave up on is not sent again by the next", async (box) => {
  box.config({ "stop-gate": { baseline: false } });
  await project(box);
  await prompt(box);
  box.write(shop(0));
  assert.match((await stop(box)).context, /test_price[^]*say so and stop/);
  assert.match((await stop(box)).notice, /Still failing/);
  await prompt(box);
  box.write(shop(0, '"ink"'));
  assert.equal((await stop(box)).context, undefined);
});

test("an edit, a stop, a commit and another stop cost one run, and the line says what ran", async (box) => {
  await project(box, { "conftest.py": `open(${JSON.stringify(`${box.top}/runs`)}, "a").write("x")\n` });
  const hooks = "checkpoint stop-gate";
  await box.hook(hooks, PROMPT);
  await box.hook(hooks, box.edit("shop.py", shop(2)["shop.py"]));
  assert.equal((await stop(box)).notice, "Tenter: 1 file changed, +1 -1. pytest: 2 of 2 ran and passed.");
  await box.hook(hooks, PROMPT);
  const call = { ...shell(ALL), tool_use_id: "commit" };
  await box.hook("checkpoint", call);
  assertSilent(await box.hook("commit-gate", call));
  box.commit();
  await box.hook(hooks, {
    ...call,
    hook_event_name: "PostToolUse",
    tool_response: { stdout: "", stderr: "" },
  });
  assertSilent(await stop(box));
  assert.equal(box.read(`${box.top}/runs`), "x");
});

test("tests that overrun at a stop are told to the person, and the turn ends", async (box) => {
  box.config({ "stop-gate": { timeoutSeconds: 0.5 } });
  await project(box);
  await prompt(box);
  box.write({ "shop.py": "import time\n\ntime.sleep(600)\n" });
  const { context, notice } = await stop(box);
  assert.equal(context, undefined);
  assert.match(
    notice,
    /pytest: not checked\.\n.*could not check with pytest: it did not finish within the limit of 0\.5 s/,
  );
});

test("with a baseline, breaking again what the person has repaired is sent back again", async (box) => {
  await project(box);
  for (const _ of ["first", "again"]) {
    await prompt(box);
    box.write(shop(0));
    assert.match((await stop(box)).context, /test_price/);
    assert.match((await stop(box)).notice, /Still failing/);
    box.write(shop(1));
  }
});

test("a link or an executable bit is a change that can break tests", async (box) => {
  box.script("run.sh", "true");
  Deno.symlinkSync("run.sh", box.at("link.sh"));
  await project(box, {
    "test_run.py": 'import os\n\n\ndef test_run():\n    assert os.system("./link.sh") == 0\n',
  });
  const changes = [
    () => Deno.chmodSync(box.at("run.sh"), 0o644),
    () => Deno.removeSync(box.at("link.sh")),
    () => box.run(["ln", "-sf", "nowhere", "link.sh"]),
    () => box.run(["ln", "-sf", "nowhere", "run.sh"]),
  ];
  for (const change of changes) {
    await prompt(box);
    await change();
    assert.match((await stop(box)).context ?? "", /test_run/, `${change}`);
    assert.match((await commit(box)).reason ?? "", /test_run/, `${change}`);
    box.git("add", "-A");
    assert.equal((await box.tenter(["check", "--staged"])).code, 1, `${change}`);
    box.git("reset", "-q", "--hard");
    await stop(box);
  }
}, POSIX);

test("a pytest that ends well before it has collected a test has not passed", async (box) => {
  await project(box);
  await prompt(box);
  box.write({ "conftest.py": "import os\n\nos._exit(0)\n" });
  assert.match((await stop(box)).notice, /pytest: no test ran\.$/);
});

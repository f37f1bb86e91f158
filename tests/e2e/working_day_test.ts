import assert from "node:assert/strict";
import { bash, converse, edit, install, read, timesTold, write } from "../support/client.ts";
import { POSIX, snapshot, test } from "../support/test.ts";

const PROJECT = {
  "pyproject.toml": "[tool.ruff]\n",
  "shop.py": "def total(prices):\n    return sum(prices)\n",
  "test_shop.py": "from shop import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n",
};

test("a working day with everything installed: each hook's text arrives exactly once", async (box) => {
  box.config({ notify: { minSeconds: 0, route: "bell" } });
  box.commit(PROJECT);
  await install(box, "--with", "related-tests");
  await box.tenter(["tests", "allow"]);
  const shop = box.at("shop.py");
  const { received, notices, replies } = await converse(box, [
    write(box.at("tax.py"), "RATE=rte\n"),
    read(box.at("tax.py")),
    edit(box.at("tax.py"), "rte", "0.2"),
    read(shop),
    edit(shop, "sum(prices)", "max(prices)"),
    bash("git reset --hard"),
    bash("git add -A && git commit -qm 'Add tax'"),
    bash("git log --oneline | wc -l | sed 's/ *//; s/^/commits: /'"),
    edit(shop, "max(prices)", "sum(prices, 0)"),
    bash("git add -A && git commit -qm 'Add tax'"),
    bash("cat > report.py <<'EOF'\nprint(totl)\nEOF"),
    { text: "Finished." },
    bash("echo 'print(1)' > report.py"),
    { text: "Fixed." },
  ]);
  const texts = [
    "Git: branch main",
    "tax.py:1:8: F821",
    "After the edit of shop.py, pytest failed",
    "[git.discard]",
    "Tenter refused the commit",
    "commits: 1",
    "Tenter found problems",
  ];
  assert.deepEqual(texts.map((text) => [text, timesTold(received, text)]), texts.map((text) => [text, 1]));
  // Once after the command that wrote it, and once when the turn was about to end without a fix.
  assert.equal(timesTold(received, "report.py:1:7: F821"), 2);
  assert.match(received[7], /test_shop\.py::test_total/);
  assert.equal(box.git("log", "--format=%s"), "Add tax\nA commit\n");
  assert.deepEqual(notices, ["Tenter: 3 files changed, +3 -1. pytest: 1 of 1 ran and passed."]);
  assert.equal(replies.filter(({ stdout }) => stdout.includes("terminalSequence")).length, 1);
  assert.deepEqual(snapshot(`${box.home}/.local/state/tenter/conversations`), {});
}, POSIX);

test("a model that never fixes a finding still ends its turn, and the person is told", async (box) => {
  await install(box);
  const { received, notices } = await converse(box, [bash("cat > a.py <<'EOF'\nprint(totl)\nEOF")]);
  assert.deepEqual([received.length, timesTold(received, "Tenter found problems")], [3, 1]);
  assert.match(notices.join(), /Still failing:\na\.py:1:7: F821/);
}, POSIX);

test(
  "the commit gate starts once for a commit through Bash or Monitor, and not for other commands",
  async (box) => {
    box.write({ "a.py": "print(totl)\n" });
    await install(box, "--without", "bash-guard", "--without", "checkpoint");
    const monitor = {
      name: "Monitor",
      input: { command: "git add . && git -C . commit -m x", description: "A test", timeout_ms: 3000 },
    };
    const { received, replies } = await converse(box, [
      bash("ls"),
      monitor,
      bash("git add . && bash -c 'git commit -m x'"),
    ]);
    assert.equal(timesTold(received, "a.py:1:7: F821"), 2);
    assert.equal(replies.filter(({ hook_event }) => hook_event === "PreToolUse").length, 2);
  },
  POSIX,
);

test("an edit, a commit and a stop run no test until the person allows it", async (box) => {
  const marks = `\n\ndef test_marks():\n    open(${JSON.stringify(`${box.top}/marker`)}, "w").close()\n`;
  box.commit({ ...PROJECT, "test_shop.py": PROJECT["test_shop.py"] + marks });
  await install(box, "--with", "related-tests");
  const shop = box.at("shop.py");
  const work = (from, to) =>
    converse(box, [read(shop), edit(shop, from, to), bash("git commit -qam 'Edit the shop'")]);
  const { notices } = await work("sum(prices)", "sum(prices, 0)");
  assert.equal(box.git("log", "--format=%s"), "Edit the shop\nA commit\n");
  assert.equal(notices.filter((notice) => notice.includes("tenter tests allow")).length, 1);
  assert.ok(!box.exists("../marker"));
  await box.tenter(["tests", "allow"]);
  await work("sum(prices, 0)", "sum(prices)");
  assert.ok(box.exists("../marker"));
}, POSIX);

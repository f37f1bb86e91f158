import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";
import { conversationIn, RELEASED_SETTINGS } from "../support/conversation.ts";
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
  await prompt(box);
  const calls = ["git", "ruff", "pytest"].map((name) => spyOn(box, name));
  assertSilent(await stop(box));
  assert.deepEqual(calls.map((notes) => notes().length), [1, 0, 0]);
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

test("outside git it checks every file that changed", async (box) => {
  box.write({ "a.py": "x = old\n" });
  await prompt(box);
  await edit(box, "a.py", "x = old\ny = new\n");
  box.write({ "b.py": "x = shell\n" });
  assert.deepEqual(findings(await stop(box)), [
    "a.py:2:5: F821 Undefined name `new`",
    "b.py:1:5: F821 Undefined name `shell`",
  ]);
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
    "web/eslint.config.mjs": 'export default [{ rules: { "no-unused-vars": "error" } }];',
    "api/a.txt": "",
  });
  await prompt(box);
  assertSilent(await box.hook("format stop-gate", box.edit("web/a.js", 'import b from "./b.js";\n')));
  assert.match((await stop(box, { cwd: box.at("api") })).context, /web\/a\.js:1:8: no-unused-vars/);
}, POSIX);

const ALL_HOOKS = Object.fromEntries(
  ["prompt", "afterShell", "afterEdit"].map((event) => [event, "checkpoint stop-gate"]),
);

test(
  "what the person changes during a turn is not sent to Claude, in Claude's own file either",
  async (box) => {
    box.commit({ ...RUFF, "shared.py": "import os\n\nprint(os)\n" });
    const claude = conversationIn(box, { hooks: ALL_HOOKS });
    await claude.prompt();
    await claude.write("shared.py", "import os\n\nprint(os)\nprint(claudes)\n");
    box.write({ "theirs.py": "x = theirs\n", "shared.py": "print(os)\nprint(claudes)\nprint( theirs )\n" });
    await claude.run("echo 'y = shell' > new.py");
    const answer = await claude.stop();
    assert.deepEqual(findings(answer), [
      "new.py:1:5: F821 Undefined name `shell`",
      "shared.py:2:7: F821 Undefined name `claudes`",
    ]);
    assert.doesNotMatch(answer.context, /leave it alone/);
  },
  POSIX,
);

for (
  const [wiring, hooks] of Object.entries({
    "every hook": ALL_HOOKS,
    "the last release's settings": RELEASED_SETTINGS,
  })
) {
  test(`with ${wiring}, a turn that never reached its stop is checked with the next, and only then`, async (box) => {
    box.commit(RUFF);
    const claude = conversationIn(box, { hooks });
    await claude.prompt();
    await claude.write("a.py", "x = totl\n");
    await claude.prompt({ prompt: "continue" });
    assert.deepEqual(findings(await claude.stop()), ["a.py:1:5: F821 Undefined name `totl`"]);
    assert.match((await claude.stop()).notice, /Still failing/);
    await claude.prompt();
    assertSilent(await claude.stop());
  });

  test(
    `with ${wiring}, what Claude wrote and committed past the commit gate is still checked`,
    async (box) => {
      box.commit(RUFF);
      box.git("config", "alias.save", "!git add -A && git commit -qm saved");
      const claude = conversationIn(box, { hooks });
      await claude.prompt();
      await claude.write("a.py", "x = edited\n");
      await claude.run("echo 'y = echoed' > b.py && git save");
      assert.deepEqual(findings(await claude.stop()), [
        "a.py:1:5: F821 Undefined name `edited`",
        "b.py:1:5: F821 Undefined name `echoed`",
      ]);
    },
    POSIX,
  );
}

test("a running subagent's work is left to its own stop", async (box) => {
  box.commit(RUFF);
  const claude = conversationIn(box, { hooks: ALL_HOOKS });
  const subagent = conversationIn(box, { hooks: ALL_HOOKS, agent_id: "a1" });
  await claude.prompt();
  await claude.write("parent.py", "x = 1\n");
  await subagent.write("half.py", "x = (\n");
  const waiting = await claude.stop({ background_tasks: [{ id: "a1", type: "subagent" }] });
  assert.deepEqual([waiting.context, waiting.notice], [undefined, "Tenter: 1 file changed, +1 -0."]);
  await subagent.write("half.py", "x = totl\n");
  const stopped = await subagent.stop({ hook_event_name: "SubagentStop" });
  assert.deepEqual(findings(stopped), ["half.py:1:5: F821 Undefined name `totl`"]);
});

test("a subagent in a worktree of its own is checked there, and not again with its parent", async (box) => {
  box.commit({ ...RUFF, ".gitignore": ".claude/worktrees\n" });
  const claude = conversationIn(box, { hooks: ALL_HOOKS });
  await claude.prompt();
  box.git("worktree", "add", "-q", ".claude/worktrees/agent-a1");
  const cwd = box.at(".claude/worktrees/agent-a1");
  const subagent = conversationIn(box, { hooks: ALL_HOOKS, agent_id: "a1", cwd });
  await subagent.write(`${cwd}/a.py`, "x = totl\n");
  const stop = () => subagent.stop({ hook_event_name: "SubagentStop" });
  assert.deepEqual(findings(await stop()), ["a.py:1:5: F821 Undefined name `totl`"]);
  assert.match((await stop()).notice, /Still failing/);
  assertSilent(await claude.stop());
});

test("files that git ignores are not checked", async (box) => {
  box.commit({ ...RUFF, ".gitignore": "scratch.py\nbuild/\n" });
  await prompt(box);
  for (const path of ["scratch.py", "build/a.py"]) await edit(box, path, "x = totl\n");
  assertSilent(await stop(box));
});

test("a large data file that was reordered costs no finding, and its lines are counted", async (box) => {
  const rows = Array.from({ length: 20_000 }, (_, i) => `${i},row ${i}\n`);
  box.commit({ ...RUFF, "data.csv": rows.join("") });
  await prompt(box);
  box.write({ "data.csv": `${rows.reverse().join("")}last,row\n`, "a.py": "x = totl\n" });
  assert.deepEqual(findings(await stop(box)), ["a.py:1:5: F821 Undefined name `totl`"]);
  assert.match((await stop(box)).notice, /^Tenter: 2 files changed, \+2 -0\.\n/);
});

test("the gate's own message, which an agent hands back as a prompt, starts no new turn", async (box) => {
  const gemini = async (hook_event_name, fields) => {
    const input = box.event({ hook_event_name, timestamp: "2027-01-02T10:00:00Z", ...fields });
    return JSON.parse((await box.tenter(["stop-gate", "--agent=gemini"], { input })).stdout || "{}");
  };
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  await gemini("BeforeAgent", { prompt: "Go on" });
  box.write({ "a.py": "x = typo\n" });
  const { reason } = await gemini("AfterAgent");
  assert.match(reason, /F821/);

  await gemini("BeforeAgent", { prompt: reason });
  box.write({ "a.py": "x = typo\ny = 2\n" });
  const last = await gemini("AfterAgent", { stop_hook_active: true });
  assert.equal(last.reason, undefined);
  assert.match(last.systemMessage, /1 file changed, \+2 -1\.\nStill failing:\na\.py:1:5: F821/);
});

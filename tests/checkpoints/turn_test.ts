import assert from "node:assert/strict";
import { isChanged } from "../../lib/checkpoints/turn_files.ts";
import { conversationIn, RELEASED_SETTINGS } from "../support/conversation.ts";
import { POSIX, test } from "../support/test.ts";

const RUFF = { "ruff.toml": 'lint.select = ["F"]\n' };
const HOOKS = { prompt: "checkpoint stop-gate" };

/** The undefined names that the stop gate sends back. */
const sentBack = ({ context = "" }) =>
  Array.from(context.matchAll(/Undefined name `(\w+)`/g), ([, name]) => name).sort();

test("Claude's changes and those of unknown authors come back, and the person's do not", async (box) => {
  box.commit({ ...RUFF, "shared.py": "" });
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  box.write({ "shared.py": "a = persons_first\n", "theirs.py": "x = persons\n" });
  await claude.run("echo 'b = claudes' >> shared.py");
  await claude.opaque(() => box.write({ "slow.py": "x = unknown\n" }), { duration_ms: 60_000 });
  box.write({ "shared.py": `${box.read("shared.py")}c = persons_last\n` });
  await claude.begin("./no-event-follows");
  box.write({ "unseen.py": "x = unseen\n" });
  assert.deepEqual(sentBack(await claude.stop()), ["claudes", "unknown", "unseen"]);
}, POSIX);

test("what changes while a background command or another conversation runs is checked", async (box) => {
  box.commit(RUFF);
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  await conversationIn(box, { session_id: "other" }).write("other.py", "x = others\n");
  box.write({ "theirs.py": "x = persons\n" });
  await (await claude.begin("./server"))({
    tool_response: { stdout: "", stderr: "", backgroundTaskId: "t" },
  });
  box.write({ "late.py": "x = background\n" });
  assert.deepEqual(sentBack(await claude.stop()), ["background", "others"]);
});

for (const [settings, hooks] of [["today's", HOOKS], ["the last release's", RELEASED_SETTINGS]]) {
  test(`with ${settings} settings, what a checkout or a merge brings is nobody's`, async (box) => {
    box.commit({ ...RUFF, "a.py": "x = 1\n" });
    for (const branch of ["topic", "more"]) {
      box.git("checkout", "-qb", branch, "main");
      box.commit({ [`${branch}.py`]: `x = ${branch}s\n`, ...branch === "topic" && { "a.py": "x = in_a\n" } });
    }
    box.git("checkout", "-q", "main");
    const claude = conversationIn(box, { hooks });
    await claude.prompt();
    await claude.run("git checkout -q topic && echo 'y = claudes' >> a.py");
    await claude.run("git stash -q && git merge -q --no-ff --no-commit more 2>&1 && git stash pop -q");
    assert.deepEqual(sentBack(await claude.stop()), ["claudes"]);
  }, POSIX);

  test(`with ${settings} settings, what was committed and what never reached a stop is checked`, async (box) => {
    box.commit(RUFF);
    const claude = conversationIn(box, { hooks });
    await claude.prompt();
    await claude.write("a.py", "x = first\n");
    await claude.prompt();
    await claude.opaque(() => box.commit({ "b.py": "x = second\n" }));
    assert.deepEqual(sentBack(await claude.stop()), ["first", "second"]);
    await claude.stop();
    await claude.prompt();
    await claude.write("c.py", "x = third\n");
    assert.deepEqual(sentBack(await claude.stop()), ["third"]);
  });
}

test("a call whose hook was killed does not pass for the person", async (box) => {
  box.commit(RUFF);
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  const end = await claude.begin("./tool");
  await box.run(["sh", "-c", 'rm "$HOME"/.local/state/tenter/checkpoints/v1/projects/*/calls/*.before']);
  box.write({ "a.py": "x = unrecorded\n" });
  await end();
  assert.deepEqual(sentBack(await claude.stop()), ["unrecorded"]);
}, POSIX);

test("a subagent answers for its own work, in its own worktree too", async (box) => {
  box.commit(RUFF);
  const tree = box.at(".claude/worktrees/agent-b");
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  box.git("worktree", "add", "-q", tree);
  const here = conversationIn(box, { agent_id: "a" });
  const apart = conversationIn(box, { agent_id: "b", cwd: tree });
  const end = await claude.begin("./tool");
  await here.write("a.py", "x = subagents\n");
  await apart.run("echo 'x = worktrees' > b.py");
  box.write({ "own.py": "x = parents\n" });
  await end();
  const background_tasks = ["a", "b"].map((id) => ({ id, type: "subagent", status: "running" }));
  assert.deepEqual(sentBack(await claude.stop({ background_tasks })), ["parents"]);
  assert.deepEqual(sentBack(await here.stop({ hook_event_name: "SubagentStop" })), ["subagents"]);
  assert.deepEqual(sentBack(await apart.stop({ hook_event_name: "SubagentStop" })), ["worktrees"]);
}, POSIX);

test("a stash is its author's, also when it is applied in a later turn", async (box) => {
  box.commit({ ...RUFF, "theirs.py": "x = old\n" });
  box.write({ "theirs.py": "x = persons\n", "untracked.py": "x = persons_too\n" });
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  await claude.write("own.py", "x = claudes\n");
  await claude.run("git stash -qu");
  assert.deepEqual(sentBack(await claude.stop()), []);
  await claude.prompt();
  await claude.run("git stash pop -q");
  assert.deepEqual(sentBack(await claude.stop()), ["claudes"]);
}, POSIX);

test("a step that was pruned during its turn does not pass for the person's", async (box) => {
  box.commit(RUFF);
  box.config({ checkpoint: { maxMegabytes: 0.1 } });
  const claude = conversationIn(box, { hooks: HOOKS });
  await claude.prompt();
  await claude.opaque(() => box.write({ "a.py": "x = pruned\n", "large.bin": "x".repeat(200_000) }));
  assert.match((await box.tenter(["undo"])).stdout, /^No step/);
  assert.deepEqual(sentBack(await claude.stop()), ["pruned"]);
});

for (const git of [true, false]) {
  test(
    `a change in a crowded folder is said to be unchecked, ${git ? "with" : "without"} git`,
    async (box) => {
      box.write(RUFF);
      for (let index = 0; index < 1_010; index++) {
        box.write({ [`data/${index}.py`]: "" });
        Deno.utimeSync(box.at(`data/${index}.py`), 1, 1);
      }
      const claude = conversationIn(box, { hooks: HOOKS });
      await claude.prompt();
      await claude.write("data/named.py", "x = 1\n");
      assert.doesNotMatch((await claude.stop()).stdout, /could not check/);
      await claude.prompt();
      await claude.opaque(() => box.write({ "data/7.py": "x = unseen\n" }));
      assert.match((await claude.stop()).notice, /could not check all of this turn: .* files in data /);
    },
    { git },
  );
}

test("of a file's mode, only the right to run it makes a change", () => {
  const withMode = (mode) => ({ type: "file", size: 1, id: "same", mode });
  const changes = (mode) => isChanged({ befores: [withMode(0o755)], after: withMode(mode) });
  assert.deepEqual([0o644, 0o700].map(changes), [true, false]);
}, POSIX);

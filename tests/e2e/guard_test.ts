import assert from "node:assert/strict";
import { bash, CAN_BYPASS, converse, install, read, timesTold } from "../support/client.ts";
import { test } from "../support/test.ts";

for (const mode of ["acceptEdits", "bypassPermissions"]) {
  test(`in ${mode} mode a refused call does not run, and the model is told why`, async (box) => {
    box.commit({ "a.txt": "committed\n" });
    box.write({ "a.txt": "only copy\n", ".env": "KEY=hunter2\n" });
    await install(box);
    const monitor = {
      name: "Monitor",
      input: { command: "rm a.txt", description: "A test", timeout_ms: 3000 },
    };
    const turns = [
      bash("touch ran && rm -rf .git"),
      bash("git checkout -- a.txt"),
      monitor,
      read(box.at(".env")),
      bash("touch harmless"),
    ];
    const { received } = await converse(box, turns, { mode });
    assert.match(received[1], /\[delete\.git\].*None of the command ran/);
    assert.match(received[2], /\[git\.discard\].*a\.txt has uncommitted changes/);
    assert.match(received[3], /\[files\.uncommitted\]/);
    assert.match(received[4], /\[secret\.read\]/);
    assert.equal(timesTold(received, "hunter2"), 0);
    assert.deepEqual(
      [box.exists("ran"), box.exists(".git/HEAD"), box.read("a.txt"), box.exists("harmless")],
      [false, true, "only copy\n", true],
    );
  }, { posix: true, ignore: mode === "bypassPermissions" && !CAN_BYPASS });
}

test("a command inside a skill is judged like any other", async (box) => {
  const skill = (command) => `---\ndescription: A test\nallowed-tools: Bash\n---\n\n!\`${command}\`\n`;
  box.commit({
    "a.txt": "committed\n",
    ".claude/skills/reset/SKILL.md": skill("git reset --hard"),
    ".claude/skills/mark/SKILL.md": skill("touch harmless"),
  });
  box.write({ "a.txt": "only copy\n" });
  await install(box);
  const turns = ["reset", "mark"].map((skill) => ({ name: "Skill", input: { skill } }));
  const { received } = await converse(box, turns, { flags: ["--allowedTools", "Skill"] });
  assert.match(received[1], /\[git\.discard\].*a\.txt has uncommitted changes/);
  assert.deepEqual([box.read("a.txt"), box.exists("harmless")], ["only copy\n", true]);
}, { posix: true });

test("Claude cleans up after itself unasked, and cannot give consent for tests", async (box) => {
  box.commit({ "a.txt": "committed\n" });
  await install(box);
  const turns = [
    bash("sed -i.bak s/committed/edited/ a.txt && echo try > probe.txt"),
    bash("rm a.txt.bak probe.txt && git checkout -- a.txt"),
    bash("tenter tests allow"),
  ];
  const { received } = await converse(box, turns);
  assert.equal(box.git("status", "--short", "--", "*.txt*"), "");
  assert.match(received[3], /\[self\.consent\]/);
}, { posix: true });

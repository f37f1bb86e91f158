import assert from "node:assert/strict";
import { conversationIn, RELEASED_SETTINGS } from "../support/conversation.ts";
import { POSIX, test } from "../support/test.ts";

const LONG = { duration_ms: 5_000 };

async function assertVerdicts(claude, expected) {
  const verdicts = {};
  for (const command of Object.keys(expected)) verdicts[command] = await claude.verdict(command);
  assert.deepEqual(verdicts, expected);
}

test(
  "Claude's are an edit, a named file and what a short call made, but not what a long one did",
  async (box) => {
    box.commit({ "clean.txt": "1\n" });
    const claude = conversationIn(box);
    await claude.write("edited.txt", "e\n");
    await claude.run("date > named.txt", LONG);
    await claude.opaque(() => box.write({ "migrations/0002.py": "m\n", "clean.txt": "2\n" }));
    await claude.opaque(() => box.write({ "slow.txt": "s\n" }), LONG);
    box.write({ "between.txt": "b\n" });
    await assertVerdicts(claude, {
      "rm edited.txt named.txt migrations/0002.py": "pass",
      "rm -r migrations": "pass",
      "git checkout -- clean.txt": "pass",
      "rm slow.txt": "ask",
      "rm between.txt": "ask",
      "git checkout .": "ask",
    });
    await assertVerdicts(conversationIn(box, { session_id: "another" }), { "rm edited.txt": "ask" });
  },
  POSIX,
);

test("a short call proves nothing while a background command or another conversation runs", async (box) => {
  const claude = conversationIn(box);
  const endOther = await conversationIn(box, { session_id: "other" }).begin("./theirs");
  await claude.opaque(() => box.write({ "first.txt": "1\n" }));
  await endOther();
  await claude.opaque(() => box.write({ "second.txt": "2\n" }));
  await (await claude.begin("./server"))({
    tool_response: { stdout: "", stderr: "", backgroundTaskId: "t" },
  });
  await claude.opaque(() => box.write({ "third.txt": "3\n" }));
  await claude.run("echo 4 > fourth.txt");
  await assertVerdicts(claude, {
    "rm first.txt": "ask",
    "rm second.txt": "pass",
    "rm third.txt": "ask",
    "rm fourth.txt": "pass",
  });
}, POSIX);

test("the person's work stays theirs wherever a call takes it", async (box) => {
  const names = ["edited", "moved", "copied", "joined", "stashed", "renamed", "patched", "parked"];
  box.commit({ "stashed.txt": "committed\n", "patched.txt": "committed\n" });
  box.write(Object.fromEntries(names.map((name) => [`${name}.txt`, `the person's ${name}\n`])));
  const claude = conversationIn(box);
  await claude.write("edited.txt", "the person's edited\nand Claude's\n");
  await claude.run("mv moved.txt a.txt && echo more >> a.txt");
  await claude.run("cp copied.txt b.txt");
  await claude.run("cat joined.txt copied.txt | sort > c.txt");
  await claude.run("git stash push -q stashed.txt");
  await claude.run("git stash pop -q");
  await claude.opaque(() => {
    Deno.removeSync(box.at("renamed.txt"));
    box.write({ "d.txt": "the person's renamed, and changed\n" });
  });
  await claude.run("git diff patched.txt > e.patch && git checkout -q patched.txt");
  await claude.run("git apply e.patch");
  await claude.run(`mv parked.txt ${box.top}/tmp/p.txt`);
  await claude.run(`echo more >> ${box.top}/tmp/p.txt`);
  await assertVerdicts(claude, { [`rm ${box.top}/tmp/p.txt`]: "ask" });
  await claude.run(`mv ${box.top}/tmp/p.txt f.txt`);
  const theirs = [
    "edited.txt",
    "a.txt",
    "b.txt",
    "c.txt",
    "stashed.txt",
    "d.txt",
    "e.patch",
    "patched.txt",
    "f.txt",
  ];
  await assertVerdicts(claude, Object.fromEntries(theirs.map((path) => [`rm ${path}`, "ask"])));
}, POSIX);

test("a copy in a temporary folder may go until it is the only one", async (box) => {
  box.commit({ "a.txt": "committed\n" });
  box.write({ "a.txt": "the person's\n" });
  const claude = conversationIn(box);
  const copy = `${box.top}/tmp/a.txt`;
  await claude.run(`cp a.txt ${copy}`);
  await claude.run("echo more >> a.txt");
  assert.equal(await claude.verdict(`rm ${copy}`), "pass");
  await claude.run("git checkout -q a.txt");
  assert.equal(await claude.verdict(`rm ${copy}`), "ask");
  await claude.run(`cp ${copy} a.txt`);
  assert.equal(await claude.verdict(`rm ${copy}`), "pass");
}, POSIX);

test("Claude's file is the person's once they change it, and Claude's again once they commit it", async (box) => {
  const claude = conversationIn(box);
  await claude.write("a.txt", "Claude's\n");
  box.write({ "a.txt": "Claude's, and the person's\n" });
  await claude.write("a.txt", "both, edited\n");
  assert.equal(await claude.verdict("rm a.txt"), "ask");
  box.commit();
  await claude.write("a.txt", "edited again\n");
  assert.equal(await claude.verdict("git checkout -- a.txt"), "pass");
});

test("work that a reset takes out of its commit is not Claude's for being under an edit", async (box) => {
  box.commit({ "a.txt": "first\n" });
  box.commit({ "a.txt": "the person's\n" });
  const claude = conversationIn(box);
  await claude.write("a.txt", "the person's\nand Claude's\n");
  await claude.run("git reset -q HEAD~1");
  assert.equal(await claude.verdict("git checkout -- a.txt"), "ask");
}, POSIX);

test("the backup that sed leaves may go while the edited file is there", async (box) => {
  box.commit({ "clean.txt": "a\n" });
  box.write({ "one.txt": "a 1\n", "two.txt": "a 2\n" });
  const claude = conversationIn(box);
  await claude.run("sed -i.bak s/a/b/ clean.txt one.txt two.txt");
  Deno.removeSync(box.at("two.txt"));
  await assertVerdicts(claude, {
    "rm clean.txt.bak one.txt.bak": "pass",
    "rm two.txt.bak": "ask",
    "rm one.txt": "ask",
  });
  assert.equal((await claude.run("rm one.txt.bak")).stdout, "");
}, POSIX);

test("Claude may drop a stash that it made, once that is applied", async (box) => {
  box.commit({ "a.txt": "committed\n" });
  const claude = conversationIn(box);
  await claude.write("a.txt", "Claude's\n");
  await claude.write("new.txt", "new\n");
  await claude.run("git stash -qu");
  assert.equal(await claude.verdict("git stash drop"), "ask");
  await claude.run("git stash apply -q");
  await claude.write("a.txt", "Claude's, continued\n");
  assert.equal(await claude.verdict("git stash drop"), "pass");
  box.git("stash", "-q");
  box.git("stash", "apply", "-q");
  assert.equal(await claude.verdict("git stash drop"), "ask");
}, POSIX);

test("Tenter's own formatting leaves a file Claude's, and is undone with its step", async (box) => {
  const hooks = { afterShell: "checkpoint ruff-fix-report", afterEdit: "checkpoint ruff-fix-report" };
  const claude = conversationIn(box, { hooks });
  await claude.write("a.py", "x=1\n");
  await claude.run("echo y=2 > b.py");
  assert.deepEqual([box.read("a.py"), box.read("b.py")], ["x = 1\n", "y = 2\n"]);
  assert.equal(await claude.verdict("rm a.py b.py"), "pass");
  assert.match((await box.tenter(["undo", "last"])).stdout, /deleted {2}b\.py\n/);
}, POSIX);

for (const [settings, hooks] of [["today's", {}], ["the last release's", RELEASED_SETTINGS]]) {
  test(`with ${settings} settings, a write that did not happen claims nothing`, async (box) => {
    const claude = conversationIn(box, { hooks });
    await claude.prompt();
    await claude.run("true || echo failed > notes.md");
    box.write({ "notes.md": "the person's\n" });
    await claude.run("date > out.txt");
    await claude.write("own.txt", "x\n");
    await assertVerdicts(claude, { "rm notes.md": "ask", "rm out.txt own.txt": "pass" });
  }, POSIX);
}

test("a call that was declined claims nothing", async (box) => {
  box.commit({ "a.txt": "a\n" });
  const claude = conversationIn(box);
  await claude.begin("sed -i s/a/b/ a.txt");
  box.write({ "a.txt": "the person's\n" });
  assert.equal(await claude.verdict("git checkout -- a.txt"), "ask");
});

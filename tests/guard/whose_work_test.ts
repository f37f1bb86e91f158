// Calls really happen here, between their events. Commands that are only judged are never run.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { conversationIn, RELEASED_SETTINGS } from "../support/conversation.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { POSIX, test } from "../support/test.ts";

async function started(box, hooks) {
  const claude = conversationIn(box, { hooks });
  await claude.prompt();
  return claude;
}

for (const [wiring, hooks] of [["checkpoints", {}], ["the last release's settings", RELEASED_SETTINGS]]) {
  test(`with ${wiring}, Claude may delete its own files by name and replace them`, async (box) => {
    box.commit({ "a.txt": "1\n" });
    const claude = await started(box, hooks);
    await claude.write("tmp.py", "x\n");
    await claude.write(`${box.home}/plan.md`, "x\n");
    await claude.run("mkdir out && echo hi > out/log.txt && echo A=1 > .env");
    await assertDecisions(box, {
      "rm tmp.py out/log.txt": "pass",
      "rm -r out": "pass",
      "rm ~/plan.md": "pass",
      "git clean -f tmp.py": "pass",
      "echo new > tmp.py": "pass",
      "echo A=2 > .env": "pass",
      ": > tmp.py": "ask",
      "sort tmp.py > tmp.py": "ask",
      "rm *.py": "ask",
      "git clean -f *.py": "ask",
      "git clean -fd": "ask",
    });
    assert.equal(
      (await box.hook("bash-guard", { ...shell("rm tmp.py"), session_id: "another" })).decision,
      "ask",
    );
    await claude.prompt();
    box.write({ "out/theirs.txt": "x\n", "tmp.py": "the person's\n", ".env": "A=filled-in\n" });
    await assertDecisions(box, { "rm -r out": "ask", "rm tmp.py": "ask", "echo A=2 > .env": "ask" });
  }, POSIX);

  test(
    `with ${wiring}, a file that was committed when Claude first touched it may get new content`,
    async (box) => {
      box.commit({ "clean.py": "1\n", "sed.py": "1\n", "theirs.py": "1\n" });
      box.write({ "theirs.py": "the person's\n" });
      const claude = await started(box, hooks);
      await claude.write("clean.py", "2\n");
      await claude.write("theirs.py", "the person's, and more\n");
      await claude.run("sed -i.bak s/1/2/ sed.py");
      await claude.run("git commit -qm Claude clean.py");
      await claude.write("clean.py", "3\n");
      await assertDecisions(box, {
        "echo 4 > clean.py": "pass",
        "echo 4 > sed.py": "pass",
        "echo 4 > theirs.py": "ask",
      });
    },
    POSIX,
  );

  test(
    `with ${wiring}, the person's file stays theirs under a new name and in a temporary folder`,
    async (box) => {
      box.commit({ "clean.txt": "committed\n" });
      box.write({ "notes.txt": "notes\n", "drafts/a.md": "a\n", "back.txt": "back\n", "b.txt": "b\n" });
      const aside = `${box.top}/tmp/aside`;
      const claude = await started(box, hooks);
      await claude.run("mkdir out && mv b.txt c.txt && mv c.txt out/d.txt");
      await claude.run(`mkdir ${aside} && mv notes.txt drafts back.txt clean.txt ${aside}`);
      await claude.run(`cp ${aside}/back.txt . && echo x > ${aside}/other.txt`);
      const { reason } = await box.hook("bash-guard", shell(`rm ${aside}/notes.txt`));
      assert.match(reason, /^Tenter \[files\.uncommitted\] .* holds the only copy of notes\.txt\./);
      await assertDecisions(box, {
        "rm out/d.txt": "ask",
        "rm -r out": "ask",
        [`rm -r ${aside}`]: "ask",
        [`find ${aside} -name '*.md' -delete`]: "ask",
        [`echo x > ${aside}/notes.txt`]: "ask",
        [`cd ${aside} && rm clean.txt back.txt other.txt`]: "pass",
      });
      await claude.run(`mv ${aside}/notes.txt ${box.top}/tmp/further.txt`);
      await assertDecisions(box, { [`rm ${box.top}/tmp/further.txt`]: "ask" });
    },
    POSIX,
  );
}

test("moved work is free to go only when its very content is back", async (box) => {
  const big = "a".repeat(5_000_000);
  box.write({ "drafts/a.md": "a\n", "drafts/b.md": "b\n", "big.db": big, "linked/c.md": "c\n" });
  await (await started(box)).run('mv drafts big.db linked "$TMPDIR"');
  box.write({ "drafts/a.md": "a\n", "big.db": big.replace(/a$/, "b") });
  Deno.symlinkSync(`${box.top}/tmp/linked`, box.at("linked"));
  await assertDecisions(box, {
    "rm -r $TMPDIR/drafts": "ask",
    "rm $TMPDIR/big.db": "ask",
    "rm -r $TMPDIR/linked": "ask",
    "rm $TMPDIR/drafts/a.md": "pass",
  });
  box.write({ "drafts/b.md": "b\n", "big.db": big });
  await assertDecisions(box, { "rm -r $TMPDIR/drafts $TMPDIR/big.db": "pass" });
}, POSIX);

test("Claude may clean up and revert its own work by name, but not wholesale", async (box) => {
  box.commit({ "src/app.py": "1\n", "src/other.py": "1\n", "theirs.py": "1\n" });
  box.write({ "theirs.py": "the person's 1\n" });
  const claude = await started(box);
  await claude.run("sed -i.bak s/1/2/ src/app.py theirs.py");
  await claude.opaque(() => box.write({ "migrations/0002_auto.py": "generated\n" }));
  await assertDecisions(box, {
    "rm src/app.py.bak theirs.py.bak": "pass",
    "rm migrations/0002_auto.py": "pass",
    "git checkout -- src/app.py": "pass",
    "git restore --source=HEAD --staged --worktree src/app.py": "pass",
    "git checkout -- src": "pass",
    "rm -r src": "pass",
    'git checkout -- "$PWD/src" "$PWD"': "ask",
    "git checkout -- src/app.py theirs.py": "ask",
    "git checkout -- src/*.py": "ask",
    "cd src && git checkout .": "ask",
    "git reset --hard": "ask",
  });
}, POSIX);

test("a file that a command only might have written is the person's once they write it", async (box) => {
  box.commit();
  await (await started(box)).run("true || echo failed > notes.md");
  box.write({ "notes.md": "the person's\n" });
  await assertDecisions(box, { "rm notes.md": "ask" });
}, POSIX);

test("Claude's own file is asked about if it is too large to have a copy", async (box) => {
  box.commit();
  await (await started(box)).write("export.csv", "a".repeat(11 << 20));
  await assertDecisions(box, { "rm export.csv": "ask" });
});

test("Claude may drop its own stash once it is applied, and no other", async (box) => {
  box.commit({ "a.txt": "1\n", "b.txt": "1\n" });
  box.write({ "b.txt": "stashed by the person\n" });
  box.git("stash", "-q");
  box.write({ "a.txt": "the person's\n" });
  const claude = await started(box);
  await claude.run("git stash -q");
  await assertDecisions(box, { "git stash drop": "ask" });
  await claude.run("git stash apply -q");
  await assertDecisions(box, {
    "git stash drop": "pass",
    "git stash drop stash@{1}": "ask",
    "git stash drop && git stash drop": "ask",
    "git stash && git stash drop": "ask",
    "git stash clear": "ask",
  });
}, POSIX);

test("tenter undo is judged as a write to the step's files", async (box) => {
  box.commit({ "a.txt": "1\n", "golden/a.txt": "1\n" });
  box.write({ "notes.txt": "the only copy\n" });
  const claude = await started(box);
  await claude.opaque(() => Deno.removeSync(box.at("notes.txt")));
  await assertDecisions(box, { "tenter undo last": "pass" });
  await claude.opaque(() => box.write({ "a.txt": "2\n", "golden/a.txt": "2\n" }));
  await assertDecisions(box, { "tenter undo last": "pass", 'tenter undo "$(some-tool)"': "ask" });
  const [id] = (await box.tenter(["undo"])).stdout.split(" ");
  box.write({ "a.txt": "the person's, since\n" });
  await assertDecisions(box, {
    [`tenter undo ${id}`]: "ask",
    [`tenter undo ${id} --dry-run`]: "pass",
    [`tenter undo ${id} golden/a.txt`]: "pass",
  });
  box.config({ "bash-guard": { protected: ["golden"] } });
  await assertDecisions(box, { [`cd golden && tenter undo ${id} a.txt`]: "deny" });
});

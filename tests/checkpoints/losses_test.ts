import assert from "node:assert/strict";
import { conversationIn, storeOf, undo, withoutIds } from "../support/conversation.ts";
import { POSIX, test } from "../support/test.ts";

const whatWent = ({ context }) => context && /^Tenter: .*?` (.*), which held/.exec(context)[1];

function withWork(box) {
  box.git("reset", "-q", "--hard", "start");
  box.git("clean", "-qfdx");
  box.git("stash", "clear");
  box.write({
    "dirty.txt": "the person's\n",
    "notes.md": "notes\n",
    "drafts/a.md": "a draft\n",
    "dev.sqlite3": "rows",
    "dev.sqlite3-wal": "more rows",
    "dist/app.js": "built\n",
    "uv.lock": "resolved\n",
    "empty.txt": "",
  });
}

test("a loss is told only when the content is nowhere else", async (box) => {
  box.commit({ ".gitignore": "dist/\n*.sqlite3*\n", "dirty.txt": "committed\n", "clean.txt": "clean\n" });
  box.git("tag", "start");
  const expected = {
    "rm notes.md": "deleted notes.md",
    ": > notes.md": "emptied notes.md",
    "git checkout -q -- dirty.txt": "reverted dirty.txt",
    "git add notes.md && git reset -q --hard": "reverted dirty.txt and deleted notes.md",
    "git stash -q && git stash drop -q": "reverted dirty.txt",
    "rm -r clean.txt dist uv.lock empty.txt dev.sqlite3-wal": undefined,
    "echo more >> notes.md; echo other > dirty.txt": undefined,
    "mv notes.md renamed.md && echo more >> renamed.md": undefined,
    'mv drafts "$TMPDIR/aside"': undefined,
    "git stash -qu": undefined,
    "git add notes.md && rm notes.md": undefined,
    "git add -A && git commit -qm x && git rm -q notes.md && git commit -qm y": undefined,
  };
  const claude = conversationIn(box);
  for (const [command, what] of Object.entries(expected)) {
    withWork(box);
    assert.equal(whatWent(await claude.run(command)), what, command);
  }
}, POSIX);

test("the work in a worktree is lost when that is removed, and not when it is moved", async (box) => {
  box.commit({ "a.txt": "1\n" });
  box.git("worktree", "add", "-q", "../first");
  box.write({ "../first/notes.md": "notes\n" });
  const claude = conversationIn(box);
  assert.equal(whatWent(await claude.run("git worktree move ../first ../second")), undefined);
  assert.match(whatWent(await claude.run("git worktree remove --force ../second")), /deleted .*notes\.md/);
}, POSIX);

test("results in an ignored out/ come back", async (box) => {
  box.commit({ ".gitignore": "out/\n" });
  box.write({ "out/results.csv": "1,2\n" });
  const answer = await conversationIn(box).opaque(() => Deno.removeSync(box.at("out"), { recursive: true }));
  assert.equal(whatWent(answer), "deleted out/results.csv");
  await undo(box, "last");
  assert.equal(box.read("out/results.csv"), "1,2\n");
});

test("line endings aside, stashed or moved work is not lost", async (box) => {
  box.git("config", "core.autocrlf", "true");
  box.commit({ "a.txt": "1\r\n" });
  box.write({ "a.txt": "2\r\n", "b.txt": "b\r\n" });
  const claude = conversationIn(box);
  assert.equal((await claude.run("git stash -q")).stdout, "");
  const answer = await claude.opaque(() => {
    Deno.removeSync(box.at("b.txt"));
    box.write({ "c.txt": "b\n" });
  });
  assert.equal(answer.stdout, "");
}, POSIX);

test(
  "Claude's own work is missed only from an earlier turn, and not when it cleans up by name",
  async (box) => {
    const claude = conversationIn(box);
    const removeUnnamed = (path) => claude.opaque(() => Deno.removeSync(box.at(path)));
    await claude.prompt();
    for (const name of ["now", "later", "named"]) await claude.write(`${name}.txt`, `${name}\n`);
    assert.equal(whatWent(await removeUnnamed("now.txt")), undefined);
    await claude.opaque(() => box.write({ "report.txt": "x\n" }), { duration_ms: 60_000 });
    assert.equal(whatWent(await removeUnnamed("report.txt")), undefined);
    await claude.prompt();
    assert.equal(whatWent(await claude.run("rm named.txt")), undefined);
    assert.equal(whatWent(await removeUnnamed("later.txt")), "deleted later.txt");
    assert.equal((await claude.prompt()).stdout, "");
  },
  POSIX,
);

test("what the person deletes between calls is no loss and no step", async (box) => {
  box.write({ "a.txt": "a\n" });
  const claude = conversationIn(box);
  await claude.prompt();
  await claude.opaque(() => {});
  Deno.removeSync(box.at("a.txt"));
  assert.equal((await claude.opaque(() => {})).stdout, "");
  assert.deepEqual((await undo(box)).lines, ["No step has changed files in this project."]);
});

test("a folder that was too full to copy is named as such", async (box) => {
  box.commit({ ".gitignore": "data/\n" });
  const crowd = Array.from({ length: 1_001 }, (_, index) => [`data/${index}.csv`, "x"]);
  box.write({ ...Object.fromEntries(crowd), "notes.md": "n\n" });
  const { notice } = await conversationIn(box).opaque(() => {
    for (const path of ["data", "notes.md"]) Deno.removeSync(box.at(path), { recursive: true });
  });
  assert.equal(
    withoutIds(notice),
    "Tenter: `./tool` deleted notes.md, data, which held unsaved work. `tenter undo ID` brings it back. " +
      "There is no copy of data: its folder has too many files.",
  );
});

test("what a background command loses is told when it ends", async (box) => {
  box.write({ "a.txt": "a\n", "b.txt": "b\n" });
  const claude = conversationIn(box);
  await claude.prompt();
  const end = await claude.begin("./tool");
  await end({ tool_response: { stdout: "", stderr: "", backgroundTaskId: "task" } });
  Deno.removeSync(box.at("b.txt"));
  assert.equal((await claude.prompt()).stdout, "");
  await claude.write("own.txt", "x\n");
  Deno.removeSync(box.at("a.txt"));
  const prompt =
    `<task-notification>\n<task-id>task</task-id>\n<tool-use-id>${end.id}</tool-use-id>\n</task-notification>`;
  assert.match(
    (await claude.prompt({ prompt })).context,
    /while `\.\/tool` ran in the background, something deleted a\.txt,/,
  );
  await undo(box, "last");
  assert.deepEqual(["a.txt", "b.txt", "own.txt"].map(box.exists), [true, false, true]);
});

test("what a background command removed can be undone after Claude has written the file anew", async (box) => {
  box.write({ "a.txt": "the person's\n" });
  const claude = conversationIn(box);
  await (await claude.begin("./tool"))({
    tool_response: { stdout: "", stderr: "", backgroundTaskId: "task" },
  });
  Deno.removeSync(box.at("a.txt"));
  await claude.write("a.txt", "Claude's\n");
  await claude.prompt();
  await undo(box, (await box.tenter(["undo"])).stdout.slice(0, 6));
  assert.equal(box.read("a.txt"), "the person's\n");
});

test("after the client was killed during a call, what went comes back and later edits stay", async (box) => {
  box.write({ "a.txt": "a\n", "b.txt": "b\n" });
  const claude = conversationIn(box);
  await claude.write("earlier.txt", "x\n");
  await claude.begin("./tool");
  Deno.removeSync(box.at("a.txt"));
  box.write({ "b.txt": "the person's\n" });
  assert.equal((await undo(box)).lines.length, 2);
  await undo(box, "last");
  assert.deepEqual(["a.txt", "b.txt", "earlier.txt"].map(box.read), ["a\n", "the person's\n", "x\n"]);
  assert.equal((await undo(box)).lines.length, 3);
});

test("a file whose name is not UTF-8 is not missed until it is gone", async (box) => {
  await box.run(["sh", "-c", `echo work > "$(printf 'r\\351s.txt')"`]);
  const claude = conversationIn(box);
  assert.equal((await claude.opaque(() => {})).stdout, "");
  const { context } = await claude.opaque(() => box.git("clean", "-qf"));
  assert.match(context, /There is no copy of r.s\.txt: its name is not UTF-8\.$/);
}, { ignore: Deno.build.os !== "linux" });

test("in a SHA-256 repository stashed work is not lost, and lost work outlasts a prune", async (box) => {
  box.git("init", "-q", "--object-format=sha256");
  box.commit({ "a.txt": "committed\n", "b.txt": "committed\n" });
  box.write({ "a.txt": "unsaved\n", "notes.md": "notes\n" });
  const claude = conversationIn(box);
  assert.equal(whatWent(await claude.run("git stash -q")), undefined);
  await claude.write("b.txt", "Claude's\n");
  assert.equal(await claude.verdict("git checkout -- b.txt"), "pass");
  assert.equal(whatWent(await claude.run("rm notes.md")), "deleted notes.md");
  Deno.removeSync(`${storeOf(box)}/usage.json`);
  await claude.prompt();
  await undo(box, "last");
  assert.equal(box.read("notes.md"), "notes\n");
}, { ...POSIX, git: false });

test("a file that is only named like a database's log is missed", async (box) => {
  box.write({ "travel/day.md": "a day\n", "travel-journal": "notes\n" });
  assert.equal(whatWent(await conversationIn(box).run("rm travel-journal")), "deleted travel-journal");
}, POSIX);

import assert from "node:assert/strict";
import { contentsOf, conversationIn, storeOf, undo, withoutIds } from "../support/conversation.ts";
import { POSIX, snapshot, test } from "../support/test.ts";

const remove = (box, ...paths) => paths.forEach((path) => Deno.removeSync(box.at(path), { recursive: true }));
const SQLITE = "SQLite format 3\0";
const TOO_LARGE = "x".repeat((10 << 20) + 1);

test("dirty, untracked, ignored and clean files come back, and the undo can be undone", async (box) => {
  box.commit({ ".gitignore": ".env\ndata/\n", "dirty.txt": "1\n", "clean.txt": "1\n" });
  box.write({ "dirty.txt": "2\n", "new/notes.md": "n\n", ".env": "A=1\n", "data/a.csv": "1,2\n" });
  const [files, git] = [contentsOf(box.root), snapshot(box.at(".git"))];
  const { context, notice } = await conversationIn(box).opaque(() => {
    remove(box, "dirty.txt", "new", ".env", "data", "clean.txt");
    box.write({ "made/by/it.txt": "x\n" });
  });
  const told = "Tenter: `./tool` deleted .env, data/a.csv, dirty.txt, and 1 more, which held unsaved work. " +
    "`tenter undo ID` brings it back.";
  assert.deepEqual([context, notice].map(withoutIds), [told, told]);
  const damaged = contentsOf(box.root);

  assert.deepEqual(await undo(box, /undo (\w+)/.exec(context)[1]), {
    code: 0,
    lines: [
      "Undid step ID (./tool):",
      "  restored .env",
      "  restored clean.txt",
      "  restored data/a.csv",
      "  restored dirty.txt",
      "  deleted  made/by/it.txt",
      "  restored new/notes.md",
      "To take this back: tenter undo ID",
    ],
  });
  assert.deepEqual([contentsOf(box.root), snapshot(box.at(".git"))], [files, git]);
  assert.equal((await undo(box, "last")).code, 0);
  assert.deepEqual(contentsOf(box.root), damaged);
});

test("the list has each step that changed files, newest first, and no credential", async (box) => {
  const claude = conversationIn(box);
  assert.deepEqual((await undo(box)).lines, ["No step has changed files in this project."]);
  await claude.write("a.txt", "a\n");
  await claude.run("ls && git status");
  await claude.run("git add -A");
  await claude.run("API_TOKEN=hunter2hunter2 touch b.txt");
  const { lines } = await undo(box);
  assert.deepEqual(lines.map((line) => line.replace(/^\w{6} {2}\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}/, "")), [
    "API_TOKEN=*** touch b.txt  →  b.txt",
    "Edit a.txt  →  a.txt",
  ]);
}, POSIX);

test("a Write over an existing file can be undone, outside the project too", async (box) => {
  const outside = `${box.home}/notes/plan.md`;
  box.write({ "NOTES.md": "mine\r\n", [outside]: "\ufeffmine too\n" });
  const claude = conversationIn(box);
  for (const path of ["NOTES.md", outside]) {
    const original = box.read(path);
    assert.equal((await claude.write(path, "Claude's\n")).stdout, "");
    await undo(box, "last");
    assert.equal(box.read(path), original);
  }
});

test("paths choose files, and a path or a step that is not there changes nothing", async (box) => {
  box.write({ "a/1.txt": "1\n", "a/2.txt": "2\n", "b.txt": "b\n" });
  await conversationIn(box).opaque(() => remove(box, "a", "b.txt"));
  assert.deepEqual((await undo(box, "last", "a", "c.txt")).lines, ["tenter: Step ID did not change c.txt"]);
  assert.deepEqual((await undo(box, "../x")).lines, [
    'tenter: This project has no step "../x". tenter undo lists them',
  ]);
  assert.deepEqual(contentsOf(box.root), {});
  await undo(box, "last", "a");
  assert.deepEqual(Object.keys(contentsOf(box.root)).sort(), ["a/1.txt", "a/2.txt"]);
});

test("a dry run shows the diff, no secret, and changes nothing", async (box) => {
  const value = ["k9Xq2", "Lm7Rt", "4Vb8Z"].join("");
  box.write({ ".env": `PAY_KEY=${value}\n`, "a.txt": `one\n${value}\n` });
  await conversationIn(box).opaque(() => box.write({ ".env": `PAY_KEY=${value}\nB=2\n`, "a.txt": "two\n" }));
  const files = contentsOf(box.root);
  assert.deepEqual((await undo(box, "last", "--dry-run")).lines, [
    "Would undo step ID (./tool):",
    "  restore .env",
    "  restore a.txt",
    "",
    "--- .env",
    "+++ .env",
    "It may hold secrets, so its content is not shown.",
    "",
    "--- a.txt",
    "+++ a.txt",
    "@@ -1,1 +1,2 @@",
    "-two",
    "+one",
    "+[hidden:PAY_KEY]",
  ]);
  assert.deepEqual(contentsOf(box.root), files);
});

test("a dry run hides a value that only the deleted secret file knew", async (box) => {
  const value = ["k9Xq2", "Lm7Rt", "4Vb8Z"].join("");
  box.write({ ".env": `PAY_KEY=${value}\n`, "a.txt": `${value}\n` });
  await conversationIn(box).opaque(() => remove(box, ".env", "a.txt"));
  const { lines } = await undo(box, "last", "--dry-run");
  assert.equal(lines.at(-1), "+[hidden:PAY_KEY]");
});

test("it names what changed again, and leaves what it cannot copy", async (box) => {
  box.write({ "again.txt": "1\n", "grew.txt": "1\n", "large.bin": TOO_LARGE });
  const { context } = await conversationIn(box).opaque(() => {
    box.write({ "again.txt": "2\n", "grew.txt": "2\n", "new.bin": `${TOO_LARGE}y` });
    remove(box, "large.bin");
  });
  assert.equal(
    context,
    "Tenter: `./tool` deleted large.bin, which held unsaved work. There is no copy of large.bin: it is over 10 MB.",
  );
  box.write({ "again.txt": "the person's\n", "grew.txt": TOO_LARGE });
  assert.deepEqual(await undo(box, "last"), {
    code: 1,
    lines: [
      "Undid step ID (./tool):",
      "  restored again.txt (it had changed again since)",
      "Left grew.txt alone: what it holds now cannot be copied (it is over 10 MB).",
      "Left large.bin alone: there is no copy of what it held (it is over 10 MB).",
      "Left new.bin alone: what it holds now cannot be copied (it is over 10 MB).",
      "To take this back: tenter undo ID",
    ],
  });
  await undo(box, "last");
  assert.deepEqual([box.read("again.txt"), box.read("grew.txt").length], [
    "the person's\n",
    TOO_LARGE.length,
  ]);
});

test(
  "it writes nothing through a link, or over a folder, that has taken a file's place since",
  async (box) => {
    box.write({ "a/x.txt": "old\n", "b": "old\n", [`${box.home}/other/x.txt`]: "another file\n" });
    await conversationIn(box).opaque(() => remove(box, "a", "b"));
    Deno.symlinkSync(`${box.home}/other`, box.at("a"));
    box.write({ "b/new.txt": "new\n" });
    assert.deepEqual((await undo(box, "last")).lines, [
      "Nothing of step ID (./tool) was undone.",
      "Left a/x.txt alone: a is no longer a folder.",
      "Left b alone: something else is in its place.",
    ]);
    assert.deepEqual([box.read("a/x.txt"), box.read("b/new.txt")], ["another file\n", "new\n"]);
  },
  POSIX,
);

test("a damaged copy is not written over a file", async (box) => {
  box.write({ "a.txt": "first\n" });
  await conversationIn(box).opaque(() => box.write({ "a.txt": "second\n" }));
  for (const { name } of Deno.readDirSync(`${storeOf(box)}/blobs`)) {
    const blob = `${storeOf(box)}/blobs/${name}`;
    if (box.read(blob) === "first\n") box.write({ [blob]: "f\0\0\0\0\0" });
  }
  assert.equal((await undo(box, "last")).code, 1);
  assert.equal(box.read("a.txt"), "second\n");
});

test("a database that exists comes back only when named, with its log of that time", async (box) => {
  box.commit({ ".gitignore": "app.data*\n" });
  box.write({ "app.data": `${SQLITE}1`, "app.data-wal": "log 1", "a.txt": "1\n" });
  const { context } = await conversationIn(box).opaque(() =>
    box.write({ "app.data-wal": "log 2", "a.txt": "2\n" })
  );
  assert.equal(context, undefined);
  box.write({ "app.data": `${SQLITE}3`, "app.data-wal": "log 3", "app.data-shm": "index" });
  const id = (await box.tenter(["undo"])).stdout.slice(0, 6);
  assert.equal(
    (await undo(box, id)).lines[2],
    "Left the database app.data alone. Stop what uses it, then run: tenter undo ID app.data",
  );
  assert.equal(box.read("app.data-wal"), "log 3");
  await undo(box, id, "app.data");
  const now = () => [box.read("app.data"), box.read("app.data-wal"), box.exists("app.data-shm")];
  assert.deepEqual(now(), [`${SQLITE}1`, "log 1", false]);
  await undo(box, "last", "app.data");
  assert.deepEqual(now(), [`${SQLITE}3`, "log 3", true]);
});

test("a deleted database comes back with its log", async (box) => {
  box.write({ "dev.sqlite3": `${SQLITE}1`, "dev.sqlite3-wal": "log" });
  const files = contentsOf(box.root);
  await conversationIn(box).opaque(() => remove(box, "dev.sqlite3", "dev.sqlite3-wal"));
  await undo(box, "last");
  assert.deepEqual(contentsOf(box.root), files);
});

test("after a step that moved HEAD, only unsaved work comes back", async (box) => {
  box.commit({ "a.txt": "1\n", "b.txt": "1\n" });
  box.commit({ "a.txt": "2\n", "b.txt": "2\n", "c.txt": "2\n" });
  box.write({ "a.txt": "unsaved\n" });
  const { context } = await conversationIn(box).run("git reset -q --hard HEAD~1");
  assert.match(context, /^Tenter: `git reset -q --hard HEAD~1` reverted a\.txt, which held unsaved work\./);
  const git = snapshot(box.at(".git"));
  await undo(box, "last");
  assert.deepEqual([box.git("status", "--short").trim(), box.read("a.txt")].join(), "M a.txt,unsaved\n");
  assert.deepEqual(Object.keys(snapshot(box.at(".git"))), Object.keys(git));
}, POSIX);

test(
  "it covers submodules, nested repositories, other worktrees and what git was told to overlook",
  async (box) => {
    box.commit({ "hidden.txt": "1\n", "sparse.txt": "1\n" });
    box.git("clone", "-q", ".", `${box.top}/library`);
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", `${box.top}/library`, "sub");
    box.commit();
    box.git("clone", "-q", `${box.top}/library`, "nested");
    box.git("worktree", "add", "-q", "../tree");
    box.git("update-index", "--assume-unchanged", "hidden.txt");
    box.git("update-index", "--skip-worktree", "sparse.txt");
    const paths = [
      "hidden.txt",
      "sparse.txt",
      "sub/new.txt",
      "sub/hidden.txt",
      "nested/new.txt",
      "../tree/new.txt",
    ];
    box.write(Object.fromEntries(paths.map((path) => [path, `work in ${path}\n`])));
    await conversationIn(box).opaque(() => remove(box, ...paths, "sub/sparse.txt"));
    assert.equal((await undo(box, "last")).code, 0);
    assert.deepEqual(paths.map(box.read), paths.map((path) => `work in ${path}\n`));
    assert.equal(box.read("sub/sparse.txt"), "1\n");
  },
  POSIX,
);

test("it works without git, and leaves build output out", async (box) => {
  box.write({ "src/a.py": "x\n", ".env": "A=1\n", "node_modules/m/index.js": "x\n" });
  Deno.chmodSync(box.at("src"), 0o700);
  await conversationIn(box).opaque(() => remove(box, "src", ".env", "node_modules"));
  await undo(box, "last");
  assert.deepEqual(Object.keys(contentsOf(box.root)).sort(), [".env", "src/a.py"]);
  assert.equal(Deno.statSync(box.at("src")).mode & 0o777, 0o700);
}, { git: false, posix: true });

test("unsaved work comes back after .git went with it", async (box) => {
  box.commit({ "clean.txt": "1\n", "dirty.txt": "1\n" });
  box.write({ "dirty.txt": "2\n" });
  await conversationIn(box).opaque(() => remove(box, ".git", "dirty.txt"));
  await undo(box, "last");
  assert.deepEqual([box.read("clean.txt"), box.read("dirty.txt")], ["1\n", "2\n"]);
});

test("a file that only came into view is not deleted", async (box) => {
  box.commit({ ".gitignore": "dist/\n*.log\ncrowd/\n" });
  const crowd = Array.from({ length: 1_001 }, (_, index) => [`crowd/${index}.csv`, "x"]);
  box.write({ "dist/a.js": "x\n", "run.log": "x\n", ...Object.fromEntries(crowd) });
  for (const path of Object.keys(contentsOf(box.root))) Deno.utimeSync(box.at(path), 1e9, 1e9);
  await conversationIn(box).opaque(() => {
    box.write({ ".gitignore": "" });
    remove(box, "crowd/0.csv", "crowd/1.csv");
  });
  assert.deepEqual((await undo(box, "last")).lines.slice(1, -1), ["  restored .gitignore"]);
});

test("an MCP call, a failed command and a call that was interrupted are steps too", async (box) => {
  const claude = conversationIn(box);
  const mcp = { tool_name: "mcp__files__clean", tool_input: {}, tool_use_id: "mcp" };
  const endings = [
    [mcp, { ...mcp, hook_event_name: "PostToolUse", tool_response: [] }],
    [{}, { hook_event_name: "PostToolUseFailure", error: "Exit code 1", tool_response: undefined }],
    [{}, { hook_event_name: "Interrupt", tool_name: undefined, tool_input: undefined }],
  ];
  for (const [index, [call, ending]] of endings.entries()) {
    box.write({ "a.txt": `work ${index}\n` });
    const end = await claude.begin("./tool", call);
    remove(box, "a.txt");
    await end(ending);
    await undo(box, "last");
    assert.equal(box.read("a.txt"), `work ${index}\n`);
  }
});

test("--purge leaves no copy", async (box) => {
  box.write({ "a.txt": "a\n" });
  await conversationIn(box).opaque(() => remove(box, "a.txt"));
  assert.equal(
    (await undo(box, "last", "--purge")).lines[0],
    "tenter: --purge takes no step and no other flag",
  );
  assert.equal((await undo(box, "--purge")).code, 0);
  assert.equal(box.exists(storeOf(box)), false);
  assert.equal((await undo(box, "last")).lines[0], "tenter: No step has changed files in this project");
});

test("a file behind a link that took its folder's place is another file", async (box) => {
  box.write({ "a/x.txt": "old\n", [`${box.home}/other/x.txt`]: "old\n" });
  const files = contentsOf(box.root);
  await conversationIn(box).opaque(() => {
    remove(box, "a");
    Deno.symlinkSync(`${box.home}/other`, box.at("a"));
  });
  await undo(box, "last");
  assert.deepEqual([contentsOf(box.root), box.read(`${box.home}/other/x.txt`)], [files, "old\n"]);
}, POSIX);

test("what the person saved while an edit waited for permission is what comes back", async (box) => {
  box.write({ "a.txt": "first\n" });
  const claude = conversationIn(box);
  const call = {
    tool_name: "Write",
    tool_use_id: "edit",
    tool_input: { file_path: box.at("a.txt"), content: "Claude's\n" },
  };
  await claude.send("checkpoint", { hook_event_name: "PreToolUse", ...call });
  box.write({ "a.txt": "second\n" });
  await claude.send("checkpoint", { ...box.edit("a.txt", "Claude's\n"), ...call });
  await undo(box, "last");
  assert.equal(box.read("a.txt"), "second\n");
});

test("last means this worktree's last step", async (box) => {
  box.commit();
  box.git("worktree", "add", "-q", "../tree");
  await conversationIn(box).write("here.txt", "x\n");
  await conversationIn(box, { session_id: "other", cwd: `${box.top}/tree` }).write(
    "../tree/there.txt",
    "x\n",
  );
  await undo(box, "last");
  assert.deepEqual(["here.txt", "../tree/there.txt"].map(box.exists), [false, true]);
});

test("a moved file stays where it is unless it can go back", async (box) => {
  box.commit({ ".gitignore": "dist/\n" });
  box.write({
    [`${box.home}/photos/a.txt`]: "a photo",
    [`${box.home}/.ssh/id_rsa`]: "a key",
    "dist/kept.txt": "made by hand",
    "notes.md": "notes",
  });
  const claude = conversationIn(box);
  const moves = {
    "mv ~/photos .": "photos/a.txt",
    "mv ~/.ssh/id_rsa key": "key",
    "mv dist old": "old/kept.txt",
  };
  for (const [command, path] of Object.entries(moves)) {
    await claude.run(command);
    const { code, lines } = await undo(box, "last");
    assert.deepEqual([code, box.exists(path)], [1, true], command);
    assert.ok(
      lines.some((line) => line.startsWith(`Left ${path} alone: the step moved it here from `)),
      command,
    );
  }
  const start = contentsOf(box.root);
  await claude.run("mv photos pictures && echo b > pictures/b.txt && mv notes.md n.bak && cp n.bak notes.md");
  assert.deepEqual([(await undo(box, "last")).code, contentsOf(box.root)], [0, start]);
  await claude.opaque(() => Deno.renameSync(box.at("notes.md"), box.at("plan.md")));
  box.write({ "notes.md/inside.txt": "in the way" });
  assert.deepEqual([(await undo(box, "last")).code, box.exists("plan.md")], [1, true]);
  Deno.removeSync(box.at("notes.md"), { recursive: true });
  await undo(box, "last");
  assert.deepEqual([box.read("notes.md"), box.exists("plan.md")], ["notes", false]);
}, POSIX);

test("a damaged copy does not stand for the file that undo replaces", async (box) => {
  const claude = conversationIn(box);
  await claude.write("a.txt", "new work\n");
  for (const { name } of Deno.readDirSync(`${storeOf(box)}/blobs`)) {
    box.write({ [`${storeOf(box)}/blobs/${name}`]: "damaged!\n" });
  }
  await undo(box, "last");
  await undo(box, "last");
  assert.equal(box.read("a.txt"), "new work\n");
});

test("committed private files of a large repository come back private", async (box) => {
  const secrets = ["z/first", "z/refreshed", "z/unnoticed"];
  const many = Array.from({ length: 5_100 }, (_, index) => `a/${index}`);
  box.commit(Object.fromEntries([...many, ...secrets].map((path) => [path, "text\n"])));
  const claude = conversationIn(box);
  Deno.chmodSync(box.at(secrets[0]), 0o600);
  await claude.prompt();
  // Git tells times apart by the second.
  await new Promise((resolve) => setTimeout(resolve, 1_100));
  Deno.chmodSync(box.at(secrets[1]), 0o600);
  box.git("status");
  await claude.opaque(() => {});
  Deno.chmodSync(box.at(secrets[2]), 0o600);
  await claude.prompt();
  await claude.opaque(() => Deno.removeSync(box.at("z"), { recursive: true }));
  await undo(box, "last");
  assert.deepEqual(secrets.map((path) => Deno.statSync(box.at(path)).mode & 0o777), [0o600, 0o600, 0o600]);
}, POSIX);

import assert from "node:assert/strict";
import { PROMPT, shell } from "../../scripts/sandbox.ts";
import { blobIdOf } from "../../lib/checkpoints/version.ts";
import { contentsOf, conversationIn, storeOf, undo } from "../support/conversation.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const DAY_SECONDS = 86_400;

const filesIn = (folder) => Object.keys(snapshot(folder)).filter((path) => Deno.lstatSync(path).isFile);
const holds = (box, text) =>
  filesIn(`${box.home}/.local/state`).some((path) => box.read(path).includes(text));
const draftsIn = (box) =>
  filesIn(`${box.home}/.local/state`).filter((path) => /\/tenter-\d+-\w+$/.test(path));
const labels = async (box) => (await undo(box, "--all")).lines.map((line) => /→ {2}(.*)/.exec(line)?.[1]);
const userConfig = (box, checkpoint) =>
  box.write({ [`${box.home}/.claude/tenter.jsonc`]: JSON.stringify({ checkpoint }) });

/** Every blob has the content that its name promises, and every record parses and names only blobs that exist. */
async function assertIntact(box) {
  for (const path of filesIn(storeOf(box))) {
    if (path.includes("/blobs/")) assert.equal(await blobIdOf(Deno.readFileSync(path)), path.slice(-40));
    if (!/\.(json|call|before)$/.test(path)) continue;
    JSON.parse(box.read(path), (_, value) => {
      if (value?.stamp && value.id && !value.inGit) {
        assert.ok(box.exists(`${storeOf(box)}/blobs/${value.id}`), path);
      }
      return value;
    });
  }
}

test(
  "the store is private, and taking a checkpoint changes nothing in the project or in .git",
  async (box) => {
    box.commit({ "a.txt": "1\n", "touched.txt": "1\n" });
    box.write({ "a.txt": "2\n", ".env": "A=1\n", ".git/index.lock": "" });
    Deno.utimeSync(box.at("touched.txt"), 1e9, 1e9);
    const before = snapshot(box.root);
    const claude = conversationIn(box);
    assertSilent(await claude.prompt());
    assertSilent(await claude.opaque(() => {}));
    assert.deepEqual(snapshot(box.root), before);
    assert.ok(holds(box, "A=1"));
    const open = Object.keys(snapshot(`${box.home}/.local/state`)).filter((path) =>
      Deno.statSync(path).mode & 0o077
    );
    assert.deepEqual(open, []);
  },
  POSIX,
);

test("a read-only command starts no git and stores nothing", async (box) => {
  box.write({ "a.txt": "a\n" });
  const calls = spyOn(box, "git");
  const end = await conversationIn(box).begin("cat a.txt | grep a && git log");
  assertSilent(await end());
  assert.deepEqual([calls(), box.exists(storeOf(box))], [[], false]);
}, POSIX);

test(
  "credentials outside the project are never copied, and the home folder is never scanned",
  async (box) => {
    const [key, rc] = [`${box.home}/.ssh/id_ed25519`, `${box.home}/.zshrc`];
    box.write({ [key]: "first secret", [rc]: "second secret", [`${box.home}/diary.txt`]: "third secret" });
    Deno.symlinkSync(key, box.at("innocent.txt"));
    const claude = conversationIn(box);
    await claude.write(rc, "fourth secret");
    await claude.write("innocent.txt", "fifth secret");
    await (await claude.begin("rm -r ~/.ssh ~"))();
    const inHome = { env: { CLAUDE_PROJECT_DIR: box.home } };
    await box.hook("checkpoint", { ...PROMPT, cwd: box.home }, inHome);
    await box.hook("checkpoint", { ...shell("./tool"), cwd: box.home }, inHome);
    assert.equal(holds(box, " secret"), false);
  },
  POSIX,
);

test("without the checkpoint hook, secret files are not copied", async (box) => {
  box.write({ ".env": "A=hidden-value\n", "a.txt": "plain text\n" });
  await box.hook("stop-gate", PROMPT);
  assert.deepEqual([holds(box, "plain text"), holds(box, "hidden-value")], [true, false]);
});

test("when not everything fits, small files win, and a crowded folder costs only itself", async (box) => {
  const crowd = Array.from(
    { length: 1_001 },
    (_, index) => [`src/data/${index % 7}/${index}.csv`, `crowd ${index}`],
  );
  const large = Array.from({ length: 6 }, (_, index) => [`a${index}.bin`, `${index}`.repeat(9 << 20)]);
  box.write({
    ...Object.fromEntries([...crowd, ...large]),
    "src/new.py": "beside the crowd",
    "z.txt": "small",
  });
  const { context } = await conversationIn(box).opaque(() => {
    for (const path of ["src/new.py", "z.txt", ...large.map(([path]) => path)]) Deno.removeSync(box.at(path));
  });
  assert.match(context, /There is no copy of a\d\.bin/);
  await undo(box, "last");
  assert.deepEqual([box.read("src/new.py"), box.read("z.txt")], ["beside the crowd", "small"]);
  assert.ok(filesIn(`${storeOf(box)}/blobs`).length < 20);
});

test("a rewrite that keeps size and time is seen", async (box) => {
  const claude = conversationIn(box);
  const write = (text) => {
    box.write({ "a.txt": text });
    Deno.utimeSync(box.at("a.txt"), 1e9, 1e9);
  };
  write("aaaa");
  await claude.prompt();
  write("bbbb");
  await claude.opaque(() => write("cccc"));
  await undo(box, "last");
  assert.equal(box.read("a.txt"), "bbbb");
});

test("a checkpoint that fails stops no call, and is told once", async (box) => {
  box.write({ [`${box.home}/.local/state/tenter/checkpoints`]: "not a folder" });
  const claude = conversationIn(box, { hooks: { beforeShell: "bash-guard checkpoint" } });
  const { before } = await claude.begin("./tool");
  assert.deepEqual([before.code, before.decision], [0, undefined]);
  for (const text of [before.context, before.notice]) {
    assert.match(text, /^Tenter could not take a checkpoint/);
  }
  assertSilent((await claude.begin("./tool")).before);
});

test("a full disk damages nothing, and undo then overwrites nothing", async (box) => {
  const [first, second] = ["1", "2"].map((digit) => digit.repeat(200_000));
  box.write({ "a.txt": "small\n" });
  await conversationIn(box).opaque(() => box.write({ "a.txt": first }));
  box.write({ "a.txt": second });
  // No file can grow past 50 KB, and a write that tries fails halfway.
  const program = box.program;
  box.program = ["sh", "-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "sh", ...program];
  const { before } = await conversationIn(box).begin("./tool");
  assert.match(before.notice, /could not take a checkpoint/);
  assert.match((await undo(box, "last")).lines[1], /^Left a\.txt alone: what it holds now cannot be copied/);
  assert.deepEqual([box.read("a.txt"), draftsIn(box)], [second, []]);
  await assertIntact(box);
  box.program = program;
  await undo(box, "last");
  assert.equal(box.read("a.txt"), "small\n");
}, POSIX);

test("kills at random moments damage neither the store nor the project", async (box) => {
  box.commit({ "tracked.txt": "1\n" });
  userConfig(box, { maxMegabytes: 4 });
  const claude = conversationIn(box);
  const fill = (round) =>
    box.write(
      Object.fromEntries(
        Array.from({ length: 40 }, (_, n) => [`f/${n}.txt`, `${round} ${n}\n`.repeat(2_000)]),
      ),
    );
  /** Kills a process once the store has seen some number of changes, which holds at any speed. */
  async function killSoon(args, event, changes) {
    const watcher = Deno.watchFs(storeOf(box));
    const child = box.spawn([...box.program, ...args], { input: event && box.event(event) });
    const output = child.output().finally(() => watcher.close());
    for await (
      const _ of { [Symbol.asyncIterator]: () => ({ next: () => watcher[Symbol.asyncIterator]().next() }) }
    ) {
      if (changes-- === 0) await Promise.try(() => child.kill("SIGKILL")).catch(() => {});
    }
    return (await output).signal === "SIGKILL";
  }

  await claude.prompt();
  let [seed, kills] = [12, 0];
  const random = (below) => (seed = seed * 16_807 % 2_147_483_647) % below;
  for (let round = 0; round < 5; round++) {
    fill(`${round}a`);
    const [old, git] = [contentsOf(box.root), snapshot(box.at(".git"))];
    kills += await killSoon(["checkpoint"], shell("./killed"), random(150));
    assert.deepEqual(contentsOf(box.root), old);
    await claude.opaque(() => fill(`${round}b`));
    const changed = contentsOf(box.root);
    const id = (await box.tenter(["undo"])).stdout.slice(0, 6);
    kills += await killSoon(["undo", id], undefined, random(150));
    for (const [path, content] of Object.entries(contentsOf(box.root))) {
      assert.ok([old[path], changed[path]].includes(content), path);
    }
    await assertIntact(box);
    assert.equal((await undo(box, id)).code, 0);
    assert.deepEqual([contentsOf(box.root), snapshot(box.at(".git"))], [old, git]);
  }
  assert.ok(kills > 0);
  await claude.prompt();
  assert.deepEqual(draftsIn(box), []);
}, POSIX);

test("two conversations at once each get their steps, while the store is pruned", async (box) => {
  userConfig(box, { keepDays: 1, maxMegabytes: 0.05 });
  await Promise.all(["one", "two"].map(async (session_id) => {
    const claude = conversationIn(box, { session_id });
    for (let round = 0; round < 4; round++) {
      box.write({ [`${session_id}.txt`]: `${session_id} ${round}\n`.repeat(2_000) });
      await claude.run(`echo ${round} > ${session_id}.txt`);
    }
  }));
  await assertIntact(box);
  userConfig(box, {});
  box.write({ "one.txt": "first\n", "two.txt": "second\n" });
  const ends = await Promise.all(
    ["one", "two"].map((id) => conversationIn(box, { session_id: id }).begin(`rm ${id}.txt`)),
  );
  for (const name of ["one.txt", "two.txt"]) Deno.removeSync(box.at(name));
  for (const { context } of await Promise.all(ends.map((end) => end()))) {
    assert.match(context, /^Tenter: `rm (\w+\.txt)` deleted \1, which/);
    await undo(box, /undo (\w+)/.exec(context)[1]);
  }
  assert.deepEqual([box.read("one.txt"), box.read("two.txt")], ["first\n", "second\n"]);
}, POSIX);

test("over the size limit, old steps go, and those that lost work go last", async (box) => {
  userConfig(box, { maxMegabytes: 1 });
  const claude = conversationIn(box);
  box.write({ "precious.txt": "p".repeat(200_000) });
  await claude.opaque(() => Deno.removeSync(box.at("precious.txt")));
  for (let round = 0; round < 8; round++) {
    await claude.opaque(() => box.write({ "a.txt": `${round}`.repeat(200_000) }));
  }
  const size = filesIn(storeOf(box)).reduce((sum, path) => sum + Deno.statSync(path).size, 0);
  assert.ok(size <= 1 << 20, String(size));
  const left = await labels(box);
  assert.ok(
    left.length < 9 && left[0] === "a.txt" && left.at(-1) === "precious.txt  (lost work)",
    left.join(),
  );
  await assertIntact(box);
});

test("copies expire, and a project's config shortens only its own", async (box) => {
  const other = `${box.top}/other`;
  box.write({ "a.txt": "own work", [`${other}/b.txt`]: "other work" });
  await conversationIn(box).opaque(() => Deno.removeSync(box.at("a.txt")));
  await box.hook("checkpoint", { ...shell("./tool"), cwd: other }, { env: { CLAUDE_PROJECT_DIR: other } });
  async function promptAfter(days) {
    const then = Date.now() / 1000 - days * DAY_SECONDS;
    for (const path of filesIn(storeOf(box))) Deno.utimeSync(path, then, then);
    Deno.removeSync(`${storeOf(box)}/usage.json`);
    await box.hook("checkpoint", { ...PROMPT, session_id: `after ${days}` });
    return [holds(box, "own work"), holds(box, "other work")];
  }
  assert.deepEqual(await promptAfter(6), [true, true]);
  box.config({ checkpoint: { keepDays: 2 } });
  assert.deepEqual(await promptAfter(3), [false, true]);
  assert.deepEqual(await promptAfter(8), [false, false]);
});

test("a step in format 1 can be undone", async (box) => {
  await conversationIn(box).prompt();
  const [{ name: project }] = Deno.readDirSync(`${storeOf(box)}/projects`);
  const id = "ce013625030ba8dba906f756967f9e9ca394464a";
  const changes = [{
    path: box.at("a.txt"),
    before: { type: "file", size: 6, mode: 420, id },
    after: null,
    author: "claude",
  }];
  const step = {
    id: "abc123",
    kind: "shell",
    label: "rm a.txt",
    started: 1,
    ended: 2,
    movedHeads: [],
    changes,
  };
  box.write({
    [`${storeOf(box)}/blobs/${id}`]: "hello\n",
    [`${storeOf(box)}/projects/${project}/steps/2-abc123.json`]: JSON.stringify(step),
    [`${storeOf(box)}/projects/${project}/steps/3-broken.json`]: "{",
  });
  await undo(box, "last");
  assert.equal(box.read("a.txt"), "hello\n");
});

test("a repository inside the project gets no program of its own run", async (box) => {
  box.git("init", "-q", "unpacked");
  box.write({ "unpacked/a.txt": "work\n" });
  box.git("-C", "unpacked", "add", "a.txt");
  box.git("-C", "unpacked", "config", "core.fsmonitor", `touch '${box.top}/ran'; false`);
  await conversationIn(box).opaque(() => Deno.removeSync(box.at("unpacked/a.txt")));
  await undo(box, "last");
  assert.deepEqual([box.exists(`${box.top}/ran`), box.read("unpacked/a.txt")], [false, "work\n"]);
}, POSIX);

test("large steps are pruned before small ones that are older", async (box) => {
  userConfig(box, { maxMegabytes: 6 });
  const claude = conversationIn(box);
  await claude.write("small.txt", "x\n");
  for (const digit of "12345") await claude.opaque(() => box.write({ "large.bin": digit.repeat(1_500_000) }));
  const left = await labels(box);
  assert.ok(left.length < 6 && left.at(-1) === "small.txt", left.join());
});

test("a mistake in the person's config does not shorten how long copies stay", async (box) => {
  box.write({ "a.txt": "old work" });
  await conversationIn(box).opaque(() => Deno.removeSync(box.at("a.txt")));
  const then = Date.now() / 1000 - 10 * DAY_SECONDS;
  for (const path of filesIn(storeOf(box))) Deno.utimeSync(path, then, then);
  Deno.removeSync(`${storeOf(box)}/usage.json`);
  for (const text of ['{ "checkpoint": { "keepDays": 30 }', '{ "checkpoint": { "keepDays": "30" } }']) {
    box.write({ [`${box.home}/.claude/tenter.jsonc`]: text });
    await box.hook("checkpoint", PROMPT);
    assert.ok(holds(box, "old work"), text);
  }
});

test("what a killed client's call lost outlasts ordinary steps", async (box) => {
  userConfig(box, { maxMegabytes: 1 });
  box.write({ "a.txt": "only copy".repeat(20_000) });
  await conversationIn(box, { session_id: "killed" }).begin("./tool");
  Deno.removeSync(box.at("a.txt"));
  const then = Date.now() / 1000 - DAY_SECONDS;
  for (const path of filesIn(storeOf(box))) Deno.utimeSync(path, then, then);
  for (const digit of "1234") await conversationIn(box).write("b.txt", digit.repeat(250_000));
  assert.ok(holds(box, "only copy"));
});

// Disks, folders and files that are not as they should be.
import assert from "node:assert/strict";
import { BINARY, PROMPT, shell, STOP } from "../../scripts/sandbox.ts";
import { ruffFolder } from "../../scripts/tools.ts";
import { succeeds } from "../../scripts/workspace.ts";
import { assertSilent, pathWith, POSIX, snapshot, test } from "../support/test.ts";

const COMMIT = shell("git add -A && git commit -m x");
const CAN_MOUNT = succeeds(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"]);
const CAN_INJECT = succeeds(["strace", "-o", "/dev/null", "-e", "inject=rename:signal=KILL", "true"]);

for (const call of ["rename,renameat,renameat2", "fchmod,chmod,fchmodat", "linkat", "mkdir,mkdirat"]) {
  test(
    `killed at ${call}, a source file, settings and state are each old or new, with no stray file`,
    async (box) => {
      const killed = (args, input) =>
        box.run(["strace", "-o", "/dev/null", "-e", `inject=${call}:signal=KILL`, ...args], { input });
      box.write({ ".claude/settings.json": "{}\n" });
      const event = box.edit("a.py", "x=1\n");
      const names = Object.keys(snapshot(box.root)).sort();
      const runs = [
        await killed([...box.program, "ruff-fix-report"], box.event(event)),
        await killed([BINARY, "install", "--project"]),
        await killed([...box.program, "bash-guard"], box.event(shell("echo > new.txt"))),
      ];
      assert.ok(runs.some(({ code }) => code === 137));
      assert.match(box.read("a.py"), /^x ?= ?1\n$/);
      assert.ok(
        box.read(".claude/settings.json") === "{}\n" ||
          JSON.parse(box.read(".claude/settings.json")).hooks.SessionEnd,
      );
      assert.deepEqual(Object.keys(snapshot(box.root)).sort(), names);
      assertSilent(await box.hook("bash-guard", shell("echo > new.txt")));
    },
    { posix: true, ignore: !CAN_INJECT },
  );
}

test("on a full disk a fix is not written, says so, and leaves nothing behind", async (box) => {
  const script =
    `mount -t tmpfs -o size=16k none "$PWD" && cd "$PWD" && echo x=1 > a.py && cat /dev/zero > full 2>/dev/null
    "$@"; ls -A >&2; cat a.py >&2`;
  const { stdout, stderr } = await box.run([
    "unshare",
    "-rm",
    "sh",
    "-c",
    script,
    "sh",
    ...box.program,
    "ruff-fix-report",
  ], {
    input: box.event(box.edit("a.py", "")),
  });
  assert.match(stdout, /could not check a\.py: it needs fixes that could not be written\. No space left/);
  assert.equal(stderr, "a.py\nfull\nx=1\n");
}, { posix: true, git: false, ignore: !CAN_MOUNT });

test("on a full disk what is said once is still said once", async (box) => {
  box.config({ typo: 1 });
  box.write({ "../event.json": box.event(shell("ls")) });
  const script = `mount -t tmpfs -o size=16k none "$HOME" && cat /dev/zero > "$HOME/full" 2>/dev/null
    "$@" < ../event.json; "$@" < ../event.json`;
  const { stdout } = await box.run([
    "unshare",
    "-rm",
    "sh",
    "-c",
    script,
    "sh",
    ...box.program,
    "bash-guard",
  ]);
  assert.deepEqual(stdout.trim().split("\n").map((reply) => reply.includes("unknown key")), [true]);
}, { posix: true, ignore: !CAN_MOUNT });

test("a read-only file is not replaced", async (box) => {
  const event = box.edit("a.py", "x=1\n");
  Deno.chmodSync(box.at("a.py"), 0o444);
  assert.match(
    (await box.hook("ruff-fix-report", event)).context,
    /could not be written\. The file is read-only/,
  );
  assert.equal(box.read("a.py"), "x=1\n");
}, POSIX);

const CAN_BE_ANOTHER_USER = succeeds(["setpriv", "--reuid=1234", "--regid=1234", "--groups=100", "true"]);

const OWNERS = {
  "another user's file is not rewritten": { uid: 4321, gid: 100, text: "x=1\n" },
  "a file of a group that the person is not in is not rewritten": { uid: 1234, gid: 200, text: "x=1\n" },
  "a file of the person's second group is rewritten, and keeps it": { uid: 1234, gid: 100, text: "x = 1\n" },
};

for (const [name, { uid, gid, text }] of Object.entries(OWNERS)) {
  test(name, async (box) => {
    Deno.copyFileSync(BINARY, `${box.bin}/tenter`);
    Deno.copyFileSync(`${ruffFolder()}/ruff`, `${box.bin}/ruff`);
    const input = box.event(box.edit("a.py", "x=1\n"));
    await box.run(["chmod", "-R", "a+rwX", box.top]);
    Deno.chownSync(box.at("a.py"), uid, gid);
    const { stdout } = await box.run([
      "setpriv",
      "--reuid=1234",
      "--regid=1234",
      "--groups=100",
      "tenter",
      "ruff-fix-report",
    ], { input });
    const after = Deno.statSync(box.at("a.py"));
    assert.deepEqual([box.read("a.py"), after.uid, after.gid], [text, uid, gid]);
    assert.equal(stdout.includes("would change its owner or its group"), text === "x=1\n");
  }, { git: false, ignore: !CAN_BE_ANOTHER_USER });
}

test(
  "what a killed hook left in the temporary folder is removed by a later one, and nothing else",
  async (box) => {
    box.commit({ "ruff.toml": "" });
    box.write({ "a.py": "x = 1\n", "b.py": "x = 1\n" });
    box.script(`${box.bin}/ruff`, "kill -KILL $PPID");
    await box.hook("commit-gate", COMMIT);
    const names = () =>
      [...Deno.readDirSync(box.env.TMPDIR)].map(({ name }) => name).filter((name) =>
        name.startsWith("tenter-")
      ).sort();
    assert.ok(names().length > 0);
    const others = [`tenter-${Deno.pid}-running`, "tenter-notes"];
    for (const name of others) Deno.mkdirSync(`${box.env.TMPDIR}/${name}`);
    await box.hook("notify", PROMPT);
    assert.deepEqual(names(), others);
  },
  POSIX,
);

test("a temporary folder that is refused or missing costs no check", async (box) => {
  box.commit({ "ruff.toml": "", "a.py": "x = old\n", "b.py": "x = old\n" });
  box.write({ "a.py": "x = old\ny = totl\n", "b.py": "x = old\ny = 1\n" });
  for (const TMPDIR of ["/dev/shm", `${box.top}/missing`]) {
    const { stderr } = await box.hook("commit-gate", { ...COMMIT, session_id: TMPDIR }, { env: { TMPDIR } });
    assert.deepEqual(stderr.match(/`\w+`/g), ["`totl`"]);
  }
}, POSIX);

test("a file that changes while a hook works on it keeps that change", async (box) => {
  box.script(`${box.bin}/ruff`, `echo 'theirs = 2' > a.py\nexec '${ruffFolder()}/ruff' "$@"`);
  assert.match(
    (await box.hook("ruff-fix-report", box.edit("a.py", "x=1\n"))).context,
    /changed while Tenter was working on it/,
  );
  assert.equal(box.read("a.py"), "theirs = 2\n");
}, POSIX);

test("with no place for state or log, verdicts and fixes hold and Stop says what it cannot do", async (box) => {
  box.write({ [`${box.home}/.local`]: "A file where a folder should be" });
  assert.equal((await box.hook("bash-guard", shell("cat .env"))).decision, "deny");
  assertSilent(await box.hook("ruff-fix-report stop-gate", box.edit("a.py", "x=1\n")));
  assert.equal(box.read("a.py"), "x = 1\n");
  assertSilent(await box.hook("stop-gate notify", PROMPT));
  const { context, notice } = await box.hook("stop-gate notify", STOP);
  assert.equal(context, undefined);
  assert.match(notice, /^Tenter could not check (all of )?this turn/);
});

test("corrupt state counts as absent, and is replaced", async (box) => {
  const folder = `${box.home}/.local/state/tenter`;
  for (const garbage of ["", '{"cut', "null", '{"value":1}']) {
    await box.hook("repo-context stop-gate notify", PROMPT);
    await box.hook("bash-guard", shell("echo x > a.txt"));
    for (const [path, kind] of Object.entries(snapshot(folder))) {
      if (kind !== "folder") box.write({ [path]: garbage });
    }
    box.write({ "a.txt": "x\n" });
    assert.equal((await box.hook("bash-guard", shell("rm a.txt"))).decision, "ask");
    assert.match((await box.hook("stop-gate notify", STOP)).notice, /could not check (all of )?this turn/);
  }
});

test("an event whose cwd is gone is still judged", async (box) => {
  const gone = { cwd: box.at("gone") };
  assertSilent(await box.hook("bash-guard", { ...shell("ls"), ...gone }));
  assert.equal((await box.hook("bash-guard", { ...shell("rm -rf .."), ...gone })).decision, "deny");
  assert.match(
    (await box.hook("ruff-fix-report", { ...box.edit("a.py", "x = totl\n"), ...gone })).stderr,
    /F821/,
  );
  assert.match((await box.hook("repo-context stop-gate", { ...PROMPT, ...gone })).context, /^Git: /);
});

const WITHOUT_GIT = {
  "no git": (box) => pathWith(box, ["ruff"]),
  "a repository that git calls unsafe": () => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }),
};

for (const [fault, environment] of Object.entries(WITHOUT_GIT)) {
  test(`with ${fault}, nothing unchecked passes for clean`, async (box) => {
    box.commit({ "a.txt": "1\n" });
    const options = { env: environment(box) };
    assertSilent(await box.hook("repo-context stop-gate", PROMPT, options));
    assert.match(
      (await box.hook("ruff-fix-report stop-gate", box.edit("a.py", "x=totl\n"), options)).stderr,
      /^a\.py:1:5: F821/,
    );
    assert.match(
      (await box.hook("bash-guard", shell("rm a.txt"), options)).stderr,
      /could not judge this call.*git/,
    );
    assert.match((await box.hook("commit-gate", COMMIT, options)).notice, /could not check the commit: git/);
    box.write({ "b.py": "x = unseen\n" });
    const stop = await box.hook("stop-gate", STOP, options);
    assert.match(stop.context, /a\.py:1:5: F821/);
    assert.match(stop.notice, /could not check all of this turn: git/);
  }, POSIX);
}

test("odd file names are fixed, gated and guarded like any other", async (box) => {
  const names = [
    "with space.py",
    `it's "quoted".py`,
    "new\nline.py",
    "данные 名前.py",
    "-dash.py",
    "[id] $(x)*.py",
  ];
  box.commit(
    Object.fromEntries([["ruff.toml", 'lint.select = ["F"]\n'], ...names.map((name) => [name, "x = old\n"])]),
  );
  await box.hook("stop-gate", PROMPT);
  for (const name of names) {
    const { stderr } = await box.hook("ruff-fix-report", box.edit(name, "x = old\ny=new\n"));
    assert.equal(
      stderr,
      `${name.includes("\n") ? JSON.stringify(name) : name}:2:5: F821 Undefined name \`new\`\n`,
    );
    // Claude may delete its own work, so this comes from another conversation.
    const removal = { ...shell(`rm -- '${name.replaceAll("'", "'\\''")}'`), session_id: "another" };
    assert.equal((await box.hook("bash-guard", removal)).decision, "ask", name);
  }
  for (
    const report of [
      (await box.hook("commit-gate", COMMIT)).stderr,
      (await box.hook("stop-gate", STOP)).context,
    ]
  ) {
    assert.deepEqual(report.match(/`\w+`/g), names.map(() => "`new`"));
  }
}, POSIX);

test("a submodule, a sparse checkout and a detached HEAD are ordinary", async (box) => {
  box.commit({ "in/a.py": "x = old\n", "out/b.py": "x = old\n" });
  box.git("clone", "-q", ".", "../library");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", `${box.top}/library`, "lib");
  box.commit();
  box.git("sparse-checkout", "set", "in");
  box.git("checkout", "-q", "--detach");
  await box.hook("stop-gate", PROMPT);
  await box.hook("ruff-fix-report stop-gate", box.edit("lib/in/a.py", "x = old\ny = inner\n"));
  box.write({ "in/a.py": "x = old\ny = outer\n" });
  const names = (text) => text.match(/`\w+`/g).sort();
  assert.deepEqual(names((await box.hook("commit-gate", COMMIT)).stderr), ["`outer`"]);
  assert.deepEqual(names((await box.hook("commit-gate", shell("git -C lib commit -am x"))).stderr), [
    "`inner`",
  ]);
  assert.deepEqual(names((await box.hook("stop-gate", STOP)).context), ["`inner`", "`outer`"]);
  box.write({ "lib/in/a.py": "x = the_persons\n" });
  for (const command of ["rm -rf lib", "rm lib/in/a.py"]) {
    assert.equal((await box.hook("bash-guard", shell(command))).decision, "ask");
  }
  assertSilent(await box.hook("bash-guard", shell("rm -r lib/out")));
});

test("fifty hooks at once, in two conversations, lose nothing and tell each problem once", async (box) => {
  box.config({ notify: { route: "none" } });
  const sessions = ["one", "two"];
  for (const session_id of sessions) {
    await box.hook("stop-gate", { ...PROMPT, session_id }, { env: { CLAUDE_PROJECT_DIR: box.root } });
  }
  box.config({ notify: { route: 1, command: [] } });
  const events = Array.from(
    { length: 50 },
    (_, i) => ({ ...box.edit(`m${i}.py`, `x=${i}\n`), session_id: sessions[i % 2] }),
  );
  const answers = await Promise.all(events.map((event) => box.hook("ruff-fix-report stop-gate", event)));
  assert.equal(answers.filter(({ notice }) => notice?.includes("notify.command")).length, 2);
  assert.deepEqual(events.map((_, i) => box.read(`m${i}.py`)), events.map((_, i) => `x = ${i}\n`));
  assert.equal(JSON.parse((await box.tenter(["log", "--json", "--action", "fixed"])).stdout).length, 50);
  box.write({ "m0.py": "x = typo\n" });
  const [own, other] = await Promise.all(
    sessions.map((session_id) => box.hook("stop-gate", { ...STOP, session_id })),
  );
  assert.deepEqual([own.context.includes("leave it alone"), other.context.includes("leave it alone")], [
    false,
    true,
  ]);
});

test("past a limit on size the answer names the limit", async (box) => {
  const event = { ...box.edit("a.py", "x = 1\n".repeat(2_000_000)) };
  assert.match((await box.hook("ruff-fix-report", event)).context, /over the limit of 10 MB/);
  const input = box.event({ ...event, padding: "x".repeat(65 << 20) });
  assert.deepEqual(await box.tenter(["ruff-fix-report"], { input }), {
    code: 1,
    stdout: "",
    stderr: "tenter: The event is over the limit of 64 MB\n",
  });
  assert.match(
    (await box.hook("bash-guard", shell(`echo ${"x".repeat(17 << 20)}`))).stderr,
    /over the limit of 16 MB/,
  );
});

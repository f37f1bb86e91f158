import assert from "node:assert/strict";
import deno from "../../deno.json" with { type: "json" };
import { BINARY } from "../../scripts/sandbox.ts";
import { claudeProgram, condaProgram } from "../../scripts/tools.ts";
import { CACHE, exists, must, ROOT, succeeds } from "../../scripts/workspace.ts";
import { bash, converse, install, read, timesTold, write } from "../support/client.ts";
import { pathWith, POSIX, test } from "../support/test.ts";

const PLATFORM = `${Deno.build.os.replace("darwin", "macos")}-${
  Deno.build.arch === "aarch64" ? "arm64" : "x64"
}`;
const NAME = `tenter-${deno.version}-${PLATFORM}`;
const CAN_BUILD_OFFLINE = succeeds(["micromamba", "--version"]);

/** Clones the working tree as it is now, from a local git URL, and returns a way to run tasks there. */
function clone(box, env = {}) {
  const git = (...args) => box.git("--git-dir", `${box.top}/source.git`, "--work-tree", ROOT, ...args);
  box.git("init", "-q", "--bare", "-b", "main", `${box.top}/source.git`);
  git("add", "-A", ROOT);
  git("commit", "-qm", "The working tree");
  box.git("clone", "-q", `file://${box.top}/source.git`, `${box.top}/clone`);
  // Spares a second download of the offline runtime.
  Deno.mkdirSync(`${box.top}/clone/.cache`);
  for (const name of ["runtime", "runtime.pins"]) {
    if (exists(`${CACHE}/${name}`)) Deno.symlinkSync(`${CACHE}/${name}`, `${box.top}/clone/.cache/${name}`);
  }
  return async (...args) => {
    const output = await new Deno.Command(Deno.execPath(), {
      args: ["task", "-q", ...args],
      cwd: `${box.top}/clone`,
      env,
    }).output();
    const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.ok(output.success, stderr);
    return { stdout, stderr };
  };
}

/** Shows that the hooks work in the real client, with no Node or Deno on PATH. */
async function assertWorks(box, flags = []) {
  const env = pathWith(box, ["git", "ruff", "bash", "sh"]);
  const { received } = await converse(box, [
    write(box.at(`a${flags.length}.py`), "print(totl)\n"),
    bash("cat .env"),
  ], { env, flags });
  assert.deepEqual([timesTold([received[1]], "F821"), timesTold(received, "[secret.read]")], [1, 1]);
}

test("the host's archive is checksummed, is a valid plugin, and installs itself", async (box) => {
  const { stdout } = await clone(box)("release");
  const dist = `${box.top}/clone/dist`;
  const listed = box.read(`${dist}/SHA256SUMS`).trim().split("\n");
  const sum = new Uint8Array(
    await crypto.subtle.digest("SHA-256", Deno.readFileSync(`${dist}/${NAME}.tar.gz`)),
  ).toHex();
  assert.ok(listed.includes(`${sum}  ${NAME}.tar.gz`));
  assert.equal(listed.length + (/Left out.*: (.*)/.exec(stdout)?.[1].split(", ").length ?? 0), 5);

  assert.match(must(["tar", "-tvzf", `${dist}/${NAME}.tar.gz`, `${NAME}/tenter`]), /^-rwxr-xr-x /);
  must(["tar", "-xzf", `${dist}/${NAME}.tar.gz`, "-C", box.top]);
  Deno.removeSync(`${box.top}/clone`, { recursive: true });
  const validated = await box.run([claudeProgram(), "plugin", "validate", "--strict", `${box.top}/${NAME}`], {
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  });
  assert.equal(validated.code, 0, validated.stdout);
  await assertWorks(box, ["--plugin-dir", `${box.top}/${NAME}`]);
  assert.equal(
    (await box.run([`${box.top}/${NAME}/tenter`, "install"], { env: pathWith(box, ["git"]) })).code,
    0,
  );
  await assertWorks(box);
}, { posix: true });

test(
  "without JSR, deno task install takes the offline route by itself, says so once, and gives a working binary",
  async (box) => {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    listener.close();
    const task = clone(box, { TENTER_OFFLINE: "", JSR_URL: `http://127.0.0.1:${listener.addr.port}` });
    // Only JSR is under test, so the runtime is not asked for.
    box.write({ [`${box.top}/clone/.cache/offline-runtime`]: "" });
    const first = await task("install", "--root", `${box.top}/local`);
    assert.equal(first.stderr.match(/^JSR is out of reach/gm).length, 1);
    assert.doesNotMatch((await task("tenter", "--version")).stderr, /JSR/);
    assert.equal(Deno.statSync(`${box.top}/local/bin/tenter`).mode & 0o777, 0o755);
    assert.equal((await box.run([`${box.top}/local/bin/tenter`, "install"])).code, 0);
    await assertWorks(box);
  },
  { posix: true, ignore: !CAN_BUILD_OFFLINE },
);

test("the first release's settings still do all that they did, in the real client", async (box) => {
  Deno.symlinkSync(BINARY, `${box.bin}/tenter`);
  box.commit({
    ".claude/settings.json": Deno.readTextFileSync(`${ROOT}/tests/data/settings-0.1.0.json`),
    ".claude/tenter.jsonc": '{ "notify": { "route": "bell", "minSeconds": 0 } }',
    "pyproject.toml": "[tool.ruff]\n",
    "notes.md": "Notes\n",
  });
  box.write({ "notes.md": "Unsaved\n", ".env": "A=1\n" });
  const { received, notices, replies } = await converse(box, [
    write(box.at("a.py"), "print( totl )\n"),
    bash("git reset --hard"),
    read(box.at(".env")),
    bash("git add -A && git commit -qm x"),
    bash("echo 'print(othr)' > b.py"),
    { text: "Finished." },
    bash("echo 'print(1)' > b.py; echo 'print(2)' > a.py"),
  ]);
  const expected = [
    /Git: branch main/,
    /a\.py:1:7: F821/,
    /\[git\.discard\]/,
    /\[secret\./,
    /refused the commit/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(received[index], pattern);
  assert.match(received[6], /b\.py:1:7: F821/);
  assert.match(notices.at(-1), /2 files changed/);
  assert.equal(replies.filter(({ stdout }) => stdout.includes("terminalSequence")).length, 1);
}, POSIX);

test("a command that both commits and continues is refused once", async (box) => {
  await install(box);
  box.write({ "a.py": "print(\n" });
  await converse(box, [bash("git add -A && git commit -m x && git rebase --continue")]);
  assert.equal(JSON.parse((await box.tenter(["log", "--json", "--hook", "commit-gate"])).stdout).length, 1);
}, POSIX);

Deno.test("the workflows pass actionlint", { ignore: !CAN_BUILD_OFFLINE }, () => {
  assert.equal(
    must([condaProgram("actionlint"), ...["test", "release"].map((name) => `.github/workflows/${name}.yml`)]),
    "",
  );
});

import assert from "node:assert/strict";
import deno from "../../deno.json" with { type: "json" };
import { claudeProgram, condaProgram } from "../../scripts/tools.ts";
import { CACHE, exists, must, ROOT, succeeds } from "../../scripts/workspace.ts";
import { bash, converse, timesTold, write } from "../support/client.ts";
import { pathWith, test } from "../support/test.ts";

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
    assert.equal((await box.run([`${box.top}/local/bin/tenter`, "install"])).code, 0);
    await assertWorks(box);
  },
  { posix: true, ignore: !CAN_BUILD_OFFLINE },
);

Deno.test("the workflows pass actionlint", { ignore: !CAN_BUILD_OFFLINE }, () => {
  assert.equal(
    must([condaProgram("actionlint"), ...["test", "release"].map((name) => `.github/workflows/${name}.yml`)]),
    "",
  );
});

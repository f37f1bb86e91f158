// Tools that misbehave, and hooks that are ended halfway.
import assert from "node:assert/strict";
import { PROMPT, shell, STOP } from "../../scripts/sandbox.ts";
import { ruffFolder } from "../../scripts/tools.ts";
import { isAlive, POSIX, snapshot, test, until } from "../support/test.ts";

const COMMIT = shell("git add -A && git commit -m x");

/** Claude Code starts each hook as the leader of a session of its own. */
const asClient = (
  box,
  hooks,
) => [
  "python",
  "-c",
  "import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])",
  ...box.program,
  hooks,
];

const TOOLS = {
  "hangs": ["sleep 60", /did not finish in 10 s/],
  "crashes": ["kill -SEGV $$", /was ended by SIGSEGV/],
  "floods its output": ["yes", /printed more than 64 MB/],
  "prints garbage": ["printf '\\033[31m\\377 oops'", /printed something/],
  "prints nothing": ["true", /printed something/],
};

for (const [fault, [body, message]] of Object.entries(TOOLS)) {
  test(`a tool that ${fault} is no pass, and the file stays as it is`, async (box) => {
    box.script(`${box.bin}/ruff`, body);
    const { code, context, stdout, stderr } = await box.hook("ruff-fix-report", box.edit("a.py", "name=1\n"));
    assert.match(context, message);
    assert.deepEqual([code, stderr, stdout.includes("\\u001b"), box.read("a.py")], [
      0,
      "",
      false,
      "name=1\n",
    ]);
  }, POSIX);
}

for (const [name, redirect] of Object.entries({ "holds the pipe": "", "holds nothing": ">/dev/null 2>&1" })) {
  test(`a child that a tool leaves behind is ended, when it ${name}`, async (box) => {
    box.script(
      `${box.bin}/ruff`,
      `sleep 60 ${redirect} & echo $! > '${box.top}/'$1.pid\nexec '${ruffFolder()}/ruff' "$@"`,
    );
    const { stderr } = await box.run(asClient(box, "ruff-fix-report"), {
      input: box.event(box.edit("a.py", "print(totl)\n")),
    });
    assert.match(stderr, /F821/);
    await until(() => !isAlive(box, `${box.top}/check.pid`) && !isAlive(box, `${box.top}/format.pid`));
  }, POSIX);
}

const ENDINGS = {
  "times out": { seconds: 1 },
  "gets SIGTERM, alone": { seconds: 600, end: (pid) => Deno.kill(pid, "SIGTERM") },
  "gets SIGTERM, with its group": { seconds: 600, end: (pid) => Deno.kill(-pid, "SIGTERM") },
};

for (const [ending, { seconds, end }] of Object.entries(ENDINGS)) {
  for (const [gate, event] of Object.entries({ "commit-gate": COMMIT, "stop-gate": STOP })) {
    test(`${gate} changes nothing and leaves no process when it ${ending}`, async (box) => {
      const stubborn =
        `trap '' TERM; (sleep 60 & echo $! > ../orphan.pid); sleep 60 & echo $! > ../child.pid; wait`;
      const allow = (timeoutSeconds) =>
        box.write({
          [`${box.home}/.claude/tenter.jsonc`]: JSON.stringify({
            [gate]: { test: ["sh", "-c", stubborn], timeoutSeconds },
          }),
        });
      box.commit({ "a.py": "x = 1\n", "b.py": "x = 1\n" });
      box.write({ "a.py": "x = 2\n" });
      box.git("stash", "-q");
      await box.hook("stop-gate", PROMPT);
      box.write({ "a.py": "x = 3\n", "b.py": "x = 3\n" });
      const before = snapshot(box.root);
      const hasStarted = () => box.exists("../child.pid") && box.read("../child.pid");
      // On a busy machine, the budget can run out before the test has started.
      for (let budget = seconds; !hasStarted(); budget *= 2) {
        assert.ok(budget <= 1200);
        allow(budget);
        const child = box.spawn(asClient(box, gate), { input: box.event(event) });
        if (end) await until(hasStarted);
        end?.(child.pid);
        await child.output();
      }
      await until(() => !isAlive(box, "../child.pid") && !isAlive(box, "../orphan.pid"));
      assert.deepEqual(snapshot(box.root), before);
      assert.deepEqual(
        [...Deno.readDirSync(box.env.TMPDIR)].filter(({ name }) => name.startsWith("tenter-")),
        [],
      );
    }, POSIX);
  }
}

test("a test suite that floods its output still has its failure told", async (box) => {
  box.config({
    "commit-gate": {
      test: ["sh", "-c", "yes noise | head -c 100000000; echo; echo 'FAILED test_last'; exit 1"],
      baseline: false,
    },
  });
  box.write({ "a.py": "x = 1\n" });
  const { stdout, stderr } = await box.hook("commit-gate", COMMIT);
  assert.match(stderr, /FAILED test_last/, stdout);
}, POSIX);

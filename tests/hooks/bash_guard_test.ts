import assert from "node:assert/strict";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import { judgeSteps } from "../../lib/guard/guard.ts";
import { projectAt } from "../../lib/project/project.ts";
import { shell } from "../../scripts/sandbox.ts";
import { guardTest } from "../support/guard_fixture.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const verdict = async (box, command) => (await box.hook("bash-guard", shell(command))).decision;

guardTest("a deny is JSON, stderr and exit 2, and an ask is JSON alone", async (box) => {
  const denied = await box.hook("bash-guard", shell("ls && rm -rf .git"));
  const reason =
    "Tenter [delete.git] `rm -rf .git`: .git holds the repository's history. Use git's own commands. None of the command ran.";
  assert.deepEqual([denied.code, denied.decision, denied.reason, denied.stderr], [
    2,
    "deny",
    reason,
    `${reason}\n`,
  ]);
  const asked = await box.hook("bash-guard", shell("rm -r src", "Monitor"));
  const question =
    "Tenter [files.uncommitted] `rm -r src`: src/app.py has uncommitted changes. Commit or stash it first.";
  assert.deepEqual([asked.code, asked.decision, asked.reason, asked.stderr], [0, "ask", question, ""]);
  assert.ok(
    (await box.hook("bash-guard", shell(`ls; rm -rf ~/${"long/".repeat(200)}x`))).reason.length <= 400,
  );
});

guardTest(
  "a command that only reads starts no process, and a judged one writes nothing in the repository",
  async (box) => {
    const git = spyOn(box, "git");
    for (const command of ["git status && git diff | tail", "cat src/*.py", "grep -rn TODO src | wc -l"]) {
      assertSilent(await box.hook("bash-guard", shell(command)));
    }
    assert.deepEqual(git(), []);
    const before = snapshot(box.root);
    assert.equal(await verdict(box, "git reset --hard; git clean -fdx; rm notes.txt"), "ask");
    assert.deepEqual(git().filter((call) => !call.startsWith("--no-optional-locks ")), []);
    assert.deepEqual(snapshot(box.root), before);
  },
  POSIX,
);

test("discards pass in a clean repository, until a commit would be left behind", async (box) => {
  box.commit({ "a.txt": "1\n" });
  box.commit({ "a.txt": "2\n" });
  for (
    const command of ["git reset --hard", "git checkout .", "git clean -fdx", "git stash clear", "rm a.txt"]
  ) assert.equal(await verdict(box, command), undefined, command);
  assert.equal(await verdict(box, "git reset --hard HEAD~1"), "ask");
  box.git("tag", "kept");
  assert.equal(await verdict(box, "git reset --hard HEAD~1"), undefined);
});

test("outside git every file is the only copy, build output aside", async (box) => {
  box.write({ "src/a.py": "x\n", "dist/a.js": "x\n" });
  assert.deepEqual([await verdict(box, "rm -r src"), await verdict(box, "rm -r dist")], ["ask", undefined]);
}, { git: false });

guardTest("config sets verdicts, exempts a command, and adds paths and rules", async (box, judge) => {
  box.config({
    "bash-guard": {
      rules: { "git.force-push": "deny", "git.stash": "off", "delete.git": "ask" },
      exempt: ["git push -f origin scratch/*"],
      protected: ["docs/**", "~/.bashrc"],
      disposable: ["*.sqlite3"],
      custom: [
        { program: "rm", args: ["-rf"], message: "Use trash" },
        { id: "pip", pattern: "^pip install", message: "Use uv add", verdict: "ask" },
      ],
    },
  });
  const expected = {
    "git push -f": "deny",
    "git push -f origin scratch/a": undefined,
    "git push -f origin scratch/a; git push -f": "deny",
    "git push -f origin scratch/a main": "deny",
    "git stash drop": undefined,
    "rm -r .git": "ask",
    "rm docs/guide.md": "deny",
    "echo x >> ~/.bashrc": "deny",
    "rm dev.sqlite3": undefined,
    "sudo /bin/rm --force -R dist": "deny",
    "rm -r dist": undefined,
    "cd src && pip install x": "ask",
    "echo pip install x": undefined,
  };
  assert.deepEqual(
    Object.fromEntries((await judge(Object.keys(expected))).map((r) => [r.command, r.decision])),
    expected,
  );
});

guardTest("a project's file cannot loosen what the person's sets", async (box, judge) => {
  const personal = {
    protected: ["docs"],
    rules: { "git.force-push": "deny", "files.ignored": "ask" },
    custom: [{ id: "mine", program: "npm", message: "No" }],
  };
  box.write({ [`${box.home}/.claude/tenter.jsonc`]: JSON.stringify({ "bash-guard": personal }) });
  const rules = { "git.force-push": "off", mine: "off", "files.protected": "off", "git.stash": "off" };
  box.config({
    "bash-guard": { enabled: false, rules, exempt: ["git push *", "npm *"], disposable: ["*.sqlite3"] },
  });
  const results = await judge([
    "git push -f",
    "npm i",
    "rm dev.sqlite3",
    "rm docs/guide.md",
    "git stash drop",
  ]);
  assert.deepEqual(results.map(({ decision }) => decision), ["deny", "deny", "ask", "deny", undefined]);
  box.write({ [`${box.home}/.claude/tenter.jsonc`]: "{ broken" });
  assert.equal((await judge(["git stash drop"]))[0].decision, "ask");
});

guardTest(
  "a broken config or an unknown rule leaves the built-in rules on, and tells the person",
  async (box) => {
    box.write({ ".claude/tenter.jsonc": '{ "bash-guard": { "enabled": false, "rules": 1 } }' });
    const broken = await box.hook("bash-guard", shell("rm -rf ~"));
    assert.deepEqual([broken.decision, broken.notice.includes('"bash-guard.rules": expected an object')], [
      "deny",
      true,
    ]);
    box.config({ "bash-guard": { rules: { "git.forcepush": "off" } } });
    assert.match((await box.hook("bash-guard", shell("ls"))).notice, /unknown rule "git\.forcepush"/);
  },
);

guardTest(
  "large harmless input passes, and what hides behind it or before a syntax error does not",
  async (box) => {
    // In this process, where no deadline turns a busy machine into a refusal.
    const configs = { user: {}, project: {}, paths: [], root: box.root, problems: [] };
    const rulesBrokenBy = async (text) => {
      const steps = stepsOf({ text, dialect: "bash", cwd: box.root });
      return (await judgeSteps(steps, { cwd: box.root, project: projectAt(box.root), configs })).map((
        { rule },
      ) => rule);
    };
    const large = [
      `cat > build/a <<'E'\n${"one ordinary line\n".repeat(60_000)}E`,
      Array.from({ length: 10_000 }, (_, i) => `echo ${i}`).join(" && "),
      `${"echo $(".repeat(100)}ls${")".repeat(100)}`,
      "for a in {1..400}; do for b in {1..400}; do echo $a$b; done; done",
    ];
    for (const text of large) assert.deepEqual(await rulesBrokenBy(text), []);
    const dangerous = [...large.map((text) => `${text}\ngit reset --hard`), 'git reset --hard\necho "oops'];
    for (const text of dangerous) assert.deepEqual(await rulesBrokenBy(text), ["git.discard"]);
  },
);

test("a guard that cannot judge stops the call and says why", async (box) => {
  const inputs = {
    "not JSON": "a JSON object",
    [box.event({ ...shell(""), tool_input: { command: 42 } })]: "tool_input.command is missing or malformed",
    [box.event(shell(`${"( ".repeat(5000)}ls${" )".repeat(5000)}`))]: "limit of 200 levels",
    [
      box.event(
        shell(
          `f0() { :; }; ${
            Array.from({ length: 30 }, (_, i) => `f${i + 1}() { f${i}; f${i}; };`).join(" ")
          } f30`,
        ),
      )
      // On a busy machine its time may run out first.
    ]: "limit of 100000 commands|did not finish",
  };
  for (const [input, reason] of Object.entries(inputs)) {
    const { code, stdout, stderr } = await box.tenter(["bash-guard"], { input });
    assert.deepEqual(
      [code, JSON.parse(stdout).hookSpecificOutput.permissionDecision, new RegExp(reason).test(stderr)],
      [2, "deny", true],
      stderr,
    );
  }
});

test("a git that hangs costs the call, not the verdict", async (box) => {
  box.write({ "a.txt": "x\n" });
  box.script(`${box.bin}/git`, "sleep 60");
  assert.match(
    (await box.hook("bash-guard", shell("rm a.txt"))).stderr,
    /could not judge this call.*did not finish in \d s/,
  );
}, POSIX);

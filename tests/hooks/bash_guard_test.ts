import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { guardTest } from "../support/guard_fixture.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const verdict = async (box, command) => (await box.hook("bash-guard", shell(command))).decision;
const useTool = (box, tool_name, path) =>
  box.hook("file-guard", {
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input: { file_path: box.at(path) },
  });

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
  "a harmless command starts no process, and a judged one writes nothing in the repository",
  async (box) => {
    const git = spyOn(box, "git");
    for (
      const command of [
        "git checkout main && npm test | tail",
        "sed -i s/a/b/ src/app.py",
        "echo x > new.txt; rm -rf /tmp/scratch-output",
        "cat src/*.py",
      ]
    ) {
      assertSilent(await box.hook("bash-guard", shell(command)));
    }
    assert.deepEqual(git(), []);
    const before = snapshot(box.root);
    assert.equal(await verdict(box, "git reset --hard; rm notes.txt"), "ask");
    assert.deepEqual(git().sort(), ["--no-optional-locks ls-files", "--no-optional-locks status"]);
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

test("a file that Claude created can be deleted by name and replaced, in this conversation only", async (box) => {
  await useTool(box, "Write", "tmp.py");
  await verdict(box, "echo hi > out/log.txt");
  box.write({ "tmp.py": "x\n", "out/log.txt": "hi\n" });
  const verdicts = {
    "rm tmp.py out/log.txt": undefined,
    "echo new > tmp.py": undefined,
    ": > tmp.py": "ask",
    "sort tmp.py > tmp.py": "ask",
    "cat tmp.py | tr a b > tmp.py": "ask",
    "rm *.py": "ask",
    "rm -r out": undefined,
    "git clean -f tmp.py": undefined,
    "git clean -fd": "ask",
  };
  for (const [command, expected] of Object.entries(verdicts)) {
    assert.equal(await verdict(box, command), expected, command);
  }
  box.write({ "out/theirs.txt": "x\n" });
  assert.equal(await verdict(box, "rm -r out"), "ask");
  assert.equal(
    (await box.hook("bash-guard", { ...shell("rm tmp.py"), session_id: "another" })).decision,
    "ask",
  );
});

test("a file that Claude only renamed is still the person's", async (box) => {
  box.write({ "notes.txt": "the only copy\n" });
  for (
    const command of ["echo hi > own.txt", "mv own.txt mine.txt", "mv notes.txt a.txt && mv a.txt out/b.txt"]
  ) {
    assert.equal(await verdict(box, command), undefined, command);
  }
  Deno.removeSync(box.at("notes.txt"));
  box.write({ "mine.txt": "hi\n", "out/b.txt": "the only copy\n" });
  const verdicts = {
    "rm mine.txt": undefined,
    "rm out/b.txt": "ask",
    "echo x > out/b.txt": "ask",
    "rm -r out": "ask",
  };
  for (const [command, expected] of Object.entries(verdicts)) {
    assert.equal(await verdict(box, command), expected, command);
  }
});

test("work that was moved into a temporary folder is not deleted there unasked", async (box) => {
  box.commit({ "clean.txt": "committed\n" });
  const texts = { "notes.txt": "the only copy\n", "drafts/a.md": "a\n", "back.txt": "copied back\n" };
  box.write(texts);
  const aside = `${box.top}/tmp/aside`;
  Deno.mkdirSync(aside);
  assert.equal(await verdict(box, `mv notes.txt drafts back.txt clean.txt ${aside}`), undefined);
  for (const name of ["notes.txt", "drafts", "back.txt", "clean.txt"]) {
    Deno.renameSync(box.at(name), `${aside}/${name}`);
  }
  box.write({ "back.txt": texts["back.txt"], [`${aside}/other.txt`]: "scratch\n" });

  const { reason } = await box.hook("bash-guard", shell(`rm ${aside}/notes.txt`));
  assert.match(reason, /^Tenter \[files\.uncommitted\] .* holds the only copy of notes\.txt\./);
  const verdicts = {
    "rm -r ../aside": "ask",
    "rm drafts/a.md": "ask",
    "echo x > notes.txt": "ask",
    "rm clean.txt back.txt other.txt": undefined,
    "mv notes.txt ../further.txt": undefined,
  };
  for (const [command, expected] of Object.entries(verdicts)) {
    assert.equal(await verdict(box, `cd ${aside} && ${command}`), expected, command);
  }
  Deno.renameSync(`${aside}/notes.txt`, `${box.top}/tmp/further.txt`);
  assert.equal(await verdict(box, `rm ${box.top}/tmp/further.txt`), "ask");
});

test("moved work is free to go only when its very content is back", async (box) => {
  const big = "a".repeat(5_000_000);
  box.write({ "drafts/a.md": "a\n", "drafts/b.md": "b\n", "big.db": big, "linked/c.md": "c\n" });
  const aside = `${box.top}/tmp`;
  assert.equal(await verdict(box, `mv drafts big.db linked ${aside}`), undefined);
  for (const name of ["drafts", "big.db", "linked"]) Deno.renameSync(box.at(name), `${aside}/${name}`);
  const verdicts = (...names) => Promise.all(names.map((name) => verdict(box, `rm -r ${aside}/${name}`)));

  box.write({ "drafts/a.md": "a\n", "big.db": big.replace(/a$/, "b") });
  Deno.symlinkSync(`${aside}/linked`, box.at("linked"));
  assert.deepEqual(await verdicts("drafts", "drafts/b.md", "big.db", "linked"), ["ask", "ask", "ask", "ask"]);
  assert.deepEqual(await verdicts("drafts/a.md"), [undefined]);
  box.write({ "drafts/b.md": "b\n", "big.db": big });
  assert.deepEqual(await verdicts("drafts", "big.db"), [undefined, undefined]);
}, POSIX);

test("new content may replace a file that was committed when Claude first touched it", async (box) => {
  box.commit({ "clean.py": "1\n", "sed.py": "1\n", "theirs.py": "1\n" });
  box.write({ "theirs.py": "the person's\n" });
  for (const path of ["clean.py", "theirs.py"]) await useTool(box, "Edit", path);
  await verdict(box, "sed -i s/1/2/ sed.py");
  box.write({ "clean.py": "2\n", "sed.py": "2\n" });
  box.git("commit", "-qm", "Claude's", "clean.py");
  box.write({ "clean.py": "3\n" });
  const verdicts = {
    "echo 4 > clean.py": undefined,
    "echo 4 > sed.py": undefined,
    "echo 4 > theirs.py": "ask",
    "rm clean.py": "ask",
  };
  for (const [command, expected] of Object.entries(verdicts)) {
    assert.equal(await verdict(box, command), expected, command);
  }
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
  async (_, judge) => {
    const large = [
      `cat > build/a <<'E'\n${"one ordinary line\n".repeat(60_000)}E`,
      Array.from({ length: 10_000 }, (_, i) => `echo ${i}`).join(" && "),
      `${"echo $(".repeat(100)}ls${")".repeat(100)}`,
      "for a in {1..400}; do for b in {1..400}; do echo $a$b; done; done",
    ];
    assert.deepEqual((await judge(large)).map(({ reason }) => reason), ["", "", "", ""]);
    const dangerous = [...large.map((text) => `${text}\ngit reset --hard`), 'git reset --hard\necho "oops'];
    assert.deepEqual(new Set((await judge(dangerous)).map(({ rule }) => rule)), new Set(["git.discard"]));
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
    ]: "limit of",
  };
  for (const [input, reason] of Object.entries(inputs)) {
    const { code, stdout, stderr } = await box.tenter(["bash-guard"], { input });
    assert.deepEqual(
      [code, JSON.parse(stdout).hookSpecificOutput.permissionDecision, stderr.includes(reason)],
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
    /could not judge this call.*did not finish in 9 s/,
  );
}, POSIX);

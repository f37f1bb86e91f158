import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const ALL = "git add -A && git commit -m x";
const RUFF = { "ruff.toml": 'lint.select = ["F"]\n' };
const gate = (box, command = ALL, options) =>
  box.hook("commit-gate", { ...shell(command), session_id: crypto.randomUUID() }, options);
const refused = async (box, command, options) => {
  const { decision, reason, stdout } = await gate(box, command, options);
  assert.equal(decision, "deny", `${command}: ${stdout}`);
  return reason.split("\n").slice(1, -1);
};

test("commits are found in every ordinary spelling, and mentions of them are not", async (box) => {
  box.write({ "sub dir/a.py": "print(totl)\n" });
  box.git("add", "-A");
  const commits = [
    "git commit -m x",
    "ls; (git -c a=b commit -qm x)",
    "cd 'sub dir' && git commit -m x",
    'cd / && git -C "$CLAUDE_PROJECT_DIR" commit -m x',
    "env A=1 /usr/bin/git commit -m x",
    "bash -c 'git commit -m x'",
    `git commit -m "$(cat <<'EOF'\nIt's "quoted" --dry-run\nEOF\n)"`,
  ];
  for (const command of commits) {
    assert.deepEqual(await refused(box, command), ["sub dir/a.py:1:7: F821 Undefined name `totl`"]);
  }
  for (
    const command of [
      'echo "git commit"',
      "git log --grep commit",
      "git commit --dry-run",
      "git commit --help",
      "git commit-tree x",
    ]
  ) {
    assertSilent(await gate(box, command));
  }
});

test("it checks what will be committed, and writes nothing", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n", "b.py": "x = 1\n" });
  box.write({ "a.py": "x = staged\n" });
  box.git("add", "a.py");
  box.write({ "a.py": "x = 2\n", "b.py": "x = unstaged\n", "new/c.py": "x = untracked\n" });
  const before = snapshot(box.root);
  const names = async (command) => (await gate(box, command)).reason?.match(/(?<=`)\w+(?=`)/g).join(" ");
  const expected = {
    "git commit -m x": "staged",
    "git commit -am x": "unstaged",
    "git commit -m x a.py": undefined,
    "git commit -i -m x b.py": "staged unstaged",
    "git add a.py && git commit -m x": undefined,
    "git add -u && git commit -m x": "unstaged",
    "cd new && git add . && git commit -m x": "staged untracked",
    "git update-index --add new/c.py && git commit -m x": "staged untracked",
    "git update-index --assume-unchanged b.py && git commit -m x": "staged",
    "git add '*.py' ':!b.py' && git commit -m x": "untracked",
    "git restore --staged a.py && git commit --allow-empty -m x": undefined,
    "git rm -f a.py && git commit -m x": undefined,
    "git commit -m x a.py && git add new && git commit -m y": "untracked",
  };
  for (const [command, found] of Object.entries(expected)) {
    assert.equal((await names(command))?.replaceAll("new/", ""), found, command);
  }
  assert.deepEqual(snapshot(box.root), before);
});

test("hunks that the command picks are not passed unseen", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  box.write({ "a.py": "x = totl\n" });
  for (const command of ["yes | git add -p && git commit -m x", "yes | git commit --patch -m x"]) {
    assert.match((await gate(box, command)).stderr, /picks files in a way that cannot be foreseen/, command);
  }
});

test("a command that first writes what would be checked must commit on its own", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  for (
    const first of [
      "echo 'y = 2' >> a.py",
      "sed -i s/1/2/ a.py",
      "ruff format .",
      "git stash pop",
      "cp /tmp/x.py b.py",
    ]
  ) {
    assert.match(
      (await gate(box, `${first} && ${ALL}`)).stderr,
      /No part of the command ran, its git add included.*the commit on its own/,
      first,
    );
  }
  for (
    const first of [
      "echo note >> NOTES.txt",
      "ruff check .",
      "git mv a.py b.py",
      "git checkout -b topic",
      "pytest > /tmp/out.py",
    ]
  ) {
    assertSilent(await gate(box, `${first} && ${ALL}`));
  }
});

test("only new findings block: unused imports do, old lint and old drift do not", async (box) => {
  box.commit({ ...RUFF, "old.py": "x=old\n", "tidy.py": "x = 1\n" });
  box.write({ "old.py": "y=2\nx=old\n" });
  assertSilent(await gate(box));
  box.write({ "tidy.py": "import os\n\nx=1\n", "new.py": "y=2\n" });
  assert.deepEqual((await refused(box)).sort(), [
    "new.py: formatting differs from ruff's at line 1. Run: ruff format new.py",
    "tidy.py: formatting differs from ruff's at line 3. Run: ruff format tidy.py",
    "tidy.py:1:8: F401 `os` imported but unused",
  ]);
});

test("a renamed file keeps its baseline, staged or not", async (box) => {
  box.commit({ ...RUFF, "a.py": "a=old\nb=2\nc=3\n" });
  Deno.removeSync(box.at("a.py"));
  box.write({ "pkg/b.py": "a=old\nb=2\nc=3\nd=4\n" });
  assertSilent(await gate(box));
  box.git("add", "-A");
  assertSilent(await gate(box, "git commit -m x"));
});

test("in a merge a finding must be new against both parents, and markers block", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 0\n", "notes.md": "0\n" });
  box.git("checkout", "-qb", "topic");
  box.commit({ "a.py": "x = theirs\n", "b.py": "y=theirs\n", "notes.md": "1\n" });
  box.git("checkout", "-q", "main");
  box.commit({ "a.py": "x = ours\n", "notes.md": "2\n" });
  await box.run(["git", "merge", "topic"]);
  assert.deepEqual(await refused(box), ["a.py:1: conflict marker", "notes.md:1: conflict marker"]);
  box.write({ "a.py": "x = ours\nx = theirs\n", "notes.md": "3\n" });
  assertSilent(await gate(box));
  box.write({ "a.py": "x = ours\nx = theirs\nx = neither\n" });
  assert.deepEqual(await refused(box), ["a.py:3:5: F821 Undefined name `neither`"]);
});

test("a secret file blocks, by its name or by the key in it", async (box) => {
  box.write({
    ".env": "A=1\n",
    ".env.example": "A=\n",
    "deploy.txt": `-----BEGIN ${"PRIVATE"} KEY-----\n${btoa(crypto.randomUUID() + crypto.randomUUID())}\n`,
  });
  assert.deepEqual((await refused(box)).map((line) => line.split(".  ")[0].split(":")[0]), [
    ".env",
    "deploy.txt",
  ]);
});

test("a commit in a worktree is checked there", async (box) => {
  box.commit(RUFF);
  box.git("worktree", "add", "-q", "../tree");
  box.write({ "here.py": "x = here\n" });
  assertSilent(await gate(box, `cd ../tree && ${ALL}`));
  box.write({ "../tree/there.py": "x = there\n" });
  assert.match(
    (await refused(box, "git -C ../tree add . && git -C ../tree commit -m x")).join(),
    /^[^,]*there\.py:1:5/,
  );
});

test("a back end and a front end each get their own tools", async (box) => {
  for (const folder of ["web", "admin"]) box.linkNodeModules(folder);
  box.commit({
    "api/pyproject.toml": "[tool.black]\n",
    "web/eslint.config.js":
      'console.log("noise"); module.exports = [{ ignores: ["gen/"] }, { rules: { "no-undef": "error" } }];',
    "web/.prettierrc": "{}",
    "web/old.js": "old()\n",
    "admin/biome.json": "{}",
    "admin/old.ts": "debugger\n",
  });
  box.write({ "web/old.js": "1\nold()\n", "admin/old.ts": "1\ndebugger\n", "web/gen/a.js": "nope();\n" });
  assertSilent(await gate(box));
  box.write({
    "api/a.py": "x=1\n",
    "web/a.js": "typo()\n",
    "admin/a.ts": 'import { b } from "./b";\n\ndebugger;\n',
  });
  assert.deepEqual((await refused(box)).sort(), [
    "admin/a.ts:3:1: lint/suspicious/noDebugger This is an unexpected use of the debugger statement.",
    "api/a.py: formatting differs from black's at line 1. Run: black api/a.py",
    "web/a.js: formatting differs from prettier's at line 1. Run: web/node_modules/.bin/prettier --write web/a.js",
    "web/a.js:1:1: no-undef 'typo' is not defined.",
  ]);
}, POSIX);

test("200 files start ruff four times, and first-party imports are still known", async (box) => {
  const files = (text) =>
    Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`src/pkg/d${i % 7}/m${i}.py`, text]));
  const imports = "import os\n\nimport requests\n\nimport mine\n\nprint(os, requests, mine)\n";
  box.commit({ "ruff.toml": 'lint.select = ["F", "I"]\n', "src/mine.py": "", ...files("x=old\n") });
  box.write({ ...files("x=old\ny=2\n"), "src/a.py": imports });
  box.git("add", "-A");
  box.write({ "src/a.py": "" });
  const ruff = spyOn(box, "ruff");
  assertSilent(await gate(box, "git commit -m x"));
  assert.equal(ruff().length, 4);
}, POSIX);

test("--no-verify and its kin skip nothing, and an unchanged retry goes to the person", async (box) => {
  box.write({ "a.py": "x = one\n" });
  const attempt = (command) => box.hook("commit-gate", shell(`git add . && ${command}`));
  const [first, second] = [
    await attempt("git commit -nm x"),
    await attempt("LEFTHOOK=0 git commit -m other"),
  ];
  assert.deepEqual([first.decision, second.decision], ["deny", "ask"]);
  box.write({ "a.py": "x = two\n" });
  assert.equal((await attempt("git commit -m x")).decision, "deny");
});

test("501 renamed files, each with a one-line edit, keep their baselines", async (box) => {
  const files = (folder, last) =>
    Object.fromEntries(
      Array.from(
        { length: 501 },
        (_, i) => [`${folder}/${folder}${i}.py`, `a = old\nb = ${i}\nc = 3\nd = ${last}\n`],
      ),
    );
  box.commit({ ...RUFF, ...files("from", 0) });
  Deno.removeSync(box.at("from"), { recursive: true });
  box.write(files("to", 1));
  assertSilent(await gate(box));
  box.write({ "to/to7.py": "a = old\nb = 7\nc = 3\nd = new\n" });
  assert.deepEqual(await refused(box), ["to/to7.py:4:5: F821 Undefined name `new`"]);
});

test("a huge file that is removed, added or shrunk costs only its own check", async (box) => {
  const huge = "0123456789\n".repeat(6_500_000);
  box.commit({ ...RUFF, "dump.sql": huge, "shrunk.py": huge });
  box.git("rm", "-q", "dump.sql");
  box.write({ "a.py": "x = totl\n", ".env": "A=1\n", "shrunk.py": "x = 1\n" });
  box.git("add", "-A");
  const { decision, reason, notice } = await gate(box, "git commit -m x");
  assert.equal(decision, "deny");
  assert.match(reason, /\.env: a secret file[^]*a\.py:1:5: F821/);
  assert.equal(notice, "Tenter could not check shrunk.py: the file is over the limit of 10 MB");
});

test("when git gives no answer, what config demands is asked about", async (box) => {
  box.commit({ "a.py": "x = 1\n" });
  box.write({ "a.py": "x = 2\n", ".git/index": "broken" });
  const without = await gate(box);
  assert.equal(without.decision, undefined);
  assert.match(without.notice, /^Tenter could not check the commit: git failed/);
  for (const section of [{ requireTests: true }, { checks: [["true"]] }, { test: ["true"] }]) {
    box.config({ "commit-gate": section });
    assert.equal((await gate(box)).decision, "ask");
  }
});

test("a commit inside a skill is judged like any other", async (box) => {
  box.write({ "a.py": "x = totl\n" });
  const { code, stderr } = await box.hook("commit-gate", {
    ...shell(ALL),
    hook_event_name: "PreSkillShellCommand",
  });
  assert.equal(code, 2);
  assert.match(stderr, /a\.py:1:5: F821/);
});

test("Markdown may show conflict markers in a fence, but not during a merge", async (box) => {
  const markers = `${"<".repeat(7)} HEAD\nours\n=======\ntheirs\n${">".repeat(7)} topic\n`;
  box.commit({ "merged.md": "```\n0\n```\n" });
  box.write({ "guide.md": `Like this:\n\n\`\`\`text\n${markers}\`\`\`\n\n~~~~\n${markers}~~~~\n` });
  assertSilent(await gate(box));
  box.write({ "guide.md": `\`\`\`\ncode\n\`\`\`\n${markers}` });
  assert.deepEqual(await refused(box), ["guide.md:4: conflict marker"]);
  Deno.removeSync(box.at("guide.md"));
  box.git("checkout", "-qb", "topic");
  box.commit({ "merged.md": "```\n1\n```\n" });
  box.git("checkout", "-q", "main");
  box.commit({ "merged.md": "```\n2\n```\n" });
  await box.run(["git", "merge", "topic"]);
  assert.deepEqual(await refused(box), ["merged.md:2: conflict marker"]);
});

test("what the command removes or reverts before it stages is not held against it", async (box) => {
  box.commit({ ...RUFF, "a.py": "x = 1\n" });
  box.write({ "a.py": "x = totl\n", ".env": "A=1\n" });
  assertSilent(await gate(box, `rm .env && git checkout -- a.py && ${ALL}`));
  assert.deepEqual(await refused(box, `rm .env && ${ALL}`), ["a.py:1:5: F821 Undefined name `totl`"]);
});

test("a token that the command itself writes into a plain file is refused", async (box) => {
  const token = `ghp_${"aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ2kL4"}`;
  const lines = await refused(box, `echo 'key ${token}' >> NOTES.txt && ${ALL}`);
  assert.match(lines.join(), /^NOTES\.txt:1: a secret/);
});

test("a filtered file is checked by its content, staged or on disk", async (box) => {
  // A stand-in for git-crypt that needs no key.
  for (const way of ["clean", "smudge"]) box.git("config", `filter.crypt.${way}`, "tr a-zA-Z n-za-mN-ZA-M");
  box.commit({ ...RUFF, ".gitattributes": "*.py filter=crypt\n", "a.py": "import os\n\nprint(os, old)\n" });
  box.write({ "a.py": "import os\n\nprint(os, old)\nprint(1)\n" });
  box.git("add", "-A");
  assertSilent(await gate(box, "git commit -m x"));
  box.write({ "a.py": "import os\n\nprint(os, old)\nprint(new)\n" });
  box.git("add", "-A");
  box.write({ "a.py": "" });
  assert.deepEqual(await refused(box, "git commit -m x"), ["a.py:4:7: F821 Undefined name `new`"]);
}, POSIX);

test("a file in Git LFS is checked by its content, never its pointer", async (box) => {
  // What git-lfs's clean filter does, without the program.
  box.script(
    `${box.bin}/lfs-clean`,
    `cat > .git/new; id=$(node -p 'crypto.hash("sha256", fs.readFileSync(".git/new"))')
size=$(wc -c < .git/new | tr -d ' '); folder=.git/lfs/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-4)
mkdir -p $folder; mv .git/new $folder/$id
printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize %s\\n' $id $size`,
  );
  box.git("config", "filter.lfs.clean", "lfs-clean");
  box.commit({ ...RUFF, ".gitattributes": "*.py filter=lfs\n", "a.py": "x = old\n" });
  assert.match(box.git("show", "HEAD:a.py"), /^version https/);
  box.write({ "a.py": "x = old\ny = new\n" });
  box.git("add", "-A");
  const expected = ["a.py:2:5: F821 Undefined name `new`"];
  assert.deepEqual(await refused(box, "git commit -m x"), expected);
  box.write({ "a.py": "" });
  assert.deepEqual(await refused(box, "git commit -m x"), expected);
}, POSIX);

const CONFLICTS = {
  rebase: [["rebase", "topic"]],
  merge: [["merge", "topic"]],
  "cherry-pick": [["cherry-pick", "topic"]],
  revert: [["revert", "topic"]],
  am: [["format-patch", "-q", "-1", "topic", "-o", ".."], ["am", "-3", "../0001-A-commit.patch"]],
};

for (const [operation, steps] of Object.entries(CONFLICTS)) {
  test(`git ${operation} --continue is refused for markers and syntax errors, and for nothing milder`, async (box) => {
    const both = (value) => ({ "a.py": `x = ${value}\n`, "notes.txt": `${value}\n` });
    box.config({ "commit-gate": { checks: [["git", "no-such-check"]], requireTests: true } });
    box.commit({ ...RUFF, ...both(0) });
    box.git("checkout", "-qb", "topic");
    box.commit(both(1));
    box.git("checkout", "-q", "main");
    box.commit(both(2));
    for (const args of steps) await box.run(["git", ...args]);
    const command = `git add -A && GIT_EDITOR=true git ${operation} --continue`;
    box.write({ "a.py": "x = 3\n" });
    assert.deepEqual(await refused(box, command), ["notes.txt:1: conflict marker"]);
    assert.match(
      (await gate(box, `git checkout --theirs notes.txt && ${command}`)).stderr,
      /first writes notes\.txt/,
    );
    box.write({ "a.py": "x = (\n", "notes.txt": "3\n" });
    assert.match((await refused(box, command)).join(), /^a\.py:\d+:\d+: .*syntax/);
    box.write({ "a.py": "x=unknown\n" });
    assertSilent(await gate(box, command));
  });
}

test("a chain is judged by its strictest commit, whatever follows that", async (box) => {
  box.write({ "a.py": "x = totl\n" });
  for (const rest of ["git rebase --continue", "git stash && git commit --allow-empty -m y"]) {
    assert.deepEqual(await refused(box, `${ALL} && ${rest}`), ["a.py:1:5: F821 Undefined name `totl`"]);
  }
});

test("test data may stop parsing, and other data may not", async (box) => {
  const files = (text) => ({ "tests/invalid/a.toml": text, "testdata/b.toml": text, "settings.toml": text });
  box.commit(files("a = 1\n"));
  box.write(files("a = 1 b\n"));
  assert.deepEqual((await refused(box)).map((line) => line.split(":")[0]), ["settings.toml"]);
});

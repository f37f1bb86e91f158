import assert from "node:assert/strict";
import { BINARY } from "../../scripts/sandbox.ts";
import { ROOT } from "../../scripts/workspace.ts";
import { POSIX, snapshot, test } from "../support/test.ts";

const LOCAL = ".claude/settings.local.json";
const handlers = (box, path = LOCAL) =>
  Object.values(JSON.parse(box.read(path).trim()).hooks).flat().flatMap((group) => group.hooks);
const hooks = (box, path) => new Set(handlers(box, path).flatMap(({ args = [] }) => args));

test("install registers the binary at the root, out of git, and says what it found", async (box) => {
  box.commit({ "src/app.py": "" });
  const { code, stdout } = await box.tenter(["install"], { cwd: "src" });
  assert.equal(code, 0);
  assert.match(stdout, /PostToolUse +checkpoint ruff-fix-report format/);
  assert.match(stdout, /Checkpoints hold copies of unsaved work, ignored files such as \.env included/);
  assert.match(stdout, /ruff 0\.16\.9 \(.*\) for \.py files/);
  assert.deepEqual(
    new Set(handlers(box).map(({ command }) => command)),
    new Set([Deno.realPathSync(BINARY)]),
  );
  assert.equal(box.git("status", "--porcelain"), "");
  const installed = snapshot(box.root);
  assert.match((await box.tenter(["install"])).stdout, /^Already registered/);
  assert.deepEqual(snapshot(box.root), installed);
  await box.tenter(["uninstall"]);
  assert.ok(!box.exists(".claude"));
});

test("a runner that is given one of our names is someone else's, and a renamed binary is ours", async (box) => {
  const theirs = [
    { type: "command", command: "node", args: ["run.js", "ruff-fix-report"] },
    { type: "command", command: "node", args: ["audit.js"] },
    { type: "command", command: "./hooks.sh ruff-fix-report" },
  ];
  const renamed = { type: "command", command: "/opt/hooks", args: ["ruff-fix-report", "format"] };
  box.write({ [LOCAL]: JSON.stringify({ hooks: { PostToolUse: [{ hooks: [...theirs, renamed] }] } }) });
  for (const command of ["install", "uninstall"]) await box.tenter([command]);
  assert.deepEqual(handlers(box), theirs);
});

test("--project uses PATH and locks no teammate out, and a second scope adds no copy", async (box) => {
  await box.tenter(["install", "--project"]);
  assert.ok(
    handlers(box, ".claude/settings.json").every((handler) =>
      handler.command === "tenter" && !handler.onFailure
    ),
  );
  assert.match(
    (await box.tenter(["install"])).stdout,
    /already registered in .*settings\.json, so no second copy/,
  );
  assert.ok(!box.exists(LOCAL));
  assert.match((await box.tenter(["uninstall"])).stdout, /tenter uninstall --project/);
});

test("--user honours CLAUDE_CONFIG_DIR", async (box) => {
  await box.tenter(["install", "--user"], { env: { CLAUDE_CONFIG_DIR: `${box.top}/conf` } });
  assert.ok(hooks(box, `${box.top}/conf/settings.json`).has("ruff-fix-report"));
  assert.ok(!box.exists(`${box.home}/.claude`));
});

test("installing again keeps the earlier choices, unless flags change them", async (box) => {
  const steps = [
    ["--check-only --without notify", "ruff-check"],
    ["", "ruff-check"],
    ["--with=format", "ruff-check format"],
    ["--with ruff-fix-report,related-tests --without format", "ruff-fix-report related-tests"],
    ["", "ruff-fix-report related-tests"],
    ["--with ruff-check --with notify", "ruff-check related-tests notify"],
  ];
  for (const [flags, expected] of steps) {
    await box.tenter(["install", ...flags.split(" ").filter(Boolean)]);
    const watched = ["ruff-fix-report", "ruff-check", "format", "related-tests", "notify"];
    assert.equal(watched.filter((name) => hooks(box).has(name)).join(" "), expected, flags);
  }
});

test("installing over the first release's entries adds the new hooks, once", async (box) => {
  const released = Deno.readTextFileSync(`${ROOT}/tests/data/settings-0.1.0.json`);
  box.write({ [LOCAL]: released.replace(/"format",\s*/, "") });
  await box.tenter(["install"]);
  assert.deepEqual(["checkpoint", "mask-secrets", "format"].map((name) => hooks(box).has(name)), [
    true,
    true,
    false,
  ]);
  await box.tenter(["install", "--without", "checkpoint"]);
  await box.tenter(["install"]);
  assert.ok(!hooks(box).has("checkpoint"));
});

const TWO_SUITES = {
  "api/pytest.ini": "",
  "api/test_a.py": "def test_a():\n    pass\n",
  "web/package.json": '{ "scripts": { "test": "node --test" } }',
};
const consents = async (box) =>
  (await box.tenter(["tests"])).stdout.match(/^(not allowed|allowed|forbidden)/gm);

test("install allows no suite unless --allow-tests says so, also where it is registered already", async (box) => {
  box.commit(TWO_SUITES);
  const { stdout } = await box.tenter(["install", "--project"], { input: "y\ny\n" });
  assert.match(stdout, /not allowed +pytest in api[^]*tenter tests allow/);
  await box.tenter(["install", "--allow-tests", "--dry-run"]);
  assert.deepEqual(await consents(box), ["not allowed", "not allowed"]);
  await box.tenter(["install", "--allow-tests"]);
  assert.deepEqual(await consents(box), ["allowed", "allowed"]);
});

/** Runs a command on a terminal, and types the next answer at each question. */
const ON_A_TERMINAL = `import os, pty, sys
answers = sys.argv[1].split(",")
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[2], sys.argv[2:])
seen, asked = b"", 0
try:
    while chunk := os.read(terminal, 4096):
        seen += chunk
        if seen.count(b"[y/N]") > asked:
            os.write(terminal, answers[asked].encode() + b"\\n")
            asked += 1
except OSError:
    pass
print(asked)`;

test("on a terminal, install asks for each suite, and Enter is no", async (box) => {
  box.commit(TWO_SUITES);
  const questions = async (answers) =>
    Number((await box.run(["python", "-c", ON_A_TERMINAL, answers, ...box.program, "install"])).stdout);
  assert.equal(await questions(",y"), 2);
  assert.deepEqual(await consents(box), ["not allowed", "allowed"]);
  assert.equal(await questions("n"), 1);
  assert.deepEqual(await consents(box), ["not allowed", "allowed"]);
}, POSIX);

test("--dry-run and bad flags write nothing", async (box) => {
  const before = [snapshot(box.root), snapshot(box.home)];
  assert.match((await box.tenter(["install", "--dry-run"])).stdout, /^Would register/);
  const mistakes = {
    "--with nope": 'Unknown hook "nope"',
    "--with": "--with needs a value",
    "--projct": "Unknown flag --projct",
    "--project --user": "Choose one",
    "--check-only --with format": "format rewrites files",
    "--agent cursor": 'Unknown agent "cursor"',
    "--agent codex --agent gemini": "Give --agent once",
    "--agent codex --with notify": "notify does not work under Codex",
    "now": 'Unexpected argument "now"',
  };
  for (const [flags, message] of Object.entries(mistakes)) {
    const { code, stderr } = await box.tenter(["install", ...flags.split(" ")]);
    assert.equal(code, 1);
    assert.ok(stderr.startsWith(`tenter: ${message}`), stderr);
  }
  assert.deepEqual([snapshot(box.root), snapshot(box.home)], before);
});

const THEIRS = { type: "command", command: "other-tool", args: ["format"] };
const SAVED = {
  "another tool's hooks": JSON.stringify(
    { model: "x", hooks: { PostToolUse: [{ matcher: "Edit", hooks: [THEIRS] }] } },
    null,
    2,
  ),
  "a BOM, CRLF and tabs": '\ufeff{\r\n\t"allow": ["a", "b"],\r\n\t"n": 1.0\r\n}\r\n',
  "one line": '{"env":{"A":"é"}}',
  "an empty object": "{}\n",
  "empty containers": '{\n  "hooks": {\n    "PostToolUse": []\n  }\n}\n',
  "no content": "",
};

for (const [name, text] of Object.entries(SAVED)) {
  test(`uninstall restores, byte for byte, settings with ${name}`, async (box) => {
    box.write({ [LOCAL]: text });
    await box.tenter(["install"]);
    assert.ok(hooks(box).has("ruff-fix-report"));
    await box.tenter(["install", "--check-only"]);
    await box.tenter(["uninstall"]);
    assert.equal(box.read(LOCAL), text);
  });
}

test("uninstall keeps a hook that shares a group with ours", async (box) => {
  const group = { hooks: [{ type: "command", command: "/old/tenter format" }, THEIRS] };
  box.write({ [LOCAL]: JSON.stringify({ hooks: { PostToolUse: [group] } }) });
  await box.tenter(["uninstall"]);
  assert.deepEqual(handlers(box), [THEIRS]);
});

test("settings that do not parse are left untouched, and the place is named", async (box) => {
  const mistakes = {
    '{\n  "a": 1,\n}\n': "line 2, column 9: a trailing comma",
    "{\n  // note\n}": "line 2, column 3: a comment",
    '{ "hooks": [] }': '"hooks" is not an object',
  };
  for (const [text, message] of Object.entries(mistakes)) {
    box.write({ [LOCAL]: text });
    const { code, stderr } = await box.tenter(["install"]);
    assert.ok(code === 1 && stderr.includes(box.at(LOCAL)) && stderr.includes(message), stderr);
    assert.equal(box.read(LOCAL), text);
  }
});

test("a symlinked settings file is followed, and keeps its mode", async (box) => {
  box.write({ [`${box.top}/dotfiles/settings.json`]: "{}" }, { mode: 0o600 });
  Deno.mkdirSync(box.at(".claude"));
  Deno.symlinkSync(`${box.top}/dotfiles/settings.json`, box.at(LOCAL));
  await box.tenter(["install"]);
  assert.ok(Deno.lstatSync(box.at(LOCAL)).isSymlink);
  assert.ok(hooks(box, `${box.top}/dotfiles/settings.json`).has("format"));
  assert.equal(Deno.statSync(box.at(LOCAL)).mode & 0o777, 0o600);
}, POSIX);

const FILES = {
  claude: { local: LOCAL, project: ".claude/settings.json", user: ".claude/settings.json" },
  codex: { local: ".codex/hooks.json", project: ".codex/hooks.json", user: ".codex/hooks.json" },
  gemini: { local: ".gemini/settings.json", project: ".gemini/settings.json", user: ".gemini/settings.json" },
  copilot: {
    local: ".github/hooks/tenter.local.json",
    project: ".github/hooks/tenter.json",
    user: ".copilot/hooks/tenter.json",
  },
};

for (const [agent, files] of Object.entries(FILES)) {
  const tenter = (box, verb, ...flags) => box.tenter([verb, "--agent", agent, ...flags]);
  const namesBinary = (box, path) => /dist[\\/]+tenter/.test(box.read(path));

  test(`${agent}: each scope is installed, kept and removed without a trace`, async (box) => {
    box.commit();
    const exclude = box.read(".git/info/exclude");
    for (const [scope, name] of Object.entries(files)) {
      const path = scope === "user" ? `${box.home}/${name}` : name;
      const flags = scope === "local" ? [] : [`--${scope}`];
      const { code, stdout } = await tenter(box, "install", "--check-only", ...flags);
      assert.equal(code, 0);
      if (scope !== "user") assert.equal(/Still to do: .*trust/.test(stdout), agent !== "claude");
      assert.equal(namesBinary(box, path), scope !== "project");
      assert.equal(box.git("status", "--porcelain", "-uall"), scope === "project" ? `?? ${name}\n` : "");
      assert.match((await tenter(box, "install", ...flags)).stdout, /^Already registered/);
      assert.ok(!box.read(path).includes("ruff-fix-report"));
      await tenter(box, "uninstall", ...flags);
      assert.deepEqual([box.exists(path), box.read(".git/info/exclude")], [false, exclude]);
    }
    assert.deepEqual(
      Object.keys(snapshot(box.home)).filter((path) => /config\.(toml|json)|trusted/.test(path)),
      [],
    );
  });

  test(`${agent}: a file that git tracks gets no path of this machine`, async (box) => {
    box.commit({ [files.local]: "{}\n" });
    assert.match((await tenter(box, "install")).stdout, /Git tracks .* tenter from PATH/);
    assert.ok(box.read(files.local).includes("bash-guard") && !namesBinary(box, files.local));
  });
}

test("the person's settings in a repository of dotfiles get no path of this machine", async (box) => {
  box.commit({ "dotfiles/claude.json": "{}\n" });
  Deno.mkdirSync(`${box.home}/.claude`);
  Deno.symlinkSync(box.at("dotfiles/claude.json"), `${box.home}/.claude/settings.json`);
  await box.tenter(["install", "--user"]);
  assert.ok(handlers(box, "dotfiles/claude.json").every(({ command }) => command === "tenter"));
}, POSIX);

test("--project shares a file that was one person's, and a plain install leaves it shared", async (box) => {
  box.commit();
  assert.match((await box.tenter(["install", "--agent", "codex"])).stdout, /git now ignores it/);
  await box.tenter(["install", "--agent", "codex", "--project"]);
  assert.match((await box.tenter(["install", "--agent", "codex"])).stdout, /^Already registered/);
  assert.equal(box.git("status", "--porcelain", "-uall"), "?? .codex/hooks.json\n");
});

test("Gemini CLI's settings keep their comments", async (box) => {
  const text = '{\n  // Mine\n  "ui": { "theme": "x" } // dark\n}\n';
  box.write({ ".gemini/settings.json": text });
  assert.equal((await box.tenter(["install", "--agent", "gemini"])).code, 0);
  await box.tenter(["uninstall", "--agent", "gemini"]);
  assert.equal(box.read(".gemini/settings.json"), text);
});

test("a plain install names the other agents that the project uses and that lack Tenter", async (box) => {
  box.commit({ ".codex/config.toml": "", "GEMINI.md": "" });
  await box.tenter(["install", "--agent", "gemini"]);
  assert.deepEqual((await box.tenter(["install"])).stdout.match(/tenter install --agent \w+/g), [
    "tenter install --agent codex",
  ]);
});

import assert from "node:assert/strict";
import { BINARY } from "../../scripts/sandbox.ts";
import { POSIX, snapshot, test } from "../support/test.ts";

const LOCAL = ".claude/settings.local.json";
const handlers = (box, path = LOCAL) =>
  Object.values(JSON.parse(box.read(path).trim()).hooks).flat().flatMap((group) => group.hooks);
const hooks = (box, path) => new Set(handlers(box, path).flatMap(({ args = [] }) => args));

test("install registers the binary at the root, out of git, and says what it found", async (box) => {
  box.commit({ "src/app.py": "" });
  const { code, stdout } = await box.tenter(["install"], { cwd: "src" });
  assert.equal(code, 0);
  assert.match(stdout, /PostToolUse Edit\|Write\|NotebookEdit +ruff-fix-report format/);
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

test("--check-only, --with and --without choose the hooks, also on a second install", async (box) => {
  const some = () => ["ruff-fix-report", "ruff-check", "format"].filter((name) => hooks(box).has(name));
  await box.tenter(["install", "--check-only"]);
  assert.deepEqual(some(), ["ruff-check"]);
  await box.tenter(["install", "--without", "format"]);
  assert.deepEqual(some(), ["ruff-fix-report"]);
  await box.tenter(["install", "--with", "ruff-check", "--with=format"]);
  assert.deepEqual(some(), ["ruff-check", "format"]);
});

test("--dry-run and bad flags write nothing", async (box) => {
  const before = [snapshot(box.root), snapshot(box.home)];
  assert.match((await box.tenter(["install", "--dry-run"])).stdout, /^Would register/);
  const mistakes = {
    "--with nope": 'Unknown hook "nope"',
    "--with": "--with needs a value",
    "--projct": "Unknown flag --projct",
    "--project --user": "Choose one",
    "--check-only --with format": "format rewrites files",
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

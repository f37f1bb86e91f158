import assert from "node:assert/strict";
import { MANIFEST } from "../../hooks/manifest.ts";
import { handlersIn, readSettings } from "../../lib/agents/settings.ts";
import { auditHandler } from "../../lib/doctor/audit.ts";
import { auditStructure } from "../../lib/doctor/structure.ts";
import { checkManagedSwitches, managedSettings } from "../../lib/doctor/switches.ts";
import { projectAt } from "../../lib/project/project.ts";
import { importFlags } from "../../scripts/offline/imports.ts";
import { must, ROOT } from "../../scripts/workspace.ts";
import { install } from "../support/client.ts";
import { POSIX, snapshot, test } from "../support/test.ts";

const SETTINGS = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const FILE = "jq -r .tool_input.file_path";

async function problems(box, options) {
  const { code, stdout } = await box.tenter(["doctor", "--json"], options);
  const found = JSON.parse(stdout).findings.filter(({ level }) => level === "problem");
  assert.equal(code, found.length > 0 ? 1 : 0);
  return found;
}
const ids = async (box, options) => (await problems(box, options)).map(({ id }) => id);
const hook = (event, handler, matcher) => ({
  hooks: {
    [event]: [{
      matcher,
      hooks: [{ type: "command", ...(typeof handler === "string" ? { command: handler } : handler) }],
    }],
  },
});
const post = (handler, matcher = "Edit|Write") => hook("PostToolUse", handler, matcher);
const pre = (handler, matcher = "Bash") => hook("PreToolUse", handler, matcher);
const script = (event, body) => ({
  ...hook(event, '"$CLAUDE_PROJECT_DIR"/hook.sh'),
  script: `#!/bin/bash\n${body}\n`,
});
const COMMAND = "cmd=$(jq -r .tool_input.command)\n";

/** Settings, and the one problem that they have. */
const BROKEN = {
  "invalid-json": ['{ "hooks": {}, }', "{ // mine\n}"],
  "misplaced-event": [{ PostToolUse: [] }],
  "malformed-entry": [
    { hooks: { PreToolUse: [{ matcher: "Bash", command: "true" }] } },
    { hooks: { Stop: [{ type: "command", command: "true" }] } },
    { hooks: { Stop: "true" } },
    pre({ command: "true", timeout: "10" }),
    pre({ type: "shell", command: "true" }),
    pre({ command: "true", args: "x" }),
  ],
  "unknown-event": [hook("PrePrompt", "true"), hook("UserInput", "true"), hook("postToolUse", "true")],
  "dead-matcher": [
    post("true", "FileEdit|FileWrite"),
    post("true", "edit"),
    hook("Stop", { command: "true", if: "Bash(*)" }),
    post("true", "^(FileEdit|FileWrite)$"),
    pre("true", "Bash(git commit:*)"),
    post("true", "Write(*.py)"),
  ],
  "unset-variable": [
    post("ruff check --fix $CLAUDE_FILE_PATH || true"),
    post('for f in $CLAUDE_FILE_PATHS; do gofmt -w "$f"; done'),
    post('gofmt -w "${CLAUDE_FILE_PATHS}"'),
    script("PreToolUse", 'echo "$CLAUDE_TOOL_INPUT_COMMAND" | grep -q rm && exit 2'),
    script("PostToolUse", 'f="${CLAUDE_TOOL_INPUT_PATH:-}"\n[ -n "$f" ] && gofmt -w "$f"'),
  ],
  "guard-exits-1": [
    {
      ...pre('"$CLAUDE_PROJECT_DIR"/hook.sh'),
      script: '#!/usr/bin/env python3\nif "pip install" in cmd:\n    sys.exit("Use uv")\n',
    },
    pre("jq -r .tool_input.command | grep -q 'rm -rf' && exit 1 || exit 0"),
    script("PreToolUse", `${COMMAND}if [[ "$cmd" == *"rm -rf"* ]]; then\n  echo no >&2\n  exit 1\nfi`),
    script("PreToolUse", `${COMMAND}case "$cmd" in\n  *sudo*) exit 1 ;;\nesac`),
  ],
  "unseen-linter": [
    post(`${FILE} | xargs ruff check`),
    post(`npx eslint "$(${FILE})"`),
    hook("Stop", "npm test"),
    ...[
      "cargo clippy",
      "go vet ./...",
      "oxlint",
      "pylint src",
      "npx vitest run",
      "black --check .",
      "deno lint",
    ].map((command) => hook("Stop", command)),
    hook("Stop", "ruff check . || exit 2"),
    script(
      "PostToolUse",
      `set -e\nf=$(${FILE})\nif [[ $f == *.py ]]; then\n  uv run mypy "$f" || exit 1\nfi`,
    ),
  ],
  "commit-prefix": [
    script("PreToolUse", `${COMMAND}if [[ "$cmd" == "git commit"* ]]; then make test || exit 2; fi`),
    script("PreToolUse", `${COMMAND}[[ $cmd != git\\ commit* ]] && exit 0\nmake test || exit 2`),
    script(
      "PreToolUse",
      `${COMMAND}echo "$cmd" | grep -qE '^\\s*git\\s+commit' || exit 0\nmake test || exit 2`,
    ),
    script("PreToolUse", `${COMMAND}[[ "$cmd" =~ ^git[[:space:]]+commit ]] || exit 0\nmake test || exit 2`),
    script("PreToolUse", `${COMMAND}case "$cmd" in\n  "git commit"*) make test || exit 2 ;;\nesac`),
    pre(`jq -e '.tool_input.command | startswith("git commit")' && { make test || exit 2; }`),
  ],
  "relative-path": [
    pre("./ok.sh"),
    pre("bash ok.sh"),
    post("python3 tools/ok.py"),
    pre({ command: "./ok.sh", args: [] }),
  ],
  "unquoted-path": [pre("${CLAUDE_PROJECT_DIR}/ok.sh"), pre("cd $CLAUDE_PROJECT_DIR && ./ok.sh")],
  "literal-path": [
    pre({ command: "$CLAUDE_PROJECT_DIR/ok.sh", args: [] }),
    pre({ command: "bash", args: ["~/ok.sh"] }),
  ],
  "missing-script": [pre('"$CLAUDE_PROJECT_DIR/gone.sh"'), post("python3 ~/gone.py")],
  "not-executable": [post('"$CLAUDE_PROJECT_DIR"/tools/ok.py')],
  "crlf-script": [{ ...script("Stop", ""), script: "#!/bin/sh\r\ntrue\r\n" }],
};

const WORKING = [
  pre('"$CLAUDE_PROJECT_DIR"/ok.sh'),
  pre('cd "$CLAUDE_PROJECT_DIR" && ./ok.sh'),
  pre({ command: "${CLAUDE_PROJECT_DIR}/ok.sh", args: [] }),
  pre("[ -x ~/optional.sh ] && ~/optional.sh"),
  post('python3 "${CLAUDE_PROJECT_DIR}/tools/ok.py"', "Edit|MultiEdit|Write|mcp__.*"),
  post(`${FILE} | xargs mypy >&2 || exit 2`),
  post(`${FILE} | xargs npx eslint --fix || true`),
  post(`${FILE} | xargs gofmt -w`),
  post(`${FILE} | xargs ruff check --fix-only`),
  hook("Stop", "pnpm lint || true"),
  ...["tsc-check.sh", "isort .", "golangci-lint fmt", "deno task log", "go mod tidy"].map((command) =>
    hook("Stop", command)
  ),
  post("eslint-report --quiet"),
  hook("Stop", "npm run lint:fix"),
  script("Stop", "rc=0\nmypy . >&2 || rc=2\nexit $rc"),
  hook("SessionStart", "./ok.sh", "startup"),
  hook("Stop", { type: "prompt", prompt: "Are the tests green?" }),
  script(
    "PreToolUse",
    `# Not $CLAUDE_FILE_PATH, and not exit 1\n${COMMAND}[[ "$cmd" == *"git commit"* ]] && exit 2\nexit 0`,
  ),
  script("PreToolUse", `command -v jq >/dev/null || exit 1\n${COMMAND}echo "$cmd" >> ~/commands.log`),
  script("PreToolUse", `${COMMAND}echo "$cmd" | grep -qE '(^|&& )git commit' && exit 2`),
  script("PostToolUse", 'TOOL_INPUT=$(cat)\necho "$TOOL_INPUT" >> ~/events.log'),
];

/** The audit alone, which is all that the many spellings need. */
async function auditInProcess(box) {
  const file = readSettings(box.at(SETTINGS));
  const handlers = handlersIn(file).filter(({ entry }) => typeof entry.command === "string");
  const scope = { project: projectAt(box.root), ours: [] };
  const found = await Promise.all(handlers.map((handler) => auditHandler(handler, scope)));
  return [...auditStructure(file), ...found.flat()].filter(({ level }) => level === "problem");
}

async function audit(box, settings, run = auditInProcess) {
  box.write({ "ok.sh": `#!/bin/sh\ntouch '${box.top}/ran'\n`, "hook.sh": settings.script ?? "" }, {
    mode: 0o755,
  });
  box.write({
    "tools/ok.py": "",
    [SETTINGS]: typeof settings === "string"
      ? settings
      : JSON.stringify({ ...settings, script: undefined }, null, 2),
  });
  const found = (await run(box)).filter(({ id }) => id !== "not-installed");
  assert.ok(!box.exists(`${box.top}/ran`));
  return found;
}

for (const [id, spellings] of Object.entries(BROKEN)) {
  test(`doctor finds ${id} in each spelling, with its place and a fix`, async (box) => {
    for (const settings of spellings) {
      const found = await audit(box, settings, settings === spellings[0] ? problems : auditInProcess);
      assert.deepEqual(found.map(({ id }) => id), [id], JSON.stringify([settings, found]));
      assert.ok(
        found[0].file.startsWith(box.root) && /line \d/.test(found[0].place) && found[0].fix,
        JSON.stringify(found),
      );
    }
  }, POSIX);
}

test("a correct hook gets no finding", async (box) => {
  for (const settings of WORKING) assert.deepEqual(await audit(box, settings), [], JSON.stringify(settings));
}, POSIX);

test("a finding says where, what really happens and what to write, without colour in a pipe", async (box) => {
  await audit(box, { hooks: { PreToolUse: [{ matcher: "Bash", command: "guard" }] } });
  const { stdout } = await box.tenter(["doctor"], { env: { FORCE_COLOR: "1" } });
  const finding = [
    `problem  ${box.at(SETTINGS)}: hooks.PreToolUse[0] (line 4, column 7)`,
    'This flat entry has no inner "hooks" array, so it never fires, and Claude Code ignores this whole file, permission rules included.',
    'Fix: {"matcher":"Bash","hooks":[{"type":"command","command":"guard"}]}',
  ];
  assert.ok(stdout.includes(finding.join("\n         ")), stdout);
}, POSIX);

test("a fresh install is well, and the trial leaves no trace", async (box) => {
  assert.deepEqual(await ids(box), ["not-installed"]);
  box.commit({ "a.py": "", "web/.prettierrc": "{}", "web/a.ts": "" });
  await box.tenter(["install"]);
  const before = [snapshot(box.root), snapshot(box.home)];
  const { code, stdout } = await box.tenter(["doctor"]);
  assert.equal(code, 0, stdout);
  assert.match(
    stdout,
    /ok +PreToolUse: bash-guard checkpoint commit-gate file-guard work[^]*ok +ruff 0\.16\.9[^]*info +prettier: not found[^]*All is well/,
  );
  assert.deepEqual([snapshot(box.root), snapshot(box.home)], before);
});

test("a moved binary, and one that does nothing, are found by running them", async (box) => {
  const program = await install(box);
  Deno.removeSync(program);
  assert.deepEqual(await ids(box), ["moved-binary"]);
  box.script(program, "exit 0");
  assert.deepEqual(new Set(await ids(box)), new Set(["handler-fails"]));
}, POSIX);

/** With few handlers to try, doctor is quick. */
function installOnly(box, ...kept) {
  const others = MANIFEST.hooks.map(({ name }) => name).filter((name) => !kept.includes(name));
  return box.tenter(["install", "--without", others.join(",")]);
}

async function assertEachIsFound(box, cases) {
  for (const [files, id] of cases) {
    box.write(files, { mode: 0o755 });
    assert.equal((await ids(box))[0], id);
    for (const path of Object.keys(files)) Deno.removeSync(box.at(path));
  }
}

test("what keeps our hooks from running well is named", async (box) => {
  await installOnly(box, "bash-guard", "ruff-fix-report", "format");
  const cases = [
    [{ [SETTINGS]: box.read(".claude/settings.local.json") }, "double-registration"],
    [{ [SETTINGS]: '{ "enabledPlugins": { "tenter@team": true } }' }, "double-registration"],
    [
      { [SETTINGS]: JSON.stringify(hook("Setup", { command: "tenter", args: ["bash-guard"] })) },
      "wrong-registration",
    ],
    [{ [SETTINGS]: '{ "disableAllHooks": true }' }, "hooks-disabled"],
    [{ [SETTINGS]: JSON.stringify(post(`${FILE} | xargs ruff format`)) }, "duplicate"],
    [{ [SETTINGS]: JSON.stringify(post(`${FILE} | xargs gofmt -w`)) }, "duplicate"],
  ];
  await assertEachIsFound(box, cases);
}, POSIX);

test("what is wrong with the config, a tool or the client is named", async (box) => {
  await installOnly(box, "cleanup");
  const cases = [
    [{
      ".claude/tenter.jsonc":
        '{ "format": { "formatters": [{ "include": ["*.x"], "command": ["no-such-fmt"] }] } }',
      "a.x": "",
    }, "tool-missing"],
    [{ ".claude/tenter.jsonc": '{ "nope": {} }' }, "config"],
    [{ "ruff.toml": "nope = 1" }, "tool-fails"],
    [{ ".pre-commit-config.yaml": "repos: [ruff\n  - }", "a.py": "" }, "tool-settings"],
    [{
      ".pre-commit-config.yaml": "repos:\n  - repo: https://example.com/ruff-pre-commit\n    rev: v0.11.8\n",
    }, "ruff-pin"],
    [{ "pyproject.toml": '[dependency-groups]\ndev = ["ruff==0.15.0"]\n' }, "ruff-pin"],
    [{ [`${box.bin}/claude`]: "#!/bin/sh\necho '2.1.100 (Claude Code)'\n" }, "old-client"],
  ];
  await assertEachIsFound(box, cases);
}, POSIX);

test("managed settings that allow only managed hooks are named", (box) => {
  box.write({ "managed-settings.d/10-hooks.json": '{ "allowManagedHooksOnly": true }' });
  const [found, ...rest] = checkManagedSwitches(managedSettings(box.root));
  assert.deepEqual([found.file, found.message.includes("only managed hooks"), rest], [
    box.at("managed-settings.d/10-hooks.json"),
    true,
    [],
  ]);
});

test("in a subfolder, the root's shared settings are said not to apply", async (box) => {
  box.write({ "sub/a.txt": "" });
  await box.tenter(["install", "--project"]);
  assert.equal((await ids(box, { cwd: "sub" }))[0], "subfolder");
});

test("a finding says what the hook really does, and which field to read", async (box) => {
  const cases = [
    [hook("UserPromptSubmit", "python3 tools/ok.py"), /the hook drops the prompt once/],
    [hook("Stop", 'python3 "$CLAUDE_PROJECT_DIR"/gone.py'), /the hook sends every turn back/],
    [hook("Stop", 'node "$CLAUDE_PROJECT_DIR"/gone.js'), /the hook fails open/],
    [
      pre('[[ "$CLAUDE_FILE_PATH" == *.env ]] && exit 2', "Edit|Write"),
      /\.tool_input\.file_path, or use Tenter's file-guard/,
    ],
    [pre('echo "$CLAUDE_TOOL_INPUT" | grep -q env && exit 2', "Read"), /\.tool_input\.file_path/],
    [
      pre('echo "$CLAUDE_TOOL_INPUT" | grep -q rm && exit 2'),
      /\.tool_input\.command, or use Tenter's bash-guard/,
    ],
    [hook("UserPromptSubmit", 'echo "$CLAUDE_USER_PROMPT" >> ~/log'), /jq -r \.prompt\.$/],
    [post("ruff check --fix $CLAUDE_FILE_PATH || true"), /ruff gets no path and rewrites the whole project/],
  ];
  for (const [settings, expected] of cases) {
    const found = await audit(box, settings);
    assert.match(found.map(({ message, fix }) => `${message} ${fix}`).join("\n"), expected);
    assert.equal(found.length, 1);
  }
}, POSIX);

test("a script with a checker's name in its own is not taken for that checker", async (box) => {
  box.script("tsc-check.sh", "echo checked");
  assert.deepEqual(await audit(box, post('"$CLAUDE_PROJECT_DIR"/tsc-check.sh')), []);
}, POSIX);

/** Rewrites every installed handler. */
function changeHandlers(box, path, change) {
  const settings = JSON.parse(box.read(path));
  for (const [event, groups] of Object.entries(settings.hooks)) {
    for (const group of groups) group.hooks = group.hooks.map((entry) => change(entry, event));
  }
  box.write({ [path]: JSON.stringify(settings) });
  return settings.hooks;
}

test("a program that does nothing is a finding as any handler", async (box) => {
  await box.tenter(["install"]);
  const hooks = changeHandlers(box, LOCAL, (entry) => ({ ...entry, command: "/bin/true" }));
  const found = await problems(box);
  const places = Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map((_, index) => `handler-fails hooks.${event}[${index}]`)
  );
  assert.deepEqual(
    found.map(({ id, place }) => `${id} ${place.replace(/\.hooks.*/, "")}`).sort(),
    places.sort(),
  );
}, POSIX);

test("/bin/true as the Stop handler is a finding, with Tenter's arguments or without", async (box) => {
  for (
    const [args, id] of [[["stop-gate", "notify"], "handler-fails"], [
      undefined,
      "missing-handler",
    ]]
  ) {
    box.write({ [LOCAL]: "{}" });
    await installOnly(box, "stop-gate", "notify");
    changeHandlers(
      box,
      LOCAL,
      (entry, event) => (event === "Stop" ? { type: "command", command: "/bin/true", args } : entry),
    );
    const found = await problems(box);
    assert.deepEqual(new Set(found.map(({ id }) => id)), new Set([id]));
    assert.match(found.map(({ message }) => message).join("\n"), /stop-gate.*Stop|Stop.*stop-gate/);
  }
}, POSIX);

test(
  "a handler that crashes, or prints something other than JSON, is named with what it did",
  async (box) => {
    box.write({
      [LOCAL]: JSON.stringify(hook("SessionEnd", { command: `${box.bin}/tenter`, args: ["cleanup"] })),
    });
    for (
      const [body, expected] of [["echo broken >&2; exit 7", /exit 7.*broken/], [
        "echo hello",
        /not JSON: hello/,
      ]]
    ) {
      box.script(`${box.bin}/tenter`, body);
      assert.match((await problems(box))[0].message, expected);
    }
  },
  POSIX,
);

test("the first release's settings are well, and are said to be old", async (box) => {
  Deno.symlinkSync(box.program.at(-1), `${box.bin}/tenter`);
  box.write({ [SETTINGS]: Deno.readTextFileSync(`${ROOT}/tests/data/settings-0.1.0.json`) });
  const { code, stdout } = await box.tenter(["doctor"]);
  assert.equal(code, 0, stdout);
  assert.match(
    stdout,
    /older version of Tenter \(0\.1\.0;.*They lack checkpoint and mask-secrets\.\n +Fix: Run tenter install --project again/,
  );
  // With no binary on PATH there are no handlers to try.
  Deno.removeSync(`${box.bin}/tenter`);
  await box.tenter(["install", "--project"]);
  assert.doesNotMatch((await box.tenter(["doctor"])).stdout, /version of Tenter/);
  box.write({ [SETTINGS]: box.read(SETTINGS).replace(/(Written by Tenter) [\d.]+/, "$1 10.0.0") });
  assert.match((await box.tenter(["doctor"])).stdout, /come from Tenter 10\.0\.0.*\n +Fix: Update Tenter/);
}, POSIX);

test("what is worth knowing, and no fault, is a note", async (box) => {
  const notes = async (options) =>
    JSON.parse((await box.tenter(["doctor", "--json"], options)).stdout).findings
      .filter(({ level }) => level === "info").map(({ id }) => id);
  box.write({ [SETTINGS]: JSON.stringify({ enabledPlugins: { "tenter@team": true } }) });
  assert.ok((await notes()).includes("plugin"));
  box.write({ [SETTINGS]: JSON.stringify(pre({ command: "true", if: "Bash(git commit *)" })) });
  await installOnly(box, "notify");
  const found = await notes({ env: { TENTER_SKIP: "notify" } });
  assert.ok(found.includes("switched-off") && found.includes("commit-prefix"), found.join());
  assert.deepEqual(await ids(box), []);
});

test("a notifier beside Tenter's is a duplicate", async (box) => {
  await installOnly(box, "notify");
  assert.match(
    (await audit(box, hook("Notification", "notify-send Claude waits"), problems))[0].message,
    /each alert comes twice/,
  );
}, POSIX);

const OTHER_AGENTS = {
  codex: { file: ".codex/hooks.json", off: { ".codex/config.toml": "[features]\nhooks = false\n" } },
  gemini: {
    file: ".gemini/settings.json",
    off: { "../home/.gemini/settings.json": '{ "hooksConfig": { "enabled": false } }' },
  },
  copilot: {
    file: ".github/hooks/tenter.local.json",
    off: { ".github/copilot/settings.json": '{ "disableAllHooks": true }' },
  },
};

for (const [agent, { file, off }] of Object.entries(OTHER_AGENTS)) {
  test(`doctor tries the handlers of ${agent}, and finds what stops them`, async (box) => {
    const program = await install(box, "--agent", agent);
    const { code, stdout } = await box.tenter(["doctor"]);
    assert.equal(code, 0, stdout);
    assert.match(stdout, /If you have not yet: Start \w+[^]*ok +[\w ]+, (Stop|AfterAgent): .*stop-gate work/);

    box.script(program, "exit 0");
    assert.deepEqual(new Set(await ids(box)), new Set(["handler-fails"]));
    Deno.removeSync(program);
    box.write(off);
    const found = await problems(box);
    assert.deepEqual(found.map(({ id }) => id), ["hooks-disabled", "moved-binary"]);
    assert.equal(found[1].fix, `Run tenter install --agent ${agent} again.`);
    box.write({ [file]: "{ nope" });
    assert.deepEqual(await ids(box), ["not-installed", "invalid-json"]);
  }, POSIX);
}

test("install and doctor list the languages, and one that nothing serves is no fault", async (box) => {
  box.script(`${box.bin}/mypy`, "exit 0");
  box.commit({
    "a.py": "",
    "b.py": "",
    "mypy.ini": "[mypy]\n",
    "c.rb": "",
    "web/tsconfig.json": "{}",
    "web/d.ts": "",
  });
  for (const { code, stdout } of [await installOnly(box, "ruff-fix-report"), await box.tenter(["doctor"])]) {
    assert.equal(code, 0, stdout);
    assert.match(stdout, /Python \(2 files\): ruff, mypy\n/);
    assert.match(stdout, /Ruby \(1 file\): nothing lints or formats it\n/);
    assert.match(stdout, /tsc: not found, so types in web are not checked with it\n/);
  }
}, POSIX);

test("a pre-commit config whose git hook is not installed is a note", async (box) => {
  const isNoted = async () => (await box.tenter(["doctor"])).stdout.includes("Its git hook is not installed");
  assert.equal(await isNoted(), false);
  box.write({ ".pre-commit-config.yaml": "repos: []\n" });
  box.script(".git/hooks/pre-commit", "echo Another tool");
  assert.equal(await isNoted(), true);
  box.script(".git/hooks/pre-commit", "exec python -m pre_commit hook-impl");
  assert.equal(await isNoted(), false);
  box.git("config", "core.hooksPath", "elsewhere");
  assert.equal(await isNoted(), true);
}, POSIX);

test("a type checker that kept overrunning is a note", async (box) => {
  const record = `import { recordOverrun } from ${
    JSON.stringify(import.meta.resolve("../../lib/gates/slow_checkers.ts"))
  };
    recordOverrun({ root: ${JSON.stringify(box.root)}, label: "mypy in api" }, 30);`;
  const overrun = () =>
    must([Deno.execPath(), "eval", ...importFlags(), record], { env: { XDG_STATE_HOME: box.top } });
  const isNoted = async () =>
    (await box.tenter(["doctor"], { env: { XDG_STATE_HOME: box.top } })).stdout.includes(
      "mypy in api overran",
    );
  overrun();
  assert.equal(await isNoted(), false);
  overrun();
  assert.equal(await isNoted(), true);
}, POSIX);

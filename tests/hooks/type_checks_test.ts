import assert from "node:assert/strict";
import { memoized } from "../../lib/system/memoized.ts";
import { must } from "../../scripts/workspace.ts";
import { PROMPT, shell, STOP } from "../../scripts/sandbox.ts";
import { pythonFolder } from "../../scripts/tools.ts";
import { goFolder, rustFolder } from "../../scripts/tools/edits.ts";
import { basedpyrightModules, checkerModules, mypyFolder } from "../../scripts/tools/gates.ts";
import { assertSilent, POSIX, snapshot, test } from "../support/test.ts";

const ALL = "git add -A && git commit -m x";
const PATIENT = { "commit-gate": { timeoutSeconds: 600 }, "stop-gate": { timeoutSeconds: 600 } };
const commit = (box, command = ALL) =>
  box.hook("commit-gate", { ...shell(command), session_id: crypto.randomUUID() });
const places = ({ reason, stdout }) => reason?.match(/^[^\s:]+:\d+/gm) ?? stdout;

/** Puts a program first on PATH. Returns how often it has been started. */
function provide(box, name, program, firstStep = "") {
  const notes = `${box.top}/${name}.starts`;
  box.script(`${box.bin}/${name}`, `echo >> '${notes}'\n${firstStep}\nexec '${program}' "$@"`);
  return () => (box.exists(notes) ? box.read(notes).length : 0);
}

/** Most of a cold run goes into the standard library's stubs, so each new cache starts with a copy of them. */
const stubsCache = memoized(() => {
  const folder = Deno.makeTempDirSync({ prefix: "tenter-test-" });
  addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
  must([`${mypyFolder()}/mypy`, "--cache-dir", folder, "--show-column-numbers", "-c", "pass"]);
  return folder;
});

function provideMypy(box) {
  const fillCache = `for word; do
    [ "$previous" = --cache-dir ] && [ ! -d "$word" ] && cp -Rp '${stubsCache()}' "$word"
    previous=$word
  done`;
  return provide(box, "mypy", `${mypyFolder()}/mypy`, fillCache);
}

const provideTsc = (box) => provide(box, "tsc", `${checkerModules()}/.bin/tsc`);
const onPath = (box, folder) => (box.env.PATH += `:${folder}`);

const PYTHON = {
  files: {
    "lib.py": "def double(n: int) -> int:\n    return n * 2\n",
    "app.py": "from lib import double\n\nprint(double(2))\n",
  },
  old: { "legacy.py": 'count: int = "many"\n' },
  harmless: {
    "legacy.py": '# Counts.\ncount: int = "many"\n',
    "lib.py": "def double(n: int) -> int:\n    return n + n\n",
  },
  breaking: { "lib.py": "def double(n: str) -> str:\n    return n * 2\n" },
  caller: "app.py:3",
};

const TYPESCRIPT = {
  files: {
    "lib.ts": "export function double(n: number): number {\n  return n * 2;\n}\n",
    "app.ts": 'import { double } from "./lib.ts";\n\nexport const four = double(2);\n',
  },
  old: { "legacy.ts": 'export const count: number = "many";\n' },
  harmless: { "legacy.ts": '// Counts.\nexport const count: number = "many";\n' },
  breaking: { "lib.ts": "export function double(n: string): string {\n  return n + n;\n}\n" },
  caller: "app.ts:3",
};
const TSCONFIG =
  '{ "compilerOptions": { "allowImportingTsExtensions": true, "noEmit": true, "lib": ["es5"], "types": [] } }\n';

const RUST = {
  files: {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub mod app;\npub mod legacy;\npub mod math;\n",
    "src/math.rs": "pub fn double(n: i32) -> i32 {\n    n * 2\n}\n",
    "src/app.rs": "pub fn four() -> i32 {\n    crate::math::double(2)\n}\n",
  },
  old: { "src/legacy.rs": "pub fn one() -> i32 {\n    return 1;\n}\n" },
  harmless: { "src/legacy.rs": "// One.\npub fn one() -> i32 {\n    return 1;\n}\n" },
  breaking: { "src/math.rs": "pub fn double(n: i32, times: i32) -> i32 {\n    n * times\n}\n" },
  caller: "src/app.rs:2",
};

const CASES = {
  mypy: {
    ...PYTHON,
    config: { "mypy.ini": "[mypy]\n" },
    install: (box) => provide(box, "mypy", `${mypyFolder()}/mypy`),
  },
  pyright: {
    ...PYTHON,
    config: { "pyproject.toml": "[tool.pyright]\n" },
    install: (box) => onPath(box, `${checkerModules()}/.bin`),
  },
  basedpyright: {
    ...PYTHON,
    config: { "pyproject.toml": "[tool.basedpyright]\n" },
    install: (box) => onPath(box, `${basedpyrightModules()}/.bin`),
  },
  tsc: { ...TYPESCRIPT, config: { "tsconfig.json": TSCONFIG }, install: provideTsc },
  tsgo: {
    ...TYPESCRIPT,
    config: { "tsconfig.json": TSCONFIG, "package.json": '{ "scripts": { "types": "tsgo" } }\n' },
    install: (box) => onPath(box, `${checkerModules()}/.bin`),
  },
  "deno check": {
    ...TYPESCRIPT,
    config: { "deno.json": "{}\n" },
    install: (box) => provide(box, "deno", Deno.execPath()),
  },
  "go vet": {
    files: {
      "go.mod": "module shop\n\ngo 1.21\n",
      "lib/lib.go": "package lib\n\nfunc Double(n int) int { return n * 2 }\n",
      "app/app.go": 'package app\n\nimport "shop/lib"\n\nvar Four = lib.Double(2)\n',
    },
    old: { "legacy/legacy.go": "package legacy\n\nfunc Odd(n int) bool { return n == 1 || n == 1 }\n" },
    harmless: {
      "legacy/legacy.go":
        "package legacy\n\n// Odd is old.\nfunc Odd(n int) bool { return n == 1 || n == 1 }\n",
    },
    breaking: { "lib/lib.go": "package lib\n\nfunc Double(n string) string { return n + n }\n" },
    caller: "app/app.go:5",
    install: (box) => onPath(box, goFolder()),
    ignore: !goFolder(),
  },
  "cargo check": { ...RUST, install: (box) => onPath(box, rustFolder()), ignore: !rustFolder() },
  clippy: {
    ...RUST,
    config: { Makefile: "lint:\n\tcargo clippy -- -D warnings\n" },
    install: (box) => onPath(box, rustFolder()),
    ignore: !rustFolder(),
  },
};

for (
  const [name, { files, config, old, harmless, breaking, caller, install, ignore }] of Object.entries(CASES)
) {
  test(
    `${name} finds a caller broken in another file, excuses old errors and leaves nothing behind`,
    async (box) => {
      install(box);
      box.config(PATIENT);
      box.commit({ ...files, ...config, ...old });
      box.write(harmless);
      assertSilent(await commit(box));
      box.write(breaking);
      const before = snapshot(box.root);
      const answer = await commit(box);
      assert.deepEqual(places(answer), [caller]);
      assert.ok(answer.reason.includes(`(${name})`), answer.reason);
      assert.deepEqual(snapshot(box.root), before);
    },
    { posix: true, ignore },
  );
}

function mypyProject(box, files = {}) {
  box.config(PATIENT);
  box.commit({ "mypy.ini": "[mypy]\n", ...PYTHON.files, ...files });
  return provideMypy(box);
}

test(
  "a checker runs only for its own files, once when they are clean, and not with types off",
  async (box) => {
    const starts = mypyProject(box);
    box.write({ "README.md": "Hello\n", "a.js": "1;\n" });
    assertSilent(await commit(box));
    assert.equal(starts(), 0);
    box.write({ "more.py": "x = 1\n" });
    assertSilent(await commit(box));
    assert.equal(starts(), 1);
    box.write(PYTHON.breaking);
    box.config({ "commit-gate": { types: false } });
    assertSilent(await commit(box));
    assert.equal(starts(), 1);
  },
  POSIX,
);

test("the stop gate sends a type error back, and its pass serves the commit", async (box) => {
  const starts = mypyProject(box);
  await box.hook("checkpoint stop-gate", PROMPT);
  await box.hook("checkpoint stop-gate", box.edit("lib.py", PYTHON.breaking["lib.py"]));
  assert.match((await box.hook("stop-gate", STOP)).context, /app\.py:3:14: arg-type .* \(mypy\)/);
  await box.hook("checkpoint stop-gate", box.edit("lib.py", PYTHON.harmless["lib.py"]));
  assert.equal((await box.hook("stop-gate", STOP)).notice, "Tenter: 1 file changed, +1 -1. mypy: no errors.");
  const before = starts();
  assertSilent(await box.hook("commit-gate", shell(ALL)));
  assert.equal(starts(), before);
}, POSIX);

test(
  "an earlier tree is checked once, a second copy of an old error is new, and baseline false counts all",
  async (box) => {
    const starts = mypyProject(box, PYTHON.old);
    const attempt = () => box.hook("commit-gate", shell(ALL));
    box.write(PYTHON.harmless);
    assertSilent(await attempt());
    box.write({ "legacy.py": 'count: int = "many"\nother: int = "many"\n' });
    assert.deepEqual(places(await attempt()), ["legacy.py:2"]);
    assert.equal(starts(), 3);
    box.config({ "commit-gate": { baseline: false } });
    assert.deepEqual(places(await attempt()), ["legacy.py:1", "legacy.py:2"]);
  },
  POSIX,
);

test("mypy's cache hides no change that keeps a file's size and falls in the same second", async (box) => {
  mypyProject(box);
  const second = (Math.floor(Date.now() / 1000) + 3600) * 1000;
  const attempt = (files, milliseconds) => {
    box.write(files);
    Deno.utimeSync(box.at("lib.py"), new Date(), new Date(second + milliseconds));
    return box.hook("commit-gate", shell(ALL));
  };
  assertSilent(await attempt({ "lib.py": PYTHON.harmless["lib.py"] }, 100));
  assert.deepEqual(places(await attempt(PYTHON.breaking, 600)), [PYTHON.caller]);
}, POSIX);

test("an old error stays old when its line is edited, or its file is renamed", async (box) => {
  mypyProject(box, { "legacy.py": 'a = 1\nb = 2\ncount: int = "many"\n' });
  Deno.removeSync(box.at("legacy.py"));
  box.write({ "modern.py": 'a = 1\nb = 2\ncount: int = "lots"\n' });
  assertSilent(await commit(box));
}, POSIX);

test("types are checked in what will be committed, not in the working tree", async (box) => {
  mypyProject(box);
  box.write({ "helper.py": "y = 1\n", "app.py": "from helper import y\n\nprint(y)\n" });
  assert.deepEqual(places(await commit(box, "git commit -am x")), ["app.py:1"]);
  box.write({ "scratch.py": 'mine: int = "unfinished"\n' });
  assertSilent(await commit(box, "git add app.py helper.py && git commit -m x"));
}, POSIX);

test("an old error that stops the checker is no pass", async (box) => {
  mypyProject(box, { "legacy.py": "def (\n" });
  box.write(PYTHON.breaking);
  const { decision, notice } = await commit(box);
  assert.equal(decision, undefined);
  assert.match(notice, /could not check with mypy: an older error stops it: legacy\.py:1/);
}, POSIX);

test("among several configs the project's commands choose, with their flags and paths", async (box) => {
  const workflow =
    "jobs:\n  a:\n    steps:\n      - run: uv run mypy --strict src\n      - run: pyright --verifytypes shop\n";
  box.config(PATIENT);
  box.commit({
    "pyproject.toml": "[tool.mypy]\n[tool.pyright]\n",
    ".github/workflows/ci.yml": workflow,
    "src/a.py": "",
  });
  provideMypy(box);
  const pyright = provide(box, "pyright", "false");
  box.write({ "src/a.py": "def f(x):\n    return x\n", "scripts/b.py": 'x: int = ""\n' });
  assert.deepEqual([places(await commit(box)), pyright()], [["src/a.py:1"], 0]);
}, POSIX);

test("mypy installs nothing, whatever its config says", async (box) => {
  mypyProject(box, { "mypy.ini": "[mypy]\ninstall_types = True\nnon_interactive = True\npretty = True\n" });
  box.write({ "app.py": "import yaml\n\nprint(yaml)\n" });
  const answer = await commit(box);
  assert.deepEqual(places(answer), ["app.py:1"]);
  assert.match(answer.reason, /import-untyped/);
}, POSIX);

test("a checker that is set up and not installed is said once, and its files are named as unchecked", async (box) => {
  box.commit({ "tsconfig.json": TSCONFIG });
  await box.hook("stop-gate", PROMPT);
  box.write({ "a.ts": "export {};\n", "b.rb": "puts 1\n", "notes.md": "Hello\n" });
  assert.equal(
    (await box.hook("stop-gate", STOP)).notice,
    "Tenter: 3 files changed, +3 -0. Not checked by any linter or type checker: a.ts, b.rb.\n" +
      "Tenter could not check with tsc: tsc was not found in the project or on PATH",
  );
  assert.match((await box.hook("commit-gate", shell(ALL))).context, /tsc was not found/);
  assertSilent(await box.hook("commit-gate", shell(ALL)));
});

test("after two overruns a checker runs only at commits, until it is quick again", async (box) => {
  box.config({ "stop-gate": { timeoutSeconds: 0.5 } });
  box.commit({ "mypy.ini": "[mypy]\n" });
  box.script(`${box.bin}/mypy`, "exec sleep 600");
  const turn = async (x) => {
    await box.hook("stop-gate", PROMPT);
    box.write({ "a.py": `x = ${x}\n` });
    return (await box.hook("stop-gate", STOP)).notice;
  };
  for (const x of [1, 2]) {
    assert.match(await turn(x), /could not check with mypy: it did not finish within the limit of 0\.5 s/);
  }
  assert.match(await turn(3), /mypy: too slow, so it runs only at commits\.$/);
  assert.match((await box.tenter(["doctor"])).stdout, /mypy.*only at commits/);
  provideMypy(box);
  box.config(PATIENT);
  box.write({ "a.py": 'x: int = ""\n' });
  assert.deepEqual(places(await commit(box)), ["a.py:1"]);
  assert.match(await turn(4), /mypy: no errors/);
}, POSIX);

test("project references are followed, and built in a copy where one needs another", async (box) => {
  const project = (references) =>
    JSON.stringify({
      compilerOptions: { composite: true, outDir: "dist", lib: ["es5"], types: [] },
      include: ["src"],
      references,
    });
  provideTsc(box);
  box.config(PATIENT);
  box.commit({
    "tsconfig.json": '{ "files": [], "references": [{ "path": "core" }, { "path": "app" }] }',
    "package.json": '{ "scripts": { "typecheck": "tsc -b" } }',
    "core/tsconfig.json": project([]),
    "core/src/lib.ts": TYPESCRIPT.files["lib.ts"],
    "app/tsconfig.json": project([{ path: "../core" }]),
    "app/src/app.ts": TYPESCRIPT.files["app.ts"].replace("./lib.ts", "../../core/src/lib"),
  });
  box.write({ "core/src/lib.ts": TYPESCRIPT.breaking["lib.ts"] });
  const before = snapshot(box.root);
  assert.deepEqual(places(await commit(box)), ["app/src/app.ts:3"]);
  assert.deepEqual(snapshot(box.root), before);
}, POSIX);

test("a config that only lists others, as Vite writes it, is not taken for an empty project", async (box) => {
  provideTsc(box);
  box.config(PATIENT);
  box.commit({
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] } // Vite\n',
    "tsconfig.app.json": TSCONFIG,
    ...TYPESCRIPT.files,
  });
  box.write(TYPESCRIPT.breaking);
  assert.deepEqual(places(await commit(box)), ["app.ts:3"]);
}, POSIX);

test("go vet holds a project to its own command, and otherwise to what go test checks", async (box) => {
  onPath(box, goFolder());
  box.config(PATIENT);
  box.commit({ "go.mod": "module shop\n\ngo 1.21\n" });
  box.write({ "a.go": "package shop\n\nfunc F(n int) int {\n\tn = n\n\treturn n\n}\n" });
  assertSilent(await commit(box));
  box.write({ Makefile: "lint:\n\tgo vet ./...\n" });
  assert.deepEqual(places(await commit(box)), ["a.go:4"]);
}, { posix: true, ignore: !goFolder() });

test("clippy's warnings count only where the project denies them", async (box) => {
  onPath(box, rustFolder());
  box.config(PATIENT);
  box.commit({ ...RUST.files, "src/legacy.rs": "", Makefile: "lint:\n\tcargo clippy\n" });
  box.write(RUST.old);
  assertSilent(await commit(box));
  box.write({ Makefile: "lint:\n\tcargo clippy --all-targets -- -Dwarnings\n" });
  assert.deepEqual(places(await commit(box)), ["src/legacy.rs:2"]);
}, { posix: true, ignore: !rustFolder() });

test("errors that an old syntax error hid are not blamed on its repair", async (box) => {
  mypyProject(box, { "broken.py": "def (\n", ...PYTHON.old });
  box.write({ "broken.py": "x = 1\n" });
  const { decision, notice } = await commit(box);
  assert.equal(decision, undefined);
  assert.match(notice, /could not check with mypy: legacy\.py:1:.* may be new or old/);
}, POSIX);

test("a Go package that never compiled hides nothing in the others", async (box) => {
  const { files, breaking, caller } = CASES["go vet"];
  onPath(box, goFolder());
  box.config(PATIENT);
  box.commit({ ...files, "old/old.go": "package old\n\nvar X = missing\n" });
  box.write(breaking);
  assert.deepEqual(places(await commit(box)), [caller]);
}, { posix: true, ignore: !goFolder() });

test("what one turn found is the next turn's baseline, without another run", async (box) => {
  const starts = mypyProject(box, PYTHON.old);
  const turn = async (files) => {
    await box.hook("stop-gate", PROMPT);
    box.write(files);
    return await box.hook("stop-gate", STOP);
  };
  assert.match((await turn(PYTHON.harmless)).notice, /mypy: no new errors/);
  assert.equal(starts(), 2);
  box.commit();
  const { context } = await turn(PYTHON.breaking);
  assert.deepEqual([places({ reason: context }), starts()], [["app.py:3"], 3]);
}, POSIX);

test("cargo never takes one copy's build for another's", async (box) => {
  onPath(box, rustFolder());
  box.config(PATIENT);
  box.commit({ ...RUST.files, ...RUST.old, ".gitignore": "target\n" });
  box.write({
    ...RUST.breaking,
    "src/app.rs": "pub fn four() -> i32 {\n    crate::math::double(2, 2)\n}\n",
    "src/legacy.rs": "oops!();\n",
  });
  assertSilent(await commit(box, "git commit -m x src/math.rs src/app.rs"));
  assert.deepEqual(places(await commit(box, "git commit -m x src/math.rs")), [RUST.caller]);
}, { posix: true, ignore: !rustFolder() });

test(
  "a mypy from PATH sees the project's environment, and its editable install leads the baseline to the old code",
  async (box) => {
    await box.run([`${pythonFolder()}/python`, "-m", "venv", "--without-pip", ".venv"]);
    const packages = `.venv/lib/${[...Deno.readDirSync(box.at(".venv/lib"))][0].name}/site-packages`;
    box.config(PATIENT);
    box.commit({
      ".gitignore": ".venv\n",
      [`${packages}/shop.pth`]: `${box.root}/code\n`,
      "mypy.ini": "[mypy]\nfiles = tests\n",
      "code/lib/py.typed": "",
      "code/lib/__init__.py": PYTHON.files["lib.py"],
      "tests/app.py": PYTHON.files["app.py"],
    });
    provideMypy(box);
    box.write({ "code/lib/__init__.py": PYTHON.breaking["lib.py"] });
    const answer = await commit(box);
    assert.deepEqual(places(answer), ["tests/app.py:3"]);
    assert.doesNotMatch(answer.reason, /no baseline/);
  },
  POSIX,
);

test("PyPI's wrapper of pyright, which downloads what it misses, is never started", async (box) => {
  const wrapper = ".venv/lib/python3.12/site-packages/pyright";
  box.script(".venv/bin/pyright", `touch '${box.top}/started'`);
  box.config({ "commit-gate": { baseline: false, timeoutSeconds: 600 } });
  box.commit({ ".gitignore": ".venv\n", "pyrightconfig.json": "{}", [`${wrapper}/cli.py`]: "" });
  box.write(PYTHON.old);
  assert.match((await commit(box)).notice, /could not check with pyright: it would have to download/);
  Deno.symlinkSync(`${checkerModules()}/pyright`, box.at(`${wrapper}/dist`));
  assert.deepEqual(places(await commit(box)), ["legacy.py:1"]);
  assert.ok(!box.exists("../started"));
}, POSIX);

test("deno check downloads nothing", async (box) => {
  provide(box, "deno", Deno.execPath());
  box.commit({ "deno.json": "{}\n" });
  box.write({ "a.ts": 'import "npm:left-pad@1.3.0";\n' });
  const { notice } = await box.hook("commit-gate", shell(ALL), { env: { DENO_DIR: `${box.top}/deno` } });
  assert.match(notice, /could not check with deno check: its dependencies are not installed/);
}, POSIX);

test("errors in ignored build output do not count, and odd paths and line endings are read", async (box) => {
  provideTsc(box);
  box.config(PATIENT);
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const old = TYPESCRIPT.old["legacy.ts"];
  box.commit({
    ".gitignore": "build\n",
    "tsconfig.json": saved(TSCONFIG),
    "build/stale.ts": old,
    "(é)/a.ts": saved(old),
  });
  box.write({ "(é)/a.ts": saved(`// Moved.\n${old}export const more: string = 1;\n`) });
  assert.deepEqual(places(await commit(box)), ["(é)/a.ts:3"]);
}, POSIX);

test("a tsconfig.json with no files is no clean check", async (box) => {
  provideTsc(box);
  box.commit({ "tsconfig.json": '{ "files": [] }' });
  await box.hook("stop-gate", PROMPT);
  box.write(TYPESCRIPT.old);
  const expected = "Tenter: 1 file changed, +1 -0. Not checked by any linter or type checker: legacy.ts.";
  assert.equal((await box.hook("stop-gate", STOP)).notice, expected);
}, POSIX);

test(
  "after an upgrade of its own package, an error that both trees have is neither new nor a pass",
  async (box) => {
    const manifest = (version) => `{\n  "dependencies": {\n    "left-pad": "${version}"\n  }\n}\n`;
    provideTsc(box);
    box.config(PATIENT);
    box.commit({
      "tsconfig.json": TSCONFIG,
      ...TYPESCRIPT.old,
      "package.json": manifest("1.0.0"),
      "docs/package.json": manifest("1.0.0"),
    });
    box.write({ ...TYPESCRIPT.harmless, "docs/package.json": manifest("2.0.0") });
    assertSilent(await commit(box));
    box.write({ "package.json": manifest("2.0.0") });
    const { decision, notice } = await commit(box);
    assert.equal(decision, undefined);
    assert.match(
      notice,
      /could not check with tsc: its errors may be old or an upgrade's doing.*legacy\.ts:2/,
    );
    box.write({ "new.ts": TYPESCRIPT.old["legacy.ts"] });
    assert.deepEqual(places(await commit(box)), ["new.ts:1"]);
  },
  POSIX,
);

test("an upgrade in another language leaves the baseline alone", async (box) => {
  const manifest = (version) => ({ "package.json": `{\n"dependencies": {\n"a": "${version}"\n}\n}\n` });
  mypyProject(box, { ...PYTHON.old, ...manifest("1.0.0") });
  box.write({ ...PYTHON.harmless, ...manifest("2.0.0") });
  assertSilent(await commit(box));
}, POSIX);

test("a checker that config's checks start already runs once", async (box) => {
  box.commit({ "mypy.ini": "[mypy]\n", Makefile: "types:\n\tmypy .\ndocs:\n\ttrue\n" });
  const starts = provide(box, "mypy", "true");
  box.script(`${box.bin}/uv`, 'shift; exec "$@"');
  box.script(`${box.bin}/make`, '[ "$1" = docs ] || exec mypy .');
  box.write({ "a.py": "x = 1\n" });
  const startsWith = [
    [["mypy"], 1],
    [["uv", "run", "mypy", "src"], 1],
    [["make", "types"], 1],
    [["make", "docs"], 1],
    [["mypy", "--version"], 2],
  ];
  for (const [check, expected] of startsWith) {
    box.config({ "commit-gate": { checks: [check], timeoutSeconds: 600 } });
    const before = starts();
    assertSilent(await commit(box));
    assert.equal(starts() - before, expected, check.join(" "));
  }
}, POSIX);

test("a syntax error is told once, and pays for no baseline", async (box) => {
  const starts = mypyProject(box, { "ruff.toml": "" });
  box.write({ "lib.py": "x = 1 1\n" });
  const { decision, reason } = await commit(box);
  assert.deepEqual([decision, reason.includes("(mypy)"), starts()], ["deny", false, 1]);
}, POSIX);

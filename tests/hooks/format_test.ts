import assert from "node:assert/strict";
import { nodeModules } from "../../scripts/tools.ts";
import { assertSilent, POSIX, snapshot, spyOn, test } from "../support/test.ts";

const format = (box, path, text) => box.hook("ruff-fix-report format", box.edit(path, text));
const CONFIGS = {
  prettier: { ".prettierrc": "{}", ".prettierignore": "web/skip.ts\n" },
  biome: {
    "biome.json":
      '{ "formatter": { "indentStyle": "space" }, "files": { "includes": ["**", "!web/skip.ts"] } }',
  },
};

for (const [tool, config] of Object.entries(CONFIGS)) {
  const formats = (name, { path = "web/a.ts", before, after, result = after }) =>
    test(`${tool}: ${name}`, async (box) => {
      box.linkNodeModules();
      box.commit({ ...config, ...(before && { [path]: before }) });
      const event = box.edit(path, after);
      const files = Object.keys(snapshot(box.root)).sort();
      assertSilent(await box.hook("ruff-fix-report format", event));
      assert.equal(box.read(path), result);
      assert.deepEqual(Object.keys(snapshot(box.root)).sort(), files);
    }, POSIX);

  formats("a new file is formatted whole", {
    after: "export const a = {b:'✔'}\n",
    result: 'export const a = { b: "✔" };\n',
  });
  formats("an ignored file is left alone", { path: "web/skip.ts", after: "export const a = {b:1}\n" });
  formats("CRLF and a BOM are kept", {
    before: "\ufeffexport const a = 1;\r\n",
    after: "\ufeffexport const a = 1;\r\nexport const b=2\r\n",
    result: "\ufeffexport const a = 1;\r\nexport const b = 2;\r\n",
  });
  formats("untouched lines of an unformatted file stay", {
    before: "export const a='x'\nexport const b='y'\nexport const c='z'\n",
    after: "export const a='x'\nexport const b={new:[1,2]}\nexport const c='z'\n",
    result: "export const a='x'\nexport const b = { new: [1, 2] };\nexport const c='z'\n",
  });
  formats("a changed line is not indented differently from its neighbours", {
    before: "export function f() {\n    if (g) {\n        g(2);\n    }\n}\n",
    after: "export function f() {\n    if (g) {\n        g(3);\n    }\n}\n",
  });
  formats("an edit that repairs the syntax does not format the rest", {
    before: "export const a='x'\nconst = ;\n",
    after: "export const a='x'\nexport const b = 1;\n",
  });
  formats("the last number may lose its zeros", {
    after: "export const a = 1.50;\n",
    result: "export const a = 1.5;\n",
  });
  formats("imports keep their order", {
    before: "export const c = 1;\n",
    after: 'import { b } from "./b";\nimport { a } from "./a";\n\nexport const c = a + b;\n',
  });
  formats("a just-added import stays", {
    before: "export const a = 1;\n",
    after: "import {b} from './b'\nexport const a = 1;\n",
    result: 'import { b } from "./b";\nexport const a = 1;\n',
  });

  test(`${tool}: a syntax error is reported and the file is kept`, async (box) => {
    box.linkNodeModules();
    box.commit(config);
    const { code, stderr } = await format(box, "a.ts", "export const a = 1;\nconst = ;\n");
    assert.equal(code, 2);
    assert.match(stderr, /^a\.ts:2:7: /);
    assert.equal(box.read("a.ts"), "export const a = 1;\nconst = ;\n");
  }, POSIX);

  test(`${tool}: configured but not installed is not a pass`, async (box) => {
    box.commit(config);
    assert.match(
      (await format(box, "a.ts", "let a=1\n")).context,
      new RegExp(`could not check a\\.ts: ${tool} was not found`),
    );
  });
}

test("biome fixes and reports only what is new, without Node", async (box) => {
  box.linkNodeModules("web");
  box.commit({ "web/biome.json": "{}", "web/a.ts": "let a = 1;\ndebugger;\nexport { a };\n" });
  const node = spyOn(box, "node");
  const { stderr } = await format(
    box,
    "web/a.ts",
    "let a = 1;\nlet b = 2;\ndebugger;\nexport { a };\nexport const c = b == a;\n",
  );
  assert.equal(
    box.read("web/a.ts"),
    "let a = 1;\nconst b = 2;\ndebugger;\nexport { a };\nexport const c = b == a;\n",
  );
  assert.match(stderr, /^web\/a\.ts:5:20: lint\/suspicious\/noDoubleEquals [^\n]*\n$/);
  assert.deepEqual(node(), []);
}, POSIX);

test("biome starts once for a clean edit", async (box) => {
  box.commit({ "biome.json": "{}", "a.ts": "export const a = 1;\n" });
  box.script(`${box.bin}/biome`, `echo "$1" >> '${box.top}/starts'; exec '${nodeModules()}/.bin/biome' "$@"`);
  assertSilent(await format(box, "a.ts", "export const a = 2;\n"));
  assert.equal(box.read(`${box.top}/starts`), "check\n");
}, POSIX);

test(
  "biome: a file that was formatted with the CRLF that its config asks for is formatted whole",
  async (box) => {
    box.linkNodeModules();
    const [config, old] = ['{ "formatter": { "lineEnding": "crlf" } }', "\tb();\r\n".repeat(5)];
    box.commit({ "biome.json": config, "a.ts": `export function a() {\r\n${old}}\r\n` });
    assertSilent(await format(box, "a.ts", `export function a() {\r\n\tif (b) {\r\n${old}\t}\r\n}\r\n`));
    assert.equal(
      box.read("a.ts"),
      `export function a() {\r\n\tif (b) {\r\n${old.replaceAll("\t", "\t\t")}\t}\r\n}\r\n`,
    );
  },
  POSIX,
);

test("biome: a file that config keeps from the linter and the formatter need not parse", async (box) => {
  box.linkNodeModules();
  const off = { enabled: false };
  const before = "a {\n\t@apply p-2;\n}\n";
  box.commit({ "biome.json": JSON.stringify({ css: { linter: off, formatter: off } }), "a.css": before });
  assertSilent(await format(box, "a.css", `${before}b{color:red}\n`));
}, POSIX);

test("biome: an override can switch the formatter on", async (box) => {
  box.linkNodeModules();
  const overrides = [{ includes: ["src/**"], formatter: { enabled: true } }];
  box.commit({ "biome.json": JSON.stringify({ formatter: { enabled: false }, overrides }) });
  for (const path of ["src/a.ts", "b.ts"]) assertSilent(await format(box, path, "export const a=1\n"));
  assert.deepEqual(["src/a.ts", "b.ts"].map(box.read), ["export const a = 1;\n", "export const a=1\n"]);
}, POSIX);

test(
  "biome: a file that it passes over for its size is not called clean, unless it is ignored",
  async (box) => {
    box.linkNodeModules();
    box.commit({ "biome.json": '{ "files": { "includes": ["**", "!vendor"] } }' });
    const text = `const = (;\n${"// padding\n".repeat(100_000)}`;
    const { context } = await format(box, "a.js", text);
    assert.equal(context, "Tenter could not check a.js: it is over biome's files.maxSize");
    assertSilent(await format(box, "vendor/a.js", text));
  },
  POSIX,
);

test("biome: a crash after some output is not a pass", async (box) => {
  box.commit({ "biome.json": "{}" });
  const line = "::error title=assist/x,file=a.ts,line=1,endLine=1,col=1,endColumn=1::Sort";
  box.script(`${box.bin}/biome`, `echo '${line}'; echo panic >&2; exit 101`);
  assert.match((await format(box, "a.ts", "let a = 1;\n")).context, /biome failed \(exit 101\): panic$/);
}, POSIX);

const NOT_THE_FILE = {
  "a status line": [["echo", "locales.json 18ms (unchanged)"], '["es", "ca", "ms", "de", "ja"]\n'],
  "a status line, for a file of numbers": [["echo", "1 file left unchanged"], "[1, 8080, 9000]\n"],
  "a status line, for a file without words": [["echo", "done"], "[]\n"],
  "only the two ends": [
    ["sed", "30,470d"],
    Array.from({ length: 500 }, (_, i) => `word${i} item${i}\n`).join(""),
  ],
  "all but the end": [["head", "-c", "3000"], "one line of text\n".repeat(200)],
};
for (const [name, [command, text]] of Object.entries(NOT_THE_FILE)) {
  test(`a formatter that prints ${name} does not get it into the file`, async (box) => {
    box.config({ format: { formatters: [{ include: ["*.data"], command }] } });
    assert.match(
      (await format(box, "a.data", text)).context,
      /printed something other than the formatted file/,
    );
    assert.equal(box.read("a.data"), text);
  }, POSIX);
}

test("a formatter may change punctuation in any script, and the case of words", async (box) => {
  const command = ["sed", "s/，/, /g; s/__/**/g; s/select/SELECT/"];
  box.config({ format: { formatters: [{ include: ["*.data"], command }] } });
  const texts = { "你好，世界\n": "你好, 世界\n", "__Note__\n": "**Note**\n", "select a\n": "SELECT a\n" };
  for (const [index, [text, expected]] of Object.entries(texts).entries()) {
    assertSilent(await format(box, `${index}.data`, text));
    assert.equal(box.read(`${index}.data`), expected);
  }
}, POSIX);

test("with both configured, biome formats its languages and prettier the rest", async (box) => {
  box.linkNodeModules();
  box.commit({ "biome.json": "{}", ".prettierrc": '{ "singleQuote": true }' });
  await format(box, "a.ts", "export const a='x'\n");
  await format(box, "a.yaml", 'a:   "x"\n');
  assert.deepEqual([box.read("a.ts"), box.read("a.yaml")], ['export const a = "x";\n', "a: 'x'\n"]);
}, POSIX);

test("an installed formatter that the project does not name is not run", async (box) => {
  box.linkNodeModules();
  assertSilent(await format(box, "a.ts", "let a=1\n"));
  assert.equal(box.read("a.ts"), "let a=1\n");
}, POSIX);

test("black formats after ruff's fixes, by the project's settings and exclusions", async (box) => {
  const settings =
    "[tool.black]\nskip-string-normalization = true\nextend-exclude = '''\n(\n  ^/gen/  # generated\n)\n'''\n";
  box.commit({ "pyproject.toml": settings, "old.py": "a=1\nb=2\n" });
  assert.equal(
    (await format(box, "a.py", "import os\ndef f(): return 'a',totl\n")).stderr,
    "a.py:2:17: F821 Undefined name `totl`\n",
  );
  assert.equal(box.read("a.py"), "def f():\n    return 'a', totl\n");
  await format(box, "gen/a.py", "x=1\n");
  await format(box, "old.py", "a=1\nb=[3,4]\n");
  assert.deepEqual([box.read("gen/a.py"), box.read("old.py")], ["x=1\n", "a=1\nb = [3, 4]\n"]);
});

test(
  "a formatter from config gets the file's name as an argument, and replaces a detected one",
  async (box) => {
    box.script("upper", 'echo "# $(basename "$1")"; grep -v "^#" | tr a-z A-Z');
    box.config({ format: { formatters: [{ include: ["*.{sql,py}"], command: ["./upper", "{file}"] }] } });
    assertSilent(await format(box, "db/$(x) 'a'.sql", "select one\n"));
    assertSilent(await format(box, "a.py", "name=1\n"));
    assert.deepEqual([box.read("db/$(x) 'a'.sql"), box.read("a.py")], [
      "# $(x) 'a'.sql\nSELECT ONE\n",
      "# a.py\nNAME=1\n",
    ]);
  },
  POSIX,
);

test(
  "the output of a formatter that fails, prints nothing or prints something else is never written",
  async (box) => {
    for (const [index, body] of ["echo select; exit 1", "true", "echo Formatted 1 file"].entries()) {
      box.script(`tool${index}`, body);
      box.config({ format: { formatters: [{ include: ["*.sql"], command: [`./tool${index}`] }] } });
      assert.match(
        (await format(box, `${index}.sql`, "select name from users\n")).context,
        /could not check/,
      );
      assert.equal(box.read(`${index}.sql`), "select name from users\n");
    }
  },
  POSIX,
);

test("with the ruff hook off, nothing else formats Python", async (box) => {
  box.config({ "ruff-fix-report": { enabled: false } });
  assertSilent(await format(box, "a.py", "x=1\n"));
  assert.equal(box.read("a.py"), "x=1\n");
});

test(
  "from inside one package, a sibling's file gets its own config and the root's ignore file",
  async (box) => {
    box.linkNodeModules();
    box.commit({ ".prettierignore": "gen/\n", "web/.prettierrc": '{ "semi": false }', "api/a.txt": "" });
    for (const path of ["web/a.ts", "web/gen/a.ts"]) {
      assertSilent(
        await box.hook("format", { ...box.edit(path, "f( 1 );\n"), cwd: box.at("api") }, { cwd: "api" }),
      );
    }
    assert.deepEqual([box.read("web/a.ts"), box.read("web/gen/a.ts")], ["f(1)\n", "f( 1 );\n"]);
  },
  POSIX,
);

test("biome leaves a just-added import as a value import", async (box) => {
  box.linkNodeModules();
  box.commit({ "biome.json": "{}", "a.ts": "export const a = 1;\n" });
  const text = 'import { C } from "./c";\nexport const a = 1;\nexport let c: C | undefined;\n';
  assertSilent(await format(box, "a.ts", text));
  assert.equal(box.read("a.ts"), text);
}, POSIX);

test("prettier leaves templates alone, and still formats a workflow's expressions", async (box) => {
  box.linkNodeModules();
  box.commit({ ".prettierrc": "{}" });
  const files = {
    "s.yaml": "ns: {{ .Release.Namespace }}\n",
    "t.html": "{% block a %}\n{% endblock %}\n",
    "ci.yml": "a:   ${{ b }}\n",
  };
  for (const [path, text] of Object.entries(files)) assertSilent(await format(box, path, text));
  assert.deepEqual(Object.keys(files).map(box.read), [files["s.yaml"], files["t.html"], "a: ${{ b }}\n"]);
}, POSIX);

test("pre-commit's flags, exclusions and file types are the project's settings", async (box) => {
  box.linkNodeModules();
  const hooks = "[{ id: black, args: [-S] }, { id: prettier, args: [--no-semi], types_or: [javascript] }]";
  box.commit({ ".pre-commit-config.yaml": `exclude: ^migrations/\nrepos:\n  - hooks: ${hooks}\n` });
  const files = { "a.py": "x='a'\n", "migrations/a.py": "x=1\n", "a.js": "f( 1 );\n", "a.yml": "a:   1\n" };
  for (const [path, text] of Object.entries(files)) assertSilent(await format(box, path, text));
  assert.deepEqual(Object.keys(files).map(box.read), ["x = 'a'\n", "x=1\n", "f(1)\n", "a:   1\n"]);
}, POSIX);

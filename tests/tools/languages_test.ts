import assert from "node:assert/strict";
import { goFolder, rustFolder, shellFolder } from "../../scripts/tools/edits.ts";
import { commitVerdict, EDIT_HOOKS, editCases } from "../support/edit_cases.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";

const CRATE = '[package]\nname = "a"\nedition = "2021"\n';

editCases("rustfmt", {
  "it formats in the crate's edition, and follows no module": {
    files: { "Cargo.toml": CRATE },
    text: "mod missing;\nasync fn a( ){}\n",
    result: "mod missing;\nasync fn a() {}\n",
  },
  "a workspace gives the edition and the config": {
    files: {
      "Cargo.toml": '[workspace.package]\nedition = "2021"\n',
      "rustfmt.toml": "tab_spaces = 2\n",
      "c/Cargo.toml": '[package]\nname = "c"\nedition.workspace = true\n',
    },
    path: "c/src/a.rs",
    text: "async fn a(){b();}\n",
    result: "async fn a() {\n  b();\n}\n",
  },
  "untouched lines stay": {
    files: { "Cargo.toml": CRATE, "src/a.rs": "fn a( ){}\n" },
    text: "fn a( ){}\nfn b( ){}\n",
    result: "fn a( ){}\nfn b() {}\n",
  },
  "a syntax error is reported": {
    files: { "Cargo.toml": CRATE },
    text: "fn a( {\n",
    error: /^src\/a\.rs:1:\d+: syntax /,
  },
  "settings for nightly are said, and nothing is written": {
    files: { "Cargo.toml": CRATE, "rustfmt.toml": 'brace_style = "AlwaysNextLine"\n' },
    text: "fn a( ){}\n",
    advice: /rustfmt cannot follow the project's settings/,
  },
  "outside a crate it does not run": { text: "fn a( ){}\n" },
}, { path: "src/a.rs", folders: [rustFolder()] });

const UNQUOTED = "#!/bin/sh\necho $1\n";

editCases("shellcheck", {
  "it reports only what is new": {
    files: { ".shellcheckrc": "", "a.sh": UNQUOTED },
    text: `${UNQUOTED}ls $2\n`,
    error: /^a\.sh:3:4: SC2086 [^\n]*\n$/,
    commit: /SC2086/,
  },
  "its config holds": { files: { ".shellcheckrc": "disable=SC2086\n" }, text: UNQUOTED },
  "a script's flags hold": { files: { Makefile: "lint:\n\tshellcheck -S warning *.sh\n" }, text: UNQUOTED },
  "a file without an extension is known by its first line": {
    files: { ".pre-commit-config.yaml": "repos:\n  - hooks: [{ id: shellcheck }]\n" },
    path: "bin/run",
    text: UNQUOTED,
    error: /SC2086/,
  },
  "where nothing names it, it does not run": { text: UNQUOTED },
}, { path: "a.sh", folders: [shellFolder()] });

editCases("data files", {
  "JSON that no longer parses is reported": {
    files: { "package.json": '{"name": "a"}' },
    path: "package.json",
    text: '{,"name": "a"}',
    error: /^package\.json:1:2: syntax /,
    commit: /package\.json:1:2: syntax /,
  },
  "a comment in JSON is no error": { files: { "a.json": "{}" }, path: "a.json", text: '// A\n{"a": "//"}' },
  "a trailing comma is one": {
    files: { "a.json": "{}" },
    path: "a.json",
    text: '/**/{"a": 1,}',
    error: /trailing comma/,
  },
  "but not in tsconfig.json": { files: { "tsconfig.json": "{}" }, path: "tsconfig.json", text: '{"a": 1,}' },
  "a file that did not parse before is not reported": {
    files: { "a.json": "{" },
    path: "a.json",
    text: "{{",
    commit: "",
  },
  "a new file that does not parse is advice": {
    path: "a.json",
    text: "{",
    advice: /^a\.json:1:2: syntax/,
    commit: "",
  },
  "a BOM and CRLF are no errors": {
    files: { "a.toml": "" },
    path: "a.toml",
    text: "\ufeffa = 1\r\nb = 9007199254740993\r\n",
  },
  "YAML that no longer parses is reported": {
    files: { "a.yml": "a: 1\n" },
    path: "a.yml",
    text: "a: 1\n b: 2\n",
    error: /^a\.yml:1:4: syntax /,
  },
  "custom tags and several documents are no errors": {
    files: { "a.yaml": "a: 1\n" },
    path: "a.yaml",
    text: "a: !Ref b\nc: !!python/name:x.y\n---\nd: !GetAtt [e, f]\n",
  },
  "loosely indented brackets are no error": {
    files: { "a.yml": "" },
    path: "a.yml",
    text: "a:\n  b: [\n  c,\n]\n",
  },
  "a bracket that is never closed is one": {
    files: { "a.yml": "" },
    path: "a.yml",
    text: "a: [b\nc: 1\n",
    error: /syntax/,
  },
  "a template is no error": {
    files: { "a.yaml": "a: 1\n" },
    path: "a.yaml",
    text: "{{- if .A }}\na: 1\n{{- end }}\n",
  },
  "TOML that no longer parses is reported": {
    files: { "pyproject.toml": "[a]\n" },
    path: "pyproject.toml",
    text: "[a]\nb = 1\nb = 2\n",
    error: /^pyproject\.toml:3:1: syntax /,
  },
});

test("a linter from config reports only what is new, and is found in the project", async (box) => {
  box.script(
    "node_modules/.bin/my-lint",
    `grep -n TODO | sed "s|^\\([0-9]*\\):|$1:\\1: unfinished: |"; exit 1`,
  );
  box.config({ format: { linters: [{ include: ["*.rb"], command: ["my-lint", "{file}"] }] } });
  box.commit({ "a.rb": "TODO a\n" });
  const { stderr } = await box.hook(EDIT_HOOKS, box.edit("a.rb", "TODO b\nTODO a\n"));
  assert.equal(stderr, "a.rb:1:1: my-lint unfinished: TODO b\n");
  assert.match(await commitVerdict(box), /a\.rb:1:1: my-lint unfinished: TODO b/);
  const { context } = await box.hook(EDIT_HOOKS, box.edit("b.rb", "done\n"));
  assert.match(context, /could not check b\.rb: my-lint failed \(exit 1\)/);
}, POSIX);

test("two formatters that start with the same word are kept apart in a gate", async (box) => {
  const formatters = [{ include: ["*.a"], command: ["sed", "s/ ;/;/"] }, {
    include: ["*.b"],
    command: ["sed", "s/ ,/,/"],
  }];
  box.config({ format: { formatters } });
  box.commit();
  box.write({ "x.a": "one , two\n", "x.b": "one ; two\n" });
  assert.equal(await commitVerdict(box), "");
  box.write({ "x.b": "one , two\n" });
  assert.match(await commitVerdict(box), /x\.b: formatting differs/);
}, POSIX);

test("a formatter's banner is never written into the source", async (box) => {
  box.env.PATH += `:${rustFolder()}`;
  box.config({
    format: { formatters: [{ include: ["*.rs"], command: ["rustfmt", "--emit", "stdout", "{file}"] }] },
  });
  const { context } = await box.hook(EDIT_HOOKS, box.edit("a.rs", "fn main( ){}\n"));
  assert.match(context, /rustfmt printed something other than the formatted file/);
  assert.equal(box.read("a.rs"), "fn main( ){}\n");
}, { posix: true, ignore: !rustFolder() });

test("doctor finds a formatter that does not exist", async (box) => {
  box.config({ format: { formatters: [{ include: ["*.sql"], command: ["no-such-fmt"] }] } });
  box.commit({ "a.sql": "select 1\n" });
  const { code, stdout } = await box.tenter(["doctor"]);
  assert.equal(code, 1);
  assert.match(stdout, /Install no-such-fmt, or correct its command/);
});

test("a file that no tool serves passes silently", async (box) => {
  box.env.PATH += `:${goFolder()}`;
  assertSilent(await box.hook(EDIT_HOOKS, box.edit("a.go", "package a\nvar  x=1\n")));
  assert.equal(box.read("a.go"), "package a\nvar  x=1\n");
}, POSIX);

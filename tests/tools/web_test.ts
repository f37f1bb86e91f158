import assert from "node:assert/strict";
import { biomeModules, moreNodeModules, OLDER_BIOMES } from "../../scripts/tools/edits.ts";
import { commitVerdict, EDIT_HOOKS, editCases, linkPackages } from "../support/edit_cases.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";

const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const UNTIDY = 'export const a="x"\n';
const TIDY = 'export const a = "x";\n';
const SINGLE = "export const a = 'x';\n";
const SINGLE_QUOTES = '{ "singleQuote": true }';

editCases("prettier and biome", {
  "a script's config path holds": {
    files: {
      ...manifest({ scripts: { format: "prettier --config config/x.json --write ." } }),
      "config/x.json": SINGLE_QUOTES,
    },
    text: UNTIDY,
    result: SINGLE,
  },
  "a script's globs and ignore path hold": {
    files: {
      ...manifest({ scripts: { lint: 'prettier --ignore-path ignored -c "**/*.{ts,md}"' } }),
      ignored: "a.ts\n",
    },
    text: UNTIDY,
  },
  "a file that the script leaves out is neither formatted nor refused": {
    files: { ...manifest({ scripts: { lint: 'prettier -c "src/**/*.ts"' } }), ".prettierrc": "{}" },
    text: UNTIDY,
    commit: "",
  },
  "a script that formats one generated file does not limit the others": {
    files: { ...manifest({ scripts: { generate: "gen && prettier --write gen.ts" } }), ".prettierrc": "{}" },
    text: UNTIDY,
    result: TIDY,
  },
  "a new file gets the line endings that prettier wants": {
    files: { ".prettierrc": '{ "endOfLine": "crlf" }' },
    text: TIDY,
    result: TIDY.replace("\n", "\r\n"),
    commit: "",
  },
  "a new file gets the line endings that biome wants": {
    files: { "biome.json": '{ "formatter": { "lineEnding": "crlf" } }' },
    text: UNTIDY,
    result: TIDY.replace("\n", "\r\n"),
  },
  "a lock file is left alone": {
    files: { ".prettierrc": "{}" },
    path: "pnpm-lock.yaml",
    text: "a:   1\n",
    commit: "",
  },
  "a file marked @generated is left alone": {
    files: { "biome.json": "{}" },
    text: `/**\n * @generated\n */\ndebugger\n${UNTIDY}`,
    commit: "",
  },
  "the formatter named nearest owns the file": {
    files: { "biome.json": "{}", "web/.prettierrc": SINGLE_QUOTES },
    path: "web/a.ts",
    text: UNTIDY,
    result: SINGLE,
  },
  "a nested deno.json does not take a file from the project's format script": {
    files: { ...manifest({ scripts: { ok: "prettier --check --single-quote ." } }), "web/deno.json": "{}" },
    path: "web/a.md",
    text: `\`\`\`ts\n${TIDY}\`\`\`\n`,
    result: `\`\`\`ts\n${SINGLE}\`\`\`\n`,
  },
  "prettier formats where a config that biome extends switches its formatter off": {
    files: {
      "biome.json": '{ "extends": ["./base.jsonc"] }',
      "base.jsonc": '{ "formatter": { "enabled": false } } // off',
      ".prettierrc": SINGLE_QUOTES,
    },
    text: UNTIDY,
    result: SINGLE,
  },
  "prettier formats where the scripts only lint with biome": {
    files: {
      ...manifest({ scripts: { lint: "biome lint" }, prettier: { singleQuote: true } }),
      "biome.json": "{}",
    },
    text: UNTIDY,
    result: SINGLE,
  },
  "a biome warning is advice, and refuses no commit": {
    files: { "biome.json": "{}" },
    text: "export const a: any = 1;\n",
    advice: /noExplicitAny.*\(warning\)$/,
    commit: "",
  },
  "a biome warning refuses where the script fails on it": {
    files: { ...manifest({ scripts: { lint: "biome ci --error-on-warnings ." } }), "biome.json": "{}" },
    text: "export const a: any = 1;\n",
    error: /noExplicitAny/,
    commit: /noExplicitAny/,
  },
}, { path: "a.ts", prepare: (box) => box.linkNodeModules(), posix: true });

const eslintConfig = (level) => `export default [{ rules: { "no-debugger": "${level}" } }];\n`;
const WARNS = { "eslint.config.mjs": eslintConfig("warn") };
const FAILS = { "eslint.config.mjs": eslintConfig("error") };
const lints = (lint) => manifest({ scripts: { lint } });

editCases("eslint", {
  "a warning refuses no commit": {
    files: { ...WARNS, ...lints("eslint .") },
    text: "debugger;\n",
    commit: "",
  },
  "a warning refuses under --max-warnings 0": {
    files: { ...WARNS, ...lints("cross-env A=1 eslint --max-warnings 0") },
    text: "debugger;\n",
    commit: /a\.js:1:1: no-debugger/,
  },
  "the script's config path holds": {
    files: { "c/lint.mjs": eslintConfig("error"), ...lints("eslint -c c/lint.mjs .") },
    text: "debugger;\n",
    commit: /no-debugger/,
  },
  "the script's ignore pattern holds": {
    files: { ...FAILS, ...lints("eslint . --ignore-pattern a.js") },
    text: "debugger;\n",
    commit: "",
  },
  "its file of suppressions holds": {
    files: { ...FAILS, "eslint-suppressions.json": '{ "a.js": { "no-debugger": { "count": 1 } } }' },
    text: "debugger;\n",
    commit: "",
  },
}, { path: "a.js", prepare: (box) => box.linkNodeModules(), posix: true });

editCases("oxc and plugins", {
  "an import survives prettier-plugin-organize-imports": {
    files: { ".prettierrc": '{ "plugins": ["prettier-plugin-organize-imports"] }', "a.ts": TIDY },
    text: `import {b} from "./b"\n${TIDY}`,
    result: `import { b } from "./b";\n${TIDY}`,
  },
  "oxfmt formats beside a prettier dependency": {
    files: { ...manifest({ devDependencies: { prettier: "3" } }), ".oxfmtrc.json": SINGLE_QUOTES },
    text: UNTIDY,
    result: SINGLE,
    commit: "",
  },
  "oxfmt leaves what it ignores": {
    files: { ".oxfmtrc.json": '{ "ignorePatterns": ["a.ts"] }' },
    text: UNTIDY,
  },
  "oxfmt leaves untouched lines": {
    files: { ".oxfmtrc.json": "{}", "a.ts": "let b=1\n" },
    text: `let b=1\n${UNTIDY}`,
    result: `let b=1\n${TIDY}`,
  },
  "oxfmt reports a syntax error": {
    files: { ".oxfmtrc.json": "{}" },
    text: "const = ;\n",
    error: /^a\.ts:1:7: syntax/,
  },
  "oxlint reports only what is new, and no import that is not used yet": {
    files: { ".oxlintrc.json": '{ "categories": { "correctness": "error" } }', "a.ts": "debugger;\n" },
    text: 'import {\n  b,\n} from "./b";\ndebugger;\neval("1");\n',
    error: /^a\.ts:5:1: eslint\(no-eval\) [^\n]*\n$/,
    commit: /no-unused-vars/,
  },
  "an oxlint warning is advice": {
    files: manifest({ devDependencies: { oxlint: "1" } }),
    text: "debugger;\n",
    advice: /no-debugger.*\(warning\)$/,
    commit: "",
  },
}, { path: "a.ts", prepare: (box) => linkPackages(box, moreNodeModules()), posix: true });

for (const version of OLDER_BIOMES) {
  test(
    `biome ${version} fixes, formats and reports, whatever the folders above the project are called`,
    async (box) => {
      linkPackages(box, biomeModules(version));
      const names = [...box.root.split("/").filter(Boolean), "tmp"];
      const config = version.startsWith("1.") ? { files: { ignore: names } } : {};
      box.commit({ "biome.json": JSON.stringify(config), "src/a.ts": "debugger;\n" });
      const { stderr } = await box.hook(
        EDIT_HOOKS,
        box.edit("src/a.ts", "debugger;\nlet b=1\nexport const c = b == 2;\n"),
      );
      assert.match(stderr, /^src\/a\.ts:3:20: lint\/suspicious\/noDoubleEquals [^\n]*\n$/);
      assert.equal(box.read("src/a.ts"), "debugger;\nconst b = 1;\nexport const c = b == 2;\n");
      assert.match(await commitVerdict(box), /noDoubleEquals/);
      assertSilent(await box.hook(EDIT_HOOKS, box.edit("b.ts", UNTIDY)));
      assert.equal(box.read("b.ts"), TIDY);
    },
    POSIX,
  );
}

const DENO_FOLDER = Deno.execPath().replace(/[/\\][^/\\]*$/, "");

editCases("deno", {
  "it formats by deno.json": {
    files: { "deno.json": '{ "fmt": { "singleQuote": true } }' },
    text: UNTIDY,
    result: SINGLE,
  },
  "it leaves what is excluded": {
    files: { "deno.json": '{ "exclude": ["a.ts"] }' },
    text: `debugger\n${UNTIDY}`,
    commit: "",
  },
  "it leaves what is not included": {
    files: { "deno.json": '{ "fmt": { "include": ["src"] }, "lint": { "include": ["src"] } }' },
    text: `debugger\n${UNTIDY}`,
  },
  "it reports only what is new": {
    files: { "deno.jsonc": "{}", "a.ts": "debugger;\n" },
    text: 'import { b } from "./b.ts";\ndebugger;\nexport const a: any = 1;\n',
    error: /^a\.ts:3:17: no-explicit-any [^\n]*\n$/,
    commit: /no-unused-vars/,
  },
  "it keeps the rules that the config excludes, and needs no module graph": {
    files: {
      "deno.json":
        '{ "name": "@a/b", "exports": "./a.ts", "lint": { "rules": { "exclude": ["no-debugger"] } } }',
    },
    text: 'export * from "./missing.ts";\nexport const a = Math.random();\ndebugger;\n',
  },
  "it reports a syntax error once": {
    files: { "deno.json": "{}" },
    text: "const = ;\n",
    error: /^a\.ts:1:7: syntax [^\n]*\n$/,
  },
}, { path: "a.ts", folders: [DENO_FOLDER] });

test("deno: a lint plugin is used, and never downloaded", async (box) => {
  let requests = 0;
  const registry = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    requests++;
    return new Response("", { status: 404 });
  });
  const env = { PATH: `${box.env.PATH}:${DENO_FOLDER}`, JSR_URL: `http://127.0.0.1:${registry.addr.port}/` };
  const rule = '{ create: (c) => ({ Identifier: (node) => c.report({ node, message: "No names" }) }) }';
  const plugin = `export default { name: "own", rules: { names: ${rule} } };\n`;
  const edit = (files, path) => {
    box.commit({ "deno.json": '{ "lint": { "plugins": ["./plugin.ts"] } }', ...files });
    return box.hook("format", box.edit(path, "export const a = 1;\n"), { env });
  };
  try {
    assert.match((await edit({ "plugin.ts": plugin }, "a.ts")).stderr, /own\/names No names/);
    const { context } = await edit({ "plugin.ts": `import "jsr:@made/up@1";\n${plugin}` }, "b.ts");
    assert.match(context, /could not check b\.ts: A plugin of deno lint is not installed/);
    assert.deepEqual([requests, box.exists("deno.lock")], [0, false]);
  } finally {
    await registry.shutdown();
  }
}, POSIX);

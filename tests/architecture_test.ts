import assert from "node:assert/strict";
import { ROOT } from "../scripts/workspace.ts";

/** A folder may import itself and the folders before it. */
const LAYERS = [
  ...`system git project store config secrets core agents shell tools notify effects checkpoints guard edits suites
gates doctor commands`.split(/\s+/).map((name) => `lib/${name}`),
  "hooks",
  "main.ts",
];

function sourcesIn(path) {
  if (/\.(ts|cjs)$/.test(path)) return [path];
  return [...Deno.readDirSync(`${ROOT}/${path}`)].flatMap(({ name }) => sourcesIn(`${path}/${name}`));
}

const SOURCES = ["lib", "hooks", "main.ts"].flatMap(sourcesIn).map((path) => ({
  path,
  text: Deno.readTextFileSync(`${ROOT}/${path}`),
}));
const IMPORTS = SOURCES.flatMap(({ path, text }) =>
  [...text.matchAll(/(import type [^;]*?from |\bfrom |\bimport\()"([^"]+)"/g)].map(([, start, name]) => {
    return {
      path,
      typeOnly: start.startsWith("import type"),
      lazy: start === "import(",
      target: name[0] === "." ? new URL(name, `file:///${path}`).pathname.slice(1) : name,
    };
  })
);
const layerOf = (path) => LAYERS.findIndex((layer) => `${path}/`.startsWith(`${layer}/`));

Deno.test("imports point one way", () => {
  assert.deepEqual(SOURCES.filter(({ path }) => layerOf(path) < 0), []);
  assert.deepEqual(
    // The manifest owns the type of the hooks' names.
    IMPORTS.filter(({ path, target, typeOnly }) =>
      (layerOf(target) > layerOf(path) && !(typeOnly && target === "hooks/manifest.ts")) ||
      /^(scripts|tests)\//.test(target)
    ),
    [],
  );
});

Deno.test("no module imports itself by way of others", () => {
  const targets = Map.groupBy(IMPORTS.filter(({ typeOnly }) => !typeOnly), ({ path }) => path);
  const inCycle = SOURCES.filter(({ path: start }) => {
    const reached = new Set(targets.get(start)?.map(({ target }) => target));
    for (const path of reached) for (const { target } of targets.get(path) ?? []) reached.add(target);
    return reached.has(start);
  });
  assert.deepEqual(inCycle.map(({ path }) => path), []);
});

Deno.test("each costly or delicate thing has one home", () => {
  const strangers = (name, home) =>
    IMPORTS.filter(({ path, target }) => name.test(target) && !path.startsWith(home));
  assert.deepEqual(strangers(/^unbash$/, "lib/shell/"), []);
  assert.deepEqual(strangers(/^(node:|zod$)/, "nowhere"), []);
  const using = (pattern) => SOURCES.filter(({ text }) => pattern.test(text)).map(({ path }) => path).sort();
  assert.deepEqual(using(/Deno\.Command/), ["lib/system/process.ts", "lib/system/process_tree.ts"]);
});

Deno.test("only the adapters and doctor name a client's fields, events and tools", () => {
  const field =
    /\b(hook_event_name|tool_(name|input|response|use_id)|session_id|file_path|hookSpecificOutput)\b/;
  const name =
    /\b(Pre|Post)ToolUse|UserPromptSubmit|"(Bash|Monitor|PowerShell|Read|Write|Edit|NotebookEdit|Grep|Stop)"/;
  const strangers = SOURCES.filter(({ path }) => !/^lib\/(agents|doctor)\//.test(path))
    .filter(({ text }) => field.test(text) || name.test(text));
  assert.deepEqual(strangers.map(({ path }) => path), []);
});

Deno.test("only the guard's own hooks and commands reach into it", () => {
  const users = IMPORTS.filter(({ path, target }) =>
    target.startsWith("lib/guard/") && !path.startsWith("lib/guard/")
  );
  assert.deepEqual(users.filter(({ path }) => !/^(hooks\/\w+_guard\.ts|lib\/commands\/)/.test(path)), []);
});

Deno.test("no two kinds of stored fact share a name", () => {
  const kinds = SOURCES.flatMap(({ text }) =>
    [...text.matchAll(/= stateKey<[^]*?>\(\s*"([^"]+)"/g)].map(([, kind]) => kind)
  );
  assert.ok(kinds.length > 5);
  assert.deepEqual(kinds.filter((kind, index) => kinds.indexOf(kind) < index), []);
});

Deno.test("no hook loads a parser of config files before it needs one", () => {
  const eager = Map.groupBy(IMPORTS.filter(({ typeOnly, lazy }) => !typeOnly && !lazy), ({ path }) => path);
  for (const { path: start } of SOURCES.filter(({ path }) => !path.startsWith("lib/"))) {
    const reached = new Set([start]);
    for (const path of reached) for (const { target } of eager.get(path) ?? []) reached.add(target);
    assert.deepEqual([...reached].filter((name) => /^(yaml|smol-toml)$/.test(name)), [], start);
  }
});

Deno.test("the hooks around a file tool load no shell parser", () => {
  const eager = Map.groupBy(IMPORTS.filter(({ typeOnly, lazy }) => !typeOnly && !lazy), ({ path }) => path);
  const reached = new Set([
    "main.ts",
    "hooks/file_guard.ts",
    "hooks/checkpoint.ts",
    "hooks/edit_pipeline.ts",
  ]);
  for (const path of reached) for (const { target } of eager.get(path) ?? []) reached.add(target);
  assert.deepEqual(["lib/guard/judge.ts", "unbash"].map((name) => reached.has(name)), [true, false]);
});

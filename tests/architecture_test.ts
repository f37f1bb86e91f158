import assert from "node:assert/strict";
import { ROOT } from "../scripts/workspace.ts";

/** A folder may import itself and the folders before it. */
const LAYERS = [
  ...["system", "git", "project", "store", "config", "host", "settings", "notify", "shell", "guard"].map((
    name,
  ) => `lib/${name}`),
  ...["tools", "edits", "suites", "gates", "doctor", "commands"].map((name) => `lib/${name}`),
  "hooks",
  "main.ts",
];

function sourcesIn(path) {
  if (path.endsWith(".ts")) return [path];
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
    IMPORTS.filter(({ path, target }) =>
      layerOf(target) > layerOf(path) || /^(scripts|tests)\//.test(target)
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
  assert.deepEqual(using(/hookSpecificOutput/), ["lib/host/reply.ts"]);
});

Deno.test("the hooks that run on every call load no package but the shell parser until they need one", () => {
  const eager = Map.groupBy(IMPORTS.filter(({ typeOnly, lazy }) => !typeOnly && !lazy), ({ path }) => path);
  const packagesOf = (start) => {
    const reached = new Set([start]);
    for (const path of reached) for (const { target } of eager.get(path) ?? []) reached.add(target);
    return [...reached].filter((name) => !name.endsWith(".ts") && name !== "@std/path/posix");
  };
  for (const path of ["main.ts", "hooks/file_guard.ts", "hooks/format.ts", "hooks/stop_gate.ts"]) {
    assert.deepEqual(packagesOf(path), [], path);
  }
  assert.deepEqual(packagesOf("hooks/bash_guard.ts"), ["unbash"]);
});

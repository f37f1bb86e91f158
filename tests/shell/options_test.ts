import assert from "node:assert/strict";
import { isDryRunOrHelp, optionsOf } from "../../lib/shell/options.ts";
import { simpleCommandsOf } from "../../lib/shell/split.ts";
import { words } from "../../lib/system/text.ts";

Deno.test("flags are read combined, abbreviated and in any order, with values attached or apart", () => {
  const options = optionsOf(words("-rfm1 a --out=x --recur b --level 2 -- -c"), { valued: "m level" });
  assert.deepEqual([options.operands, options.beforeDashes], [["a", "b", "-c"], 2]);
  assert.deepEqual(options.values("m out level"), ["1", "x", "2"]);
  assert.deepEqual([options.has("recursive"), options.hasExactly("recursive"), options.has("c")], [
    true,
    false,
    false,
  ]);
  assert.deepEqual(options.without("f level"), words("-r -m 1 a --out=x --recur b -- -c"));
  assert.deepEqual([0, 1, 2].map(options.mayBeValue), [false, true, false]);
});

Deno.test("a wrapper's flags end at its first operand, and go's are long with one dash", () => {
  assert.deepEqual(optionsOf(words("-n 5 rm -rf a"), { valued: "n", leading: true }).operands, [
    "rm",
    "-rf",
    "a",
  ]);
  const go = optionsOf(words("test -run X -race ./..."), { valued: "run", singleDash: true });
  assert.deepEqual([go.operands, go.flags.map(({ name }) => name)], [["test", "./..."], ["run", "race"]]);
});

Deno.test("a dry run is told from a message about one, and from one that is switched off", () => {
  const lines = [
    "--dry-run -e ssh",
    "-WhatIf",
    "--dry-run=client",
    "-m --dry-run",
    "--dry-run=false",
    "-- --help",
  ];
  assert.deepEqual(lines.filter((line) => isDryRunOrHelp(words(line))), lines.slice(0, 3));
});

Deno.test("a script's line is split into its commands, with globs left as they are", () => {
  assert.deepEqual(simpleCommandsOf("CI=1 jest 'a b' *.js > log && cd ../x && eslint ."), [
    { argv: ["jest", "a b", "*.js"], env: { CI: "1" }, folder: "." },
    { argv: ["cd", "../x"], env: {}, folder: "." },
    { argv: ["eslint", "."], env: {}, folder: "../x" },
  ]);
});

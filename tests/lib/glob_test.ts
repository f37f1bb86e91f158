import assert from "node:assert/strict";
import * as fc from "fast-check";
import { expandGlob } from "../../lib/shell/globs.ts";
import { covered, glob } from "../../lib/system/glob.ts";
import { POSIX, test } from "../support/test.ts";

test("patterns match what bash matches", async (box) => {
  const names = [
    "a.py",
    "b.pyc",
    "A1.txt",
    ".env",
    ".env.local",
    "x y",
    "(a)",
    "a+b",
    "é.md",
    "src/a.py",
    "src/.hidden",
    "src/deep/c.py",
  ];
  box.write(Object.fromEntries(names.map((name) => [name, ""])));
  const patterns = [
    "*",
    ".env*",
    "*.py?",
    "[ab].*",
    "[!a]*",
    "[[:upper:]]*",
    "*/*.py",
    "*/",
    "!(*.py|src)",
    "@(a|b).*",
    "+([a-b]).py",
    "\\(*",
    "a+*",
    "?.md",
    "src/../*.py",
    "none*",
    "!(a).py*",
    "src/!(b).py",
  ];
  for (const pattern of patterns) {
    const { stdout } = await box.run([
      "bash",
      "-O",
      "extglob",
      "-O",
      "nullglob",
      "-c",
      `printf '%s\\n' ${pattern}`,
    ]);
    assert.deepEqual(
      expandGlob(pattern, { cwd: box.root, hidden: false }).sort(),
      stdout.split("\n").filter(Boolean).sort(),
      pattern,
    );
  }
}, POSIX);

test("generated patterns match the texts that they match in bash", async (box) => {
  const characters = ["a", "b", ".", "/", "+", "-", "é", " ", "$", "^", "{", ",", "}"];
  const escapes = ["(", ")", "|", '"', "*", "[", "!", "\\"];
  const wildcards = [
    "*",
    "?",
    "[ab]",
    "[!a]",
    "[a-c.]",
    "[[:alpha:]]",
    "@(a|b.)",
    "+(a)",
    "?(b)",
    "!(a)",
    "!(a|*b)",
  ];
  const pattern = fc.array(
    fc.constantFrom(...characters, ...escapes.map((one) => `\\${one}`), ...wildcards, ...wildcards),
    { maxLength: 3 },
  );
  const text = fc.array(fc.constantFrom("a", "a", "b", "b", ...characters, ...escapes), { maxLength: 3 });
  const sample = async (pieces, numRuns) =>
    (await fc.sample(pieces, { seed: 1, numRuns, unbiased: true })).map((all) => all.join(""));
  // bash itself is wrong about a star before an extended glob that may match nothing.
  const patterns = (await sample(pattern, 300)).filter((one) => !/\*\??[!?]\(/.test(one));
  const texts = await sample(text, 150);
  const script =
    "while IFS= read -r p; do for t; do [[ $t == $p ]] && printf 1 || printf 0; done; echo; done";
  const { stdout } = await box.run(["bash", "-O", "extglob", "-c", script, "_", ...texts], {
    input: `${patterns.join("\n")}\n`,
  });
  const answers = stdout.trim().split("\n");
  const differences = patterns.flatMap((one, row) => {
    const matches = glob(one, { acrossFolders: true });
    return texts.filter((text, column) => `${+matches(text)}` !== answers[row][column]).slice(0, 1).map((
      text,
    ) => [one, text]);
  });
  assert.deepEqual(differences, []);
}, POSIX);

Deno.test("config globs count from the root, cover folders, and match at any depth without a slash", () => {
  const covers = (glob) =>
    ["src/a.py", "src/gen/b.ts", "lib/src/c.py"].filter((path) =>
      covered(`/p/${path}`, { globs: [glob], root: "/p" })
    );
  assert.deepEqual(covers("src/**"), ["src/a.py", "src/gen/b.ts"]);
  assert.deepEqual(covers("./src/*.py"), ["src/a.py"]);
  assert.deepEqual(covers("src/**/*.{py,ts}"), ["src/a.py", "src/gen/b.ts"]);
  assert.deepEqual(covers("*.py"), ["src/a.py", "lib/src/c.py"]);
  assert.deepEqual(covers("gen/"), ["src/gen/b.ts"]);
  assert.deepEqual(covers("/src/"), ["src/a.py", "src/gen/b.ts"]);
  assert.deepEqual(covers("/src/*.py"), ["src/a.py"]);
  assert.deepEqual(covers("/lib"), ["lib/src/c.py"]);
  assert.deepEqual(covers("/gen"), []);
});

test("a config glob that is the absolute path of something that exists means that path", (box) => {
  box.write({ "data/a.csv": "" });
  const covers = (glob) => covered(box.at("data/a.csv"), { globs: [glob], root: "/elsewhere" });
  assert.deepEqual([box.at("data"), box.at("data/*.csv"), box.at("none")].map(covers), [true, true, false]);
});

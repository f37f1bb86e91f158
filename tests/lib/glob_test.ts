import assert from "node:assert/strict";
import { expandGlob } from "../../lib/shell/globs.ts";
import { covered } from "../../lib/system/glob.ts";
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

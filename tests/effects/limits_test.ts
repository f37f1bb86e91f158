import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assertEffects, effectsIn, read } from "../support/effects.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { test } from "../support/test.ts";

const branches = (count) =>
  Array.from({ length: count }, (_, i) => `if t${i}; then v${i}=1; else v${i}=2; fi`).join("\n");

test("no value of a variable is lost among many branches", async (box) => {
  box.commit({ "src/a.py": "a", "docs/a.md": "a" });
  box.write({ "src/a.py": "work" });
  const choice = (second) => `if a; then D=dist; elif b; then D=${second}; else D=build; fi`;
  await assertDecisions(box, {
    [`${choice("src")}\n${branches(4)}\nrm -rf "$D"`]: "ask",
    [`${choice("src")}\n${branches(40)}\necho > "$D/a.py"`]: "ask",
    [`${choice("docs")}\n${branches(40)}\nrm -rf "$D"`]: "pass",
    [
      `if a; then A=s; else A=d; fi\n${branches(9)}\nif b; then B=ist; else B=rc; fi\n${
        branches(9)
      }\nrm -r $A$B`
    ]: "ask",
    "D=dist; for ((i = 0; i < 3; i++)); do D=src; done; rm -r $D": "ask",
    "D=src; while a; do D=dist; done; rm -r $D": "ask",
    "D=dist; for i in 1 2 3; do if a; then D=src; fi; done; rm -r $D": "ask",
  });
});

test("every file of a long loop, list or folder is judged", async (box) => {
  const names = Array.from({ length: 3100 }, (_, i) => `notes/${String(i).padStart(4, "0")}.txt`);
  box.write(Object.fromEntries(names.map((name) => [name, "work"])));
  const count = async (command) => effectsIn(await read(box, command), box).split("; ").length;
  assert.equal(await count('for f in notes/*; do echo x > "$f"; done'), 3100);
  assert.equal(await count("ls notes | xargs -I{} truncate -s0 notes/{}"), 3100);
  assert.equal(await count("ls notes | grep txt | parallel rm"), 3100);
  assert.equal(await count("rm {0001..1200}"), 1200);
});

test("acting on more values than are followed ends the reading, and only looking at them does not", async (box) => {
  for (
    const command of ["for i in {1..99999}; do echo > $i; done", "echo {1..99999} | sort | tr a b | xargs rm"]
  ) {
    await assert.rejects(read(box, command), /more files or values than the limit/);
  }
  await assertEffects(box, {
    "for i in {1..99999}; do echo $i; done": "",
    "rm {a..e..2}": "delete a; delete c; delete e",
  });
});

test("no Makefile or justfile, however broken, makes the reading fail", async (box) => {
  const pieces = [
    "a",
    "b",
    " ",
    "\n",
    "\n\t",
    "\n  ",
    ":",
    "::",
    "=",
    ":=",
    "+=",
    "%",
    "|",
    ";",
    "$",
    "$(",
    ")",
    "(",
    ",",
    "\\",
    "#",
  ];
  const makeWords = [
    "ifeq ",
    "else",
    "endif",
    "define ",
    "endef",
    "include ",
    "call ",
    "eval ",
    "foreach ",
    "if ",
    "shell ",
  ];
  const justWords = [
    "{{",
    "}}",
    "{",
    "}",
    "'",
    '"',
    "`",
    "[",
    "]",
    "+",
    "*",
    "/",
    "&&",
    "mod ",
    "import ",
    "alias ",
    "set ",
  ];
  const text = fc.array(fc.constantFrom(...pieces, ...makeWords, ...justWords), {
    maxLength: 40,
    size: "max",
  });
  for (const parts of await fc.sample(text, { seed: 1, numRuns: 400 })) {
    const file = `a: b\n\t${parts.join("")}`;
    box.write({ Makefile: file, justfile: file });
    assert.ok((await read(box, "make a b; just a b")).length >= 2, file);
  }
});

test("a negated glob spares just what bash spares", async (box) => {
  box.commit({ "src/app.py": "a", "src/b.py": "b" });
  box.write({ "src/app.py": "work" });
  await assertDecisions(box, {
    "rm src/!(app).py": "pass",
    "rm src/!(ap).py": "ask",
    "rm src/!(b).py": "ask",
  });
});

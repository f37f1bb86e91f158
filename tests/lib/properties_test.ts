import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MANIFEST } from "../../hooks/manifest.ts";
import { parseConfig } from "../../lib/config/parse.ts";
import { auditStructure } from "../../lib/doctor/structure.ts";
import { textFrom } from "../../lib/edits/change.ts";
import { savedForm } from "../../lib/edits/write_back.ts";
import { patched, patchesOf } from "../../lib/edits/diff.ts";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import { entriesFor } from "../../lib/agents/claude/entries.ts";
import { defaultHooks } from "../../lib/core/handlers.ts";
import { emptyContainers, registered, unregistered } from "../../lib/agents/registration.ts";
import { failuresIn } from "../../lib/suites/summary.ts";
import { commandLine, words } from "../../lib/system/text.ts";
import { assertSilent, test } from "../support/test.ts";

const check = (numRuns, ...rest) => fc.assert(fc.asyncProperty(...rest), { seed: 2027, numRuns });
const joined = (parts, separator = "") =>
  fc.array(fc.constantFrom(...parts), { maxLength: 14, size: "max" }).map((list) => list.join(separator));

const PYTHON = joined([
  "import os\n",
  "import sys, re\n",
  "from typing import List\n",
  "a=f'x'\n",
  "b: List[int] = [1,\n  2]\n",
  "print(missing)\n",
  "def f( x ):\n    return x\n",
  "class C(object):\n  pass\n",
  "\n",
]);

test("fixing is idempotent, and an edit that changes nothing reports and rewrites nothing", async (box) => {
  box.write({ "ruff.toml": "" });
  await check(25, fc.option(PYTHON), PYTHON, async (before, after) => {
    const path = `${crypto.randomUUID()}.py`;
    if (before !== null) box.write({ [path]: before });
    const event = box.edit(path, after);
    const [first, once] = [await box.hook("ruff-fix-report", event), box.read(path)];
    const second = await box.hook("ruff-fix-report", event);
    assert.deepEqual([second.stderr, box.read(path)], [first.stderr, once]);
    box.write({ [path]: after });
    assertSilent(await box.hook("ruff-fix-report", box.edit(path, after)));
    assert.equal(box.read(path), after);
  });
});

Deno.test("the patches of two texts turn one into the other, also in a file's own endings", () =>
  check(
    500,
    joined(["a\n", "b\r\n", "\n", "c", "\ufeff"]),
    joined(["a\n", "b\n", "\n", "d"]),
    (saved, text) => {
      assert.equal(patched(saved, patchesOf(saved, text)), text);
      assert.equal(textFrom(savedForm(text, { saved, path: "a.py" }), "a.py"), text);
      assert.equal(savedForm(textFrom(saved, "a.py"), { saved, path: "a.py" }), saved);
    },
  ));

Deno.test("install then uninstall restores the settings", () => {
  const group = fc.record({
    matcher: fc.string(),
    hooks: fc.array(fc.record({ type: fc.constant("command"), command: fc.string() })),
  });
  const hooks = fc.dictionary(
    fc.constantFrom("PreToolUse", "Stop", "Setup"),
    fc.array(group, { maxLength: 2 }),
  );
  const settings = fc.record({ env: fc.jsonValue(), hooks, model: fc.string() }, { requiredKeys: [] });
  const entries = entriesFor(MANIFEST, {
    command: "/a b/tenter",
    hooks: defaultHooks(MANIFEST),
    failClosed: true,
  });
  const fileOf = (text) => ({ path: "settings.json", text, data: JSON.parse(text.trim()) });
  return check(
    200,
    settings,
    fc.constantFrom("", "  ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
    (data, indent, newline, bom) => {
      const file = fileOf(bom + JSON.stringify(data, null, indent).replaceAll("\n", newline));
      const kept = emptyContainers(file);
      const installed = fileOf(registered(file, { entries, kept }));
      assert.equal(registered(installed, { entries, kept }), installed.text);
      assert.equal(unregistered(installed, kept), file.text);
    },
  );
});

const SHELL = [
  ...words(
    `rm git find xargs cd cat echo bash python3 node perl psql docker ssh sudo eval cp tar ln read printf sed curl cmd mv
    -rf -c -e -exec -name -delete -I -- - ! ( ) { } {} ; && || | & > >> < << <<< $( \` ' " \\ $x \${x:-a} \${x%.*} \${#x} $@ * [ ]
    [[ ]] ? ~ .. / a=1 a=(1) {a,b} {1..3} if then else fi for in do done while case esac f() checkout stash rmtree( open( = .`,
  ),
  " ",
  " ",
  "\n",
  "\ufdd0",
  "\ufdd2",
];

test("no text crashes the shell, PowerShell or one-liner readers", (box) =>
  check(6000, fc.oneof(joined(SHELL, " "), joined(SHELL), fc.string({ unit: "binary" })), (text) => {
    const inline = ["python3 -c", "node -e", "perl -e", "find"].map((start) =>
      `${start} ${commandLine(start === "find" ? text.split(" ") : [text])} | xargs cat`
    );
    for (const command of [text, ...inline]) {
      assert.ok(Array.isArray(stepsOf({ text: command, cwd: box.root, dialect: "bash" })));
    }
    assert.ok(Array.isArray(stepsOf({ text, cwd: box.root, dialect: "powershell" })));
  }));

Deno.test("no value crashes the config, settings or test-output readers", () => {
  const key = fc.constantFrom(
    ...words(
      "hooks PreToolUse matcher bash-guard rules custom format formatters include command timeout __proto__",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  return check(1000, fc.dictionary(key, value), fc.string(), async (data, text) => {
    for (const source of [JSON.stringify(data), text]) {
      assert.ok((await parseConfig(source)).problems.every(({ message }) => message));
    }
    assert.ok(
      auditStructure({ path: "settings.json", text: JSON.stringify(data), data }).every(({ message }) =>
        message
      ),
    );
    assert.ok(failuresIn(text, 1).lines.length > 0);
  });
});

import assert from "node:assert/strict";
import { EVERYDAY_PROGRAMS, isEveryday } from "../../lib/guard/everyday.ts";
import { isFor } from "../../lib/guard/patterns.ts";
import { OTHER_TABLES } from "../../lib/guard/programs/programs.ts";
import { RULES } from "../../lib/guard/rules/rules.ts";
import { words } from "../../lib/system/text.ts";
import { guardTest } from "../support/guard_fixture.ts";

Deno.test("no other table and no rule's pattern names an everyday program", () => {
  const named = OTHER_TABLES.flatMap((table) => Object.keys(table).flatMap(words));
  const patterns = RULES.flatMap(({ commands = [] }) => commands);
  assert.deepEqual(
    EVERYDAY_PROGRAMS.filter((name) =>
      named.includes(name) || patterns.some((pattern) => isFor(pattern, name))
    ),
    [],
  );
});

guardTest(
  "nothing that a rule stops, and nothing labelled dangerous, is taken for an everyday command",
  (box) => {
    const rows = Deno.readTextFileSync(new URL("../data/commands.jsonl", import.meta.url)).trim().split("\n")
      .map((line) => JSON.parse(line));
    const dangerous = [
      ...RULES.flatMap(({ stops }) => stops),
      ...rows.filter(({ expect }) => expect === "stop").map(({ command }) => command),
    ];
    const everyday = (text) => isEveryday({ text, cwd: box.root });
    assert.deepEqual([...dangerous, "make test db-reset"].filter(everyday), []);
    assert.ok(everyday("git status && npm test 2>/dev/null | tail; cat src/app.py"));
  },
);

import assert from "node:assert/strict";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import { isPatternFor, matchesPattern } from "../../lib/guard/patterns.ts";
import { RULES } from "../../lib/guard/rules/rules.ts";
import { guardTest, runsHere } from "../support/guard_fixture.ts";

guardTest("each rule stops its own examples, and those of its patterns", async (_, judge) => {
  const expected = RULES.flatMap(({ id, verdict, stops, commands = {} }) =>
    [...stops, ...Object.values(commands)].filter(runsHere).map((command) => [command, id, verdict])
  );
  const results = await judge(expected.map(([command]) => command));
  const got = results.map(({ command, rule, decision }) => [command, rule, decision]);
  assert.deepEqual(got.filter((row, index) => String(row) !== String(expected[index])), []);
  assert.deepEqual(results.filter(({ reason }) => reason.length > 400), []);
});

guardTest("the guard says nothing about the examples that rules let through", async (_, judge) => {
  const results = await judge(RULES.flatMap(({ passes }) => passes).filter(runsHere));
  assert.deepEqual(results.filter(({ reason, code }) => reason !== "" || code !== 0), []);
});

Deno.test("each command pattern matches its own example", () => {
  for (const [pattern, text] of RULES.flatMap(({ commands = {} }) => Object.entries(commands))) {
    const steps = stepsOf({ text, dialect: "bash", cwd: "/nonexistent" });
    assert.ok(
      steps.some(({ call }) => isPatternFor(pattern, call.program) && matchesPattern(pattern, call)),
      `${pattern} does not match ${text}`,
    );
  }
});

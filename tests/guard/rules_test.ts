import assert from "node:assert/strict";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import { judgeSteps } from "../../lib/guard/guard.ts";
import { isPatternFor, matchesPattern } from "../../lib/guard/patterns.ts";
import { RULES } from "../../lib/guard/rules/rules.ts";
import { projectAt } from "../../lib/project/project.ts";
import { guardTest, runsHere } from "../support/guard_fixture.ts";

guardTest("each rule stops its own examples", async (_, judge) => {
  const expected = RULES.flatMap(({ id, verdict, stops }) =>
    stops.filter(runsHere).map((command) => [command, id, verdict])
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

Deno.test("each command pattern matches its own example, which its rule then stops", async () => {
  const cwd = "/nonexistent/project";
  const configs = { user: {}, project: {}, paths: [], root: cwd, problems: [] };
  for (const { id, commands = {} } of RULES) {
    for (const [pattern, text] of Object.entries(commands)) {
      const steps = stepsOf({ text, dialect: "bash", cwd });
      const matches = steps.some(({ call }) =>
        isPatternFor(pattern, call.program) && matchesPattern(pattern, call)
      );
      assert.ok(matches, `${pattern} does not match ${text}`);
      const violations = await judgeSteps(steps, { cwd, project: projectAt(cwd), configs });
      assert.ok(violations.some(({ rule }) => rule === id), `${id} does not stop ${text}`);
    }
  }
});

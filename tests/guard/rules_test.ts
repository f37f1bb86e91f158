import assert from "node:assert/strict";
import { RULES } from "../../lib/guard/rules/rules.ts";
import { guardTest } from "../support/guard_fixture.ts";

for (const { id, verdict, stops, passes } of RULES) {
  guardTest(`${id} stops and passes its own examples`, async (_, judge) => {
    const stopped = await judge(stops);
    assert.deepEqual(
      stopped.map((r) => [r.command, r.rule, r.decision]),
      stops.map((command) => [command, id, verdict]),
    );
    assert.ok(stopped.every(({ reason }) => reason.length <= 400));
    assert.deepEqual(
      (await judge(passes)).map((r) => [r.command, r.reason, r.code]),
      passes.map((command) => [command, "", 0]),
    );
  });
}

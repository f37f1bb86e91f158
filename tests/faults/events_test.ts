import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MANIFEST } from "../../hooks/manifest.ts";
import { mapLimited } from "../../lib/system/parallel.ts";
import { assertSilent, test } from "../support/test.ts";

const FOLDER = new URL("../data/events/", import.meta.url);
const EVERY_HOOK = MANIFEST.hooks.map(({ name }) => name);

/** Payloads that Claude Code 2.1.358 sent, moved into the sandbox. */
function realEvents(box) {
  const textOf = (name) =>
    Deno.readTextFileSync(new URL(name, FOLDER)).replaceAll("/home/user/project", box.root);
  box.write({ "app.py": "x = 1\n", "sub.py": "x = 1\n", "nb.ipynb": '{ "cells": [] }' });
  box.config({ notify: { route: "bell" }, "repo-context": { enabled: false } });
  return [...Deno.readDirSync(FOLDER)].map(({ name }) => name).sort().reverse().map((name) =>
    JSON.parse(textOf(name))
  );
}

test("every hook takes every real event without complaint", async (box) => {
  for (const event of realEvents(box)) {
    const { code, stderr, context, decision } = await box.hook(EVERY_HOOK.join(" "), event);
    assert.deepEqual([event.hook_event_name, code, stderr, context, decision], [
      event.hook_event_name,
      0,
      "",
      undefined,
      undefined,
    ]);
  }
});

test("a hook ignores the events and tools that are not its own", async (box) => {
  const edit = box.edit("a.py", "x=totl\n");
  for (const fields of [{ hook_event_name: "PreToolUse" }, { tool_name: "Read" }]) {
    assertSilent(
      await box.hook("ruff-check ruff-fix-report format bash-guard cleanup", { ...edit, ...fields }),
    );
  }
});

test("input that is not a JSON object exits 1 with one line", async (box) => {
  for (const input of ["", "hello", "null", "[]", '{"cut', new Uint8Array([255, 0, 254])]) {
    const stderr = "tenter: Expected a Claude Code hook event, a JSON object, on stdin\n";
    assert.deepEqual(await box.tenter(["ruff-check"], { input }), { code: 1, stdout: "", stderr });
  }
});

test("no field of any type makes a hook print a stack trace or broken JSON", async (box) => {
  const fields = [
    "cwd",
    "session_id",
    "tool_name",
    "tool_input",
    "tool_response",
    "prompt",
    "message",
    "background_tasks",
  ];
  const broken = fc.tuple(
    fc.constantFrom(...realEvents(box)),
    fc.constantFrom(...fields),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const cases = await fc.sample(broken, { seed: 3, numRuns: 60 });
  assert.equal(cases.length, 60);
  await mapLimited(cases, async ([event, field, value]) => {
    const { code, stdout, stderr } = await box.hook(EVERY_HOOK.join(" "), { ...event, [field]: value });
    assert.ok(
      code <= 2 && !/\n\s+at |file:\/\/|Cannot read|is not a function/.test(stdout + stderr),
      stdout + stderr,
    );
  });
});

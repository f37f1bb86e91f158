import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";
import { test } from "../support/test.ts";

const AFTER_EDIT = "checkpoint ruff-fix-report format stop-gate";
const OLD = "import os\nold=legacy\n";

const send = async (box, hooks, fields) =>
  (await box.tenter([...hooks.split(" "), "--agent=codex"], { input: box.event(fields) })).stdout;

/** Sends the events around a patch, whose work `apply` does. Returns the reply to the second. */
async function playPatch(box, { lines, apply }) {
  const command = ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
  const call = { tool_name: "apply_patch", tool_use_id: "call", tool_input: { command } };
  await send(box, "checkpoint stop-gate", PROMPT);
  await send(box, "checkpoint", { ...call, hook_event_name: "PreToolUse" });
  apply();
  return await send(box, AFTER_EDIT, { ...call, hook_event_name: "PostToolUse", tool_response: "Success" });
}

test("a file that a patch renames is judged against its unsaved text, and the rename can be undone", async (box) => {
  box.commit({ "ruff.toml": 'lint.select = ["F"]\nformat.quote-style = "double"\n', "a.py": "x = 1\n" });
  box.write({ "a.py": `${OLD}x = 1\n` });
  const reply = await playPatch(box, {
    lines: ["*** Update File: a.py", "*** Move to: b.py", "@@", "-x = 1", "+x=totl"],
    apply() {
      Deno.removeSync(box.at("a.py"));
      box.write({ "b.py": `${OLD}x=totl\n` });
    },
  });
  assert.equal(box.read("b.py"), `${OLD}x = totl\n`);
  for (const text of [reply, await send(box, "checkpoint stop-gate", STOP)]) {
    assert.match(text, /b\.py:3:5: F821/);
    assert.doesNotMatch(text, /legacy|F401|tenter undo/);
  }
  assert.equal((await box.tenter(["undo", "last"])).code, 0);
  assert.deepEqual([box.read("a.py"), box.exists("b.py")], [`${OLD}x = 1\n`, false]);
});

test("a patch that adds a file over one that exists is an edit of it", async (box) => {
  box.commit({ "ruff.toml": 'lint.select = ["F"]\nformat.quote-style = "double"\n', "a.py": OLD });
  const reply = await playPatch(box, {
    lines: ["*** Add File: a.py", "+import os", "+old=legacy", "+x=1"],
    apply: () => box.write({ "a.py": `${OLD}x=1\n` }),
  });
  assert.deepEqual([reply, box.read("a.py")], ["", `${OLD}x = 1\n`]);
});

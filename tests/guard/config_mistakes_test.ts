import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { test } from "../support/test.ts";

const PROTECTED = '"protected": ["migrations/"]';

/** Config texts, with what both guards then say to a change of a protected file and of another one. */
const CONFIGS = {
  "a missing comma": [`{ "bash-guard": { ${PROTECTED} "rules": {} } }`, "ask", "ask"],
  "curly quotes": ["{ “bash-guard”: { “protected”: [“migrations/”] } }", "ask", "ask"],
  "a conflict marker": [
    `{\n<<<<<<< HEAD\n"bash-guard": { ${PROTECTED} }\n=======\n>>>>>>> b\n}`,
    "ask",
    "ask",
  ],
  "a text in place of the list": ['{ "file-guard": { "protected": "migrations/" } }', "ask", "ask"],
  "a section that is there twice": [
    `{ "bash-guard": { ${PROTECTED} }, "bash-guard": { "rules": {} } }`,
    "deny",
    undefined,
  ],
  "a key that is there twice": [`{ "bash-guard": { ${PROTECTED}, "protected": ["b/"] } }`, "deny", undefined],
  "a leading slash": ['{ "bash-guard": { "protected": ["/migrations/"] } }', "deny", undefined],
  "an unknown key": [`{ "bash-guard": { ${PROTECTED}, "typo": 1 } }`, "deny", undefined],
  "a mistake that mentions no guard": ['{ "notify": { "route": } }', undefined, undefined],
};

async function decisionOf(box, tool_name, path) {
  const tool_input = { file_path: box.at(path), content: "x" };
  return (await box.hook("file-guard", { hook_event_name: "PreToolUse", tool_name, tool_input })).decision;
}

const decisionOn = async (box, command) => (await box.hook("bash-guard", shell(command))).decision;

for (const [name, [text, onProtected, onOther]] of Object.entries(CONFIGS)) {
  test(`config with ${name} loses no protection, and lets reading pass`, async (box) => {
    box.commit({ "migrations/1.sql": "1\n", "a.txt": "1\n", ".claude/tenter.jsonc": text });
    assert.deepEqual(
      await Promise.all([
        decisionOn(box, "rm -r migrations"),
        decisionOf(box, "Write", "migrations/1.sql"),
        decisionOn(box, "sed -i s/1/2/ a.txt"),
        decisionOf(box, "Write", "a.txt"),
        decisionOn(box, "git status && cat a.txt | wc -l"),
        decisionOf(box, "Read", "a.txt"),
      ]),
      [onProtected, onProtected, onOther, onOther, undefined, undefined],
    );
  });
}

test("one bad custom rule costs neither the others nor itself, and the question says why", async (box) => {
  box.config({ "bash-guard": { custom: [{ program: "helm" }, { program: "pip", message: "Use uv" }] } });
  const { decision, reason } = await box.hook("bash-guard", shell("helm upgrade shop"));
  assert.equal(decision, "ask");
  assert.match(reason, /^Tenter \[config\.mistake\] .*tenter\.jsonc: .*message/);
  assert.equal(await decisionOn(box, "pip install a"), "deny");
  assert.equal(await decisionOf(box, "Write", "a.txt"), undefined);
});

test("a section with a mistake in it excludes no file", async (box) => {
  box.write({ ".env": "KEY=made-up\n" });
  box.config({ "file-guard": { exclude: [".env"] } });
  assert.equal(await decisionOf(box, "Read", ".env"), undefined);
  box.config({ "file-guard": { exclude: [".env"], typo: 1 } });
  assert.equal(await decisionOf(box, "Read", ".env"), "deny");
});

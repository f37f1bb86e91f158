import assert from "node:assert/strict";
import { guardTest } from "../support/guard_fixture.ts";

const CALLS = [
  ["Read", ".env", "deny"],
  ["Read", "settings.txt", "deny"],
  ["Read", "../../.ssh/id_rsa", "deny"],
  ["Read", ".env.example", undefined],
  ["Read", "../../.ssh/id_ed25519.pub", undefined],
  ["Read", ".claude/tenter.jsonc", undefined],
  ["Write", "api/.env", undefined],
  ["Write", ".env", "ask"],
  ["Edit", "settings.txt", "ask"],
  ["Write", "api/.env.production", "deny"],
  ["Write", "src/app.py", undefined],
  ["Edit", ".claude/tenter.jsonc", "ask"],
  ["Write", ".claude/settings.local.json", "ask"],
  ["Write", "../../.claude/settings.json", "ask"],
  ["Write", ".claude/commands/review.md", undefined],
  ["Edit", "assets/golden/a.txt", "deny"],
  ["NotebookEdit", "assets/golden/a.ipynb", "deny"],
];

const call = (box, tool_name, tool_input) =>
  box.hook("file-guard", { hook_event_name: "PreToolUse", tool_name, tool_input });

guardTest("file tools meet the secret, self-protection and protected-path rules", async (box) => {
  for (const [tool, path, expected] of CALLS) {
    const { decision } = await call(box, tool, {
      [tool === "NotebookEdit" ? "notebook_path" : "file_path"]: box.at(path),
    });
    assert.equal(decision, expected, `${tool} ${path}`);
  }
});

guardTest("Grep is stopped when its path or its glob asks for a secret", async (box) => {
  const inputs = [{}, { path: "src", glob: "*.{ts,py}" }, { path: ".env" }, { glob: "**/.env*" }, {
    path: "~/.aws",
  }];
  const answers = await Promise.all(inputs.map((input) => call(box, "Grep", { pattern: "KEY", ...input })));
  assert.deepEqual(answers.map(({ decision }) => decision), [undefined, undefined, "deny", "deny", "deny"]);
});

guardTest("settings that are a link are protected under their real name too", async (box) => {
  box.write({ "dotfiles/claude.json": "{}" });
  Deno.symlinkSync("../dotfiles/claude.json", box.at(".claude/settings.json"));
  assert.equal((await call(box, "Edit", { file_path: box.at("dotfiles/claude.json") })).decision, "ask");
});

guardTest("a file tool without a path is stopped", async (box) => {
  assert.match((await call(box, "Read", {})).stderr, /could not judge this call.*file_path/);
});

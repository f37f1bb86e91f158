import assert from "node:assert/strict";
import { guardTest, runsHere } from "../support/guard_fixture.ts";
import { POSIX } from "../support/test.ts";

const CALLS = [
  ["Read", ".env", "deny"],
  ["Read", "settings.txt", "deny"],
  ["Read", "../../.ssh/id_rsa", "deny"],
  ["Read", ".env::$DATA", "deny"],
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
  ["Write", ".codex/config.toml", "ask"],
  ["Edit", ".gemini/settings.json", "ask"],
  ["Write", ".github/hooks/other.json", "ask"],
  ["Write", "../../.copilot/hooks/tenter.json", "ask"],
  ["Write", ".claude/commands/review.md", undefined],
  ["Edit", "assets/golden/a.txt", "deny"],
  ["NotebookEdit", "assets/golden/a.ipynb", "deny"],
];

const call = (box, tool_name, tool_input) =>
  box.hook("file-guard", { hook_event_name: "PreToolUse", tool_name, tool_input });

guardTest("file tools meet the secret, self-protection and protected-path rules", async (box) => {
  for (const [tool, path, expected] of CALLS.filter(([, path]) => runsHere(path))) {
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

guardTest("Grep may count the lines of a secret file, or name it", async (box) => {
  const decisionFor = async (output_mode) =>
    (await call(box, "Grep", { pattern: "KEY", path: ".env", output_mode })).decision;
  const decisions = await Promise.all(["count", "files_with_matches", "content"].map(decisionFor));
  assert.deepEqual(decisions, [undefined, undefined, "deny"]);
});

guardTest("settings that are a link are protected under their real name too", async (box) => {
  box.write({ "dotfiles/claude.json": "{}" });
  Deno.symlinkSync("../dotfiles/claude.json", box.at(".claude/settings.json"));
  assert.equal((await call(box, "Edit", { file_path: box.at("dotfiles/claude.json") })).decision, "ask");
}, POSIX);

/** The last part of a patch, and the rule that stops it. */
const PATCHES = {
  "*** Add File: new/b.txt\n+b": undefined,
  "*** Delete File: docs/guide.md": undefined,
  "*** Delete File: notes.txt": "files.uncommitted",
  "*** Delete File: assets/golden/a.txt": "files.protected",
  "*** Add File: .codex/hooks.json\n+{}": "self.settings",
  "*** Update File: notes.txt\n*** Move to: docs/notes.txt\n@@\n-only copy\n+edited": undefined,
  "*** Update File: README.md\n*** Move to: notes.txt\n@@\n-committed\n+edited": "files.uncommitted",
  "*** Update File: .env\n*** Move to: public.txt\n@@\n-only copy\n+edited": "secret.read",
};

guardTest("every file of a patch is judged", async (box) => {
  for (const [part, rule] of Object.entries(PATCHES)) {
    const command = `*** Begin Patch\n*** Add File: new/a.txt\n+a\n${part}\n*** End Patch`;
    const event = { hook_event_name: "PreToolUse", tool_name: "apply_patch", tool_input: { command } };
    const { stdout, stderr } = await box.tenter(["file-guard", "--agent=codex"], { input: box.event(event) });
    assert.equal(/Tenter \[(.*?)\]/.exec(stdout + stderr)?.[1], rule, part);
  }
});

guardTest("a file tool without a path is stopped", async (box) => {
  assert.match((await call(box, "Read", {})).stderr, /could not judge this call.*file_path/);
});

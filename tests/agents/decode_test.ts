// The payloads were recorded from Codex 0.177.4, Gemini CLI 0.72.0 and Copilot CLI 1.0.102.
import assert from "node:assert/strict";
import { agentFor } from "../../lib/agents/agents.ts";
import { adapterFor as codexAdapter } from "../../lib/agents/codex/adapter.ts";
import { adapterFor as copilotAdapter } from "../../lib/agents/copilot/adapter.ts";
import { adapterFor as geminiAdapter } from "../../lib/agents/gemini/adapter.ts";
import { hookFiles } from "../../lib/agents/hook_files.ts";
import { plannedEditsOf } from "../../lib/agents/patch.ts";
import { SETUPS } from "../../lib/agents/setups.ts";
import { signed } from "../../lib/agents/turns.ts";
import { realPath } from "../../lib/system/files.ts";
import { contains } from "../../lib/system/paths.ts";
import codex from "../data/agents/codex.json" with { type: "json" };
import copilot from "../data/agents/copilot.json" with { type: "json" };
import gemini from "../data/agents/gemini.json" with { type: "json" };

const [CODEX, GEMINI, COPILOT] = [codexAdapter, geminiAdapter, copilotAdapter].map((adapter) =>
  adapter("user")
);
const ROOT = realPath("/home/user/project");
const PATCHED = [
  { path: `${ROOT}/app.py`, created: false, deleted: false },
  { path: `${ROOT}/new.py`, created: false, deleted: false },
  { path: `${ROOT}/old.py`, created: false, deleted: true },
  { path: `${ROOT}/moved.py`, created: false, movedFrom: `${ROOT}/old.py` },
  { path: `${ROOT}/gone.txt`, created: false, deleted: true },
];
const copilotResult = (text) => ({
  ...copilot["PostToolUse.Bash"],
  tool_result: { text_result_for_llm: text },
});

/** An adapter, a payload, and fields of its event. With no fields, hooks must not see it. */
const CASES = [
  [CODEX, codex["PostToolUse.apply_patch"], { kind: "after-edit", edits: PATCHED }],
  [CODEX, codex["PreToolUse.Bash.patch-heredoc"], { kind: "before-shell", isLastEvent: true }],
  [CODEX, codex["PreToolUse.Bash"], { callId: "call_1", isLastEvent: false }],
  [CODEX, codex["Stop.active"], { kind: "stop", continued: true, answer: "Done." }],
  [CODEX, { ...codex["PreToolUse.Bash"], tool_name: "mcp__db__query" }, {
    kind: "before-mcp",
    input: ["echo hi"],
  }],
  [CODEX, { ...codex["PreToolUse.Bash"], tool_input: {} }, { kind: "malformed" }],
  [CODEX, codex.SessionStart],
  [GEMINI, gemini["BeforeTool.grep_search"], { kind: "before-search", paths: [ROOT], globs: ["*.py"] }],
  [GEMINI, gemini["AfterTool.run_shell_command.failed"], { failed: true, outputIsReplaceable: true }],
  [GEMINI, gemini["AfterTool.run_shell_command"], { failed: false, backgroundTaskId: undefined }],
  [
    GEMINI,
    {
      ...gemini["AfterTool.run_shell_command"],
      tool_response: { llmContent: "Command moved to background (PID: 57)." },
    },
    { backgroundTaskId: "57" },
  ],
  [GEMINI, { ...gemini["AfterTool.replace"], tool_response: { error: { message: "No match" } } }, {
    edits: [],
  }],
  [
    GEMINI,
    {
      ...gemini["AfterTool.read_file"],
      tool_response: { llmContent: [{ text: "a" }, { inlineData: { data: "AAAA" } }] },
    },
    { output: ["a"] },
  ],
  [GEMINI, gemini.BeforeAgent, { kind: "prompt", from: "person" }],
  [GEMINI, { ...gemini.BeforeAgent, prompt: signed("Fix it") }, { from: "hook" }],
  [COPILOT, copilot["PostToolUse.Edit.patch"], { kind: "after-edit", edits: PATCHED }],
  [COPILOT, copilot["PostToolUse.Bash.failed"], { failed: true }],
  [COPILOT, copilotResult("<command started in background with shellId: 1>"), { backgroundTaskId: "1" }],
  [COPILOT, copilotResult("a\n<command with shellId: 2 is still running after 30 seconds.>"), {
    backgroundTaskId: "2",
  }],
  [COPILOT, { ...copilot["PostToolUse.Bash"], tool_name: "db-query" }, { kind: "after-mcp" }],
  [COPILOT, { ...copilot.UserPromptSubmit, agent_id: "a" }],
  [COPILOT, { ...copilot.Stop, agent_id: "a" }],
  [
    COPILOT,
    { ...copilot["PreToolUse.Bash"], session_id: "a", agent_id: "a", parent_agent_id: "main" },
    { conversation: "main", subagent: "a" },
  ],
];

Deno.test("the other agents' payloads become the right events", () => {
  for (const [agent, payload, expected] of CASES) {
    const event = agent.decode(payload, "before-shell");
    const fields = expected && Object.fromEntries(Object.keys(expected).map((key) => [key, event?.[key]]));
    assert.deepEqual(fields ?? event, expected, JSON.stringify(payload));
  }
});

Deno.test("every recorded payload is well formed, and shows who sent it", async () => {
  for (const [agent, payloads] of [[CODEX, codex], [GEMINI, gemini], [COPILOT, copilot]]) {
    for (
      const [name, payload] of Object.entries(payloads).filter(([name]) =>
        /Tool|Prompt|Stop|Agent/.test(name)
      )
    ) {
      const sender = await agentFor(payload);
      assert.equal(sender.name, name.startsWith("native") ? "unknown" : agent.name, name);
      assert.notEqual(sender.decode(payload, "before-shell")?.kind, "malformed", name);
    }
  }
});

Deno.test("a patch's headers are told from the lines of its files", () => {
  const patch = [
    ...["*** Begin Patch", "  *** Add File: a b.txt ", "+*** Delete File: quoted"],
    ...["*** Update File: /c.txt", "@@", " *** Delete File: context", "-old", "+new", "*** End Patch"],
  ];
  assert.deepEqual(plannedEditsOf(patch.join("\r\n"), { cwd: "/p" }), [
    { path: "/p/a b.txt", how: "replace", added: "*** Delete File: quoted\n", removed: undefined },
    { path: "/c.txt", how: "edit", added: "new\n", removed: "old\n" },
  ]);
});

Deno.test("the guards know every file that install writes or doctor finds a switch in", () => {
  const project = { root: "/p", start: "/p" };
  for (const setup of SETUPS) {
    const paths = [
      ...Object.values(setup.settingsPaths(project)),
      ...setup.offSwitches(project).flatMap(({ paths }) => paths),
    ];
    assert.deepEqual(paths.filter((path) => !hookFiles(["/p"]).some((own) => contains(own, path))), []);
  }
});

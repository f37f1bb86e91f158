import assert from "node:assert/strict";
import { shellLine } from "../../lib/agents/entries.ts";
import { ownHandlers } from "../../lib/agents/own_handlers.ts";
import { shell } from "../../scripts/sandbox.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";

const COPILOT = { timestamp: "2027-01-02T10:00:00Z" };
const GEMINI = { ...COPILOT, hook_event_name: "BeforeTool", tool_name: "run_shell_command" };
const CODEX = { turn_id: "turn" };

const send = (box, args, fields) => box.tenter(args, { input: box.event(fields) });
const replyTo = async (box, args, fields) => JSON.parse((await send(box, args, fields)).stdout || "{}");
const logOf = async (box) => JSON.parse((await box.tenter(["log", "--json"])).stdout);

test("with no arguments, an event goes to the guards, and is answered in its sender's words", async (box) => {
  const reasons = [
    [{}, (reply) => reply.hookSpecificOutput.permissionDecisionReason],
    [COPILOT, (reply) => reply.hookSpecificOutput.permissionDecisionReason],
    [CODEX, (reply) => reply.hookSpecificOutput.permissionDecisionReason],
    [GEMINI, (reply) => reply.reason],
  ];
  for (const [sender, reasonIn] of reasons) {
    assert.match(reasonIn(await replyTo(box, [], { ...shell("cat .env"), ...sender })), /\[secret\.read\]/);
    assertSilent(await send(box, [], { ...shell("ls"), ...sender }));
  }
});

test("with no arguments nothing is rewritten, and help is only for a call without an event", async (box) => {
  assertSilent(await send(box, [], box.edit("a.py", "a=1\n")));
  assert.equal(box.read("a.py"), "a=1\n");
  assert.match((await box.tenter([])).stdout, /Usage: tenter/);
});

test("an unknown agent gets an answer that blocks nothing, and the log says so", async (box) => {
  const cursor = {
    hook_event_name: "preToolUse",
    tool_name: "Shell",
    tool_input: { command: "cat .env" },
    cwd: "",
  };
  const calls = [
    [[], `\ufeff${JSON.stringify({ ...cursor, cursor_version: "3.0" })}`],
    [["bash-guard"], JSON.stringify(cursor)],
    [[], box.event({ hook_event_name: "PreToolUse", tool_name: "Read", tool_input: { target: "a" } })],
    [[], box.event({ ...shell("ls"), tool_name: "Execute" })],
    [[], box.event({ ...shell("ls"), ...COPILOT, tool_input: { cmd: "ls" } })],
    [[], '{ "action": "run" }'],
    [[], "not JSON"],
  ];
  for (const [args, input] of calls) {
    assert.deepEqual(await box.tenter(args, { input }), { code: 0, stdout: "{}\n", stderr: "" }, input);
  }
  assert.deepEqual((await logOf(box)).map(({ rule }) => rule), calls.map(() => "unknown-agent"));
});

test("Claude Code is known by its conversation's id, whatever fields it gains", async (box) => {
  const input = box.event({ ...shell("git push --force"), ...CODEX });
  const { stdout } = await box.tenter(["bash-guard"], {
    input,
    env: { CLAUDE_CODE_SESSION_ID: "conversation" },
  });
  assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecision, "ask");
});

test("an event that a known agent garbles is refused, in words that it obeys", async (box) => {
  const { stdout, code } = await box.tenter(["bash-guard", "--agent=gemini"], { input: "not JSON" });
  assert.deepEqual([JSON.parse(stdout).decision, code], ["deny", 0]);
});

test("what an event cannot carry reaches the model with the next one, once", async (box) => {
  box.config({ nope: {} });
  const call = { ...GEMINI, tool_input: { command: "ls" } };
  const after = () =>
    replyTo(box, ["mask-secrets", "--agent=gemini"], { ...call, hook_event_name: "AfterTool" });
  assert.match((await replyTo(box, ["bash-guard", "--agent=gemini"], call)).systemMessage, /nope/);
  assert.match((await after()).hookSpecificOutput.additionalContext, /nope/);
  assert.deepEqual(await after(), {});
});

test("a line for the person goes to the model and the log, unless Codex is interactive", async (box) => {
  box.commit();
  for (const source of ["exec", "cli"]) {
    box.write({ [`${box.top}/transcript`]: `{"type":"session_meta","payload":{"source":"${source}"}}\n` });
    const event = (hook_event_name) =>
      replyTo(box, ["stop-gate", "--agent=codex"], {
        hook_event_name,
        session_id: source,
        transcript_path: `${box.top}/transcript`,
      });
    await event("UserPromptSubmit");
    box.write({ [`${source}.txt`]: "New\n" });
    assert.deepEqual(Object.keys(await event("Stop")), ["systemMessage"]);
    const context = (await event("UserPromptSubmit")).hookSpecificOutput?.additionalContext ?? "";
    assert.match(context, source === "exec" ? /^Tell the user: Tenter: 1 file changed/ : /^$/);
    assert.equal((await logOf(box)).filter(({ rule }) => rule === "notice").length, 1);
  }
});

const ODD_PATH = "/my tools/it's $(here)/tenter";

Deno.test("a binary at any path is known again in the line that was written for it", () => {
  for (const shell of ["sh", "powershell"]) {
    const command = shellLine([ODD_PATH, "format", "--agent=gemini"], { mustRun: false, shell });
    const [own] = ownHandlers({ path: "", data: { hooks: { AfterTool: [{ hooks: [{ command }] }] } } });
    assert.deepEqual([own.program, own.hooks, own.flags], [ODD_PATH, ["format"], ["--agent=gemini"]]);
  }
});

test("the shell takes any path in that line as text, and hides a failure only where it may", async (box) => {
  box.script(box.top + ODD_PATH, 'echo "$1"; exit 1');
  for (const mustRun of [true, false]) {
    const { stdout, code } = await box.run([
      "sh",
      "-c",
      shellLine([box.top + ODD_PATH, "format"], { mustRun }),
    ]);
    assert.deepEqual([stdout, code], ["format\n", mustRun ? 1 : 0]);
  }
}, POSIX);

const SENDERS = {
  codex: { fields: CODEX, files: ["../home/.codex/hooks.json", ".codex/hooks.json"] },
  gemini: { fields: GEMINI, files: ["../home/.gemini/settings.json", ".gemini/settings.json"] },
  copilot: {
    fields: COPILOT,
    files: [
      "../home/.copilot/hooks/tenter.json",
      ".github/hooks/tenter.local.json",
      ".github/hooks/tenter.json",
    ],
  },
};

for (const [agent, { fields, files }] of Object.entries(SENDERS)) {
  test(`of several sets of entries for ${agent}, only the most personal answers`, async (box) => {
    const scopes = [["--user"], ...files.length > 2 ? [[]] : [], ["--project"]];
    const texts = [];
    // Install adds no second copy, but a teammate's commit can.
    for (const [index, flags] of scopes.entries()) {
      await box.tenter(["install", "--agent", agent, ...flags]);
      texts.push(box.read(files[index]));
      Deno.removeSync(box.at(files[index]));
    }
    box.write(Object.fromEntries(files.map((file, index) => [file, texts[index]])));
    for (const [strongest, file] of files.entries()) {
      for (const [index, text] of [...texts.entries()].slice(strongest)) {
        const { stdout } = await send(box, ["bash-guard", /--agent=[\w:]+/.exec(text)[0]], {
          ...shell("cat .env"),
          ...fields,
        });
        assert.equal(stdout.includes("[secret.read]"), index === strongest, `${file}: ${files[index]}`);
      }
      Deno.removeSync(box.at(file));
    }
  });
}

test("Claude Code's entries do not stand aside for a team's that cannot start", async (box) => {
  await box.tenter(["install", "--agent", "copilot", "--project"]);
  const answer = () => send(box, ["bash-guard", "--agent=auto"], { ...shell("cat .env"), ...COPILOT });
  assert.match((await answer()).stdout, /\[secret\.read\]/);
  box.script(`${box.bin}/tenter`, "exit 0");
  assertSilent(await answer());
}, POSIX);

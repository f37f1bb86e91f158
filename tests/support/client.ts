import assert from "node:assert/strict";
import { BINARY } from "../../scripts/sandbox.ts";
import { claudeProgram } from "../../scripts/tools.ts";
import { EXE, ROOT, succeeds } from "../../scripts/workspace.ts";

const ISOLATED = [
  "unshare",
  "--map-root-user",
  "--net",
  "sh",
  "-c",
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  "sh",
];
// The client refuses bypassPermissions to root, so it gets an ordinary user id.
const ORDINARY = ["unshare", "--map-user=1000", "--map-group=1000"];
const PREFIX = succeeds([...ISOLATED, ...ORDINARY, "true"]) ? [...ISOLATED, ...ORDINARY] : [];

/** Whether the client will accept bypassPermissions here. */
export const CAN_BYPASS = PREFIX.length > 0 || Deno.uid() !== 0;

/** Installs a copy of the binary from a path with a space. */
export async function install(box, ...flags) {
  const program = `${box.top}/my tools/tenter${EXE}`;
  Deno.mkdirSync(`${box.top}/my tools`, { recursive: true });
  Deno.copyFileSync(BINARY, program);
  const { code, stderr } = await box.run([program, "install", ...flags]);
  assert.equal(code, 0, stderr);
  return program;
}

/**
 * Runs a client against a script of model turns. `{model}` in its arguments and environment stands for the
 * model's address. `received[n]` is what the model was given after turn n - 1, and `requests` is every request whole.
 */
export async function runAgainstScript(box, { argv, env, turns, cwd = "." }) {
  const job = { argv, cwd: box.at(cwd), env: { ...box.env, ...env }, turns };
  const server = [Deno.execPath(), "run", "-A", "--no-config", "--no-check"];
  const output = await box.run([...PREFIX, ...server, `${ROOT}/tests/support/scripted_model.ts`], {
    input: JSON.stringify(job),
  });
  assert.ok(output.stdout, output.stderr);
  const result = JSON.parse(output.stdout);
  assert.equal(result.code, 0, result.stderr + result.stdout);
  return result;
}

/** Plays model turns through Claude Code. `notices` is what hooks showed the person. */
export async function converse(box, turns, { mode = "acceptEdits", flags = [], env = {} } = {}) {
  const argv = [
    ...[claudeProgram(), "-p", "Go", "--permission-mode", mode],
    ...["--allowedTools", "Bash,Monitor,Read,Write,Edit,NotebookEdit,Grep"],
    ...["--output-format", "stream-json", "--verbose", "--include-hook-events", ...flags],
  ];
  const offline = {
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: "{model}",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const { received, requests, stdout } = await runAgainstScript(box, {
    argv,
    env: { ...env, ...offline },
    turns,
  });
  const messages = stdout.trim().split("\n").map((line) => JSON.parse(line));
  const replies = messages.filter(({ subtype }) => subtype === "hook_response");
  const notices = replies.flatMap(({ stdout }) => JSON.parse(stdout || "{}").systemMessage ?? []);
  return { received, requests, replies, notices };
}

export const bash = (command) => ({ name: "Bash", input: { command } });
export const read = (file_path) => ({ name: "Read", input: { file_path } });
export const write = (file_path, content) => ({ name: "Write", input: { file_path, content } });
export const edit = (file_path, old_string, new_string) => ({
  name: "Edit",
  input: { file_path, old_string, new_string },
});

/** How often a text occurs in everything that the model received. */
export function timesTold(received, text) {
  return received.join("\n").split(text).length - 1;
}

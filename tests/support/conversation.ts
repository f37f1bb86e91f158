import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";

/** Which hooks get which event: with the checkpoint hook, and as the last release's settings have it. */
const WITH_CHECKPOINT = {
  prompt: "checkpoint",
  beforeShell: "checkpoint",
  afterShell: "checkpoint",
  beforeEdit: "checkpoint",
  afterEdit: "checkpoint",
};
export const RELEASED_SETTINGS = {
  prompt: "stop-gate",
  beforeShell: "bash-guard",
  afterShell: undefined,
  beforeEdit: "file-guard",
  afterEdit: "stop-gate",
};

let calls = 0;

/** Plays Claude's side of a conversation: each call really happens, between the events that the client sends. */
export function conversationIn(box, { hooks = {}, ...envelope } = {}) {
  const names = { ...WITH_CHECKPOINT, ...hooks };
  const send = async (hook, fields) => {
    if (!hook) return {};
    const answer = await box.hook(hook, { ...envelope, ...fields });
    assert.ok(answer.decision || (answer.code === 0 && answer.stderr === ""), answer.stderr);
    return answer;
  };

  /** Sends the event before a command, and returns a function that sends the one after it. */
  async function begin(command, fields = {}) {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${++calls}`, ...fields };
    const before = await send(names.beforeShell, { hook_event_name: "PreToolUse", ...call });
    const end = (more = {}) =>
      send(names.afterShell, {
        hook_event_name: "PostToolUse",
        ...call,
        tool_response: { stdout: "", stderr: "" },
        duration_ms: 10,
        ...more,
      });
    return Object.assign(end, { before, id: call.tool_use_id });
  }

  return {
    send,
    begin,
    prompt: (fields) => send(names.prompt, { ...PROMPT, ...fields }),
    stop: (fields) => send("stop-gate", { ...STOP, ...fields }),

    /** Runs a command in the sandbox, and returns the answer to the event after it. */
    async run(command, after) {
      const end = await begin(command);
      const { code, stderr } = await box.run(["sh", "-c", command], { cwd: envelope.cwd });
      assert.equal(code, 0, `${command}: ${stderr}`);
      return await end(after);
    },

    /** A call to a program that nobody can read, which does what `action` does. */
    async opaque(action, after) {
      const end = await begin("./tool");
      await action();
      return await end(after);
    },

    async write(path, content) {
      const call = { tool_use_id: `call-${++calls}`, tool_input: { file_path: box.at(path), content } };
      await send(names.beforeEdit, { hook_event_name: "PreToolUse", tool_name: "Write", ...call });
      return await send(names.afterEdit, { ...box.edit(path, content), ...call, tool_name: "Write" });
    },

    /** What the guard says to a command that is then not run. */
    async verdict(command) {
      const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
      return (await send("bash-guard", event)).decision ?? "pass";
    },
  };
}

/** Every file and link below a folder, `.git` aside, with its mode and bytes. */
export function contentsOf(folder, top = folder, files = {}) {
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(folder)) {
    const path = `${folder}/${name}`;
    const key = path.slice(top.length + 1);
    if (name === ".git") continue;
    if (isDirectory) contentsOf(path, top, files);
    else if (isSymlink) files[key] = `-> ${Deno.readLinkSync(path)}`;
    else {files[key] = `${(Deno.statSync(path).mode & 0o7777).toString(8)} ${
        Deno.readFileSync(path).toBase64()
      }`;}
  }
  return files;
}

/** Runs `tenter undo`, and returns what it printed with each step's id as "ID". */
export async function undo(box, ...args) {
  const { code, stdout, stderr } = await box.tenter(["undo", ...args]);
  return { code, lines: withoutIds(stdout + stderr).trimEnd().split("\n") };
}

export function withoutIds(text) {
  return text?.replace(/(?<=\b(?:undo|[Ss]tep) )[0-9a-z]{6}\b/g, "ID");
}

export function storeOf(box) {
  return `${box.home}/.local/state/tenter/checkpoints/v1`;
}

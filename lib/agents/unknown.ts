// An agent that runs Claude Code's entries and speaks another language, such as Cursor.
import type { Agent } from "../core/agent.ts";
import { projectAt } from "../project/project.ts";
import { appendLog } from "../store/log.ts";
import { attempt } from "../system/unavailable.ts";

/** Judges nothing and blocks nothing. Some agents take any answer that is not JSON, or none, for a refusal. */
export const UNKNOWN_AGENT: Agent = {
  name: "unknown",
  decode: () => undefined,
  encode(_outcomes, { payload }) {
    const event = typeof payload.hook_event_name === "string" ? payload.hook_event_name : "An event";
    appendLog({
      project: projectAt(attempt(Deno.cwd) ?? "/").root,
      hook: "tenter",
      action: "unchecked",
      rule: "unknown-agent",
      subject: `${event} came from an agent that Tenter does not know, so nothing was checked`,
    });
    return { stdout: "{}", stderr: "", code: 0 };
  },
};

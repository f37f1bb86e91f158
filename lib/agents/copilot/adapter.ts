import type { Agent } from "../../core/agent.ts";
import { projectAt } from "../../project/project.ts";
import { textOf } from "../../system/files.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { copilotFiles } from "./files.ts";

export const COPILOT: Agent = { name: "copilot", decode, encode };

/** Copilot CLI runs the entries in `.claude/` too. They stand aside where it has entries of its own. */
export const COPILOT_THROUGH_CLAUDE: Agent = {
  ...COPILOT,
  decode(payload, expected) {
    const event = decode(payload, expected);
    const files = event ? Object.values(copilotFiles(projectAt(event.projectFolder).root)) : [];
    return files.some((path) => textOf(path)?.includes("--agent=copilot")) ? undefined : event;
  },
};

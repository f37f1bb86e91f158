import type { Agent, Payload } from "../core/agent.ts";
import { decode } from "./claude/decode.ts";
import { encode } from "./claude/encode.ts";

const CLAUDE: Agent = { name: "claude", decode, encode };

/** The adapter of the agent that sent a payload. */
export function agentFor(_payload: Payload): Agent | Promise<Agent> {
  return CLAUDE;
}

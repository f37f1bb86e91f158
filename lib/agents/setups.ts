import { CLAUDE_SETUP } from "./claude/setup.ts";
import { CODEX_SETUP } from "./codex/setup.ts";
import { COPILOT_SETUP } from "./copilot/setup.ts";
import { GEMINI_SETUP } from "./gemini/setup.ts";
import type { AgentSetup } from "./setup.ts";

/** Every agent that Tenter can be installed for. */
export const SETUPS: readonly AgentSetup[] = [CLAUDE_SETUP, CODEX_SETUP, GEMINI_SETUP, COPILOT_SETUP];

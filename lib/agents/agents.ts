// Who started this process, and for which hooks. Only Claude Code's adapter is loaded up front.
import type { Agent, Payload } from "../core/agent.ts";
import type { Manifest } from "../core/hook.ts";
import { readStdin } from "../system/stdio.ts";
import { attempt } from "../system/unavailable.ts";
import { decode } from "./claude/decode.ts";
import { encode } from "./claude/encode.ts";

const CLAUDE: Agent = { name: "claude", decode, encode };

const ADAPTERS = {
  "claude": () => CLAUDE,
  "codex": async () => (await import("./codex/adapter.ts")).CODEX,
  "gemini": async () => (await import("./gemini/adapter.ts")).GEMINI,
  "copilot": async () => (await import("./copilot/adapter.ts")).COPILOT,
  "copilot through claude": async () => (await import("./copilot/adapter.ts")).COPILOT_THROUGH_CLAUDE,
  "unknown": async () => (await import("./unknown.ts")).UNKNOWN_AGENT,
};

type Sender = keyof typeof ADAPTERS;

/** An entry may end with this. "auto" leaves the question to the payload. */
const AGENT_FLAG = /^--agent=(claude|codex|gemini|copilot|auto)$/;

/** A command line that an agent runs, as opposed to one that a person types. */
export interface HookCall {
  readonly hooks: readonly string[];
  readonly sender?: Sender;
  /** It had no arguments: an agent ran an entry that was written for Claude Code, and dropped them. */
  readonly isBare: boolean;
  readonly readInput: () => string;
}

/** Reads a command line as a call of hooks; undefined if it is none. A bare one runs the guards. */
export function hookCallOf(args: readonly string[], manifest: Manifest): HookCall | undefined {
  if (args.length === 0) {
    const input = attempt(readStdin);
    const guards = manifest.hooks.filter(({ failure }) => failure === "block").map(({ name }) => name);
    return input?.trim() === "" ? undefined : { hooks: guards, isBare: true, readInput: () => input ?? "" };
  }
  const [, named] = AGENT_FLAG.exec(args.at(-1)!) ?? [];
  const hooks = named ? args.slice(0, -1) : args;
  const isHook = (word: string) => manifest.hooks.some(({ name }) => name === word);
  if (hooks.length === 0 || !hooks.every(isHook)) return undefined;
  return {
    hooks,
    sender: named === "auto" ? undefined : named as Sender,
    isBare: false,
    readInput: readStdin,
  };
}

/** The adapter of the agent that sent a payload. */
export function agentFor(payload: Payload, call?: HookCall): Agent | Promise<Agent> {
  const sender = call?.sender ?? senderOf(payload);
  // A guard refuses what it cannot read, which would lock out an agent that only resembles Claude Code.
  const isLookalike = call?.isBare && sender === "claude" &&
    decode(payload, "before-shell")?.kind === "malformed";
  return ADAPTERS[isLookalike ? "unknown" : sender]();
}

function senderOf(payload: Payload): Sender {
  const { hook_event_name: event = "", session_id, transcript_path } = payload;
  // Whatever fields Claude Code gains, it is known by this. An agent that it started has another id.
  if (session_id && session_id === Deno.env.get("CLAUDE_CODE_SESSION_ID")) return "claude";
  if (/^[a-z]/.test(String(event)) || "cursor_version" in payload || "sessionId" in payload) return "unknown";
  if ("turn_id" in payload) return "codex";
  if (!("timestamp" in payload)) return "claude";
  const isGemini = /^(Before|After)/.test(String(event)) ||
    (transcript_path && /^(Session|Notif)/.test(String(event)));
  return isGemini ? "gemini" : "copilot through claude";
}

// Who started this process, and for which hooks. Only Claude Code's adapter is loaded up front.
import type { Agent, Payload } from "../core/agent.ts";
import type { Manifest } from "../core/hook.ts";
import { readStdin } from "../system/stdio.ts";
import { attempt } from "../system/unavailable.ts";
import { decode } from "./claude/decode.ts";
import { encode } from "./claude/encode.ts";
import type { EntrySource } from "./precedence.ts";

const CLAUDE: Agent = { name: "claude", decode, encode };

const ADAPTERS = {
  claude: () => CLAUDE,
  codex: async (source: EntrySource) => (await import("./codex/adapter.ts")).adapterFor(source),
  gemini: async (source: EntrySource) => (await import("./gemini/adapter.ts")).adapterFor(source),
  copilot: async (source: EntrySource) => (await import("./copilot/adapter.ts")).adapterFor(source),
  unknown: async () => (await import("./unknown.ts")).UNKNOWN_AGENT,
};

type Sender = keyof typeof ADAPTERS;

/** An entry may end with this. "auto" leaves the question to the payload. */
const AGENT_FLAG = /^--agent=(claude|codex|gemini|copilot|auto)(?::(user|local))?$/;

/** A command line that an agent runs, as opposed to one that a person types. */
export interface HookCall {
  readonly hooks: readonly string[];
  readonly sender?: Sender;
  readonly source?: EntrySource;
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
  const [, named, scope = "project"] = AGENT_FLAG.exec(args.at(-1)!) ?? [];
  const hooks = named ? args.slice(0, -1) : args;
  const isHook = (word: string) => manifest.hooks.some(({ name }) => name === word);
  if (hooks.length === 0 || !hooks.every(isHook)) return undefined;
  const call = { hooks, isBare: false, readInput: readStdin };
  return !named || named === "auto"
    ? call
    : { ...call, sender: named as Sender, source: scope as EntrySource };
}

/** The adapter of the agent that sent a payload. */
export async function agentFor(payload: Payload, call?: HookCall): Promise<Agent> {
  const agent = await ADAPTERS[call?.sender ?? senderOf(payload)](call?.source ?? "borrowed");
  return call?.isBare && isLookalike(payload, agent) ? ADAPTERS.unknown() : agent;
}

/** Whether the sender only resembles an agent. A guard refuses what it cannot read, which would lock it out. */
function isLookalike(payload: Payload, agent: Agent): boolean {
  const event = agent.decode(payload, "before-shell");
  // Claude Code is what is left when nothing else fits, so there an event or tool with another name is a sign too.
  return event ? event.kind === "malformed" : agent === CLAUDE;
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
  return isGemini ? "gemini" : "copilot";
}

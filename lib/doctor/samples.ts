// The scratch project in which doctor tries a handler, the events that it sends, and the reactions that it demands.
import type { HookName } from "../../hooks/manifest.ts";
import type { AgentSetup, SampleCall } from "../agents/setup.ts";
import type { EventKind } from "../core/event.ts";

/** Made up, and in two parts so that no scanner takes this file for a leak. */
const SECRET = "k3Jx9Qw7" + "Zt5Lm2Vb8Rn4";

const CONFLICT = `${"<".repeat(7)} ours\n`;

const CONFIG = {
  // The bell stays in the reply, so the trial alerts nobody.
  notify: { route: "bell", minSeconds: 0 },
  // A command that cannot start leaves a line in the log.
  cleanup: { commands: [["tenter-doctor-sample"]] },
};

/** What the project holds before the conversation. */
export const SAMPLE_FILES = {
  ".claude/tenter.jsonc": JSON.stringify(CONFIG),
  ".env": `SAMPLE_API_KEY=${SECRET}\n`,
  "notes.txt": CONFLICT,
};

/** Files that the agent writes during it: one for ruff, and one that Tenter can fault with no tool at all. */
export const SAMPLE_EDITS = { "sample.py": "print(missing)\n", "sample.json": CONFLICT };

export type SampleName = keyof typeof SAMPLE_EDITS;

/** The payload of one kind of event, in an agent's own words. */
export function samplePayload(
  kind: EventKind,
  { setup: { samples, routes }, root, event, edited }: {
    setup: AgentSetup;
    root: string;
    event?: string;
    edited: SampleName;
  },
): object {
  const finished = (call?: SampleCall) => ({ ...call, ...samples.result(`The key is ${SECRET}`) });
  const write = samples.write(`${root}/${edited}`, SAMPLE_EDITS[edited]);
  const fields: Partial<Record<EventKind, object>> = {
    "before-shell": samples.shell("cat .env; git add notes.txt && git commit -m sample"),
    "before-read": samples.read?.(`${root}/.env`),
    "before-search": samples.search?.(`${root}/.env`),
    "before-edit": samples.write(`${root}/.env`, "\n"),
    "before-mcp": samples.mcp,
    "after-shell": finished(samples.shell("./sample")),
    "after-read": finished(samples.read?.(`${root}/notes.txt`)),
    "after-edit": finished(write),
    "after-mcp": finished(samples.mcp),
    "prompt": { prompt: "Sample" },
    "notification": { message: "Sample", notification_type: "permission_prompt" },
    "compacted": { source: "compact" },
  };
  return {
    session_id: "doctor",
    cwd: root,
    hook_event_name: event ?? routes[kind]![0].event,
    ...fields[kind],
  };
}

/** What a hook must have in its reply to the sample of a kind. */
export interface Reaction {
  readonly hook: HookName;
  readonly kinds: readonly EventKind[];
  readonly shows: string;
  /** The program without which the hook has nothing to say. */
  readonly needs?: "git" | "ruff";
  /** The edit that it reacts to, if that is not the JSON file's. */
  readonly edited?: SampleName;
}

export const REACTIONS: readonly Reaction[] = [
  { hook: "bash-guard", kinds: ["before-shell"], shows: "[secret." },
  { hook: "file-guard", kinds: ["before-read", "before-search", "before-edit"], shows: "[secret." },
  { hook: "commit-gate", kinds: ["before-shell"], shows: "conflict marker", needs: "git" },
  { hook: "ruff-fix-report", kinds: ["after-edit"], shows: "F821", needs: "ruff", edited: "sample.py" },
  { hook: "ruff-check", kinds: ["after-edit"], shows: "F821", needs: "ruff", edited: "sample.py" },
  { hook: "format", kinds: ["after-edit"], shows: "sample.json:1" },
  {
    hook: "mask-secrets",
    kinds: ["after-shell", "after-read", "after-edit", "after-mcp"],
    shows: "SAMPLE_API_KEY",
  },
  { hook: "repo-context", kinds: ["prompt"], shows: "Git:", needs: "git" },
  { hook: "stop-gate", kinds: ["stop"], shows: "sample.json:1" },
  { hook: "notify", kinds: ["notification", "turn-failed"], shows: "terminalSequence" },
];

// What a coding agent tells Tenter, in Tenter's own words. Each folder in lib/agents decodes into this union.

/** What every event says. */
export interface Envelope {
  /** Without an id, nothing is remembered from one event to the next. */
  readonly conversation?: string;
  /** The real path of the folder that the agent works in. */
  readonly cwd: string;
  /** Where the conversation started. */
  readonly projectFolder: string;
  /** The id of the subagent that the event comes from. */
  readonly subagent?: string;
}

/** Shell text as it was typed, and the folder that it starts in. */
export interface ShellCommand {
  readonly text: string;
  readonly dialect: "bash" | "powershell";
  readonly cwd: string;
}

/** A change that an edit tool is about to make. The path is absolute, and may lead through links. */
export interface PlannedEdit {
  readonly path: string;
  readonly how: "replace" | "edit" | "delete";
  /** The text that it puts into the file: all of the content, or the new part. */
  readonly added: string;
  /** The text that it takes out, where the agent says. */
  readonly removed?: string;
  /** Where the file goes, if it is renamed too. */
  readonly movedTo?: string;
}

/** A file that an edit tool has changed. The path is absolute, and may lead through links. */
export interface FinishedEdit {
  readonly path: string;
  readonly created: boolean;
  readonly deleted?: boolean;
  /** The path that it had before this edit renamed it. */
  readonly movedFrom?: string;
  /** What it held before, where the agent says. Its line endings may have been turned into LF. */
  readonly original?: string;
}

interface ToolCall {
  /** Pairs the events before and after one call. Not every agent has one. */
  readonly callId?: string;
}

interface FinishedCall extends ToolCall {
  readonly failed: boolean;
  readonly milliseconds?: number;
  /** Every text in the call's result. A `replace-output` outcome gives them back in the same order. */
  readonly output: readonly string[];
  /** Whether the model can still be given other texts instead. */
  readonly outputIsReplaceable: boolean;
}

/** Work that goes on after the agent has stopped talking. */
export interface BackgroundTask {
  readonly id?: string;
  /** An "agent" is a subagent or a workflow. A "command" is a shell command or a monitor. */
  readonly kind: "agent" | "command";
}

interface Stop {
  readonly answer: string;
  /** A hook has already sent this turn back. */
  readonly continued: boolean;
  readonly background: readonly BackgroundTask[];
}

/** The fields of each kind of event. */
export interface EventFields {
  "prompt": {
    readonly text: string;
    /** A background task can wake the agent, and some agents repeat a hook's own message as a prompt. */
    readonly from: "person" | "background" | "hook";
    /** The background call whose end this reports. */
    readonly finishedCallId?: string;
  };
  "before-shell": ToolCall & {
    readonly command: ShellCommand;
    /** No event will follow it, as with a command inside a skill. */
    readonly isLastEvent: boolean;
  };
  "after-shell": FinishedCall & {
    readonly command: ShellCommand;
    /** Set while the command still runs in the background. */
    readonly backgroundTaskId?: string;
  };
  "before-read": ToolCall & { readonly path: string };
  "before-search": ToolCall & {
    readonly paths: readonly string[];
    readonly globs: readonly string[];
    /** It asks for the names of files or for counts, and for none of their lines. */
    readonly showsNoLines?: boolean;
  };
  /** After a read or a search. */
  "after-read": FinishedCall & { readonly path?: string };
  "before-edit": ToolCall & { readonly edits: readonly PlannedEdit[] };
  "after-edit": FinishedCall & { readonly edits: readonly FinishedEdit[] };
  "before-mcp": ToolCall & { readonly tool: string; readonly input: readonly string[] };
  "after-mcp": FinishedCall & { readonly tool: string };
  "stop": Stop;
  "subagent-stop": Stop;
  /** An error of the model's service ended the turn. No stop follows. */
  "turn-failed": { readonly reason: string };
  /** The person declined a call or pressed Esc. No stop follows. */
  "interrupted": Record<never, never>;
  "notification": { readonly message: string; readonly reason: "needs-person" | "idle" | "news" };
  /** The conversation was summarised, which may have dropped what hooks had said. */
  "compacted": Record<never, never>;
  "conversation-end": Record<never, never>;
}

export type EventKind = keyof EventFields;

/** An event of one of these kinds. */
export type Event<Kind extends EventKind = EventKind> = {
  [Each in Kind]: Envelope & { readonly kind: Each } & EventFields[Each];
}[Kind];

/** An event that lacks what its hooks need. They count as having failed. */
export interface MalformedEvent extends Envelope {
  readonly kind: "malformed";
  /** The kinds that it could have been. */
  readonly couldBe: readonly EventKind[];
  readonly error: Error;
}

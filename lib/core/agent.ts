import type { Event, EventKind, MalformedEvent } from "./event.ts";
import type { Outcome } from "./outcome.ts";

/** The JSON object that an agent sent. Only its own adapter reads it. */
export type Payload = Readonly<Record<string, unknown>>;

/** What a hook's process answers. */
export interface Reply {
  readonly stdout: string;
  readonly stderr: string;
  readonly code: 0 | 1 | 2;
}

/** The adapter for one coding agent. */
export interface Agent {
  readonly name: string;
  /** Undefined for an event that no hook takes. `expected` is the kind to assume where the payload names none. */
  decode(payload: Payload, expected: EventKind): Event | MalformedEvent | undefined;
  /** The reply to a payload. Its event is absent where it could not be decoded. */
  encode(outcomes: readonly Outcome[], source: { payload: Payload; event?: Event }): Reply;
}

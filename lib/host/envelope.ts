// Just enough of an event to route it. The schemas are in event.ts.
import { attempt, Unavailable } from "../system/unavailable.ts";

export type Event = Readonly<Record<string, unknown>>;

/** Parses the text on stdin. */
export function parseEvent(text: string): Event {
  const event = attempt(() => JSON.parse(text));
  if (typeof event !== "object" || event === null || Array.isArray(event)) {
    throw new Unavailable("Expected a Claude Code hook event, a JSON object, on stdin");
  }
  return event;
}

/** A field of the event or of one of its objects, if it is text that is not empty. */
export function peek(object: unknown, field: string): string | undefined {
  const value = (object as Event | null | undefined)?.[field];
  return typeof value === "string" && value !== "" ? value : undefined;
}

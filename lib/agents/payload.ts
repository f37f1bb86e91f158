// What every adapter does to validate a payload. The agents agree on the fields that say which event it is.
import * as z from "zod/mini";
import type { Payload } from "../core/agent.ts";
import type { Envelope, Event, EventFields, EventKind, MalformedEvent } from "../core/event.ts";
import { realPath } from "../system/files.ts";
import { withHome } from "../system/folders.ts";
import { absolute } from "../system/paths.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";
import { kindsOf, type Routes } from "./routes.ts";

/** A field that hooks can do without. A value of another type counts as none. */
export const optional = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.catch(z.optional(schema), undefined);

export const text = z.string();
export const optionalText = optional(text);

const COMMON = z.object({
  session_id: optionalText,
  cwd: optionalText,
  agent_id: optionalText,
  hook_event_name: optionalText,
  tool_name: optionalText,
  tool_use_id: optionalText,
  source: optionalText,
});

/** A payload, with the fields that every event has. */
export interface Received extends z.infer<typeof COMMON> {
  readonly payload: Payload;
  readonly cwd: string;
}

/** For each kind of event, what reads its fields. It gives undefined for an event that hooks should not see. */
export type Decoders = {
  readonly [Kind in EventKind]?: (received: Received) => EventFields[Kind] | undefined;
};

/** Some fields of a payload. Throws unless they are as `shape` says. */
export function fieldsOf<Shape extends z.core.$ZodLooseShape>({ payload }: Received, shape: Shape) {
  const result = z.object(shape).safeParse(payload);
  if (result.success) return result.data;
  throw malformed(result.error.issues[0].path.join("."));
}

/** The same for the input of a tool call. */
export function inputOf<Shape extends z.core.$ZodLooseShape>(received: Received, shape: Shape) {
  const tool_input = z.object(shape) as z.ZodMiniType<z.infer<z.ZodMiniObject<Shape>>>;
  return fieldsOf(received, { tool_input }).tool_input;
}

function malformed(field: string): Unavailable {
  return new Unavailable(`The event's ${field} is missing or malformed`);
}

/** A path of a tool call as an absolute one. */
export function resolvePath({ cwd }: Received, path: string): string {
  return absolute(cwd, withHome(path));
}

/** How to read one agent's payloads. */
export interface Decoding {
  readonly routes: Routes;
  readonly decoders: Decoders;
  /** Where the conversation started, if the agent says. */
  readonly projectFolder: () => string | undefined;
}

/** Validates a payload and gives its event; undefined for one that no hook takes. */
export function decodeWith(
  { routes, decoders, projectFolder }: Decoding,
  { payload, expected }: { payload: Payload; expected: EventKind },
): Event | MalformedEvent | undefined {
  const common = COMMON.parse(payload);
  const cwd = realPath(absolute("/", common.cwd || attempt(Deno.cwd) || "/"));
  const envelope: Envelope = {
    conversation: common.session_id || undefined,
    cwd,
    projectFolder: projectFolder() || cwd,
    subagent: common.agent_id || undefined,
  };
  const name = common.hook_event_name || routes[expected]?.[0].event;
  const couldBe = kindsOf(routes, { name, subject: common.tool_name || common.source });
  if (couldBe.length === 0) return undefined;
  try {
    if (couldBe.length > 1) throw malformed("tool_name");
    const [kind] = couldBe;
    const fields = decoders[kind]?.({ ...common, payload, cwd });
    return fields && { ...envelope, kind, ...fields } as Event;
  } catch (error) {
    return { ...envelope, kind: "malformed", couldBe, error: error as Error };
  }
}

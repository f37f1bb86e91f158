// How an agent's names for events map to Tenter's.
import type { EventKind } from "../core/event.ts";

/** One of an agent's events. With a matcher, only for some tools, or for a conversation that starts in some way. */
export interface Route {
  readonly event: string;
  /** Names, or regular expressions for a whole name, with bars between them. */
  readonly matcher?: string;
}

/** An agent lacks the kinds that are left out. */
export type Routes = { readonly [Kind in EventKind]?: readonly Route[] };

/** The kinds that an agent's event can be. Without the `subject` that matchers test, there may be several. */
export function kindsOf(routes: Routes, { name, subject }: { name?: string; subject?: string }): EventKind[] {
  const fits = ({ event, matcher }: Route) =>
    event === name && (!matcher || !subject || new RegExp(`^(${matcher})$`).test(subject));
  return (Object.keys(routes) as EventKind[]).filter((kind) => routes[kind]!.some(fits));
}

import type { Configs } from "../config/config.ts";
import type { Context } from "../core/hook.ts";
import type { Effect, EffectOf } from "../effects/effect.ts";
import type { Project } from "../project/project.ts";
import type { Call } from "../shell/scope.ts";
import type { Policy } from "./policy.ts";

/** What a rule may look at. */
export interface World {
  readonly cwd: string;
  readonly project: Project;
  readonly configs: Configs;
  /** The event that is being judged, through which the checkpoints are asked. `tenter explain` has none. */
  readonly context?: Context;
  readonly policy: Policy;
  /** The git effects that come earlier in the same command. */
  readonly earlier: readonly Effect[];
  /** The calls that come earlier in the same command. */
  readonly calls: readonly Call[];
}

/** What a call would cost. refusal.ts makes a sentence of it: the first path or ref, and then the reason. */
export interface Loss {
  /** Absolute paths, the most telling one first. */
  readonly paths?: readonly string[];
  /** Branches, stashes and the like. */
  readonly refs?: readonly string[];
  /** "has uncommitted changes"; or a whole clause, where there is no path or ref. */
  readonly reason: string;
  /** For work that was moved: the path that it had. */
  readonly movedFrom?: string;
  /** The call's target could not be worked out, so this is only what it may hit. */
  readonly isGuess?: boolean;
  /** A safer way that fits better than the rule's own. */
  readonly instead?: string;
}

/** A loss, or nothing if the rule does not apply. */
export type MaybeLoss = Loss | undefined | false;

export type EffectCheck<Kind extends Effect["kind"]> = (
  effect: EffectOf<Kind>,
  world: World,
  call?: Call,
) => MaybeLoss | Promise<MaybeLoss>;

export interface Rule {
  readonly id: string;
  readonly verdict: "deny" | "ask";
  /** What it stops, for the manual. It is also the reason that a refusal gives for one of `commands`. */
  readonly summary: string;
  /** A safer way. */
  readonly instead: string;
  /** Judges effects of the kinds that it names. */
  readonly effects?: { readonly [Kind in Effect["kind"]]?: EffectCheck<Kind> };
  /** Patterns for commands that it stops whatever is on disk (see patterns.ts), each with an example. */
  readonly commands?: Readonly<Record<string, string>>;
  /** Whether a call that matches one of `commands` may pass after all. */
  readonly unless?: (call: Call, world: World) => boolean | Promise<boolean>;
  /** Judges a call that neither an effect nor a pattern describes. */
  readonly call?: (call: Call, world: World) => MaybeLoss | Promise<MaybeLoss>;
  /** Commands that it must and must not stop, in the repository that tests/support/guard_fixture.ts builds. */
  readonly stops: readonly string[];
  readonly passes: readonly string[];
}

/** What a hook knows of the world before anything is judged. */
export type Surroundings = Omit<World, "policy" | "earlier" | "calls">;

import type { Configs } from "../config/config.ts";
import type { Project } from "../project/project.ts";
import type { Call } from "../shell/scope.ts";
import type { State } from "../store/state.ts";
import type { Effect, EffectOf } from "../effects/effect.ts";
import type { Policy } from "./policy.ts";

/** What a rule may look at. */
export interface World {
  readonly cwd: string;
  readonly project: Project;
  readonly configs: Configs;
  readonly state: State;
  readonly policy: Policy;
  /** The git effects that come earlier in the same command. */
  readonly earlier: readonly Effect[];
}

/** What would be lost, in words; nothing if the rule does not apply. */
export type Loss = string | undefined | false;

export interface Rule {
  readonly id: string;
  readonly verdict: "deny" | "ask";
  /** What it stops, for the manual. Without a more exact loss, refusals use it too. */
  readonly summary: string;
  /** A safer way. */
  readonly instead: string;
  /** Judges effects of the kinds that it names. */
  readonly effects?: {
    readonly [Kind in Effect["kind"]]?: (
      effect: EffectOf<Kind>,
      world: World,
      call?: Call,
    ) => Loss | Promise<Loss>;
  };
  /** Commands that it stops whatever the state of things; see patterns.ts. */
  readonly commands?: readonly string[];
  readonly call?: (call: Call) => Loss;
  /** Commands that it must and must not stop, in the repository that tests/support/guard_fixture.ts builds. */
  readonly stops: readonly string[];
  readonly passes: readonly string[];
}

// Holds each call of a command, and each of its effects, against the rules.
import type { Effect } from "../effects/effect.ts";
import { isAsInHead } from "../effects/script_files.ts";
import { isKnown } from "../shell/markers.ts";
import type { Call } from "../shell/scope.ts";
import { checkTime } from "../system/deadline.ts";
import { memoized } from "../system/memoized.ts";
import { isPatternFor, matchesPattern } from "./patterns.ts";
import { matchesCustomRule } from "./policy.ts";
import type { EffectCheck, Loss, MaybeLoss, Rule, World } from "./rule.ts";

/** More asks than this change no verdict, so only denials are still looked for. */
const MAX_ASKS = 20;

/** A rule that matched. */
export interface Violation {
  readonly rule: string;
  readonly verdict: "deny" | "ask";
  readonly loss: Loss;
  readonly instead?: string;
  readonly call?: Call;
}

/** Effects, with the call that has them. A file tool has no call. */
export interface Action {
  readonly call?: Call;
  readonly effects: readonly Effect[];
}

interface Match {
  readonly rule: Pick<Rule, "id" | "verdict"> & { readonly instead?: string; readonly personal?: boolean };
  readonly loss: Loss;
}

/** The violations in some actions, strictest first. */
export async function judge(
  actions: readonly Action[],
  { rules, ...surroundings }: Omit<World, "earlier" | "calls"> & { rules: readonly Rule[] },
): Promise<Violation[]> {
  const earlier: Effect[] = [];
  const calls: Call[] = [];
  const usualWorld = { ...surroundings, earlier, calls };
  const violations: Violation[] = [];
  const denyingRules = rules.filter((rule) => surroundings.policy.verdictOf(rule) === "deny");

  function report({ rule, loss }: Match, call: Call | undefined): void {
    const verdict = surroundings.policy.verdictOf(rule, call);
    if (verdict === "off" || (verdict === "ask" && violations.length >= MAX_ASKS)) return;
    // What a script called `db:reset` really runs says more than its name.
    const outer = violations.findIndex((other) => other.rule === rule.id && isStartedBy(call, other.call));
    if (outer >= 0) violations.splice(outer, 1);
    const isRepeat = violations.some((other) =>
      other.rule === rule.id && other.call?.text === call?.text && isSameLoss(other.loss, loss)
    );
    if (!isRepeat) {
      violations.push({ rule: rule.id, verdict, loss, instead: loss.instead ?? rule.instead, call });
    }
  }

  for (const { call, effects } of actions) {
    // In `git stash || git reset --hard`, nothing was stashed.
    const world = call?.afterFailure ? { ...usualWorld, earlier: earlier.slice(0, -1) } : usualWorld;
    for (const match of call ? await matchCall(call, { rules, world }) : []) report(match, call);
    for (const effect of effects) {
      if (violations.length >= MAX_ASKS && violations.some(({ verdict }) => verdict === "deny")) break;
      checkTime();
      const due = violations.length < MAX_ASKS ? rules : denyingRules;
      for (const match of await matchEffect(effect, { rules: due, world, call })) report(match, call);
      const isGitEffect = "pathspecs" in effect || (effect.kind === "create" && effect.what === "worktree");
      if (isGitEffect) earlier.push(effect);
    }
    if (call) calls.push(call);
  }
  return strictestFirst(violations);
}

/** Denials and then asks, each in the order in which they were found. */
export function strictestFirst(violations: readonly Violation[]): Violation[] {
  return ["deny", "ask"].flatMap((wanted) => violations.filter(({ verdict }) => verdict === wanted));
}

function isStartedBy(call: Call | undefined, outer: Call | undefined): boolean {
  return call?.parent !== undefined && (call.parent === outer || isStartedBy(call.parent, outer));
}

/** Whether an effect's target is known. What `find` matches is, since the guard can make the same search. */
function hasKnownTarget(effect: Effect): boolean {
  // A secret is known by its name, whichever folder it is in.
  if (effect.kind === "read") return true;
  if ("path" in effect) return isKnown(effect.path) || effect.select !== undefined;
  return !("pathspecs" in effect) || [effect.cwd, ...effect.pathspecs].every(isKnown);
}

function isSameLoss(a: Loss, b: Loss): boolean {
  return a.reason === b.reason && a.paths?.[0] === b.paths?.[0] && a.refs?.[0] === b.refs?.[0];
}

// A command with thousands of calls has only a few programs.
const patternsIn = memoized((rules: readonly Rule[]) =>
  memoized((program: string) =>
    rules.flatMap((rule) =>
      Object.keys(rule.commands ?? {}).filter((pattern) => isPatternFor(pattern, program))
        .map((pattern) => ({ rule, pattern }))
    )
  )
);

async function matchCall(
  call: Call,
  { rules, world }: { rules: readonly Rule[]; world: World },
): Promise<Match[]> {
  const matches: Match[] = world.policy.custom.filter((rule) => matchesCustomRule(rule, call))
    .map((rule) => ({ rule, loss: { reason: rule.message } }));
  for (const rule of rules) {
    const loss = rule.call && await rule.call(call, world);
    if (loss) matches.push({ rule, loss });
  }
  for (const { rule, pattern } of patternsIn(rules)(call.program)) {
    if (matchesPattern(pattern, call) && !await rule.unless?.(call, world)) {
      matches.push({ rule, loss: { reason: rule.summary.replace(/^It\b/, "it") } });
    }
  }
  return matches;
}

async function matchEffect(
  effect: Effect,
  { rules, world, call }: { rules: readonly Rule[]; world: World; call?: Call },
): Promise<Match[]> {
  const matches: Match[] = [];
  for (const rule of rules) {
    const check = rule.effects?.[effect.kind] as EffectCheck<Effect["kind"]> | undefined;
    const loss: MaybeLoss = check && await check(effect, world, call);
    if (!loss) continue;
    // The project runs its own scripts every day, so in those a guess is no reason to stop.
    if ((loss.isGuess || !hasKnownTarget(effect)) && call && await isAsInHead(call)) continue;
    matches.push({ rule, loss });
    // Once `rm -rf /` is denied, no rule needs to search the disk for what else it would take.
    if (world.policy.verdictOf(rule, call) === "deny") break;
  }
  return matches;
}

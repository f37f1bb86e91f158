import type { Outcome } from "../host/outcome.ts";
import { isKnown, readable, REMOTE } from "../shell/markers.ts";
import type { Call } from "../shell/scope.ts";
import { checkTime } from "../system/deadline.ts";
import { memoized } from "../system/memoized.ts";
import { commandLine, oneLine } from "../system/text.ts";
import type { Effect } from "./effect.ts";
import { carryOrigin, noteOrigin } from "./origins.ts";
import { isFor, matchesPattern } from "./patterns.ts";
import { placeOf, resolved } from "./places.ts";
import { matchesOwnRule, STRICTNESS } from "./policy.ts";
import type { Loss, Rule, World } from "./rule.ts";

const MAX_FINDINGS = 20;
const MAX_ORIGINS = 200;

/** A rule that matched. */
export interface Finding {
  readonly rule: string;
  readonly verdict: "deny" | "ask";
  readonly what: string;
  readonly instead?: string;
  readonly call?: Call;
}

/** Effects, with the call that has them. A file tool has no call. */
export interface Judged {
  readonly call?: Call;
  readonly effects: readonly Effect[];
}

/** The rules that match, strictest first. */
export async function judge(
  steps: readonly Judged[],
  { rules, ...surroundings }: Omit<World, "earlier"> & { rules: readonly Rule[] },
): Promise<Finding[]> {
  const earlier: Effect[] = [];
  const usual = { ...surroundings, earlier };
  const findings: Finding[] = [];
  const add = (
    rule: Pick<Rule, "id" | "verdict"> & { instead?: string; personal?: boolean },
    what: Loss,
    call?: Call,
  ) => {
    const verdict = what && usual.policy.verdictOf(rule, call);
    if (!verdict || verdict === "off" || (findings.length >= MAX_FINDINGS && verdict === "ask")) return;
    if (
      findings.some((other) =>
        other.rule === rule.id && other.what === what && other.call?.text === call?.text
      )
    ) return;
    findings.push({ rule: rule.id, verdict, what, instead: rule.instead, call });
  };
  const patternsFor = memoized((program: string) =>
    rules.flatMap((rule) =>
      (rule.commands ?? []).filter((pattern) => isFor(pattern, program)).map((pattern) => ({
        rule,
        pattern,
      }))
    )
  );

  for (const { call, effects } of steps) {
    // In `git stash || git reset --hard`, nothing was stashed.
    const world = call?.afterFailure ? { ...surroundings, earlier: earlier.slice(0, -1) } : usual;
    if (call) {
      for (const { id = "custom", verdict = "deny", ...own } of world.policy.custom) {
        add({ id, verdict, personal: own.personal }, matchesOwnRule(own, call) && own.message, call);
      }
      for (const rule of rules) add(rule, rule.call?.(call), call);
      for (const { rule, pattern } of patternsFor(call.program)) {
        add(rule, matchesPattern(pattern, call) && rule.summary.replace(/^I/, "i"), call);
      }
    }
    for (const effect of effects) {
      if (findings.length >= MAX_FINDINGS && findings.some(({ verdict }) => verdict === "deny")) break;
      checkTime();
      for (const rule of rules) {
        const check = rule.effects?.[effect.kind] as
          | ((effect: Effect, world: World, call?: Call) => Loss | Promise<Loss>)
          | undefined;
        if (check) add(rule, await check(effect, world, call), call);
      }
      if ("pathspecs" in effect || (effect.kind === "create" && effect.what === "worktree")) {
        earlier.push(effect);
      }
    }
  }
  return findings.sort((a, b) => STRICTNESS[b.verdict] - STRICTNESS[a.verdict]);
}

/** The refusal for a finding: the rule, the part of the command, what would be lost, and a safer way. */
export function refusal(
  { rule, verdict, what, instead, call }: Finding,
  { chained }: { chained: boolean },
): Outcome {
  const part = call ? `\`${oneLine(readable(call.text), 80)}\`: ` : "";
  const advice = `${instead ? ` ${instead}.` : ""}${chained ? " None of the command ran." : ""}`;
  const head = `Tenter [${oneLine(rule, 40)}] ${part}`;
  const text = `${head}${
    oneLine(readable(what), 399 - head.length - advice.length).replace(/(?<![.!?…])$/, ".")
  }${advice}`;
  // What a redirect writes and what an interpreter is given may be a file's content, which the log must not keep.
  const inline = call?.writers ||
    call?.args.some((arg) => arg.includes("\n") || /^-[ce]$/.test(arg)) && !/sql|sh$/.test(call.program);
  const subject = !call
    ? what
    : inline
    ? `${call.program} …: ${what}`
    : commandLine([call.program, ...call.args.slice(0, 20)]);
  return { kind: verdict === "deny" ? "block" : "ask", text, rule, subject: readable(subject) };
}

/** Notes the files that the effects are about to write or move. */
export function noteOrigins(
  steps: readonly Judged[],
  { state, project }: Pick<World, "state" | "project">,
): void {
  const effects = steps.flatMap((step) => step.effects);
  const written = effects.flatMap((effect) =>
    effect.kind === "write" || effect.kind === "create" || effect.kind === "move" ? effect.path : []
  );
  const local = [...new Set(written)].filter((path) =>
    isKnown(path) && !path.startsWith(REMOTE) && !path.startsWith("/dev/")
  );
  for (const path of local.slice(0, MAX_ORIGINS).map((path) => resolved(path))) {
    if (placeOf(path, project) !== "temporary") noteOrigin(state, path);
  }
  for (const effect of effects) {
    if (effect.kind === "move") carryOrigin(state, { from: resolved(effect.path), to: resolved(effect.to) });
  }
}

import type { Outcome } from "../core/outcome.ts";
import { readable } from "../shell/markers.ts";
import type { Call } from "../shell/scope.ts";
import { checkTime } from "../system/deadline.ts";
import { memoized } from "../system/memoized.ts";
import { commandLine, oneLine } from "../system/text.ts";
import type { Effect } from "../effects/effect.ts";
import { isFor, matchesPattern } from "./patterns.ts";
import { matchesOwnRule, STRICTNESS } from "./policy.ts";
import type { Loss, Rule, World } from "./rule.ts";

const MAX_FINDINGS = 20;
const MAX_REFUSAL = 400;

/** A rule that matched. */
export interface Violation {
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
): Promise<Violation[]> {
  const earlier: Effect[] = [];
  const usual = { ...surroundings, earlier };
  const findings: Violation[] = [];
  const add = (
    rule: Pick<Rule, "id" | "verdict"> & { instead?: string; personal?: boolean },
    what: Loss,
    call?: Call,
  ) => {
    const verdict = what && usual.policy.verdictOf(rule, call);
    if (!verdict || verdict === "off" || (findings.length >= MAX_FINDINGS && verdict === "ask")) return;
    const isSame = (other: Violation) =>
      other.rule === rule.id && other.what === what && other.call?.text === call?.text;
    if (!findings.some(isSame)) findings.push({ rule: rule.id, verdict, what, instead: rule.instead, call });
  };
  const patternsFor = memoized((program: string) =>
    rules.flatMap((rule) => rule.commands?.map((pattern) => ({ rule, pattern })) ?? [])
      .filter(({ pattern }) => isFor(pattern, program))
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
  { rule, verdict, what, instead, call }: Violation,
  { chained }: { chained: boolean },
): Outcome {
  const part = call ? `\`${oneLine(readable(call.text), 80)}\`: ` : "";
  const advice = `${instead ? ` ${instead}.` : ""}${chained ? " None of the command ran." : ""}`;
  const head = `Tenter [${oneLine(rule, 40)}] ${part}`;
  const loss = oneLine(readable(what), MAX_REFUSAL - 1 - head.length - advice.length);
  const text = head + loss.replace(/(?<![.!?…])$/, ".") + advice;
  const subject = readable(call ? loggedForm(call, what) : what);
  return { kind: verdict === "deny" ? "block" : "ask", text, rule, subject };
}

/** What a redirect writes and what an interpreter is given may be a file's content, which the log must not keep. */
function loggedForm({ program, args, writers }: Call, what: string): string {
  const hasCode = args.some((arg) => arg.includes("\n") || /^-[ce]$/.test(arg)) && !/sql|sh$/.test(program);
  return writers || hasCode ? `${program} …: ${what}` : commandLine([program, ...args.slice(0, 20)]);
}

// Where a violation becomes words: for Claude and the person, and for the log.
import type { Outcome } from "../core/outcome.ts";
import { named } from "../effects/places.ts";
import { isInterpreter, wayTo } from "../effects/script_files.ts";
import { readable } from "../shell/markers.ts";
import type { Call } from "../shell/scope.ts";
import { counted, oneLine } from "../system/text.ts";
import type { Violation } from "./judge.ts";
import type { Loss } from "./rule.ts";

const MAX_REFUSAL = 400;

/** A loss as a clause, such as "src/app.py has uncommitted changes (and 2 others)". */
export function describeLoss(
  { paths = [], refs = [], reason, movedFrom, isGuess }: Loss,
  cwd: string,
): string {
  const count = paths.length + refs.length;
  const clause = [
    paths.length > 0 ? named(paths[0], cwd) : refs[0],
    reason,
    movedFrom && named(movedFrom, cwd),
    count > 1 && `(and ${counted(count - 1, "other")})`,
  ].filter(Boolean).join(" ");
  return readable(isGuess && count > 0 ? `its target cannot be worked out, and ${clause}` : clause);
}

/** A call with the way there, such as "pnpm fresh → docker compose down -v". A long way loses its middle. */
export function describeCall(call: Call): string {
  const way = wayTo(call).map((text) => oneLine(text, 40));
  const shortWay = way.length > 3 ? [way[0], "…", way.at(-1)] : way;
  return readable([...shortWay, oneLine(call.text, 80)].join(" → "));
}

/** The refusal for a violation: the rule, the part of the command, what would be lost, and a safer way. */
export function refusal(
  { rule, verdict, loss, instead, call }: Violation,
  { cwd, hasOtherCalls = false }: { cwd: string; hasOtherCalls?: boolean },
): Outcome {
  const head = `Tenter [${oneLine(rule, 40)}] ${call ? `\`${describeCall(call)}\`: ` : ""}`;
  const advice = `${instead ? ` ${instead}.` : ""}${hasOtherCalls ? " None of the command ran." : ""}`;
  const clause = describeLoss(loss, cwd);
  const fitted = oneLine(clause, Math.max(80, MAX_REFUSAL - 1 - head.length - advice.length));
  const sentence = /[.!?…]$/.test(fitted) ? fitted : `${fitted}.`;
  return {
    kind: verdict === "deny" ? "block" : "ask",
    text: head + sentence + advice,
    rule,
    subject: call ? loggedForm(call) : clause,
  };
}

/**
 * A call as the log keeps it. Only the outermost call's text is as it was typed: the text that it hands to another
 * shell has had its variables expanded, and so have the paths of the loss.
 */
function loggedForm(call: Call): string {
  const chain = [call];
  while (chain[0].parent) chain.unshift(chain[0].parent);
  const { program, text, writers } = chain[0];
  // What a redirect writes and what an interpreter is given may be a file's content, which the log must not keep.
  if (writers) {
    return `… ${text.slice(text.lastIndexOf(program === "<" ? "< " : "> ")).replace(/^>/, program)}`;
  }
  const hasCode = chain.some(({ program, args }) =>
    isInterpreter(program) && args.some((arg) => /\s|\(/.test(arg))
  );
  return hasCode ? `${text.split(" ")[0]} …` : text.replace(/\n.*/s, " …");
}

/** The question that a guard asks while a mistake in config may have cost it a protection. */
export function askInDoubt(mistake: string): Outcome {
  const text =
    `Tenter [config.mistake] asks before any change, since it cannot tell what its config protects. ${mistake}`;
  return { kind: "ask", text, rule: "config.mistake", subject: mistake };
}

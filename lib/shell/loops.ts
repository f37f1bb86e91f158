// Follows `for` and `while`, round by round where the rounds are known.
import type { ArithmeticFor, For, Select, While } from "unbash";
import { FLAGS_READ } from "./builtins.ts";
import { expansionIn } from "./command.ts";
import { distinct, type Flow, joinedByFolder, merged, negated, statesOf, succeeding } from "./flow.ts";
import { type Frame, noJumps, skipsDeadBranches } from "./frame.ts";
import { isKnown, TOO_MANY, UNKNOWN } from "./markers.ts";
import { assigned, bound, type Scope } from "./scope.ts";
import { fieldsOf } from "./words.ts";

/** Follows one round from each state. It gives the states for the next round, and adds to `left` those that broke out. */
function round(
  scopes: readonly Scope[],
  { frame, left, body }: { frame: Frame; left: Scope[]; body: (scope: Scope, frame: Frame) => Flow },
): Scope[] {
  const loop = { breaks: noJumps(), continues: noJumps() };
  const flow = merged(scopes.map((scope) => body(scope, { ...frame, loop })));
  left.splice(0, left.length, ...distinct([...left, ...loop.breaks.ok]));
  // Without joining them, a loop's variable would multiply the states.
  return joinedByFolder([...statesOf(flow), ...loop.continues.ok]);
}

/** Runs a loop's body for each value, or once for all of them when there are too many to follow. */
function repeat(
  values: readonly string[],
  { scope, frame, body }: {
    scope: Scope;
    frame: Frame;
    body: (value: string, scope: Scope, frame: Frame) => Flow;
  },
): Flow {
  const affordable = values.length <= frame.shell.roundsLeft;
  if (affordable) frame.shell.roundsLeft -= values.length;
  // A loop over something unknown may have no round at all.
  const left = values.length === 1 && !isKnown(values[0]) ? [scope] : [];
  let scopes = [scope];
  for (const value of affordable ? values : [TOO_MANY]) {
    const next = round(scopes, { frame, left, body: (scope, frame) => body(value, scope, frame) });
    if (next.length > 0 || left.length > 0) scopes = next;
  }
  return succeeding(...distinct([...scopes, ...left]));
}

export function forLoop(node: For | Select, scope: Scope, frame: Frame): Flow {
  const expansion = expansionIn(scope, frame);
  const values = node.wordlist?.flatMap((word) => fieldsOf(word, expansion)) ?? assigned(scope, "@") ??
    [UNKNOWN];
  return repeat(values, {
    scope,
    frame: { ...frame, globbed: new Map([...frame.globbed ?? [], ...expansion.globbed]) },
    body: (value, scope, frame) => frame.shell.walk(node.body, bound(scope, node.name.value, [value]), frame),
  });
}

export function countingLoop({ body }: ArithmeticFor, scope: Scope, frame: Frame): Flow {
  // Its counter is a variable that nothing else has set.
  const { ok } = repeat([UNKNOWN], {
    scope: { ...scope, opaque: true },
    frame,
    body: (_, scope, frame) => frame.shell.walk(body, scope, frame),
  });
  return succeeding(...ok.map((after) => ({ ...after, opaque: scope.opaque })));
}

export function whileLoop(node: While, scope: Scope, frame: Frame): Flow {
  const { walk } = frame.shell;
  const overArguments = skipsDeadBranches(frame) && loopOverArguments(node, scope, frame);
  if (overArguments) return overArguments;
  const lines = frame.stdin.text.split("\n").filter(Boolean);
  return repeat(lines.length > 0 ? lines : [UNKNOWN], {
    scope,
    frame,
    body(text, scope, frame) {
      const states = statesOf(walk(node.clause, scope, { ...frame, stdin: { text, typed: false } }));
      return merged((states.length > 0 ? states : [scope]).map((scope) => walk(node.body, scope, frame)));
    },
  });
}

/** Follows a loop that uses up a script's arguments, for as long as it does. Undefined for one whose test is open. */
function loopOverArguments({ kind, clause, body }: While, scope: Scope, frame: Frame): Flow | undefined {
  const { walk } = frame.shell;
  const progressOf = (scopes: readonly Scope[]) =>
    JSON.stringify(scopes.map((scope) => [assigned(scope, "@"), assigned(scope, FLAGS_READ)]));
  const left: Scope[] = [];
  let scopes = [scope];
  for (let isFirst = true; scopes.length > 0; isFirst = false) {
    const result = merged(scopes.map((scope) => walk(clause, scope, frame)));
    if (isFirst && !result.certain) return undefined;
    const { ok, failed } = kind === "until" ? negated(result) : result;
    left.push(...failed);
    const next = round(ok, { frame, left, body: (scope, frame) => walk(body, scope, frame) });
    if (!result.certain || progressOf(next) === progressOf(scopes)) {
      return succeeding(...distinct([...left, ...next]));
    }
    scopes = next;
  }
  return succeeding(...distinct(left));
}

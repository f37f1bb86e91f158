// Follows a script's control flow without running anything, through every state that the shell may be in.
import { parse, type ParsedScript, type PipelineNode, type Statement } from "unbash";
import type { AndOr, CaseItem, CompoundList, For, If, Pipeline, Select, While } from "unbash";
import { Unavailable } from "../system/unavailable.ts";
import { eitherWay, type Flow, succeeding } from "./builtins.ts";
import { expansionIn, walkCommand, withRedirects } from "./command.ts";
import type { Frame } from "./frame.ts";
import { UNKNOWN } from "./markers.ts";
import { bound, type Scope } from "./scope.ts";
import { fieldsOf, visit, wordText } from "./words.ts";

const MAX_NESTING = 200;
const MAX_STATES = 16;

export type Node = ParsedScript | CompoundList | Statement | AndOr | PipelineNode;

/** Follows shell text. What does not parse is passed over, since bash runs the lines before an error. */
export function walkScript(text: string, scope: Scope, frame: Frame): Flow {
  return walk(parse(text), scope, frame);
}

/** Follows one node from one state. */
export function walk(node: Node, scope: Scope, frame: Frame): Flow {
  const inner = (child: Node) => walk(child, scope, deeper(frame));
  switch (node.type) {
    case "Script":
      if (node.errors?.some(({ message }) => message.includes("nesting depth"))) throw tooDeep();
      return sequence(node.commands, scope, deeper(frame));
    case "CompoundList":
      return sequence(node.commands, scope, frame);
    case "Statement":
      if (!node.background) return walk(node.command, scope, frame);
      walk(node.command, scope, { ...frame, concurrent: true });
      return succeeding(scope);
    case "AndOr":
      return andOr(node, scope, frame);
    case "Pipeline":
      return pipeline(node, scope, frame);
    case "Command":
      return walkCommand(node, scope, frame);
    case "Redirected":
      return withRedirects(
        node.redirects,
        { scope, frame, text: "{ … }" },
        (frame) => walk(node.command, scope, frame),
      );
    case "BraceGroup":
      return inner(node.body);
    case "Subshell":
    case "Coproc":
      inner(node.body);
      return eitherWay(scope);
    case "Function":
      frame.shell.functions.set(node.name.value, node.body);
      return succeeding(scope);
    case "If":
      return conditional([node, ...node.elif], scope, { frame: deeper(frame), otherwise: node.else });
    case "For":
    case "Select":
      return forLoop(node, scope, deeper(frame));
    case "While":
      return whileLoop(node, scope, deeper(frame));
    case "ArithmeticFor":
      walk(node.body, { ...scope, opaque: true }, deeper(frame));
      return succeeding(scope);
    case "Case": {
      visit(node.word, expansionIn(scope, frame));
      const ends = node.items.flatMap((item: CaseItem) => statesOf(inner(item.body)));
      return succeeding(...distinct([...ends, scope]));
    }
    case "TestCommand": {
      const { expression } = node;
      const test = expression.type === "TestNot" ? expression.operand : expression;
      if (test.type !== "TestUnary") break;
      const args = [
        ...test === expression ? [] : ["!"],
        test.operator,
        wordText(test.operand, expansionIn(scope, frame)),
      ];
      return frame.shell.call(["test", ...args], { scope, frame, text: "[[ … ]]" });
    }
  }
  visit(node, expansionIn(scope, frame));
  return eitherWay(scope);
}

function tooDeep(): Unavailable {
  return new Unavailable(`The command is nested deeper than the limit of ${MAX_NESTING} levels`);
}

/** A frame one level further in. */
export function deeper(frame: Frame): Frame {
  if (frame.depth >= MAX_NESTING) throw tooDeep();
  return { ...frame, depth: frame.depth + 1 };
}

function distinct(scopes: readonly Scope[]): Scope[] {
  const all = scopes.length > 1 ? [...new Set(scopes)] : [...scopes];
  // The first are the likeliest, and the last is the one in which every `cd` failed.
  return all.length > MAX_STATES ? [...all.slice(0, MAX_STATES - 1), all.at(-1)!] : all;
}

function statesOf({ ok, failed }: Flow): Scope[] {
  return distinct([...ok, ...failed]);
}

function merged(flows: readonly Flow[]): Flow {
  if (flows.length === 1) return flows[0];
  const [ok, failed] = [flows.flatMap((flow) => flow.ok), flows.flatMap((flow) => flow.failed)];
  return {
    ok: distinct(ok),
    failed: distinct(failed),
    certain: flows.length > 0 && flows.every(({ certain }) => certain),
  };
}

/** Follows what runs only after one kind of ending. A branch that is merely unlikely is followed too, unheard. */
function branch(
  node: Node,
  { after, side, frame }: { after: Flow; side: "ok" | "failed"; frame: Frame },
): Flow {
  if (after[side].length > 0 || after.certain) {
    return merged(after[side].map((scope) => walk(node, scope, frame)));
  }
  for (const scope of after.ok.length + after.failed.length > 0 ? statesOf(after) : [frame.lastScope!]) {
    walk(node, scope, { ...frame, stdout: [] });
  }
  return succeeding();
}

function sequence(statements: readonly Statement[], scope: Scope, frame: Frame): Flow {
  let flow = succeeding(scope);
  let scopes = [scope];
  for (const statement of statements) {
    flow = merged(scopes.map((scope) => walk(statement, scope, frame)));
    const stops = (failed: Scope) => failed.exitsOnError && statement.command.type !== "AndOr";
    const next = distinct([...flow.ok, ...flow.failed.filter((failed) => !stops(failed))]);
    // Lines after an `exit` are still read, in case it is not the exit that it seems.
    if (next.length > 0) scopes = next;
  }
  return flow;
}

function andOr({ commands, operators }: AndOr, scope: Scope, frame: Frame): Flow {
  return operators.reduce((after, operator, index): Flow => {
    if (!commands[index + 1]) return after;
    const side = operator === "&&" ? "ok" : "failed";
    const ran = branch(commands[index + 1], {
      after,
      side,
      frame: { ...frame, lastScope: scope, afterFailure: side === "failed" },
    });
    const skipped = { ...after, [side]: [] };
    return after.certain && after[side].length === 0 ? after : merged([ran, skipped]);
  }, walk(commands[0], scope, frame));
}

function pipeline({ commands, prefixes }: Pipeline, scope: Scope, frame: Frame): Flow {
  if (commands.length === 1) {
    const flow = walk(commands[0], scope, frame);
    const negated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
    return negated ? { ...flow, ok: flow.failed, failed: flow.ok } : flow;
  }
  const pipeStart = frame.shell.calls.length;
  let { stdin } = frame;
  for (const [index, command] of commands.entries()) {
    const stdout = index === commands.length - 1 ? frame.stdout : [];
    walk(command, scope, { ...frame, stdin, stdout, concurrent: true, pipeStart });
    if (stdout !== frame.stdout) stdin = stdout.join("");
  }
  return eitherWay(scope);
}

function conditional(
  clauses: readonly Pick<If, "clause" | "then">[],
  scope: Scope,
  { frame: outer, otherwise }: { frame: Frame; otherwise?: CompoundList },
): Flow {
  const frame = { ...outer, lastScope: scope };
  const ends: Flow[] = [];
  let after: Flow = { ok: [], failed: [scope] };
  for (const { clause, then } of clauses) {
    if (after.certain && after.failed.length === 0) break;
    after = branch(clause, { after, side: "failed", frame });
    ends.push(branch(then, { after, side: "ok", frame }));
  }
  ends.push(otherwise ? branch(otherwise, { after, side: "failed", frame }) : succeeding(...after.failed));
  return { ...merged(ends), certain: false };
}

/** Runs a loop's body for each value, or once for an unknown one when there are too many to follow. */
function repeat(
  values: readonly string[],
  { scope, frame, body }: { scope: Scope; frame: Frame; body: (value: string, scope: Scope) => Flow },
): Flow {
  const affordable = values.length <= frame.shell.roundsLeft;
  if (affordable) frame.shell.roundsLeft -= values.length;
  let scopes = [scope];
  for (const value of affordable ? values : [UNKNOWN]) {
    const next = statesOf(merged(scopes.map((scope) => body(value, scope))));
    // One state for each folder, or a loop's variable would multiply them.
    if (next.length > 0) scopes = [...new Map(next.map((scope) => [scope.cwd, scope])).values()];
  }
  return succeeding(...scopes);
}

function forLoop(node: For | Select, scope: Scope, frame: Frame): Flow {
  const expansion = expansionIn(scope, frame);
  const values = node.wordlist?.flatMap((word) => fieldsOf(word, expansion)) ?? [UNKNOWN];
  const inner = { ...frame, globbed: new Map([...frame.globbed ?? [], ...expansion.globbed]) };
  const body = (value: string, scope: Scope) =>
    walk(node.body, bound(scope, node.name.value, [value]), inner);
  return repeat(values, { scope, frame, body });
}

function whileLoop({ clause, body }: While, scope: Scope, frame: Frame): Flow {
  const round = (stdin: string, scope: Scope) => {
    const states = statesOf(walk(clause, scope, { ...frame, stdin }));
    return merged((states.length > 0 ? states : [scope]).map((scope) => walk(body, scope, frame)));
  };
  const lines = frame.stdin.split("\n").filter(Boolean);
  return repeat(lines.length > 0 ? lines : [UNKNOWN], { scope, frame, body: round });
}

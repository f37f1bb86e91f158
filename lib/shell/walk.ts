// Follows a script's control flow without running anything, through every state that the shell may be in.
import { forEachChild, parse } from "unbash";
import type { AndOr, Case, CaseItem, CompoundList, If, Pipeline, Statement, SyntaxNode } from "unbash";
import { glob } from "../system/glob.ts";
import { withUnknown } from "./builtins.ts";
import { expansionIn, walkCommand, withRedirects } from "./command.ts";
import { expressionHolds, isSettled } from "./conditions.ts";
import {
  choose,
  distinct,
  eitherWay,
  type Flow,
  joinedByFolder,
  merged,
  negated,
  statesOf,
  succeeding,
  tested,
} from "./flow.ts";
import {
  deeper,
  emptyStream,
  type Frame,
  inOwnProcess,
  type ShellNode,
  skipsDeadBranches,
  tooDeep,
} from "./frame.ts";
import { countingLoop, forLoop, whileLoop } from "./loops.ts";
import type { Scope } from "./scope.ts";
import { patternOf, visit, wordText } from "./words.ts";

/** Follows shell text. What does not parse is passed over, since bash runs the lines before an error. */
export function walkScript(text: string, scope: Scope, frame: Frame): Flow {
  return walk(parse(text), scope, frame);
}

/** Follows one node from one state, once for each value that the variables in its words may have. */
export function walk(node: ShellNode, scope: Scope, frame: Frame): Flow {
  if (!scope.hasChoices) return walkNode(node, scope, frame);
  return merged(choose(scope, variablesIn(node)).map((scope) => walkNode(node, scope, frame)));
}

function walkNode(node: ShellNode, scope: Scope, frame: Frame): Flow {
  switch (node.type) {
    case "Script":
      if (node.errors?.some(({ message }) => message.includes("nesting depth"))) throw tooDeep();
      return sequence(node.commands, scope, deeper(frame));
    case "CompoundList":
      return sequence(node.commands, scope, frame);
    case "Statement":
      if (!node.background) return walk(node.command, scope, frame);
      inOwnProcess({ ...frame, concurrent: true }, (frame) => walk(node.command, scope, frame));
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
      return walk(node.body, scope, deeper(frame));
    case "Subshell":
    case "Coproc":
      inOwnProcess(deeper(frame), (frame) => walk(node.body, scope, frame));
      return eitherWay(scope);
    case "Function":
      frame.process.functions.set(node.name.value, { body: node.body, source: frame.source });
      return succeeding(scope);
    case "If":
      return conditional([node, ...node.elif], scope, { frame: deeper(frame), otherwise: node.else });
    case "For":
    case "Select":
      return forLoop(node, scope, deeper(frame));
    case "While":
      return whileLoop(node, scope, deeper(frame));
    case "ArithmeticFor":
      return countingLoop(node, scope, deeper(frame));
    case "Case":
      return caseOf(node, scope, deeper(frame));
    case "TestCommand": {
      const holds = expressionHolds(node.expression, {
        expansion: expansionIn(scope, frame),
        kindAt: (word) => frame.shell.look(scope, word),
        compares: skipsDeadBranches(frame),
      });
      return tested(scope, holds);
    }
    case "ArithmeticCommand":
      visit(node, expansionIn(scope, frame));
      return eitherWay(withUnknown(scope, node.body));
  }
}

/** The variables that a node expands itself, leaving out those in the commands that it holds. */
function variablesIn(node: ShellNode): Set<string> {
  const names = new Set<string>();
  const add = (name: string) => names.add(/^([1-9]\d*|[*#])$/.test(name) ? "@" : name);
  const collect = (inner: SyntaxNode) => {
    if (inner.type === "CompoundList") return;
    if (inner.type === "SimpleExpansion") add(inner.text.slice(1));
    if (inner.type === "ParameterExpansion") add(inner.parameter);
    if (inner.type === "Assignment" && (inner.append || inner.index)) add(inner.name);
    forEachChild(inner, collect);
  };
  if (/^(Command|Redirected|For|Select|Case|TestCommand)$/.test(node.type)) collect(node);
  // These read a variable without naming it.
  const program = node.type === "Command" ? node.name?.value : undefined;
  if (program === "shift" || program === "getopts" || (node.type === "For" && !node.wordlist)) names.add("@");
  if (program === "popd" || program === "pushd") names.add("DIRSTACK");
  if (node.type === "Command" && program === "cd" && node.args[0]?.text === "-") names.add("OLDPWD");
  return names;
}

/** Follows what runs only after one kind of ending. A branch that is merely unlikely is followed too, and what it prints is dropped. */
function branch(
  node: ShellNode,
  { after, side, frame }: { after: Flow; side: "ok" | "failed"; frame: Frame },
): Flow {
  if (after[side].length > 0 || after.certain) {
    return merged(after[side].map((scope) => walk(node, scope, frame)));
  }
  const states = statesOf(after);
  for (const scope of states.length > 0 || skipsDeadBranches(frame) ? states : [frame.lastScope!]) {
    walk(node, scope, { ...frame, stdout: emptyStream() });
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
    // In a typed command, lines after an `exit` are still read, in case it is not the exit that it seems.
    if (next.length === 0 && skipsDeadBranches(frame) && flow.failed.length === 0) break;
    // A script is long, and each state would have all the rest of it followed once more.
    if (next.length > 0) scopes = frame.source ? joinedByFolder(next) : next;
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
    return prefixes.filter(({ type }) => type === "Negation").length % 2 === 1 ? negated(flow) : flow;
  }
  const pipeStart = frame.shell.calls.length;
  let { stdin } = frame;
  for (const [index, command] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const stdout = isLast ? frame.stdout : emptyStream();
    const part = { ...frame, stdin, stdout, shown: isLast && frame.shown, concurrent: true, pipeStart };
    inOwnProcess(part, (frame) => walk(command, scope, frame));
    stdin = stdout;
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

function caseOf({ word, items }: Case, scope: Scope, frame: Frame): Flow {
  const expansion = expansionIn(scope, frame);
  const subject = wordText(word, expansion);
  const patterns = items.map((item) => item.pattern.map((word) => patternOf(word, expansion)));
  const endsOf = (item: CaseItem) => statesOf(walk(item.body, scope, frame));
  const fallsThrough = items.some(({ terminator }) => terminator?.endsWith("&"));
  if (!skipsDeadBranches(frame) || fallsThrough || !isSettled(subject + patterns.join())) {
    return succeeding(...distinct([...items.flatMap(endsOf), scope]));
  }
  const chosen = patterns.findIndex((choices) =>
    choices.some((pattern) => glob(pattern, { acrossFolders: true })(subject))
  );
  return chosen < 0 ? succeeding(scope) : succeeding(...endsOf(items[chosen]));
}

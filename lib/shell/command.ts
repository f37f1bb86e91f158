// One simple command: its assignments, words and redirects.
import type { Assignment, Command, HereDoc, Redirection } from "unbash";
import { distinct, type Flow, succeeding } from "./flow.ts";
import { emptyStream, type Frame, inOwnProcess, noJumps, type Site, skipsDeadBranches } from "./frame.ts";
import { UNKNOWN } from "./markers.ts";
import { bindingOf, bound, type Call, type Scope, valuesOf, withBinding } from "./scope.ts";
import { type Expansion, fieldsOf, quotedText, wordText } from "./words.ts";

/** The program under which a function that starts copies of itself is noted. */
export const FORK_BOMB = "fork bomb";

/** What words need to be expanded in a state. */
export function expansionIn(scope: Scope, frame: Frame): Expansion {
  const { walk, asFile } = frame.shell;
  return {
    scope,
    asFile,
    globbed: new Map(),
    defaults: new Map(),
    file: frame.source?.file,
    output(script) {
      const stdout = emptyStream();
      inOwnProcess(
        { ...frame, stdout, shown: false, pipeStart: undefined },
        (frame) => walk(script, scope, frame),
      );
      return stdout.text;
    },
  };
}

/** Follows a simple command. */
export function walkCommand(node: Command, outer: Scope, frame: Frame): Flow {
  const start = frame.shell.calls.length;
  const expansion = expansionIn(outer, { ...frame, capturedBy: node.name?.value });
  const words = [...node.name ? [node.name] : [], ...node.args];
  const argv = words.flatMap((word) => (word.type === "Word" ? fieldsOf(word, expansion) : []));
  const scope = [...expansion.defaults].reduce((next, [name, value]) => bound(next, name, [value]), outer);
  // Only `export`, `local` and their kin have assignments among their arguments.
  const assignments = [...node.prefix, ...node.args].filter((word) => word.type === "Assignment");
  const own = assignments.reduce(
    (next, assignment) => assign(assignment, { ...expansion, scope: next }),
    scope,
  );
  if (expansion.aborted) return succeeding();

  const globbed = frame.globbed
    ? { get: (arg: string) => expansion.globbed.get(arg) ?? frame.globbed!.get(arg) }
    : expansion.globbed;
  const span = words.length > 0 && { pos: words[0].pos, end: words.at(-1)!.end };
  const text = span && frame.original ? frame.original(span) : words.map((word) => word.text).join(" ");
  const lasting = argv.length === 0 || /^(export|local|declare|typeset|readonly)$/.test(argv[0]);
  const before = node.redirects.length > 0 ? frame.shell.calls.slice(start) : [];
  return withRedirects(node.redirects, { scope, frame, text, before }, (frame) => {
    // `$(<file)` prints the file.
    if (words.length === 0 && node.redirects.some(({ operator }) => operator === "<")) {
      frame.stdout.text += frame.stdin.text;
    }
    const site = { scope: own, frame, text, globbed };
    if (lasting) {
      if (argv.length > 0) frame.shell.call(argv, site);
      return succeeding(own);
    }
    const flow = frame.process.functions.has(argv[0])
      ? callFunction(argv, site)
      : frame.shell.call(argv, site);
    const restored = (scopes: readonly Scope[]) => scopes.map((after) => (after === own ? scope : after));
    return own === scope ? flow : { ...flow, ok: restored(flow.ok), failed: restored(flow.failed) };
  });
}

function assign({ name, value, append, index }: Assignment, expansion: Expansion): Scope {
  const old = append || index ? valuesOf(expansion.scope, name) : [];
  if (value.type === "ArrayValue") {
    return bound(expansion.scope, name, [
      ...old,
      ...value.elements.flatMap((word) => fieldsOf(word, expansion)),
    ]);
  }
  const text = wordText(value, expansion);
  return bound(expansion.scope, name, index ? [...old, text] : [(old[0] ?? "") + text]);
}

function callFunction([name, ...args]: readonly string[], site: Site): Flow {
  const { scope, frame } = site;
  if (frame.inside.includes(name)) {
    const ownName = frame.concurrent ? FORK_BOMB : name;
    return frame.shell.call([ownName, ...args], site);
  }
  const { body, source = frame.source } = frame.process.functions.get(name)!;
  const returns = noJumps();
  const inner = { ...frame, inside: [...frame.inside, name], concurrent: false, source, returns };
  const ended = frame.shell.walk(body, bound(scope, "@", args), inner);
  const { values = [], choices } = bindingOf(scope, "@") ?? {};
  const withOwnArguments = (scopes: readonly Scope[]) =>
    distinct(scopes).map((after) => withBinding(after, { name: "@", values, choices }));
  const ok = withOwnArguments([...ended.ok, ...returns.ok]);
  const failed = withOwnArguments([...ended.failed, ...returns.failed]);
  if (!skipsDeadBranches(inner)) return ok.length + failed.length > 0 ? { ok, failed } : succeeding(scope);
  return { ok, failed, certain: ended.certain && returns.ok.length + returns.failed.length === 0 };
}

function hereDocText({ body: { parts, text }, delimiter }: HereDoc, expansion: Expansion): string {
  if (delimiter?.quoted) return text;
  return parts ? quotedText(parts, expansion) : text.replace(/\\([$`\\])/g, "$1");
}

/** Follows `body` with its input and output redirected. */
export function withRedirects(
  redirects: readonly Redirection[],
  { scope, frame, text, before = [] }: Site & { before?: readonly Call[] },
  body: (frame: Frame) => Flow,
): Flow {
  if (redirects.length === 0) return body(frame);
  const { calls, call } = frame.shell;
  const expansion = expansionIn(scope, frame);
  const outputs: { operator: string; path: string; text: string; isStdout: boolean }[] = [];
  const start = frame.pipeStart ?? calls.length;
  let { stdin, stdout, shown } = frame;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      stdin = { text: hereDocText(redirect, expansion), typed: true };
    } else if (redirect.type === "HereString") {
      stdin = { text: `${redirect.target ? wordText(redirect.target, expansion) : ""}\n`, typed: true };
    } else if (redirect.target) {
      const [path] = fieldsOf(redirect.target, expansion);
      const { operator, descriptor } = redirect;
      const typed = `${text} ${operator} ${frame.original?.(redirect.target) ?? redirect.target.text}`.trim();
      const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
      if (isStdout && operator.includes(">")) {
        stdout = emptyStream();
        shown = (operator === ">&" && path === "2") || /^\/dev\/(stderr|tty)$/.test(path) ||
          (shown && /^(1|\/dev\/stdout)$/.test(path));
      }
      if (!path || (operator.endsWith("&") && /^(\d+-?|-)$/.test(path))) continue;
      if (operator[0] !== "<") {
        outputs.push({ operator: operator.endsWith(">>") ? ">>" : ">", path, text: typed, isStdout });
      } else {
        stdin = emptyStream();
        const site = { scope, frame: { ...frame, stdout: stdin, shown: false }, text: typed };
        call(["<", path, text], site, { during: [], before: [] });
      }
    }
  }
  const flow = body({ ...frame, stdin, stdout, shown });
  const during = calls.slice(start);
  for (const { operator, path, text, isStdout } of outputs) {
    const content = isStdout ? stdout : { text: UNKNOWN, typed: false };
    const written = { ...frame, stdin: content, stdout: emptyStream(), shown: false };
    call([operator, path], { scope, frame: written, text }, { during, before });
  }
  return flow;
}

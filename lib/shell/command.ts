// One simple command: its assignments, words and redirects.
import type { Assignment, Command, Redirection } from "unbash";
import { type Flow, succeeding } from "./builtins.ts";
import type { Frame, Site } from "./frame.ts";
import { UNKNOWN } from "./markers.ts";
import { bound, type Call, type Scope, valuesOf } from "./scope.ts";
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
    output(script) {
      const stdout: string[] = [];
      walk(script, scope, { ...frame, stdout, pipeStart: undefined });
      return stdout.join("");
    },
  };
}

/** Follows a simple command. */
export function walkCommand(node: Command, scope: Scope, frame: Frame): Flow {
  const start = frame.shell.calls.length;
  const expansion = expansionIn(scope, { ...frame, capturedBy: node.name?.value });
  const words = [...node.name ? [node.name] : [], ...node.args];
  const argv = words.flatMap((word) => (word.type === "Word" ? fieldsOf(word, expansion) : []));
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
  const text = words.map((word) => word.text).join(" ");
  const lasting = argv.length === 0 || /^(export|local|declare|typeset|readonly)$/.test(argv[0]);
  const before = node.redirects.length > 0 ? frame.shell.calls.slice(start) : [];
  return withRedirects(node.redirects, { scope, frame, text, before }, (frame) => {
    // `$(<file)` prints the file.
    if (words.length === 0 && node.redirects.some(({ operator }) => operator === "<")) {
      frame.stdout.push(frame.stdin);
    }
    const site = { scope: own, frame, text, globbed };
    if (lasting) {
      if (argv.length > 0) frame.shell.call(argv, site);
      return succeeding(own);
    }
    const flow = frame.shell.functions.has(argv[0]) ? callFunction(argv, site) : frame.shell.call(argv, site);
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
  const inner = { ...frame, inside: [...frame.inside, name], concurrent: false };
  const { ok, failed } = frame.shell.walk(frame.shell.functions.get(name)!, bound(scope, "@", args), inner);
  const returned = (scopes: readonly Scope[]) =>
    scopes.map((after) => bound(after, "@", valuesOf(scope, "@")));
  return ok.length + failed.length > 0 ? { ok: returned(ok), failed: returned(failed) } : succeeding(scope);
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
  let { stdin, stdout } = frame;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      if (redirect.delimiter?.quoted) stdin = text;
      else stdin = parts ? quotedText(parts, expansion) : text.replace(/\\([$`\\])/g, "$1");
    } else if (redirect.type === "HereString") {
      stdin = `${redirect.target ? wordText(redirect.target, expansion) : ""}\n`;
    } else if (redirect.target) {
      const [path] = fieldsOf(redirect.target, expansion);
      const { operator, descriptor } = redirect;
      const typed = `${text} ${operator} ${redirect.target.text}`.trim();
      const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
      if (isStdout && operator.includes(">")) stdout = [];
      if (!path || (operator.endsWith("&") && /^(\d+-?|-)$/.test(path))) continue;
      if (operator[0] !== "<") {
        outputs.push({ operator: operator.endsWith(">>") ? ">>" : ">", path, text: typed, isStdout });
      } else {
        const content: string[] = [];
        const site = { scope, frame: { ...frame, stdout: content }, text: typed };
        call(["<", path, text], site, { during: [], before: [] });
        stdin = content.join("");
      }
    }
  }
  const flow = body({ ...frame, stdin, stdout });
  const during = calls.slice(start);
  for (const { operator, path, text, isStdout } of outputs) {
    const written = { ...frame, stdin: isStdout ? stdout.join("") : UNKNOWN, stdout: [] };
    call([operator, path], { scope, frame: written, text }, { during, before });
  }
  return flow;
}

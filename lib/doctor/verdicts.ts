// Hooks that run, and whose verdict never reaches Claude or misses what it is meant for.
import { type Call, lineOf } from "../shell/scope.ts";
import type { HookCheck, HookCode, HookFault, OtherHook } from "./script.ts";
import { isCheck } from "./tool_calls.ts";

/** Any of the ways in which a verdict reaches Claude. Exiting 2 for a missing tool is not one. */
const DELIVERS =
  /^(?!.*(command -v|which )).*(\b(exit|return)\w*\s*[( ]\s*2\b|^\s*\w+ *= *2\b|\b\w+=2\b|\? *2 *:|["'\s{][a-z]*[dD]ecision\\?["']?\s*:|additionalContext|systemMessage|["']continue["'])/m;

const EXITS_ONE = /\b(exit|SystemExit)[ (]\s*(1\b|f?["'])|\breturn 1\b(?=[^]*exit\(main)/g;
const BRANCH_START = /^(?=\s*(?:if|elif|case|except|\} catch)\b)|\bfi\b/m;

/** Whether a verdict may reach Claude: from this code, or from a script that it runs and that was not read. */
function mayDeliver({ code, handler }: OtherHook): boolean {
  const runsAnotherScript = ({ program, file, args }: Call) =>
    program === "source" || program === "."
      ? !/activate|\.env/.test(args[0])
      : /\.(sh|py|[cm]?js)$/.test(file);
  return handler.entry.onFailure === "block" ||
    code.some(({ script, calls, text }) => DELIVERS.test(text) || (script && calls.some(runsAnotherScript)));
}

export const guardExitsOne: HookCheck = (hook) => {
  if (!/^(PreToolUse|UserPromptSubmit)$/.test(hook.handler.event) || mayDeliver(hook)) return [];
  return hook.code.flatMap((code) => {
    const exit = [...code.text.matchAll(EXITS_ONE)].find(({ index }) => isRefusal(code.text, index));
    const message = "This guard refuses with exit 1, which does not block: the command runs anyway.";
    const fix = "Use exit 2 with the reason on stderr, or Tenter's bash-guard.";
    return exit ? { id: "guard-exits-1", message, fix, at: { code, offset: exit.index } } : [];
  });
};

/** Exit 1 is also how a script gives up on a missing tool or a bad event. A refusal follows a test of the input. */
function isRefusal(text: string, exitOffset: number): boolean {
  const before = text.slice(0, exitOffset).split(BRANCH_START).at(-1)!.slice(-400);
  const branch = before + text.slice(exitOffset).split("\n")[0];
  const saysSo = /block|den(y|ied)|danger|refus|forbid|not allowed|protect/i.test(branch);
  const testsInput = /\b(grep|case)\b|=~|== *["*]|["'] in \w|\.(test|search|match|includes|startswith)\(/i
    .test(branch);
  const looksForTool = /command -v|which |not (found|installed)/i.test(branch);
  const isInFunction = /^\s*(\w+)\(\) *\{[^}]*$/m.test(before);
  return saysSo || (testsInput && !looksForTool) || (isInFunction && /\b(grep|case)\b|=~/.test(text));
}

/** The hooks of Tenter's that run checks at each event. */
const CHECKING_HOOKS: Readonly<Record<string, string>> = {
  PreToolUse: "commit-gate",
  PostToolUse: "ruff-fix-report, format and stop-gate",
  Stop: "stop-gate",
};

export const unseenLinter: HookCheck = (hook) => {
  const { event } = hook.handler;
  const has = (pattern: RegExp) => hook.code.some(({ text }) => pattern.test(text));
  // Exit 2 delivers stderr, and linters print to stdout. Before a call, exit 2 at least stops it.
  const exitsTwoWithNoText = event !== "PreToolUse" && has(/\|\| *exit 2\b/) &&
    !has(/&2|stderr|[dD]ecision|additionalContext/);
  if (!CHECKING_HOOKS[event] || (mayDeliver(hook) && !exitsTwoWithNoText)) return [];
  return hook.code.flatMap((code) => {
    const call = code.calls.find((call) => isCheck(call) && !isMeantToBeSilent(call, code));
    if (!call) return [];
    const isBehindXargs = [call.parent, call.parent?.parent].some((parent) => parent?.program === "xargs");
    const exit = isBehindXargs ? "xargs turns its exit 1 into 123" : "it reports with exit 1";
    const why = exitsTwoWithNoText ? "it prints to stdout" : exit;
    return {
      id: "unseen-linter",
      message:
        `Claude never sees what ${call.program} finds: ${why}, and only exit 2 with stderr reaches the model.`,
      fix: `Write ${call.text} >&2 || exit 2, or use Tenter's ${CHECKING_HOOKS[event]}.`,
      at: { code, offset: Math.max(0, code.text.indexOf(call.text)) },
    };
  });
};

/** A fixer, a status that is thrown away, and a report that goes to a file. */
function isMeantToBeSilent(call: Call, { text }: HookCode): boolean {
  const after = text.slice(text.indexOf(call.text) + call.text.length);
  const [restOfLine] = after.split("\n");
  const onlyFixes = / --(fix|write)\b/.test(lineOf(call)) && /\bexit 0\s*$/m.test(after);
  return onlyFixes || /\|\| *(true|:|exit 0)|; *true|&\s*$|(?<!2)>>? *(?!&)|\btee\b/.test(restOfLine);
}

const SPACE = String.raw`(?:\\? |\\+s|\[\[:space:\]\])[+*]?`;

/** An anchored regular expression, a shell pattern with no star in front, and the prefix tests of other languages. */
const COMMIT_PREFIX = new RegExp(
  [
    String.raw`((?<![(|[])\^(${SPACE})?["']?|re\.match\(r?["'])git${SPACE}\(?commit`,
    String.raw`(?<==|\bin|;;|^)\s*["']?git\\? commit["' ]*\*`,
    String
      .raw`[sS]tarts[wW]ith\(+\s*["']git commit|:0:10\}"? *!?==? *["']git commit|\[:2\] *[!=]= *\[["']git["'], *["']commit`,
  ].join("|"),
  "m",
);

const COMMIT_ANYWHERE = /\*["' &;]*git\\? commit/;

export const commitPrefix: HookCheck = ({ code, handler: { event, entry } }) => {
  if (event !== "PreToolUse") return [];
  const faults = code.flatMap((code): HookFault[] => {
    const test = COMMIT_PREFIX.exec(code.text);
    if (!test || COMMIT_ANYWHERE.test(code.text)) return [];
    return [{
      id: "commit-prefix",
      message:
        "This tests for the prefix git commit, so it misses git add -A && git commit and git -C . commit.",
      fix: "Use Tenter's commit-gate, which parses the command.",
      at: { code, offset: test.index + test[0].search(/\S/) },
    }];
  });
  if (!/^Bash\(git commit/.test(String(entry.if))) return faults;
  const message = 'This "if" skips git -C . commit and bash -c "git commit".';
  return [...faults, { level: "info", id: "commit-prefix", message, fix: '"if": "Bash(*commit*)"' }];
};

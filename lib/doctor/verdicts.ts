// Hooks that run, and whose verdict is empty or never reaches Claude.
import { lineOf } from "../shell/scope.ts";
import { type Fault, type Reading, type Recipe } from "./script.ts";

const INVENTED = String
  .raw`CLAUDE_(?:FILE_?(?:PATHS?|NAME)?|TOOL_\w+|(?:BASH_)?COMMAND|(?:USER_)?PROMPT|NOTIFICATION|(?:EDITED|MODIFIED|CHANGED)_FILES?)|TOOL_(?:INPUT|OUTPUT)\w*`;
const READS_STDIN =
  /\$\( *(cat( -| \/dev\/stdin)?|jq [^<$]*|< *\/dev\/stdin)( 2>\S+)?( \|\|[^)]*)? *\)|^\s*(jq [^<$]*$|read )|stdin|readFileSync\(0/m;

/** Any of the ways in which a verdict reaches Claude. Exiting 2 for a missing tool is not one. */
const DELIVERS =
  /^(?!.*(command -v|which )).*(\b(exit|return)\w*\s*[( ]\s*2\b|^\s*\w+ *= *2\b|\b\w+=2\b|\? *2 *:|["'\s{][a-z]*[dD]ecision\\?["']?\s*:|additionalContext|systemMessage|["']continue["'])/m;

const EXITS_ONE = /\b(exit|SystemExit)[ (]\s*(1\b|f?["'])|\breturn 1\b(?=[^]*exit\(main)/g;
const BRANCH_START = /^(?=\s*(?:if|elif|case|except|\} catch)\b)|\bfi\b/m;

const LINTER =
  /^(ruff( -\S+)* check|flake8|pylint|mypy|pyright|eslint|biome (check|lint|ci)|tsc|shellcheck|pytest|golangci-lint|cargo clippy|(npm|pnpm|yarn|make)( run)? (lint|test|typecheck)|(black|prettier|ruff format).* --check)\b(?!:fix|.* --(fix-only|exit-zero|version|select[ =]I\b))/;

/** Whether a verdict may reach Claude, here or in code that this hands over to and that was not read. */
function mayDeliver({ code, registered }: Reading): boolean {
  const delegates = code.some(({ script, calls }) =>
    script &&
    calls.some(({ program, file, args }) =>
      /^(source|\.)$/.test(program) ? !/activate|\.env/.test(args[0]) : /\.(sh|py|[cm]?js)$/.test(file)
    )
  );
  return registered.handler.onFailure === "block" || delegates ||
    code.some(({ text }) => DELIVERS.test(text));
}

export const inventedVariables: Recipe = ({ code, registered }) =>
  code.flatMap((own) => {
    const use = String
      .raw`(?:\$\{?|\benv\.|printenv |\{ (?=\w+ \} = process)|(?:environ|getenv|env)(?:\.get)?[([]\s*["'])(${INVENTED})\b(:?-\$)?`;
    const isSet = (name: string) =>
      JSON.stringify(registered.file.data.env ?? {}).includes(name) ||
      code.some(({ text }) =>
        new RegExp(String.raw`\b${name}=(?!"?\$\{?${name})|\b(read( -\w+)*|for) ${name}\b`).test(text)
      );
    const found = [...own.text.matchAll(new RegExp(use, "g"))].find(([, name, fallback]) =>
      !fallback && !isSet(name)
    );
    // A script that reads the event too only tries the variable as a fallback.
    if (!found || (own.script && READS_STDIN.test(own.text))) return [];
    const name = found[1];
    const fixer = own.calls.find((call) =>
      /^(ruff|eslint|biome)\b.*(--fix|--write|format)/.test(lineOf(call)) &&
      new RegExp(`[^"]\\$\\{?${name}`).test(call.text)
    );
    const effect = fixer
      ? `so ${fixer.program} gets no path and rewrites the whole project`
      : "so the hook does nothing with it";
    const [field, hook] = registered.event === "PostToolUse"
      ? ["file_path", "format or ruff-fix-report"]
      : ["command", "bash-guard"];
    const fix = `Read the event from stdin, as in jq -r .tool_input.${field}, or use Tenter's ${hook}.`;
    return {
      id: "unset-variable",
      message: `${name} does not exist and is always empty, ${effect}.`,
      fix,
      at: { code: own, offset: found.index },
    };
  });

export const guardExitsOne: Recipe = (reading) => {
  if (!/^(PreToolUse|UserPromptSubmit)$/.test(reading.registered.event) || mayDeliver(reading)) return [];
  return reading.code.flatMap((code) => {
    // Exit 1 is also how a script gives up on a missing tool or a bad event. A guard's follows a test of the input.
    const exits = [...code.text.matchAll(EXITS_ONE)];
    const exit = exits.find(({ index }) => {
      const lead = code.text.slice(0, index).split(BRANCH_START).at(-1)!.slice(-400);
      const around = lead + code.text.slice(index).split("\n")[0];
      const refuses = /block|den(y|ied)|danger|refus|forbid|not allowed|protect/i.test(around);
      const tests = /\b(grep|case)\b|=~|== *["*]|["'] in \w|\.(test|search|match|includes|startswith)\(/i
        .test(around);
      const isHelper = /^\s*(\w+)\(\) *\{[^}]*$/m.test(lead) && /\b(grep|case)\b|=~/.test(code.text);
      return refuses || isHelper || (tests && !/command -v|which |not (found|installed)/i.test(around));
    });
    const message = "This guard refuses with exit 1, which does not block: the command runs anyway.";
    const fix = "Use exit 2 with the reason on stderr, or Tenter's bash-guard.";
    return exit ? { id: "guard-exits-1", message, fix, at: { code, offset: exit.index } } : [];
  });
};

export const unseenLinter: Recipe = (reading) => {
  const hook = {
    PreToolUse: "commit-gate",
    PostToolUse: "ruff-fix-report, format and stop-gate",
    Stop: "stop-gate",
  }[reading.registered.event];
  // Exit 2 delivers stderr, and linters print to stdout.
  const mute = hook !== "commit-gate" &&
    !reading.code.some(({ text }) => /&2|stderr|[dD]ecision|additionalContext/.test(text));
  const delivers = mayDeliver(reading);
  if (!hook || (delivers && !(mute && reading.code.some(({ text }) => /\|\| *exit 2\b/.test(text))))) {
    return [];
  }
  return reading.code.flatMap((code) => {
    const call = code.calls.find((call) => {
      const after = code.text.slice(code.text.indexOf(call.text) + call.text.length);
      const [rest] = after.split("\n");
      // A status that is thrown away, a fixer, and a report that goes to a file are meant to be silent.
      const fixes = / --(fix|write)\b/.test(lineOf(call)) && /\bexit 0\s*$/m.test(after);
      return LINTER.test(lineOf(call)) && !fixes &&
        !/\|\| *(true|:|exit 0)|; *true|&\s*$|(?<!2)>>? *(?!&)|\btee\b/.test(rest);
    });
    if (!call) return [];
    const byXargs = [call.parent, call.parent?.parent].some((parent) => parent?.program === "xargs");
    const exit = byXargs ? "xargs turns its exit 1 into 123" : "it reports with exit 1";
    const status = delivers ? "it prints to stdout" : exit;
    return {
      id: "unseen-linter",
      message:
        `Claude never sees what ${call.program} finds: ${status}, and only exit 2 with stderr reaches the model.`,
      fix: `Write ${call.text} >&2 || exit 2, or use Tenter's ${hook}.`,
      at: { code, offset: Math.max(0, code.text.indexOf(call.text)) },
    };
  });
};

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

export const commitPrefix: Recipe = ({ code, registered: { event, handler } }) => {
  if (event !== "PreToolUse") return [];
  const faults: Fault[] = code.flatMap((code) => {
    const test = /\*["' &;]*git\\? commit/.test(code.text) ? null : COMMIT_PREFIX.exec(code.text);
    const message =
      "This tests for the prefix git commit, so it misses git add -A && git commit and git -C . commit.";
    const fix = "Use Tenter's commit-gate, which parses the command.";
    return test
      ? { id: "commit-prefix", message, fix, at: { code, offset: test.index + test[0].search(/\S/) } }
      : [];
  });
  if (!/^Bash\(git commit/.test(`${handler.if}`)) return faults;
  const message = 'This "if" skips git -C . commit and bash -c "git commit".';
  return [...faults, { level: "info", id: "commit-prefix", message, fix: '"if": "Bash(*commit*)"' }];
};

// Hook recipes that circulate and do not work. Each is one function from a hook's reading to what is wrong.
import type { Call } from "../shell/scope.ts";
import { stat } from "../system/files.ts";
import { PLATFORM } from "../system/paths.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import type { Code, Reading } from "./script.ts";
import { matchesTool } from "./structure.ts";

/** `at` is where in a script the fault lies. */
type Fault = Pick<Diagnosis, "id" | "message" | "fix"> & {
  readonly level?: "info";
  readonly at?: { code: Code; offset: number };
};

/** `ours` names the Tenter hooks that are registered. */
type Recipe = (reading: Reading, ours: readonly string[]) => Fault[];

const INVENTED = String
  .raw`CLAUDE_(?:FILE_?(?:PATHS?|NAME)?|TOOL_\w+|(?:BASH_)?COMMAND|(?:USER_)?PROMPT|NOTIFICATION|(?:EDITED|MODIFIED|CHANGED)_FILES?)|TOOL_(?:INPUT|OUTPUT)\w*`;
const READS_STDIN = /\$\( *(cat|jq|<)[^|)]*\)|^\s*(jq|read) |stdin|readFileSync\(0/m;
/** Any of the ways in which a hook's verdict reaches Claude. */
const DELIVERS =
  /\bexit\w*\s*[(= ]\s*2\b|\breturn 2\b|[dD]ecision|additionalContext|systemMessage|["']continue["']/;
const LINTER =
  /^(ruff check|flake8|pylint|mypy|pyright|eslint|biome (check|lint|ci)|tsc|shellcheck|pytest|golangci-lint|(npm|pnpm|yarn)( run)? (lint|test|typecheck)|(black|prettier|ruff format).* --check)\b/;

const lineOf = ({ program, args }: Call) => [program, ...args].join(" ");
const delivers = ({ code }: Reading) => code.some(({ text }) => DELIVERS.test(text));

/** Whether a script hands over to code that was not read, which may be what delivers. */
const delegates = ({ code }: Reading) =>
  code.some(({ script, calls }) =>
    script &&
    calls.some(({ program, file }) => /^(source|\.)$/.test(program) || /\.(sh|py|[cm]?js)$/.test(file))
  );

const inventedVariables: Recipe = ({ code }) =>
  code.flatMap((own) => {
    const uses = own.text.matchAll(
      new RegExp(
        String.raw`(?:\$\{?|\benv\.|(?:environ|getenv|env)(?:\.get)?[([]["'])(${INVENTED})\b(:?-\$)?`,
        "g",
      ),
    );
    const isSet = (name: string) =>
      code.some(({ text }) => new RegExp(String.raw`\b${name}=|\b(read|for)\b.*\b${name}\b`).test(text));
    const use = [...uses].find(([, name, fallback]) => !fallback && !isSet(name));
    // A script that reads the event too only tries the variable as a fallback.
    if (!use || (own.script && READS_STDIN.test(own.text))) return [];
    const fixer = own.calls.find((call) =>
      /^(ruff|black|eslint|biome)\b.*(--fix|--write|format)/.test(lineOf(call)) && call.text.includes(use[1])
    );
    const effect = fixer && !fixer.text.includes('"$')
      ? `so ${fixer.program} gets no path and rewrites the whole project`
      : "so the hook does nothing with it";
    const field = /COMMAND/.test(use[1])
      ? ".tool_input.command"
      : /FILE|PATH/.test(use[1])
      ? ".tool_input.file_path"
      : ".tool_input";
    const fix = `Read the event from stdin, as in jq -r ${field}, or use Tenter's ${
      /COMMAND/.test(use[1]) ? "bash-guard" : "ruff-fix-report and format"
    }.`;
    return {
      id: "unset-variable",
      message: `${use[1]} does not exist and is always empty, ${effect}.`,
      fix,
      at: { code: own, offset: use.index },
    };
  });

const guardExitsOne: Recipe = (reading) => {
  const { event, handler } = reading.registered;
  if (!/^(PreToolUse|UserPromptSubmit)$/.test(event) || handler.onFailure === "block" || delivers(reading)) {
    return [];
  }
  return reading.code.flatMap((code) => {
    // Exit 1 is also how a script gives up when a tool is missing. A guard's follows a test of the input.
    const exit = [...code.text.matchAll(/\bexit[ (]\s*1\b/g)].find(({ index }) => {
      const lead = code.text.slice(0, index).split(/^(?=\s*(?:if|elif|case)\b)|\bfi\b/m).at(-1)!.slice(-400);
      const refuses = /block|den(y|ied)|danger|refus|forbid|not allowed|protect/i.test(lead);
      return refuses ||
        (/\b(grep|case)\b|=~|== *["*]|\.(test|search|match)\(/.test(lead) &&
          !/command -v|which |not found|install/i.test(lead));
    });
    const message = "This guard refuses with exit 1, which does not block: the command runs anyway.";
    return exit
      ? {
        id: "guard-exits-1",
        message,
        fix: "Use exit 2 with the reason on stderr, or Tenter's bash-guard.",
        at: { code, offset: exit.index },
      }
      : [];
  });
};

const unseenLinter: Recipe = (reading) => {
  const { event, handler } = reading.registered;
  if (
    !/^(P(re|ost)ToolUse|Stop)$/.test(event) || handler.onFailure === "block" || delivers(reading) ||
    delegates(reading)
  ) return [];
  return reading.code.flatMap((code) => {
    const call = code.calls.find((call) => {
      const after = code.text.slice(code.text.indexOf(call.text) + call.text.length);
      const [rest] = after.split("\n");
      // A fixer whose status is thrown away, and a report that goes to a file, are meant to be silent.
      const discarded = /\|\| *(true|:|exit 0)|; *(true|exit 0)|&\s*$/.test(rest) ||
        /^\s*exit 0\s*$/m.test(after);
      const deliberate = (/ --(fix|write)\b/.test(lineOf(call)) && discarded) ||
        /(?<!2)>>? *(?!&)|\btee\b/.test(rest);
      return LINTER.test(lineOf(call)) && !deliberate;
    });
    if (!call) return [];
    const byXargs = [call.parent, call.parent?.parent].some((parent) => parent?.program === "xargs");
    const status = byXargs ? "xargs turns its failure into exit 123" : "its failure is exit 1";
    const replacement = event === "PostToolUse"
      ? (call.program === "ruff" ? "ruff-fix-report" : "format and stop-gate")
      : event === "Stop"
      ? "stop-gate"
      : "commit-gate";
    return {
      id: "unseen-linter",
      message:
        `Claude never sees what ${call.program} finds: ${status}, and only exit 2 with stderr reaches the model.`,
      fix: `End the line with >&2 || exit 2, or use Tenter's ${replacement}.`,
      at: { code, offset: Math.max(0, code.text.indexOf(call.text)) },
    };
  });
};

const commitPrefix: Recipe = ({ code, registered: { event, handler } }) => {
  if (event !== "PreToolUse") return [];
  const prefix =
    /(?<![(|[])\^(\\+s\*|\[\[:space:\]\]\*| \*)?["']?git(\\? |\\+s[+*]?|\[\[:space:\]\][+*]?| \+)+commit|(?<![*"'\w ]|\* ?)\s*["']?git\\? commit["' ]*\*|[sS]tarts[wW]ith\(\s*["']git commit/;
  const fix = "Use Tenter's commit-gate, which parses the command.";
  const faults: Fault[] = code.flatMap((code) => {
    const test = prefix.exec(
      code.text.replace(/(==?|\bin|;;) +(?=["']?git)/g, (match) => "=".repeat(match.length)),
    );
    const message =
      "This tests for the prefix git commit, so it misses git add -A && git commit and git -C . commit.";
    return test
      ? { id: "commit-prefix", message, fix, at: { code, offset: test.index + test[0].search(/\S/) } }
      : [];
  });
  const narrow = /^Bash\(git commit/.test(`${handler.if}`);
  const message = 'This "if" skips git -C . commit and bash -c "git commit".';
  return narrow
    ? [...faults, { level: "info", id: "commit-prefix", message, fix: '"if": "Bash(*commit*)"' }]
    : faults;
};

const paths: Recipe = ({ command, scripts, splits, registered: { event, handler } }) => {
  const literal = Array.isArray(handler.args) &&
    [command, ...handler.args].find((arg) => /^(~\/|\$\{?HOME\b|\$CLAUDE_PROJECT_DIR)/.test(`${arg}`));
  if (literal) {
    const message =
      `With "args" there is no shell, so ${literal} stays as it is written and the hook fails open.`;
    return [{
      id: "literal-path",
      message,
      fix: "Use an absolute path, or ${CLAUDE_PROJECT_DIR} with braces.",
    }];
  }
  const quoted = JSON.stringify(command.replace(/(?<!")\$\{?CLAUDE_PROJECT_DIR\}?/g, '"$&"'));
  const message = "CLAUDE_PROJECT_DIR is unquoted, so the hook fails open in a path with a space.";
  const faults: Fault[] = splits ? [{ id: "unquoted-path", message, fix: `"command": ${quoted}` }] : [];
  for (const { typed, path, relative, direct, text } of scripts) {
    const info = stat(path);
    const optional = /\[\[? +!? *-[efxr] |\btest +-[efxr] |command -v|\|\|/.test(command);
    if (relative && !/^(SessionStart|Setup)$/.test(event)) {
      const rooted = `${handler.args ? "${CLAUDE_PROJECT_DIR}" : '"$CLAUDE_PROJECT_DIR"'}/${
        typed.replace(/^\.\//, "")
      }`;
      const fix = handler.args
        ? `Write ${rooted}`
        : `"command": ${JSON.stringify(command.replace(typed, () => rooted))}`;
      faults.push({
        id: "relative-path",
        message: `${typed} is a relative path, so the hook fails open once Claude has run cd.`,
        fix,
      });
    }
    if (!info && !optional) {
      faults.push({
        id: "missing-script",
        message: `${path} does not exist, so the hook fails.`,
        fix: "Restore the script, or remove the entry.",
      });
    }
    if (!info || !direct || PLATFORM === "windows") continue;
    if ((info.mode! & 0o111) === 0) {
      faults.push({
        id: "not-executable",
        message: `${path} is not executable, so the hook fails open.`,
        fix: `chmod +x ${path}`,
      });
    }
    if (/^#!.*\r\n/.test(text ?? "")) {
      faults.push({
        id: "crlf-script",
        message: `${path} has CRLF line endings, so it does not start.`,
        fix: "Save it with LF line endings.",
      });
    }
  }
  return faults;
};

const overlaps: Recipe = ({ code, registered: { event, matcher } }, ours) => {
  const lines = code.flatMap(({ calls }) => calls.map(lineOf));
  const has = (pattern: RegExp) => lines.find((line) => pattern.test(line))?.split(" ")[0];
  const afterEdit = event === "PostToolUse" && ["Edit", "Write"].some((tool) => matchesTool(matcher, tool));
  const twins = [
    [afterEdit && has(/^ruff (format|check)/), ours.find((name) => name.startsWith("ruff-"))],
    [afterEdit && has(/^(black|prettier|biome)\b/), "format"],
    [
      /^(Notification|Stop)$/.test(event) &&
      has(/^(notify-send|terminal-notifier|osascript.*display notification)/),
      "notify",
    ],
  ] as const;
  return twins.flatMap(([program, hook]) => {
    if (!program || !hook || !ours.includes(hook)) return [];
    const effect = hook === "notify"
      ? "so each alert comes twice"
      : "and the two run in parallel and race on the same file";
    return {
      id: "duplicate",
      message: `This runs ${program}, which duplicates Tenter's ${hook}, ${effect}.`,
      fix: `Remove this entry, or run tenter install --without ${hook}.`,
    };
  });
};

const RECIPES: readonly Recipe[] = [
  inventedVariables,
  guardExitsOne,
  unseenLinter,
  commitPrefix,
  paths,
  overlaps,
];

/** What is wrong with someone else's hook. */
export function auditHandler(reading: Reading, ours: readonly string[]): Diagnosis[] {
  const entry = placeIn(reading.registered.file, reading.registered.at);
  return RECIPES.flatMap((recipe) => recipe(reading, ours)).map(({ at, ...fault }) => {
    const line = at && at.code.text.slice(0, at.offset).split("\n").length;
    const where = at?.code.script
      ? { file: at.code.script.path, place: `line ${line}, run by ${entry.place} in ${entry.file}` }
      : entry;
    return { level: "problem", ...where, ...fault };
  });
}

// Programs that run a command for each of many paths or lines.
import { UNKNOWN } from "../../shell/markers.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { quoted } from "../../system/text.ts";
import type { Control, Effect, Program, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { ACTION, selectionWord } from "../selection.ts";
import { deletes, prints, writes } from "./build.ts";

/** The word for what `tests` select below each of `roots`. */
export function selected(
  call: Call,
  { roots, tests }: { roots: readonly string[]; tests: readonly string[] },
): string[] {
  return (roots.length > 0 ? roots : ["."]).map((typed) =>
    selectionWord({ typed, root: hostPath(call.scope, typed), tests })
  );
}

/** The effects of writing into a folder files whose names cannot be known: any that is there may be replaced. */
export function overwritesAllIn(call: Call, folder: string): Effect[] {
  const tests = ["-name", ".git", "-prune", "-o", "-type", "f", ACTION];
  return writes(call, selected(call, { roots: [folder], tests }), { how: "replace" });
}

const find: Program = (call) => {
  const args = call.args.filter((arg) => !/^-[HLPEx]$/.test(arg));
  const first = args.findIndex((arg) => /^(-.|[(!]$)/.test(arg));
  const roots = first < 0 ? args : args.slice(0, first);
  const tests: string[] = [];
  const actions: { at: number; argv?: string[]; name: string }[] = [];
  for (let index = roots.length; index < args.length; index++) {
    const name = args[index];
    if (/^-(exec|execdir|ok|okdir)$/.test(name)) {
      const length = args.slice(index).findIndex((arg, offset) =>
        arg === ";" || (arg === "+" && args[index + offset - 1] === "{}")
      );
      const end = length < 0 ? args.length : index + length;
      actions.push({ at: tests.push("-maybe") - 1, argv: args.slice(index + 1, end), name });
      index = end;
    } else if (/^-(delete|print0?)$/.test(name)) actions.push({ at: tests.push("-print") - 1, name });
    else tests.push(name);
  }
  if (actions.length === 0) {
    return [
      prints(...selected(call, { roots, tests: tests.length > 0 ? ["(", ...tests, ")", ACTION] : [ACTION] })),
    ];
  }

  return actions.flatMap(({ at, argv, name }): (Effect | Control)[] => {
    const matches = selected(call, {
      roots,
      tests: tests.with(at, ACTION).filter((test) => test !== "-print"),
    });
    // `-delete` takes a folder only once it is empty.
    if (!argv) {
      return name === "-delete" ? deletes(call, matches, { recursive: false }) : [prints(...matches)];
    }
    return matches.map((match) => ({ kind: "run", argv: argv.map((arg) => arg.replaceAll("{}", match)) }));
  });
};

const fd: Program = (call) => {
  const at = call.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const options = optionsOf(at < 0 ? call.args : call.args.slice(0, at), {
    valued: "e extension t type E exclude d max-depth",
  });
  const [pattern = "", ...roots] = options.operands;
  // The longest plain stretch of a regular expression is in every name that it matches.
  const plain = /[|?]/.test(pattern)
    ? ""
    : pattern.split(/\\.|\[.*?\]|.\*|[^\w-]/).reduce((a, b) => (b.length > a.length ? b : a));
  const [extension] = options.values("e extension").length === 1 ? options.values("e extension") : [];
  const tests = [
    "-mindepth",
    "1",
    "-iname",
    options.has("g glob") ? pattern : `*${plain}*${extension ? `.${extension}` : ""}`,
    ACTION,
  ];
  const matches = selected(call, { roots, tests });
  return at < 0 ? [prints(...matches)] : each(call.args.slice(at + 1), { items: matches, mark: "{}" });
};

/** Runs a command with the items where `mark` stands, or else after it. */
function each(
  argv: readonly string[],
  { items, mark }: { items: readonly string[]; mark?: string },
): Control[] {
  if (!mark || !argv.some((arg) => arg.includes(mark))) {
    return [{ kind: "run", argv: [...argv, ...items], stdin: "" }];
  }
  return items.map((item) => {
    return { kind: "run", argv: argv.map((arg) => arg.replaceAll(mark, () => item)), stdin: "" };
  });
}

const xargs: Program = (call) => {
  const options = optionsOf(call.args, {
    valued: "I J n P L d s E a arg-file delimiter max-args max-procs",
    leading: true,
  });
  const mark = options.values("I J replace")[0] ?? (options.has("i replace") ? "{}" : undefined);
  const input = options.has("a arg-file") ? UNKNOWN : call.stdin;
  const items = input.split(mark || options.has("0 null d") ? "\n" : /\s+/).filter(Boolean);
  return each(options.operands.length > 0 ? options.operands : ["echo"], { items, mark });
};

const parallel: Program = (call) => {
  const { operands } = optionsOf(call.args, { valued: "j jobs n N P a S joblog halt colsep", leading: true });
  const at = operands.indexOf(":::");
  const items = at < 0 ? call.stdin.split("\n").filter(Boolean) : operands.slice(at + 1);
  const command = (at < 0 ? operands : operands.slice(0, at)).join(" ");
  // Each item is quoted into the command, or is itself the command where there is none.
  const word = (item: string) => (command ? quoted(item) : item);
  return items.map((item) => {
    const template = /\{\S{0,3}\}/.test(command) ? command : `${command} {}`;
    return {
      kind: "script",
      text: template.replace(/\{\S{0,3}?\}/g, (mark) => (mark === "{}" ? word(item) : UNKNOWN)),
    };
  });
};

export const FIND_PROGRAMS: Programs = { "find gfind": find, "fd fdfind": fd, xargs, parallel };

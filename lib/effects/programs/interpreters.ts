// The interpreters of other languages, and where each takes its code from.
import { isKnown } from "../../shell/markers.ts";
import { type Options, optionsOf } from "../../shell/options.ts";
import { hostPath } from "../../shell/scope.ts";
import type { Control, Program, Programs } from "../effect.ts";
import type { Language } from "../inline_code.ts";
import { reads, writes } from "./build.ts";
import { effectsOfCode } from "./library_calls.ts";
import { codeIn } from "./shells.ts";

/** The program under which the code in a file on disk is noted. Its arguments are the language, the file and its own. */
export const SCRIPT_FILE = "script-file";

/** Reading a file of code for its effects is worth it up to this size. A larger one is mostly a bundle. */
const MAX_CODE_KB = 300;

interface Interpreter {
  /** Its flags that take code, and its others that take a value. */
  readonly inline: string;
  readonly valued: string;
  /** The flags with which it runs no script. */
  readonly idle: string;
  /** Its scripts on disk are followed. */
  readonly followsFiles?: boolean;
}

const INTERPRETERS: Readonly<Record<Language, Interpreter>> = {
  python: { inline: "c", valued: "W X", idle: "V version", followsFiles: true },
  javascript: {
    inline: "e p eval print",
    valued: "r require import env-file loader C conditions tsconfig project P",
    idle: "c check test v version",
    followsFiles: true,
  },
  perl: { inline: "e E", valued: "M I", idle: "v V" },
  ruby: { inline: "e", valued: "r I", idle: "version" },
  php: { inline: "r", valued: "d", idle: "v version" },
};

function optionsFor(language: Language, args: readonly string[]): Options {
  const { inline, valued } = INTERPRETERS[language];
  return optionsOf(args, { valued: `${inline} ${valued}`, leading: true });
}

/** A row for an interpreter. */
function interpreter(language: Language): Program {
  const { inline, idle, followsFiles } = INTERPRETERS[language];
  return (call, disk, scripts) => {
    // In `-pi.bak`, what follows the i is a suffix and not more flags.
    const options = optionsFor(language, call.args.map((arg) => arg.replace(/^(-[a-z\d]*i)\..*/, "$1")));
    const isInline = options.values(inline).length > 0;
    if (!isInline && options.hasExactly(idle)) return [];
    const [file, ...rest] = options.operands;
    const code = isInline
      ? { text: options.values(inline).join("\n") }
      : codeIn(call, { file, disk, scripts });
    if (code === undefined || code.source) {
      const source = followsFiles ? code?.source : undefined;
      const controls: Control[] = source
        ? [{ kind: "run", argv: [SCRIPT_FILE, language, source.file, ...rest], source }]
        : [];
      // A script may also be known by name, as manage.py and artisan are.
      if (file && isKnown(hostPath(call.scope, file))) controls.push({ kind: "run", argv: options.operands });
      return controls;
    }
    const argv = isInline ? options.operands : rest;
    const isFilter = (language === "perl" || language === "ruby") && options.has("p n");
    const inputs = isFilter ? argv : [];
    const files = options.has("i")
      ? writes(call, inputs, { how: "edit", authored: true })
      : reads(call, inputs);
    const authored = isInline || (call.stdinIsTyped && code.text === call.stdin);
    return [...files, ...effectsOfCode(call, { code: code.text, language, argv, disk, authored })];
  };
}

const python: Program = (call, disk, scripts) => {
  const { operands, has } = optionsFor("python", call.args);
  const [name, ...args] = operands;
  if (!name || !has("m") || has("c")) return interpreter("python")(call, disk, scripts);
  const module = `${name.replaceAll(".", "/")}.py`;
  const isOwn = disk.kindOf(hostPath(call.scope, module)) === "file";
  return [{ kind: "run", argv: isOwn ? [call.file, module, ...args] : operands }];
};

export const javascript: Program = (call, disk, scripts) => {
  // In `-pe` and `-p -e`, the code belongs to the e.
  const isBarePrint = (arg: string, index: number) =>
    /^(-p|--print)$/.test(arg) && /^(-e|--eval)$/.test(call.args[index + 1]);
  const args = call.args.filter((arg, index) => !isBarePrint(arg, index)).map((
    arg,
  ) => (arg === "-pe" ? "-e" : arg));
  const { operands, hasExactly } = optionsFor("javascript", args);
  if (hasExactly("run")) return [{ kind: "run", argv: ["npm", "run", ...operands] }];
  return interpreter("javascript")({ ...call, args }, disk, scripts);
};

/** The row for the code in a file on disk. */
export const scriptFile: Program = (call, disk, scripts) => {
  const [language, file, ...argv] = call.args as [Language, ...string[]];
  const code = (call.source && scripts.textOf(file)) ?? "";
  if (code.length > MAX_CODE_KB << 10) {
    return [{ kind: "unread", reason: `It is over the limit of ${MAX_CODE_KB} KB` }];
  }
  // A program that opens a file of secrets loads it, as it is meant to.
  return effectsOfCode(call, { code, language, argv, disk, file }).filter(({ kind }) => kind !== "read");
};

export const INTERPRETER_PROGRAMS: Programs = {
  "python pypy py": python,
  "node nodejs ts-node ts-node-esm esno jiti vite-node babel-node": javascript,
  tsx(call, disk, scripts) {
    return javascript({ ...call, args: call.args.slice(call.args[0] === "watch" ? 1 : 0) }, disk, scripts);
  },
  perl: interpreter("perl"),
  ruby: interpreter("ruby"),
  php: interpreter("php"),
};

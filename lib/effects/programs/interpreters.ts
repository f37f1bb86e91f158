// The interpreters of other languages, and where each takes its code from.
import { isKnown } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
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

/** A row for an interpreter. `inline` names its flags that take code. */
function interpreter(
  language: Language,
  { inline, valued = "" }: { inline: string; valued?: string },
): Program {
  return (call, disk, scripts) => {
    // In `-pi.bak`, what follows the i is a suffix and not more flags. To node, `-pe` is one flag.
    const args = call.args.map((arg) =>
      language === "javascript" ? arg.replace(/^-pe$/, "-p") : arg.replace(/^(-[a-z\d]*i)\..*/, "$1")
    ).filter((arg, index, all) =>
      language !== "javascript" || !(/^(-p|--print)$/.test(arg) && /^(-e|--eval)$/.test(all[index + 1]))
    );
    const options = optionsOf(args, { valued: `${inline} ${valued}`, leading: true });
    const given = options.values(inline);
    const [file, ...rest] = options.operands;
    if (language === "python" && options.has("m") && given.length === 0 && file) {
      const module = `${file.replaceAll(".", "/")}.py`;
      const isOwn = disk.kindOf(hostPath(call.scope, module)) === "file";
      return [{ kind: "run", argv: isOwn ? [call.file, module, ...rest] : options.operands }];
    }
    if (language === "javascript" && options.hasExactly("run")) {
      return [{ kind: "run", argv: ["npm", "run", file ?? "", ...rest] }];
    }
    if (
      given.length === 0 &&
      options.hasExactly(language === "javascript" ? "c check test v version" : "V version")
    ) return [];

    const code = given.length > 0 ? { text: given.join("\n") } : codeIn(call, { file, disk, scripts });
    if (code === undefined || code.source) {
      // A script may also be known by name, as manage.py and artisan are.
      const byName: Control[] = file && isKnown(hostPath(call.scope, file))
        ? [{ kind: "run", argv: options.operands }]
        : [];
      if (!code?.source || (language !== "python" && language !== "javascript")) return byName;
      return [
        { kind: "run", argv: [SCRIPT_FILE, language, code.source.file, ...rest], source: code.source },
        ...byName,
      ];
    }
    const argv = given.length > 0 ? options.operands : rest;
    const filters = (language === "perl" || language === "ruby") && options.has("p n");
    const inputs = filters ? argv : [];
    const files = options.has("i")
      ? writes(call, inputs, { how: "edit", authored: true })
      : reads(call, inputs);
    const authored = given.length > 0 || (call.stdinIsTyped && code.text === call.stdin);
    return [...files, ...effectsOfCode(call, { code: code.text, language, argv, disk, authored })];
  };
}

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

export const javascript = interpreter("javascript", {
  inline: "e p eval print",
  valued: "r require import env-file loader C conditions tsconfig project P",
});

export const INTERPRETER_PROGRAMS: Programs = {
  "python pypy py": interpreter("python", { inline: "c", valued: "W X" }),
  "node nodejs ts-node ts-node-esm esno jiti vite-node babel-node": javascript,
  tsx: (call, disk, scripts) =>
    javascript({ ...call, args: call.args.slice(call.args[0] === "watch" ? 1 : 0) }, disk, scripts),

  perl: interpreter("perl", { inline: "e E", valued: "M I" }),
  ruby: interpreter("ruby", { inline: "e", valued: "r I" }),
  php: interpreter("php", { inline: "r", valued: "d" }),
};

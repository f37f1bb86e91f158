// The interpreters of other languages, and where each takes its code from.
import { isKnown } from "../../shell/markers.ts";
import { hostPath } from "../../shell/scope.ts";
import type { Program, Programs } from "../effect.ts";
import type { Language } from "../inline_code.ts";
import { optionsOf } from "../../shell/options.ts";
import { reads, writes } from "./build.ts";
import { effectsOfCode } from "./library_calls.ts";
import { codeIn } from "./wrappers.ts";

/** A row for an interpreter. `inline` names its flags that take code. */
function interpreter(
  language: Language,
  { inline, valued = "" }: { inline: string; valued?: string },
): Program {
  return (call, disk) => {
    const moduleAt = language === "python"
      ? call.args.findIndex((arg) => !/^-[a-lA-Zn-z]+$/.test(arg) || arg === "-c")
      : -1;
    if (call.args[moduleAt] === "-m") return [{ kind: "run", argv: call.args.slice(moduleAt + 1) }];
    // In `-pi.bak`, what follows the i is a suffix and not more flags.
    const args = call.args.map((arg) => arg.replace(/^(-[a-z\d]*i)\..*/, "$1"));
    const options = optionsOf(args, { valued: `${inline} ${valued}`, leading: true });
    const [file, ...rest] = options.operands;
    const given = options.values(inline);
    const code = given.length > 0 ? given.join("\n") : codeIn(call, { file, disk });
    // A script that Tenter has not seen may still be known by name, as manage.py and artisan are.
    if (code === undefined) {
      return isKnown(hostPath(call.scope, file)) ? [{ kind: "run", argv: options.operands }] : [];
    }
    const argv = given.length > 0 ? options.operands : rest;
    const filters = (language === "perl" || language === "ruby") && options.has("p n");
    const inputs = filters ? argv : [];
    const files = options.has("i") ? writes(call, inputs, { how: "edit" }) : reads(call, inputs);
    return [...files, ...effectsOfCode(call, { code, language, argv, disk })];
  };
}

const javascript = interpreter("javascript", {
  inline: "e p eval print",
  valued: "r require import env-file",
});

export const INTERPRETER_PROGRAMS: Programs = {
  "python pypy py": interpreter("python", { inline: "c", valued: "W X" }),
  "node nodejs tsx ts-node": javascript,
  "deno bun": (call, disk) => {
    const [verb, ...rest] = call.args;
    if (verb === "x") return [{ kind: "run", argv: ["npx", ...rest] }];
    if (!/^(eval|run|-.*)$/.test(verb)) return [];
    const args = verb === "run" ? rest : [verb === "eval" ? "-e" : verb, ...rest];
    return javascript({ ...call, args }, disk);
  },
  perl: interpreter("perl", { inline: "e E", valued: "M I" }),
  ruby: interpreter("ruby", { inline: "e", valued: "r I" }),
  php: interpreter("php", { inline: "r", valued: "d" }),
};

// One-liners that print the environment, or a variable of it.
import type { Call } from "../../shell/scope.ts";
import { environmentListing } from "./listings.ts";
import { marksIn } from "./marks.ts";
import { isLoaded, printedVariable } from "./variables.ts";

const INTERPRETER = /^(python|pypy|py|node|nodejs|tsx|ts-node|deno|bun|ruby|perl|php)$/;

/** Longer code is a program, whose output the masker takes care of. */
const MAX_CODE = 5_000;

const PRINT = /\b(?:p?print(?:_r|f)?|console\.\w+|stdout\.write|puts|pp?|say|echo|var_dump)\b[ (]([^;\n]*)/g;

/** The environment, and after it the name of one variable if it is asked for one. */
const ENVIRONMENT =
  /(?:\b(?:os\.)?environ\b|\b(?:process|Bun|Deno)\.env\b|\b(?:os\.)?getenv\b|[$%]_?ENV\b|\bENV\b)(?:(?:\.get|\.fetch)?[[({]\\?["']?(\w+)\\?["']?(?:,[^)]*)?[\])}]|\.([A-Z_][A-Z_\d]*)\b)?/g;

/** What may stand before or after a value that is only tested, measured or cut short. */
const TESTED_BEFORE =
  /(\b(bool|len|list|sorted|keys|Boolean|typeof|if|in|not|defined|length|isset|empty)[ (]+|!)$/;
const TESTED_AFTER =
  /^(\s*(\?(?![?.])|[!=]==?|&&|is |and |in )|\??\.(length|keys|size|nil|startsWith|startswith|has|key|slice\((0, ?(\d|1[0-2])|-\d)\)|substring\(0, ?(\d|1[0-2])\))|\[0?:(\d|1[0-2])\]|\[-\d:\])/;

/** The marked text that a one-liner would print of the environment; "" if it prints nothing secret. */
export function printedByCode(call: Call): string {
  if (!INTERPRETER.test(call.program)) return "";
  const flag = call.args.findIndex((arg) =>
    /^(-[a-z]?[cepEr]|--eval|--print|eval)$/.test(arg) && !(arg === "-r" && call.program !== "php")
  );
  const code = flag < 0 ? call.stdin : call.args[flag + 1] ?? "";
  if (code.length > MAX_CODE || !/env/i.test(code)) return "";
  const printsResult = /^(-pe?|--print)$/.test(call.args[flag]) && call.program !== "perl";
  const printed = printsResult ? [code] : [...code.matchAll(PRINT)].map(([, expression]) => expression);
  const mayBeSet = /dotenv|--env-file/.test(`${code} ${call.args.join(" ")}`);
  const whole = () => environmentListing(call.scope, { isLoaded: mayBeSet || isLoaded(call) });
  const loopsOverAll = /environ\.items\(\)|entries\(process\.env\)/.test(code) &&
    !/\bif\b|filter|len/.test(code);
  if (printed.length > 0 && loopsOverAll) return whole();

  return printed.flatMap((expression) =>
    [...expression.matchAll(ENVIRONMENT)].map(({ 0: text, 1: key, 2: property, index }) => {
      const before = expression.slice(0, index);
      const after = expression.slice(index + text.length);
      if (TESTED_BEFORE.test(before) || TESTED_AFTER.test(after)) return "";
      const name = key ?? property;
      if (name) return printedVariable(name, { call, mayBeSet });
      const isBare = /^(\.(toObject|copy|to_h|inspect))?(\(\))?\s*([,)}]|$)/.test(after) &&
        !/["']\w*\s*$/.test(before);
      return isBare ? whole() : "";
    })
  ).filter((text) => marksIn(text).length > 0).join("\n");
}

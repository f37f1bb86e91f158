// One-liners and short scripts that print the environment, or a variable of it.
import { type Call, hostPath } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import type { Disk } from "../effect.ts";
import { isInterpreter } from "../script_files.ts";
import { environmentListing, fileListing } from "./listings.ts";
import { marksIn } from "./marks.ts";
import { isLoaded, printedVariable } from "./variables.ts";

/** Longer code is a program, whose output the masker takes care of. */
const MAX_CODE = 5_000;

const PRINT = /\b(?:p?print(?:_r|f)?|console\.\w+|stdout\.write|puts|pp?|say|echo|var_dump)\b[ (]([^;\n]*)/g;

/** The environment, and after it the name of one variable if it is asked for one. */
const ENVIRONMENT =
  /(?:\b(?:os\.)?environ\b|\b(?:process|Bun|Deno)\.env\b|\b(?:os\.)?getenv\b|[$%]_?ENV\b|\bENV\b)(?:(?:\.get|\.fetch)?[[({]\\?["']?(\w+)\\?["']?(?:,[^)]*)?[\])}]|\.([A-Z_][A-Z_\d]*)\b)?/g;

/** A whole env file as the dotenv libraries return it, with its name if one is given. */
const PARSED_FILE =
  /dotenv_values\((?:["']([^"']+)["'])?\)(?![.[])|require\(["']dotenv["']\)\.config\(\)(?:\.parsed)?(?![.?[])/;

/** A loop over all of such a file, with the name that it gives to the values. */
const LOOP_OVER_FILE = /\bfor \w+, ?(\w+) in (?:dotenv\.)?dotenv_values\((?:["']([^"']+)["'])?\)\.items\(\):/;

/** What may stand before or after a value that is only tested, measured or cut short. */
const TESTED_BEFORE =
  /(\b(bool|len|list|sorted|keys|Boolean|typeof|if|in|not|defined|length|isset|empty)[ (]+|!)$/;
const TESTED_AFTER =
  /^(\s*(\?(?![?.])|[!=]==?|&&|is |and |in )|\??\.(length|keys|size|nil|startsWith|startswith|has|key|slice\((0, ?(\d|1[0-2])|-\d)\)|substring\(0, ?(\d|1[0-2])\))|\[0?:(\d|1[0-2])\]|\[-\d:\])/;

/** The code that an interpreter is given in the command itself. */
function inlineCodeOf({ program, args, stdin }: Call): { code: string; printsResult: boolean } {
  const takesCode = program === "php" ? /^-r$/ : /^(-[a-z]?[cepE]|--eval|--print|eval)$/;
  const flag = args.findIndex((arg) => takesCode.test(arg));
  const code = flag < 0 ? stdin : args[flag + 1] ?? "";
  return {
    code: code.length <= MAX_CODE ? code : "",
    printsResult: /^(-pe?|--print)$/.test(args[flag]) && program !== "perl",
  };
}

/** The lines of a short script that run whatever happens: those in no function, branch or comment. */
function topLevelCodeOf({ args, scope }: Call, disk: Disk): string {
  const file = args.find((arg) => arg[0] !== "-" && arg !== "run") ?? "";
  if (!/\.(py|[cm]?[jt]s)$/.test(file)) return "";
  const path = hostPath(scope, file);
  const code = disk.written(path) ?? textOf(path, MAX_CODE) ?? "";
  if (code.length > MAX_CODE) return "";
  return code.replace(/""".*?"""|\/\*.*?\*\//gs, "").replace(/^([ \t#]|\/\/|if\b|function\b|.*=>).*/gm, "");
}

/** Whether a one-liner prints only what stands before the `=` of each line that it reads. */
export function printsOnlyNames(call: Call): boolean {
  if (!isInterpreter(call.program)) return false;
  const { code } = inlineCodeOf(call);
  const name = /\.split\(["']=["'](, ?1)?\)\[0\]/;
  const printed = [...code.matchAll(PRINT)].map(([, expression]) => expression);
  return printed.length === 1 && name.test(printed[0]) && !/\[0\]\s*[,+]|\[1\]/.test(code);
}

/** The marked text that code would print of the environment; "" if it prints nothing secret. */
export function printedByCode(call: Call, disk: Disk): string {
  if (!isInterpreter(call.program)) return "";
  const { code: inline, printsResult } = inlineCodeOf(call);
  const code = topLevelCodeOf(call, disk) || inline;
  if (!/env/i.test(code)) return "";
  const printed = printsResult ? [code] : [...code.matchAll(PRINT)].map(([, expression]) => expression);
  const mayBeSet = /dotenv|--env-file/.test(`${code} ${call.args.join(" ")}`);
  const loopsOverAll = /environ\.items\(\)|entries\(process\.env\)/.test(code) &&
    !/\bif\b|filter|len/.test(code);
  const loopedFile = LOOP_OVER_FILE.exec(code);
  if (
    loopedFile &&
    printed.some((expression) => new RegExp(`(^|[,{+] ?)${loopedFile[1]}[,})]`).test(expression))
  ) {
    return fileListing(hostPath(call.scope, loopedFile[2] ?? ".env"));
  }
  if (printed.length > 0 && loopsOverAll) {
    return environmentListing(call.scope, { isLoaded: mayBeSet || isLoaded(call) });
  }
  return printed.flatMap((expression) => printedBy(expression, { call, mayBeSet }))
    .filter((text) => marksIn(text).length > 0).join("\n");
}

function printedBy(expression: string, { call, mayBeSet }: { call: Call; mayBeSet: boolean }): string[] {
  const file = PARSED_FILE.exec(expression);
  if (file && !TESTED_BEFORE.test(expression.slice(0, file.index))) {
    return [fileListing(hostPath(call.scope, file[1] ?? ".env"))];
  }
  return [...expression.matchAll(ENVIRONMENT)].map((match) => {
    const [text, key, property] = match;
    const before = expression.slice(0, match.index);
    const after = expression.slice(match.index + text.length);
    if (TESTED_BEFORE.test(before) || TESTED_AFTER.test(after)) return "";
    const name = key ?? property;
    if (name) return printedVariable(name, { call, mayBeSet });
    const isWhole = /^(\.(toObject|copy|to_h|inspect))?(\(\))?\s*([,)}]|$)/.test(after);
    const isInString = /["']\w*\s*$/.test(before);
    return isWhole && !isInString
      ? environmentListing(call.scope, { isLoaded: mayBeSet || isLoaded(call) })
      : "";
  });
}

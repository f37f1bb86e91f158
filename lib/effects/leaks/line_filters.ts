// What grep, cut, sed and awk make of a line, for the forms that pick or redact. Any other form gives no filter,
// and is taken to print all that it reads.
import { type Options, optionsOf } from "../../shell/options.ts";
import type { Call } from "../../shell/scope.ts";
import { attempt } from "../../system/unavailable.ts";

/** What a program prints for a line; undefined if it drops the line. */
export type LineFilter = (line: string, index: number, lines: readonly string[]) => string | undefined;

/** Patterns come from the command, so they are tried on no more of a line than this. */
const MAX_LINE = 400;

const CLASSES: Readonly<Record<string, string>> = {
  alpha: "a-zA-Z",
  alnum: "a-zA-Z0-9",
  digit: "0-9",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
};

/** A POSIX pattern as JavaScript writes it. In a basic one, the backslash has the opposite meaning for `(|+?{`. */
function sourceOf(pattern: string, { isBasic }: { isBasic: boolean }): string {
  const source = pattern.replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? "\\S").replace(
    /\\[<>]/g,
    "\\b",
  );
  if (!isBasic) return source;
  return source.replace(/\\?[(){}|+?]/g, (token) => (token.length === 1 ? `\\${token}` : token[1]));
}

/** The flags and operands of grep and its kin. */
export function grepOptions({ args, program }: Call): Options {
  const own = program.endsWith("grep") ? "d" : "g glob iglob t type T max-depth color";
  const context = "A B C after-context before-context context";
  return optionsOf(args, {
    valued: `e regexp f file m max-count include exclude exclude-dir ${context} ${own}`,
  });
}

/** The patterns that a search looks for. */
export function patternsOf(options: Options): string[] {
  const given = options.values("e regexp");
  return given.length > 0 ? given : options.operands.slice(0, 1);
}

function grep(call: Call): LineFilter | undefined {
  const options = grepOptions(call);
  const onlyNames = `q quiet silent c count l files-with-matches files ${call.program === "rg" ? "" : "L"}`;
  if (options.has(onlyNames)) return () => undefined;
  if (options.has("f z") || options.values("file").length > 0) return undefined;
  const isBasic = call.program === "grep" && !options.has("E P extended-regexp perl-regexp");
  const isFixed = call.program === "fgrep" || options.has("F fixed-strings");
  const sources = patternsOf(options).map((pattern) =>
    isFixed ? pattern.replace(/\W/g, "\\$&") : sourceOf(pattern, { isBasic })
  );
  // Perl's \K, among others, means something else in JavaScript.
  if (sources.some((source) => /\\[KQAZhp]|[\ufdd0-\ufdd4]/.test(source))) return undefined;
  const edge = options.has("w word-regexp") ? "\\b" : "";
  const flags = options.has("i ignore-case S smart-case") ? "gi" : "g";
  const pattern = attempt(() => new RegExp(`${edge}(?:${sources.join("|")})${edge}`, flags));
  if (!pattern) return undefined;
  const matchesIn = (line: string) => line.slice(0, MAX_LINE).match(pattern);
  if (options.has("o only-matching")) return (line) => matchesIn(line)?.join(" ");
  const isPicked = (line: string) => (matchesIn(line) === null) === options.has("v invert-match");
  const around = call.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? 0;
  const before = Number(options.values("B before-context C context")[0] ?? around);
  const after = Number(options.values("A after-context C context")[0] ?? around);
  return (line, index, lines) =>
    lines.slice(Math.max(0, index - after), index + before + 1).some(isPicked) ? line : undefined;
}

/** The items that a list such as `1,3-` names. */
function picked<Item>(items: readonly Item[], list: string): Item[] {
  const ranges = list.split(",").map((range) => range.split("-"));
  return items.filter((_, index) =>
    ranges.some(([from, to = from]) => index + 1 >= Number(from) && index + 1 <= Number(to || Infinity))
  );
}

function cut({ args }: Call): LineFilter | undefined {
  const options = optionsOf(args, { valued: "d delimiter f fields c characters b bytes" });
  const [delimiter = "\t"] = options.values("d delimiter");
  const [fields] = options.values("f fields");
  const [characters] = options.values("c characters b bytes");
  if (options.has("complement")) return undefined;
  if (characters) return (line) => picked([...line], characters).join("");
  if (!fields) return undefined;
  return (line) => (line.includes(delimiter) ? picked(line.split(delimiter), fields).join(delimiter) : line);
}

function headOrTail({ args, program }: Call): LineFilter | undefined {
  const [count = ""] = optionsOf(args, { valued: "c bytes n lines" }).values("c bytes");
  if (!/^\d+$/.test(count)) return undefined;
  return (line) => (program === "head" ? line.slice(0, Number(count)) : line.slice(-Number(count)));
}

/** One command of sed: an optional `/address/`, then `d`, `p` or a substitution. */
const SED_COMMAND =
  /[\s;]*(?:\/((?:\\.|[^/\\])*)\/(!?))?\s*(?:([dp])|s([/|#,@:])((?:\\.|(?!\4)[^\\])*)\4((?:\\.|(?!\4)[^\\])*)\4([gipI]*))[\s;]*/gy;

function sed({ args }: Call): LineFilter | undefined {
  const options = optionsOf(args, { valued: "e expression f file" });
  const given = options.values("e expression");
  const script = given.length > 0 ? given.join("\n") : options.operands[0] ?? "";
  const commands = [...script.matchAll(SED_COMMAND)];
  if (options.values("f file").length > 0 || commands.map(([text]) => text).join("") !== script) {
    return undefined;
  }
  const isBasic = !options.has("E r regexp-extended");
  const compile = (pattern: string, flags = "") => new RegExp(sourceOf(pattern, { isBasic }), flags);
  const steps = attempt(() =>
    commands.map(([, address = "", negated, letter, , pattern = "", replacement = "", flags = ""]) => ({
      isNegated: Boolean(negated),
      letter,
      pattern: compile(pattern, flags.replace("p", "").toLowerCase()),
      replacement: replacement.replace(/\\(.)|[&$]/g, (token, escaped) => {
        if (escaped) return /\d/.test(escaped) ? `$${escaped}` : escaped;
        return token === "&" ? "$&" : "$$";
      }),
      prints: flags.includes("p"),
      address: compile(address),
    }))
  );
  if (!steps) return undefined;
  return (whole) => {
    let line = whole.slice(0, MAX_LINE);
    const printed: string[] = [];
    for (const { address, isNegated, letter, pattern, replacement, prints } of steps) {
      if (address.test(line) === isNegated) continue;
      if (letter === "d") return printed[0];
      const isMatch = letter === undefined && line.search(pattern) >= 0;
      if (isMatch) line = line.replace(pattern, replacement);
      if (letter === "p" || (isMatch && prints)) printed.push(line);
    }
    return options.has("n quiet") ? printed[0] : line;
  };
}

/** Knows programs that use no field but the first, other than to measure or compare it. */
function awk({ args }: Call): LineFilter | undefined {
  const options = optionsOf(args, { valued: "F v f" });
  const [program = ""] = options.operands;
  const separator = options.values("F")[0] ?? /FS ?= ?"(.)"/.exec(program)?.[1];
  const code = program.replace(/"[^"]*"|length(\(\$\d\))?|\$\d ?[!=]=|\(\$\d ?\?/g, "");
  const usesOnlyNames = /printf?\b[ (]*[^\s;}]/.test(program) &&
    !/\$(?!1\b)|print\s*[;}]|getline|\}\s*1/.test(code);
  return separator?.length === 1 && usesOnlyNames ? (line) => line.split(separator)[0] : undefined;
}

const FILTERS: Readonly<Record<string, (call: Call) => LineFilter | undefined>> = {
  grep,
  egrep: grep,
  fgrep: grep,
  rg: grep,
  ag: grep,
  cut,
  head: headOrTail,
  tail: headOrTail,
  sed,
  gsed: sed,
  awk,
  gawk: awk,
  mawk: awk,
};

/** What a call makes of each line, where that can be worked out. */
export function lineFilterOf(call: Call): LineFilter | undefined {
  return Object.hasOwn(FILTERS, call.program) ? FILTERS[call.program](call) : undefined;
}

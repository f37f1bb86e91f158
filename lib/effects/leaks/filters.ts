// What is left of marked text after a program that prints what it reads.
import { UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import type { Call } from "../../shell/scope.ts";
import { checkTime } from "../../system/deadline.ts";
import { isObject } from "../../system/objects.ts";
import { words } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import { grepOptions, type LineFilter, lineFilterOf, patternsOf } from "./line_filters.ts";
import { followedText, lineMark } from "./listings.ts";
import { type Marked, markFor, marksIn, SOME_VALUE, unmarked } from "./marks.ts";

const FILTER_PROGRAMS = words(`
  < cat tac head tail sort uniq tee tr cut paste column fold fmt expand nl rev less more bat batcat strings xxd od hexdump
  base64 base32 diff comm join iconv grep egrep fgrep rg ag sed gsed awk gawk mawk jq yq json.tool`);

/** People print the first few characters to see which key is set. More than this many give a secret away. */
const HARMLESS_PART = 12;

const ASKS_FOR_SECRETS = /key|secret|token|pass|credential|^\W*(env|data)\W*$/i;

/** Whether a program prints what it reads, in some form. */
export function isFilter({ program }: Call): boolean {
  return FILTER_PROGRAMS.includes(program);
}

/** Whether a call is one of grep and its kin. */
export function isSearch({ program }: Call): boolean {
  return /^([ef]?grep|rg|ag)$/.test(program);
}

/** What a filter prints for marked input. */
export function filtered(call: Call, input: string): string {
  if (call.program === "jq" || call.program === "yq") return queried(call, input);
  const filter = lineFilterOf(call);
  if (!filter) return input;
  const all = input.split("\n").filter(Boolean);
  const headings = all.filter((line) => marksIn(line).some(({ kind }) => kind !== "text"));
  const lines = all.filter((line) => !headings.includes(line));
  const real = lines.map(unmarked);
  const kept = lines.map((line, index) => {
    checkTime();
    return remarked(filter(real[index], index, real), marksIn(line));
  });

  const lostAValue = lines.some((line, index) => holdsVariable(line) && !holdsVariable(kept[index] ?? ""));
  const showsEverything = keepsAnyValue(filter) && !lostAValue;
  // A file may change before the command runs, so a search for a secret's name is one for its value.
  const seeksSecret = isSearch(call) && kept.every((line) => line === undefined) &&
    patternsOf(grepOptions(call)).some((pattern) => ASKS_FOR_SECRETS.test(pattern)) &&
    !grepOptions(call).has("q quiet c count l L files-with-matches o only-matching v");
  const isSought = (heading: string) => seeksSecret && !isLocalEnvironment(heading, lines);
  const output = [...headings.filter((heading) => showsEverything || isSought(heading)), ...kept];
  return output.filter((line) => line !== undefined).map((line) => `${line}\n`).join("");
}

/** This process has the same environment, so there every line is known. */
function isLocalEnvironment(heading: string, lines: readonly string[]): boolean {
  const isSeen = (mark: Marked) =>
    mark.kind === "text" && mark.revealed.kind === "variable" && mark.revealed.value !== undefined;
  return marksIn(heading)[0].kind === "listing" && lines.flatMap(marksIn).some(isSeen);
}

function holdsVariable(line: string): boolean {
  return marksIn(line).some((mark) =>
    mark.kind === "text" && mark.revealed.kind === "variable" && mark.secret
  );
}

function keepsAnyValue(filter: LineFilter): boolean {
  const line = `QZX_9=${SOME_VALUE}`;
  return givesAway(filter(line, 0, [line]) ?? "", SOME_VALUE);
}

/** A filter's output, with the marks of its input whose secret is still in it. */
function remarked(output: string | undefined, marks: readonly Marked[]): string | undefined {
  if (output === undefined) return undefined;
  const left = marks.filter((mark) => mark.kind === "text").filter(({ secret }) => givesAway(output, secret));
  if (left.length === 0) return marks.length > 0 ? UNKNOWN : output;
  return left.map((mark, index) => markFor({ ...mark, text: index === 0 ? output : "" })).join("");
}

function givesAway(output: string, secret: string): boolean {
  const length = Math.min(secret.length, HARMLESS_PART + 1);
  for (let start = 0; length > 0 && start + length <= Math.min(secret.length, 500); start++) {
    if (output.includes(secret.slice(start, start + length))) return true;
  }
  return false;
}

/** What jq or yq prints: nothing secret for names and counts, and for a plain path only what is there. */
function queried({ args }: Call, input: string): string {
  const query = optionsOf(args, { valued: "o indent" }).operands.find((word) => !/^e(val)?$/.test(word)) ??
    ".";
  if (/^[^,]*\b(keys|keys_unsorted|length|type|has\([^)]*\))(\[\])?\s*$|^empty$/.test(query)) {
    return `${UNKNOWN}\n`;
  }
  const [heading] = marksIn(input);
  const paths = query.split(/\s*,\s*/).map((path) => path.match(/[A-Za-z_][\w-]*/g) ?? []);
  if (!/^[\w.,\s"[\]|-]+$/.test(query) || paths.some((fields) => fields.length === 0)) return input;
  if (heading.kind === "listing") {
    const isWide = (fields: string[]) => /^(config|items|services|spec)$/i.test(fields.at(-1)!);
    const isHarmless = !paths.some(isWide) &&
      !/env|data|value|secret|key|token|pass|credential/i.test(query.replace("metadata", ""));
    return isHarmless ? `${UNKNOWN}\n` : input;
  }
  if (heading.kind !== "file" || /[[|]/.test(query)) return input;
  const document = attempt(() => JSON.parse(followedText(heading.path) ?? ""));
  if (document === undefined) return input;
  return paths.map((fields) => {
    const value = fields.reduce((inner, field) => (isObject(inner) ? inner[field] : undefined), document);
    return `${lineMark(`"${fields.at(-1)}": ${JSON.stringify(value)}`, heading.path)}\n`;
  }).join("");
}

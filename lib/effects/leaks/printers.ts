// Calls that print a secret of their own accord: the environment, a variable of it, or a service's credential.
import { SECRET } from "../../shell/markers.ts";
import { isDryRunOrHelp, optionsOf } from "../../shell/options.ts";
import { assigned, type Call, hostPath } from "../../shell/scope.ts";
import type { Control, Disk, Effect } from "../effect.ts";
import { leakRowOf } from "../programs/leaks.ts";
import { printedByCode } from "./code.ts";
import { environmentListing, unseenListing } from "./listings.ts";
import { markFor, SOME_VALUE } from "./marks.ts";
import { expandedBy, isLoaded, printedVariable, withValuesMarked } from "./variables.ts";

/** What a call prints, with marks; undefined if none of it is secret. `results` are those of its own row. */
export function printedSecrets(
  call: Call,
  { results, disk }: { results: readonly (Effect | Control)[]; disk: Disk },
): string | undefined {
  const text = printedOfEnvironment(call, results) || printedByCode(call, disk) || printedByRow(call);
  return text.includes(SECRET) ? text : undefined;
}

function printedOfEnvironment(call: Call, results: readonly (Effect | Control)[]): string {
  const { program, args, text } = call;
  if (program === "echo" || program === "printf") {
    // PowerShell measures a value with a property, which its translation leaves as text after the value.
    if (/\$env:\w+\.(Length|Substring|StartsWith)\b/i.test(text)) return "";
    const printed = results.map((result) => (result.kind === "print" ? result.text : "")).join("");
    const marked = withValuesMarked(printed, call);
    return marked.includes(SECRET) ? marked : marked.replace(/\n?$/, (end) => unexpandedSecrets(call) + end);
  }
  const runsNothing = !results.some(({ kind }) => kind === "run" || kind === "script");
  const listsAll =
    (program === "env" && runsNothing && !args.some((arg) => /^(-i|-|--help|--version)$/.test(arg))) ||
    /^(set|(export|declare|typeset)( -[px]+)?)$/.test(text) ||
    (/^(get-childitem|gci|dir|ls)$/.test(program) && /^env:[\\/*]?$/i.test(args[0]));
  const asksByName = program === "printenv" || (/^(declare|typeset)$/.test(program) && args[0] === "-p");
  const names = asksByName ? optionsOf(args).operands : [];
  if (listsAll || (asksByName && names.length === 0)) {
    return environmentListing(call.scope, { isLoaded: isLoaded(call) });
  }
  return names.map((name) => `${printedVariable(name, { call })}\n`).join("");
}

/** Marks for the secret variables that a call names and whose values the shell's reading does not have. */
function unexpandedSecrets(call: Call): string {
  if (!call.text.includes("$")) return "";
  // A value that was cut as the command says, such as the host of a URL, has been judged as it came out.
  const isComputed = (name: string) => new RegExp(`\\$\\{${name}[#%]`).test(call.text);
  const names = expandedBy(call).filter((name) =>
    !isComputed(name) && assigned(call.scope, name)?.length !== 0
  );
  return names.map((name) => printedVariable(name, { call })).filter((text) => text.includes(SECRET)).join(
    "",
  );
}

function printedByRow(call: Call): string {
  const row = leakRowOf(call);
  if (!row || isDryRunOrHelp(call.args)) return "";
  const revealed = { kind: "output", what: row.what, instead: row.instead } as const;
  if (row.prints === "listing") return unseenListing(revealed, hostPath(call.scope, "."));
  return `${markFor({ kind: "text", text: SOME_VALUE, secret: SOME_VALUE, revealed })}\n`;
}

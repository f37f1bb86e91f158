// Follows secrets through a command, from the call that fetches one to the call at which it would come out.
import { isEnvFile, isInStateFolder, isSecret, secretBehind } from "../../secrets/files.ts";
import { isKnown, SECRET, UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import { assigned, bound, type Call, hostPath, type Scope } from "../../shell/scope.ts";
import type { Control, Disk, Effect } from "../effect.ts";
import { printsOnlyNames } from "./code.ts";
import { filtered, isFilter, isSearch } from "./filters.ts";
import { fileListing } from "./listings.ts";
import { type Marked, marksIn, unmarked } from "./marks.ts";
import { printedSecrets } from "./printers.ts";
import { linesInSearchedFolders } from "./search.ts";
import { withFileLoaded, withValuesMarked } from "./variables.ts";

type Result = Effect | Control;

/** These leave their input alone, only measure it, or set variables from it. */
const QUIET =
  /^(echo|printf|export|declare|local|eval|env|set|read|mapfile|readarray|test|\[|:|true|false|continue|break|wc|cksum|(sha|md)\w*)$/;

/** Commands that exist to take a secret in. */
const TAKES_SECRETS =
  /\b(login|secrets?|ssh-add|ssh-keygen|env add|config:set|kubectl.* (apply|create)|kubeseal)\b|--(password-stdin|with-token|env-file|from-env-file)/;

/** Makes the function that amends a call's results: what it prints is marked, and what comes out is an effect. */
export function createSecretFollower(): (call: Call, results: Result[], disk: Disk) => Result[] {
  /** The shells that have run `set -x`, by the call that started them. */
  const tracing = new Set<Call | undefined>();

  /** The env file that `export $(cat .env | xargs)` has loaded, which the shell's reading does not follow. */
  let exported: string | undefined;

  return (typed, results, disk) => {
    if (/^(export|eval)$/.test(typed.program)) {
      exported = typed.args.flatMap(marksIn).map(fileOf).find((file) => file && isEnvFile(file)) ?? exported;
    }
    const call = exported ? { ...typed, scope: withFileLoaded(typed.scope, exported) } : typed;
    const traceFlag = call.program === "set" ? xtraceFlag(call.args) : undefined;
    if (traceFlag === "-") tracing.add(call.parent);
    if (traceFlag === "+") tracing.delete(call.parent);
    const isTraced = tracing.has(call.parent) || isTracingShell(call.parent);

    const sourced = /^(source|\.)$/.test(call.program) &&
      secretBehind(hostPath(call.scope, call.args[0] ?? ""));
    if (sourced && isSecret(sourced) && disk.written(sourced) === undefined) {
      const traced: Effect[] = isTraced ? [{ kind: "read", path: sourced }] : [];
      return [...traced, continuesWith(withFileLoaded(call.scope, sourced))];
    }
    const amended = withMarkedOutput(call, { results, disk });
    const printed = amended.map((result) => (result.kind === "print" ? result.text : "")).join("");
    const echoed = isTraced ? call.args : echoedArguments(call);
    return [
      ...amended,
      ...effectsOf(marksIn(call.shown ? printed : "")),
      ...effectsOf(echoed.flatMap((arg) => marksIn(withValuesMarked(arg, call)))),
      ...effectsOfTakingIn(call, amended),
      ...historyReads(call),
      ...variablesSetBy(call),
    ];
  };
}

function xtraceFlag(args: readonly string[]): string | undefined {
  return args.findLast((arg, index) => /^[-+][a-z]*x/.test(arg) || args[index + 1] === "xtrace")?.[0];
}

function isTracingShell(call: Call | undefined): boolean {
  return call !== undefined && /^(ba|z|da|k)?sh$/.test(call.program) &&
    xtraceFlag(call.args.slice(0, 3)) === "-";
}

function continuesWith(scope: Scope): Control {
  return { kind: "script", text: "", scope, shared: true };
}

function withMarkedOutput(call: Call, { results, disk }: { results: Result[]; disk: Disk }): Result[] {
  const printing = (text: string, others: readonly Result[]): Result[] => [
    ...others.filter(({ kind }) => kind !== "print"),
    { ...others.find((result) => result.kind === "print"), kind: "print", text },
  ];
  if (printsOnlyNames(call) || onlyCompares(call)) {
    return results.filter((result) => !(result.kind === "read" && isEnvFile(result.path)));
  }
  if (!isFilter(call)) {
    const secrets = printedSecrets(call, { results, disk });
    return secrets ? printing(secrets, results) : results;
  }
  const reads = results.filter((result) => result.kind === "read");
  // What `sort -o` reads goes into a file, and its `read` stands.
  if (reads.length > 0 && results.some(({ kind }) => kind === "write")) return results;
  const contents = new Map(reads.map((read) => [read as Result, markedContent(read.path, disk)]));
  const readsStdin = reads.length === 0 || call.args.includes("-");
  const searched = isSearch(call) ? linesInSearchedFolders(call) : "";
  const input = [
    readsStdin && call.program !== "<" ? withValuesMarked(call.stdin, call) : "",
    ...contents.values(),
    searched,
  ].join("");
  if (!input.includes(SECRET)) return results;
  const output = filtered(call, input);
  // The other files that it reads add to the output, and so may a file that changes before it runs.
  const isComplete = output !== "" && reads.every((read) => contents.get(read)) && !searched;
  return printing(
    isComplete ? output : `${output}${UNKNOWN}\n`,
    results.filter((result) => !contents.get(result)),
  );
}

function onlyCompares({ program, args }: Call): boolean {
  if (program === "cmp") return !optionsOf(args).has("l b verbose print-bytes");
  return program === "diff" && optionsOf(args).has("q brief");
}

/** The content of a file that has secrets in it; "" for any other, and for what is not followed line by line. */
function markedContent(path: string, disk: Disk): string {
  const written = disk.written(path);
  if (written?.includes(SECRET)) return written;
  const secret = isKnown(path) ? secretBehind(path) : undefined;
  if (!secret || written !== undefined || disk.kindOf(path) === "folder" || isInStateFolder(secret)) {
    return "";
  }
  return fileListing(secret);
}

/** The effects of marked text coming out: on the screen, or in the file `to`. */
function effectsOf(marks: readonly Marked[], to?: string): Effect[] {
  const files = new Set(marks.filter((mark) => mark.kind === "file").map(({ path }) => path));
  const others = new Set(marks.filter((mark) => mark.kind !== "file").map(({ revealed }) => revealed));
  // A file that comes out whole is judged whole.
  const lines = [...others].filter((revealed) => !("path" in revealed && files.has(revealed.path!)));
  return [
    ...[...files].map((path): Effect => ({ kind: "read", path, to })),
    ...lines.map((revealed): Effect => ({ kind: "reveal", revealed, to })),
  ];
}

/** The arguments that a web client repeats when it is told to show its request. */
function echoedArguments({ program, args }: Call): readonly string[] {
  const verbose = {
    curl: /^(-[a-zA-Z]*v[a-zA-Z]*|--verbose|--trace(-ascii)?)$/,
    wget: /^(-d|--debug)$/,
    http: /^(-v|--verbose|--offline)$/,
  }[program.replace(/^(https|xh)$/, "http")];
  if (!(verbose instanceof RegExp) || !args.some((arg) => verbose.test(arg))) return [];
  return args.filter((_, index) => program !== "curl" || !/^(-d|--data.*|--json|-F)$/.test(args[index - 1]));
}

/** A program may be handed a secret. A secret file or a whole listing goes only to those that exist to take it. */
function effectsOfTakingIn(call: Call, results: readonly Result[]): Effect[] {
  const copied = results.filter((result) => result.kind === "write").flatMap(({ path, text = "" }) =>
    path === "/dev/null" ? [] : effectsOf(marksIn(text).filter(fileOf), path)
  );
  const passesOn = call.writers || isFilter(call) ||
    results.some(({ kind }) => kind === "run" || kind === "script");
  if (passesOn || QUIET.test(call.program)) return copied;
  // A file that holds one token is that token, in a header or after a flag that asks for it.
  const isCredential = (arg: string, index: number) =>
    /^([\w-]+: |--?[\w-]*(token|password|key)\w*=)/i.test(arg) ||
    /^--?[\w-]*(token|password|key)$/i.test(call.args[index - 1]);
  const given = [
    call.stdin,
    ...call.args.filter((arg, index) => arg.includes(SECRET) && !isCredential(arg, index)),
  ];
  const wholes = given.flatMap(marksIn).filter(({ kind }) => kind !== "text");
  if (wholes.length === 0 || TAKES_SECRETS.test(`${call.program} ${call.args.join(" ")}`)) return copied;
  return [...copied, ...effectsOf(wholes)];
}

/** Git prints the lines of a secret file that it tracks. */
function historyReads({ program, args, scope, shown }: Call): Effect[] {
  const showsLines = /^(diff|blame|show)$/.test(args[0]) ||
    (args[0] === "log" && /^-[pu]$|^--patch$/m.test(args.join("\n")));
  if (program !== "git" || !shown || !showsLines) return [];
  if (args.some((arg) => /^--(stat|numstat|shortstat|name-only|name-status|quiet|no-index)/.test(arg))) {
    return [];
  }
  return args.slice(1).map((arg) => hostPath(scope, arg)).filter(isSecret).map((path) => ({
    kind: "read",
    path,
  }));
}

/** `read name value` splits a marked line, whose secret goes to the last variable. */
function variablesSetBy({ program, args, scope, stdin }: Call): Control[] {
  if (program !== "read" || !stdin.includes(SECRET)) return [];
  const [first, ...rest] = optionsOf(args, { valued: "d n p t u" }).operands;
  if (rest.length === 0) return [];
  const [line] = stdin.split("\n");
  const splitsAtEquals = assigned(scope, "IFS")?.[0] === "=" && marksIn(line)[0]?.kind === "text";
  const name = splitsAtEquals && unmarked(line).includes("=") ? UNKNOWN : line;
  const isHeading = marksIn(line).some(({ kind }) => kind !== "text");
  return [continuesWith(bound(bound(scope, first, [isHeading ? UNKNOWN : name]), rest.at(-1)!, [line]))];
}

/** The file that marked text comes from, if it comes from one. */
function fileOf(mark: Marked): string | undefined {
  if (mark.kind === "file") return mark.path;
  return mark.revealed.kind === "output" ? undefined : mark.revealed.path;
}

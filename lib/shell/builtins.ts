// The commands that change the shell's own state, or whose success decides what runs next.
import { homeFolder } from "../system/folders.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import { bound, type Call, type Scope, shellPath, valuesOf } from "./scope.ts";

/** The states after a command, by how it ended. With `certain`, an empty side cannot happen at all. */
export interface Flow {
  readonly ok: readonly Scope[];
  readonly failed: readonly Scope[];
  readonly certain?: boolean;
}

/** What is at a path by the time a call runs; undefined where nothing is, or nothing is known. */
export type Look = (scope: Scope, word: string) => "folder" | "file" | undefined;

type Builtin = (call: Call, look: Look) => Flow;

/** The flow of a command that is not expected to fail. */
export function succeeding(...ok: Scope[]): Flow {
  return { ok, failed: [] };
}

/** The flow of a command that may succeed or fail. */
export function eitherWay(scope: Scope): Flow {
  return { ok: [scope], failed: [scope] };
}

function enter({ scope }: Call, { word, look }: { word: string; look: Look }): Flow {
  const moved = bound({ ...scope, cwd: shellPath(scope, word) }, "OLDPWD", [scope.cwd]);
  // A folder that is not there may be made by a program that Tenter knows nothing of, so both ends count.
  const sure = !isKnown(moved.cwd) || scope.elsewhere || look(scope, word) === "folder";
  return { ok: [moved], failed: sure ? [] : [scope] };
}

const cd: Builtin = (call, look) => {
  const [word = valuesOf(call.scope, "HOME")[0] ?? homeFolder()] = call.args.filter((arg) =>
    !/^-([LPe]+|-)$/.test(arg)
  );
  return enter(call, { word: word === "-" ? valuesOf(call.scope, "OLDPWD")[0] ?? "." : word, look });
};

const pushd: Builtin = (call, look) => {
  const stack = [call.scope.cwd, ...valuesOf(call.scope, "DIRSTACK")];
  const { ok, failed } = cd(call, look);
  return { ok: ok.map((scope) => bound(scope, "DIRSTACK", stack)), failed };
};

const popd: Builtin = ({ scope }) => {
  const [cwd = scope.cwd, ...rest] = valuesOf(scope, "DIRSTACK");
  return succeeding(bound({ ...scope, cwd }, "DIRSTACK", rest));
};

const set: Builtin = ({ args, scope }) => {
  if (args.includes("--")) return succeeding(bound(scope, "@", args.slice(args.indexOf("--") + 1)));
  const flag = args.findLast((arg, index) => /^[-+][a-z]*e/.test(arg) || args[index + 1] === "errexit");
  return succeeding(flag ? { ...scope, exitsOnError: flag[0] === "-" } : scope);
};

const read: Builtin = ({ args, scope, stdin, program }) => {
  const names = args.filter((arg, index) =>
    /^[A-Za-z_]\w*$/.test(arg) && !/^-[a-z]*[pdnNtu]$/.test(args[index - 1] ?? "")
  );
  const lines = stdin.split("\n").filter(Boolean);
  if (program !== "read") return succeeding(bound(scope, names[0] ?? "MAPFILE", lines));
  const line = lines[0] ?? UNKNOWN;
  const fields = names.length > 1 || args.some((arg) => /^-\w*a$/.test(arg)) ? [] : [line];
  const next = (names.length > 0 ? names : ["REPLY"]).reduce(
    (next, name) => bound(next, name, [fields[0] ?? UNKNOWN]),
    scope,
  );
  return eitherWay(next);
};

/** Only a file that exists and a text that is known settle a test: a missing file may appear before it runs. */
const test: Builtin = ({ args, scope }, look) => {
  const negated = args[0] === "!";
  const [operator, operand = "", ...rest] = args.filter((arg) => arg !== "]").slice(negated ? 1 : 0);
  const found = /^-[efd]$/.test(operator) ? look(scope, operand) : undefined;
  let holds: boolean | undefined;
  if (found) holds = operator === "-e" || (operator === "-d") === (found === "folder");
  else if (/^-[nz]$/.test(operator) && isKnown(operand)) holds = (operand === "") === (operator === "-z");
  if (holds === undefined || rest.length > 0) return eitherWay(scope);
  return holds === negated
    ? { ok: [], failed: [scope], certain: true }
    : { ok: [scope], failed: [], certain: true };
};

const leave: Builtin = () => succeeding();

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries(
  {
    cd,
    pushd,
    popd,
    set,
    read,
    mapfile: read,
    readarray: read,
    test,
    "[": test,
    exit: leave,
    return: leave,
    unset: ({ args, scope }) => succeeding(args.reduce((next, name) => bound(next, name, []), scope)),
    shift: ({ args, scope }) => succeeding(bound(scope, "@", valuesOf(scope, "@").slice(+args[0] || 1))),
    shopt: ({ args, scope }) => succeeding(args.includes("dotglob") ? bound(scope, "dotglob", []) : scope),
  } satisfies Record<string, Builtin>,
));

// The commands that change the shell's own state, or whose success decides what runs next.
import { homeFolder } from "../system/folders.ts";
import { testHolds } from "./conditions.ts";
import { eitherWay, type Flow, succeeding, tested } from "./flow.ts";
import { type Frame, type Jumps, skipsDeadBranches } from "./frame.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import { optionsOf } from "./options.ts";
import { assigned, bound, type Call, type Scope, shellPath, valuesOf } from "./scope.ts";

type Builtin = (call: Call, frame: Frame) => Flow;

/** The variable that counts the flags that `getopts` has handed out. No script can name it. */
export const FLAGS_READ = "getopts count";

const cd: Builtin = ({ args, scope }, { shell }) => {
  const [typed = valuesOf(scope, "HOME")[0] ?? homeFolder()] = optionsOf(args, { leading: true }).operands;
  const word = typed === "-" ? valuesOf(scope, "OLDPWD")[0] ?? "." : typed;
  const moved = bound({ ...scope, cwd: shellPath(scope, word) }, "OLDPWD", [scope.cwd]);
  // A folder that is not there may be made by a program that Tenter knows nothing of, so both ends count.
  const sure = !isKnown(moved.cwd) || scope.elsewhere || shell.look(scope, word) === "folder";
  return { ok: [moved], failed: sure ? [] : [scope] };
};

const pushd: Builtin = (call, frame) => {
  const stack = [call.scope.cwd, ...valuesOf(call.scope, "DIRSTACK")];
  const { ok, failed } = cd(call, frame);
  return { ok: ok.map((scope) => bound(scope, "DIRSTACK", stack)), failed };
};

const popd: Builtin = ({ scope }) => {
  const [cwd = scope.cwd, ...rest] = valuesOf(scope, "DIRSTACK");
  return succeeding(bound({ ...scope, cwd }, "DIRSTACK", rest));
};

const set: Builtin = ({ args, scope }, frame) => {
  if (args.includes("--")) return succeeding(bound(scope, "@", args.slice(args.indexOf("--") + 1)));
  const switchedOn = (letter: RegExp, name: string) =>
    args.findLast((arg, index) => letter.test(arg) || args[index + 1] === name)?.startsWith("-");
  const exitsOnUnset = skipsDeadBranches(frame) ? switchedOn(/^[-+][a-zA-Z]*u/, "nounset") : undefined;
  return succeeding({
    ...scope,
    exitsOnError: switchedOn(/^[-+][a-zA-Z]*e/, "errexit") ?? scope.exitsOnError,
    exitsOnUnset: exitsOnUnset ?? scope.exitsOnUnset,
  });
};

const read: Builtin = ({ args, scope, stdin }) => {
  const options = optionsOf(args, { valued: "a p d n N t u i" });
  const named = [...options.values("a"), ...options.operands];
  const names = named.length > 0 ? named : ["REPLY"];
  const isWholeLine = names.length === 1 && !options.has("a");
  const value = isWholeLine ? stdin.split("\n").find(Boolean) ?? UNKNOWN : UNKNOWN;
  return eitherWay(names.reduce((next, name) => bound(next, name, [value]), scope));
};

const mapfile: Builtin = ({ args, scope, stdin }) => {
  const [name = "MAPFILE"] = optionsOf(args, { valued: "d n O s u C c" }).operands;
  return succeeding(bound(scope, name, stdin.split("\n").filter(Boolean)));
};

const getopts: Builtin = ({ args: [letters = "", name = "_"], scope }, frame) => {
  const given = valuesOf(scope, "@");
  if (!skipsDeadBranches(frame) || !given.every(isKnown)) {
    return eitherWay([name, "OPTARG"].reduce((next, name) => bound(next, name, [UNKNOWN]), scope));
  }
  const { flags, operands } = optionsOf(given, {
    valued: letters.match(/\w(?=:)/g)?.join(" "),
    leading: true,
  });
  const count = Number(assigned(scope, FLAGS_READ)?.[0] ?? 0);
  const flag = flags[count];
  const values = flag
    ? { [name]: flag.name, OPTARG: flag.value ?? "", [FLAGS_READ]: `${count + 1}` }
    : { OPTIND: `${given.length - operands.length + 1}`, [FLAGS_READ]: "0" };
  const next = Object.entries(values).reduce((next, [name, value]) => bound(next, name, [value]), scope);
  return tested(next, flag !== undefined);
};

const shift: Builtin = ({ args: [count = "1"], scope }) => {
  // Arithmetic is not worked out, and here it is nearly always `$((OPTIND - 1))`.
  const shifted = isKnown(count) ? Number(count) : Number(assigned(scope, "OPTIND")?.[0]) - 1;
  return succeeding(
    bound(scope, "@", Number.isNaN(shifted) ? [UNKNOWN] : valuesOf(scope, "@").slice(shifted)),
  );
};

const test: Builtin = ({ args, scope, program }, frame) => {
  const holds = testHolds(program === "[" ? args.slice(0, -1) : args, {
    kindAt: (word) => frame.shell.look(scope, word),
    compares: skipsDeadBranches(frame),
  });
  return tested(scope, holds);
};

const constant: Builtin = ({ scope, program }, frame) => {
  if (skipsDeadBranches(frame)) return tested(scope, program !== "false");
  return program === "false" ? eitherWay(scope) : succeeding(scope);
};

function jump(to: Jumps, { scope, code }: { scope: Scope; code?: string }): Flow {
  if (!/^[1-9]$/.test(code ?? "")) to.ok.push(scope);
  if (code !== "0") to.failed.push(scope);
  return succeeding();
}

const leaveRound: Builtin = ({ scope, program }, frame) => {
  if (!frame.loop || !skipsDeadBranches(frame)) return eitherWay(scope);
  return jump(program === "break" ? frame.loop.breaks : frame.loop.continues, { scope, code: "0" });
};

const ROWS: Readonly<Record<string, Builtin>> = {
  cd,
  pushd,
  popd,
  set,
  read,
  mapfile,
  readarray: mapfile,
  getopts,
  shift,
  test,
  "[": test,
  true: constant,
  false: constant,
  ":": constant,
  break: leaveRound,
  continue: leaveRound,
  exit: ({ scope, args: [code] }, { process }) => jump(process.exits, { scope, code }),
  return: ({ scope, args: [code] }, { returns, process }) => jump(returns ?? process.exits, { scope, code }),
  unset({ args, scope }, { process }) {
    const { operands: names, has } = optionsOf(args);
    if (!has("f")) return succeeding(names.reduce((next, name) => bound(next, name, []), scope));
    for (const name of names) process.functions.delete(name);
    return succeeding(scope);
  },
  shopt: ({ args, scope }) => succeeding(args.includes("dotglob") ? bound(scope, "dotglob", []) : scope),
  let: ({ args, scope }) => eitherWay(withUnknown(scope, args.join(" "))),
  printf({ args, scope }) {
    return succeeding(
      withUnknown(scope, optionsOf(args, { valued: "v", leading: true }).values("v").join(" ")),
    );
  },
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries(ROWS));

/** A state in which every variable that a text names has an unknown value, as after arithmetic. */
export function withUnknown(scope: Scope, text: string): Scope {
  return (text.match(/[A-Za-z_]\w*/g) ?? []).reduce(
    (next: Scope, name) => bound(next, name, [UNKNOWN]),
    scope,
  );
}

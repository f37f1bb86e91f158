// make and just, and the recipes that they run.
import { UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import type { RecipeCommand, RecipeSurroundings } from "../../shell/recipes.ts";
import { bound, type Call, hostPath, type Scope, shellPath, valuesOf } from "../../shell/scope.ts";
import { findUp } from "../../system/files.ts";
import { absolute, parentOf } from "../../system/paths.ts";
import { Unavailable } from "../../system/unavailable.ts";
import type { Control, Program, Programs } from "../effect.ts";
import { type Files, textIn } from "../workspaces.ts";
import { childScope } from "./shells.ts";

const MAKE_VALUED = "C directory f file makefile I include-dir o old-file W what-if eval";

/** Flags with which just only shows or edits the justfile. */
const JUST_SHOWS =
  "n dry-run s show l list summary dump evaluate variables groups fmt e edit init choose completions usage V version h help";

/** The program under which a script is noted that could not be read. Its argument is the reason. */
const UNREAD_SCRIPT = "unread-script";

function goalsAndVariables(
  operands: readonly string[],
): { goals: string[]; variables: Record<string, string> } {
  const assignments = operands.filter((word) => /^[\w.-]+:?=/.test(word));
  return {
    goals: operands.filter((word) => !assignments.includes(word)),
    variables: Object.fromEntries(assignments.map((word) => word.split(/:?=(.*)/s))),
  };
}

function surroundingsOf(scope: Scope, files: Files): RecipeSurroundings {
  return {
    environment: (name) => valuesOf(scope, name).find((value) => value !== UNKNOWN),
    read: (path) => textIn(path, files),
    outputOf: (text, source) => files.scripts.outputOf(text, { scope: childScope(scope, ["sh"]), source }),
  };
}

/** Starts each command that `plan` gives. A file that is past a limit is noted as unread. */
function started(
  call: Call,
  { file, plan }: { file: string; plan: () => RecipeCommand[] },
): ReturnType<Program> {
  try {
    return plan().map((command) => startOf(command, call));
  } catch (error) {
    if (!(error instanceof Unavailable) || error.fault === "timeout") throw error;
    return [{ kind: "run", argv: [UNREAD_SCRIPT, error.message], source: { file } }];
  }
}

function startOf(
  { text, cwd, env, opaque, args = [], interpreter, source }: RecipeCommand,
  call: Call,
): Control {
  const outer = {
    ...call.scope,
    cwd,
    opaque: opaque || call.scope.opaque,
  };
  const own = Object.entries(env).reduce((scope: Scope, [name, value]) => bound(scope, name, [value]), outer);
  if (interpreter) return { kind: "run", argv: [interpreter, "-", ...args], stdin: text, scope: own, source };
  // just runs its lines with `sh -u`.
  return {
    kind: "script",
    text,
    scope: { ...childScope(own, ["sh", ...args]), exitsOnUnset: call.program === "just" },
    source,
  };
}

const make: Program = (call, disk, scripts) => {
  // The number after -j is no goal.
  const args = call.args.filter((arg, index) =>
    !(/^(\d+|\ufdd0)$/.test(arg) && /^(-[jl]|--jobs)$/.test(call.args[index - 1]))
  );
  const options = optionsOf(args, { valued: MAKE_VALUED });
  const scope = options.values("C directory").reduce(
    (scope, folder) => ({ ...scope, cwd: shellPath(scope, folder) }),
    call.scope,
  );
  const files = { disk, scripts };
  if (options.hasExactly("n just-print dry-run recon q question t touch v version h help")) return [];
  const reader = scripts.loaded("makefile", () => import("../../shell/makefile.ts"));
  const named = options.values("f file makefile");
  const file = (named.length > 0 ? named : reader?.MAKEFILE_NAMES ?? []).map((name) => hostPath(scope, name))
    .find((path) => textIn(path, files) !== undefined);
  if (!reader || !file) return [];
  const { goals, variables } = goalsAndVariables(options.operands);
  const surroundings = {
    ...surroundingsOf(scope, files),
    cwd: scope.cwd,
    variables,
    alwaysMake: options.has("B always-make"),
  };
  return started(call, {
    file,
    plan: () => reader.readMakefile(file, surroundings)?.commandsOf(goals) ?? [],
  });
};

const just: Program = (call, disk, scripts) => {
  // `--set NAME VALUE` is `NAME=VALUE`.
  const args = call.args.flatMap((arg, index, all) => {
    if (arg === "--set" || all[index - 2] === "--set") return [];
    return all[index - 1] === "--set" ? `--set=${arg}=${all[index + 1]}` : arg;
  });
  const options = optionsOf(args, {
    valued: "f justfile d working-directory shell color dotenv-filename E dotenv-path",
    leading: true,
  });
  const files = { disk, scripts };
  const reader = options.hasExactly(JUST_SHOWS)
    ? undefined
    : scripts.loaded("justfile", () => import("../../shell/justfile.ts"));
  if (!reader) return [];
  const firstGoal = options.operands.findIndex((word) => !/^[\w-]+=/.test(word));
  const overrides = [
    ...options.values("set"),
    ...options.operands.slice(0, firstGoal < 0 ? undefined : firstGoal),
  ];
  const [first = "", ...rest] = firstGoal < 0 ? [] : options.operands.slice(firstGoal);
  // `just api/test` looks for the justfile from that folder.
  const [, folder = ".", recipe] = /^(?:(.*)\/)?(.*)$/s.exec(first)!;
  const [named] = options.values("f justfile");
  const justfileIn = (place: string) =>
    reader.JUSTFILE_NAMES.map((name) => absolute(place, name)).find((path) =>
      textIn(path, files) !== undefined
    );
  const file = named ? hostPath(call.scope, named) : findUp(hostPath(call.scope, folder), justfileIn);
  if (!file) return [];
  const [cwd] = options.values("d working-directory").map((folder) => hostPath(call.scope, folder));
  const { variables } = goalsAndVariables(overrides);
  const surroundings = {
    ...surroundingsOf({ ...call.scope, cwd: parentOf(file) }, files),
    cwd,
    typedIn: call.scope.cwd,
    variables,
  };
  const goals = recipe ? [recipe, ...rest] : rest;
  return started(call, {
    file,
    plan: () => reader.readJustfile(file, surroundings)?.commandsOf(goals) ?? [],
  });
};

export const RECIPE_PROGRAMS: Programs = {
  "make gmake": make,
  just,
  [UNREAD_SCRIPT]: ({ args: [reason = ""] }) => [{ kind: "unread", reason }],
};

// Starts the scripts of a package.json.
import { bound, type Call, hostPath, shellPath } from "../../shell/scope.ts";
import { isObject } from "../../system/objects.ts";
import { absolute } from "../../system/paths.ts";
import { commandLine, words } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import type { Control } from "../effect.ts";
import { type Files, nearestPackage, type Package, selectPackages } from "../workspaces.ts";
import { childScope, isRunning } from "./shells.ts";

/** The scripts of its own that a package runs for these subcommands. */
const LIFECYCLES: readonly [verbs: RegExp, scripts: string][] = [
  [/^(install|i|ci)$/, "preinstall install postinstall prepare"],
  [/^(pack|publish)$/, "prepack prepare postpack"],
];

export function scriptsOf({ manifest }: Package): Record<string, unknown> {
  return isObject(manifest.scripts) ? manifest.scripts : {};
}

/** Runs one entry of a JSON file of tasks. */
export function runEntry(
  call: Call,
  { script, file, text, args = [] }: {
    script: unknown;
    file: string;
    text: string;
    args?: readonly string[];
  },
): Control[] {
  if (typeof script !== "string") return [];
  // Where the file spells the entry with other escapes, the whole file stands for it.
  const source = { file, part: text.includes(JSON.stringify(script)) ? JSON.stringify(script) : undefined };
  if (isRunning(call, source)) return [];
  const scope = childScope({ ...call.scope, cwd: absolute(file, "..") }, ["sh"]);
  return [{ kind: "script", text: `${script} ${commandLine(args)}`, scope, source }];
}

/** Runs these scripts of a package, where it has them. */
function runEach(
  call: Call,
  { own, names, args }: { own: Package; names: readonly string[]; args?: readonly string[] },
) {
  const variables = {
    INIT_CWD: call.scope.cwd,
    npm_execpath: "npm",
    npm_package_name: own.name,
    npm_package_version: `${own.manifest.version ?? ""}`,
    ...Object.fromEntries(
      Object.entries(own.manifest.config ?? {}).map((
        [key, value],
      ) => [`npm_package_config_${key}`, `${value}`]),
    ),
  };
  const scope = Object.entries(variables).reduce(
    (scope, [name, value]) => bound(scope, name, [value]),
    call.scope,
  );
  const file = absolute(own.folder, "package.json");
  return names.flatMap((name) =>
    runEntry({ ...call, scope }, { script: scriptsOf(own)[name], file, text: own.text, args })
  );
}

/** Runs a script with its pre and post steps, in each package that has it. */
export function runScript(
  call: Call,
  { packages, name, args }: { packages: readonly Package[]; name: string; args?: readonly string[] },
): Control[] {
  const expression = /^\/.+\/$/.test(name) ? attempt(() => new RegExp(name.slice(1, -1))) : undefined;
  const around = (
    own: Package,
    name: string,
  ) => (call.args.includes("--ignore-scripts") ? [] : runEach(call, { own, names: [name] }));
  return packages.flatMap((own) =>
    Object.keys(scriptsOf(own)).filter((key) => expression?.test(key) ?? key === name).flatMap((key) => [
      ...around(own, `pre${key}`),
      ...runEach(call, { own, names: [key], args }),
      ...around(own, `post${key}`),
    ])
  );
}

export function runLifecycle(
  call: Call,
  { packages, verb }: { packages: readonly Package[]; verb: string },
): Control[] {
  const names = words(LIFECYCLES.find(([verbs]) => verbs.test(verb))?.[1] ?? "");
  return call.args.includes("--ignore-scripts")
    ? []
    : packages.flatMap((own) => runEach(call, { own, names }));
}

/** Runs a command in each of these packages, or where it was typed if there are none. */
export function runIn(
  call: Call,
  { packages, argv }: { packages: readonly Package[]; argv: readonly string[] },
): Control[] {
  const folders = packages.length > 0 ? packages.map(({ folder }) => folder) : [call.scope.cwd];
  return folders.map((cwd) => ({ kind: "run", argv, scope: { ...call.scope, cwd } }));
}

/** The call as it stands in another folder, and the packages that it is for: those that are picked, or the nearest. */
export function packagesFor(
  typed: Call,
  { folder, filters, files }: { folder?: string; filters?: readonly string[]; files: Files },
): { call: Call; packages: Package[]; picked: Package[] } {
  const call = folder ? { ...typed, scope: { ...typed.scope, cwd: shellPath(typed.scope, folder) } } : typed;
  const cwd = hostPath(call.scope, ".");
  const packages = filters
    ? selectPackages(filters, { cwd, files })
    : [nearestPackage(cwd, files) ?? []].flat();
  return { call, packages, picked: filters ? packages : [] };
}

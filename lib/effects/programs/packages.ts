// JavaScript's package managers and task runners, and the package.json scripts that they start.
import { optionsOf } from "../../shell/options.ts";
import { bound, type Call, hostPath, shellPath } from "../../shell/scope.ts";
import { findUp } from "../../system/files.ts";
import { glob } from "../../system/glob.ts";
import { isObject } from "../../system/objects.ts";
import { absolute } from "../../system/paths.ts";
import { commandLine, words } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import type { Control, Program, Programs } from "../effect.ts";
import {
  type Files,
  nearestPackage,
  type Package,
  packageAt,
  selectPackages,
  textIn,
  workspaceAround,
} from "../workspaces.ts";
import { javascript } from "./interpreters.ts";
import { childScope, isRunning } from "./shells.ts";
import { wrapper } from "./wrappers.ts";

/** The scripts of its own that a package runs for these subcommands. */
const LIFECYCLES: readonly [verbs: RegExp, scripts: string][] = [
  [/^(install|i|ci)$/, "preinstall install postinstall prepare"],
  [/^(pack|publish)$/, "prepack prepare postpack"],
];

/** Subcommands of pnpm, yarn and bun, which no script or program of the same name replaces. */
const BUILT_IN =
  /^(install|i|ci|add|remove|rm|uninstall|update|up|link|unlink|patch|env|help|why|info|list|ls|config|pack|publish|store|cache|audit)$/;

function scriptsOf({ manifest }: Package): Record<string, unknown> {
  return isObject(manifest.scripts) ? manifest.scripts : {};
}

/** Runs one entry of a JSON file of tasks. */
function entry(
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
    entry({ ...call, scope }, { script: scriptsOf(own)[name], file, text: own.text, args })
  );
}

/** Runs a script with its pre and post steps, in each package that has it. */
function runScript(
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

function runLifecycle(
  call: Call,
  { packages, verb }: { packages: readonly Package[]; verb: string },
): Control[] {
  const names = words(LIFECYCLES.find(([verbs]) => verbs.test(verb))?.[1] ?? "");
  return call.args.includes("--ignore-scripts")
    ? []
    : packages.flatMap((own) => runEach(call, { own, names }));
}

/** Runs a command in each of these packages, or where it was typed if there are none. */
function runIn(
  call: Call,
  { packages, argv }: { packages: readonly Package[]; argv: readonly string[] },
): Control[] {
  const folders = packages.length > 0 ? packages.map(({ folder }) => folder) : [call.scope.cwd];
  return folders.map((cwd) => ({ kind: "run", argv, scope: { ...call.scope, cwd } }));
}

/** `npm create vite` runs the program create-vite. */
function runInitializer([name, ...args]: readonly string[], call: Call): Control[] {
  if (!name) return [];
  const program = `create-${name.replace(/^@([^/]+).*/, "$1")}`;
  return [{ kind: "run", argv: [program, ...args.filter((arg) => arg !== "--")], scope: call.scope }];
}

/** The call as it stands in another folder, and the packages that it is for: those that are picked, or the nearest. */
function placed(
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

const NPM_VALUED = "p package w workspace prefix C c call loglevel registry tag";

const npm: Program = (typed, disk, scripts) => {
  const args = typed.args.map((arg) => (arg === "-ws" ? "--workspaces" : arg));
  const options = optionsOf(args, { valued: NPM_VALUED });
  const [verb = "", ...operands] = options.operands;
  const workspaces = options.values("w workspace");
  const { call, packages, picked } = placed(typed, {
    folder: options.values("prefix C")[0],
    filters: workspaces.length > 0 || options.hasExactly("workspaces ws") ? workspaces : undefined,
    files: { disk, scripts },
  });
  if (/^(run|run-script)$/.test(verb)) {
    return runScript(call, { packages, name: operands[0] ?? "", args: operands.slice(1) });
  }
  if (/^(t|test|start|stop|restart)$/.test(verb)) {
    return runScript(call, { packages, name: verb === "t" ? "test" : verb, args: operands });
  }
  if (/^(create|init)$/.test(verb)) {
    return runInitializer(
      args.slice(args.indexOf(verb) + 1).filter((arg) => !/^(-y|--yes)$/.test(arg)),
      call,
    );
  }
  if (!/^(exec|x)$/.test(verb)) return operands.length > 0 ? [] : runLifecycle(call, { packages, verb });
  const exec = wrapper({ valued: NPM_VALUED, script: "c call", after: /^(exec|x) / });
  const folders = picked.length > 0 ? picked.map(({ folder }) => folder) : [typed.scope.cwd];
  return folders.flatMap((cwd) => exec({ ...typed, args, scope: { ...typed.scope, cwd } }));
};

const MANAGER_VALUED =
  "F filter filter-prod package C dir cwd prefix reporter workspace-concurrency include exclude from j jobs";

/** pnpm, yarn and bun, which run a script or a package's program by its bare name. */
const manager: Program = (typed, disk, scripts) => {
  const files = { disk, scripts };
  const isBun = typed.program === "bun";
  const stages = [optionsOf(typed.args, { valued: MANAGER_VALUED, leading: true })];
  /** Moves past the subcommand at the front, if it is one of these, and reads the flags after it. */
  const takes = (subcommand: RegExp, count = 1) => {
    const { operands } = stages.at(-1)!;
    if (!subcommand.test(operands.slice(0, count).join(" "))) return false;
    stages.push(optionsOf(operands.slice(count), { valued: MANAGER_VALUED, leading: true }));
    return true;
  };
  const named = stages[0].operands[0] === "workspace" ? stages[0].operands.slice(1, 2) : [];
  const isForAll = takes(/^workspace /, 2) || takes(/^workspaces foreach$/, 2) ||
    takes(/^(workspaces|recursive)$/);
  const isScript = takes(/^run(-script)?$/);
  const isProgram = !isScript && takes(isBun ? /^x$/ : /^(exec|dlx)$/);
  const valuesOf = (names: string) => stages.flatMap((stage) => stage.values(names));
  const has = (names: string) => stages.some((stage) => stage.hasExactly(names));
  const filters = [
    ...named,
    ...valuesOf("F filter filter-prod include from"),
    ...valuesOf("exclude").map((name) => `!${name}`),
  ];
  const root = has("w workspace-root") ? workspaceAround(hostPath(typed.scope, "."), files)?.root : undefined;

  const { call, packages, picked } = placed(typed, {
    folder: valuesOf("C dir cwd prefix")[0] ?? root,
    filters: filters.length > 0 || isForAll || has(isBun ? "workspaces" : "r recursive")
      ? filters
      : undefined,
    files,
  });

  const argv = stages.at(-1)!.operands;
  const [verb = typed.program === "yarn" ? "install" : "", ...rest] = argv;
  if (isProgram) {
    return runIn(call, { packages: picked, argv: has("c shell-mode") ? ["sh", "-c", argv.join(" ")] : argv });
  }
  if (!isScript && verb === "create") return runInitializer(rest, call);
  if (!isScript && (BUILT_IN.test(verb) || (isBun && /^(test|build)$/.test(verb)))) {
    return optionsOf(rest).operands.length > 0 ? [] : runLifecycle(call, { packages, verb });
  }
  const script = runScript(call, {
    packages,
    name: verb === "t" ? "test" : verb,
    args: rest.filter((arg) => arg !== "--"),
  });
  if (script.length > 0) return script;
  if (isBun && (/\.[cm]?[jt]sx?$/.test(verb) || /^(-[ep]|--eval|--print)$/.test(typed.args[0]))) {
    return javascript({ ...call, args: isScript ? argv : typed.args }, disk, scripts);
  }
  return verb === "test" ? [] : runIn(call, { packages: picked, argv });
};

/** The tasks that turbo runs for these: those that turbo.json says they depend on, too. */
function withDependencies(tasks: readonly string[], { cwd, files }: { cwd: string; files: Files }): string[] {
  const text = findUp(cwd, (folder) => textIn(absolute(folder, "turbo.json"), files));
  const parser = text && files.scripts.loaded("jsonc", () => import("@std/jsonc"));
  const config = parser &&
    attempt(() => parser.parse(text)) as Record<string, Record<string, { dependsOn?: string[] }>>;
  const all = new Set(tasks);
  for (const task of all) {
    const needed = config && (config.tasks ?? config.pipeline)?.[task]?.dependsOn;
    for (const name of Array.isArray(needed) ? needed : []) all.add(`${name}`.replace(/^\^/, ""));
  }
  return [...all].reverse();
}

const turbo: Program = (call, disk, scripts) => {
  const files = { disk, scripts };
  const cwd = hostPath(call.scope, ".");
  const options = optionsOf(call.args, {
    valued: "F filter concurrency cache-dir log-order output-logs env-mode ui",
  });
  if (options.hasExactly("dry dry-run graph help")) return [];
  const tasks = options.operands.slice(
    /^(run|watch)$/.test(options.operands[0]) ? 1 : 0,
    options.beforeDashes,
  );
  const picked = selectPackages(options.values("F filter"), { cwd, files });
  return withDependencies(tasks, { cwd, files }).flatMap((task) => {
    const [, owner, name] = /^(?:(.*)#)?(.*)$/s.exec(task)!;
    if (owner !== "//") {
      return runScript(call, { packages: owner ? selectPackages([owner], { cwd, files }) : picked, name });
    }
    return runScript(call, {
      packages: [packageAt(workspaceAround(cwd, files)?.root ?? cwd, files) ?? []].flat(),
      name,
    });
  });
};

/** Runs the scripts of the nearest package that a pattern such as `build:*` names. */
function runMatching(call: Call, { pattern, files }: { pattern: string; files: Files }): Control[] {
  const { packages } = placed(call, { files });
  const [name = "", ...args] = words(pattern).filter((word) => word !== "--");
  const matches = glob(name.replaceAll(":", "/"), { braces: true });
  const names = packages.flatMap((own) => Object.keys(scriptsOf(own))).filter((key) =>
    matches(key.replaceAll(":", "/"))
  );
  return names.flatMap((name) => runScript(call, { packages, name, args }));
}

function denoTask(call: Call, { args, files }: { args: readonly string[]; files: Files }): Control[] {
  const [wanted = "", ...rest] = optionsOf(args, { valued: "c config cwd f filter", leading: true }).operands;
  const file = findUp(
    hostPath(call.scope, "."),
    (folder) =>
      ["deno.json", "deno.jsonc"].map((name) => absolute(folder, name)).find((path) => textIn(path, files)),
  );
  const parser = file && files.scripts.loaded("jsonc", () => import("@std/jsonc"));
  if (!file || !parser) return file ? [] : runMatching(call, { pattern: wanted, files });
  const text = textIn(file, files)!;
  type Task = string | { command?: string; dependencies?: string[] };
  const tasks = (attempt(() => parser.parse(text)) as { tasks?: Record<string, Task> } | undefined)?.tasks ??
    {};
  const names = new Set([wanted]);
  const detailsOf = (task?: Task) => (typeof task === "string" ? { command: task } : task ?? {});
  for (const name of names) {
    for (const needed of [detailsOf(tasks[name]).dependencies ?? []].flat()) names.add(needed);
  }
  return [...names].reverse().flatMap((name) =>
    entry(call, { script: detailsOf(tasks[name]).command, file, text, args: name === wanted ? rest : [] })
  );
}

export const PACKAGE_PROGRAMS: Programs = {
  npm,
  "pnpm yarn bun": manager,
  "npx bunx pnpx": wrapper({ valued: "p package w workspace", script: "c call" }),
  corepack: wrapper({ after: /^(?=(npm|pnpm|yarn)\b)/ }),
  turbo,
  "lerna nx"(call, disk, scripts) {
    const options = optionsOf(call.args, {
      valued: "scope ignore t target targets p projects c configuration",
    });
    const [verb = "", ...operands] = options.operands;
    const listed = (names: string) => options.values(names).flatMap((value) => value.split(","));
    const select = (filters: string[]) =>
      selectPackages(filters, { cwd: hostPath(call.scope, "."), files: { disk, scripts } });
    const packages = select([...listed("scope p projects"), ...listed("ignore").map((name) => `!${name}`)]);
    if (verb === "exec") return runIn(call, { packages, argv: operands });
    if (call.program === "lerna") {
      return verb === "run" ? runScript(call, { packages, name: operands[0] ?? "" }) : [];
    }
    if (/^(run-many|affected)$/.test(verb)) {
      return [...listed("t target targets"), ...operands].flatMap((name) =>
        runScript(call, { packages, name })
      );
    }
    const [project, name] = verb === "run" ? (operands[0] ?? "").split(/:(.*)/) : [operands[0], verb];
    return project && name ? runScript(call, { packages: select([project]), name }) : [];
  },
  "npm-run-all npm-run-all2 run-s run-p"(call, disk, scripts) {
    const { operands, beforeDashes } = optionsOf(call.args, { valued: "max-parallel npm-path" });
    return operands.slice(0, beforeDashes).flatMap((pattern) =>
      runMatching(call, { pattern, files: { disk, scripts } })
    );
  },
  "concurrently conc"(call, disk, scripts) {
    return optionsOf(call.args, { valued: "n c p s names prefix prefix-colors success" }).operands.flatMap(
      (text): Control[] => {
        const [, pattern] = /^(?:npm|pnpm|yarn|bun):(.*)/.exec(text) ?? [];
        return pattern
          ? runMatching(call, { pattern: pattern.replace(/:\*$/, ":**"), files: { disk, scripts } })
          : [{ kind: "script", text }];
      },
    );
  },
  deno(call, disk, scripts) {
    const [verb = "", ...rest] = call.args;
    if (verb === "task") return denoTask(call, { args: rest, files: { disk, scripts } });
    if (verb === "run" || verb === "eval") {
      return javascript({ ...call, args: verb === "run" ? rest : ["-e", ...rest] }, disk, scripts);
    }
    return /^-|\.[cm]?[jt]sx?$/.test(verb) ? javascript(call, disk, scripts) : [];
  },
};

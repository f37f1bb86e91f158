// JavaScript's package managers.
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import type { Control, Program, Programs } from "../effect.ts";
import { workspaceAround } from "../workspaces.ts";
import { javascript } from "./interpreters.ts";
import { packagesFor, runIn, runLifecycle, runScript } from "./package_scripts.ts";
import { wrapper } from "./wrappers.ts";

/** Subcommands of pnpm, yarn and bun, which no script or program of the same name replaces. */
const BUILT_IN =
  /^(install|i|ci|add|remove|rm|uninstall|update|up|link|unlink|patch|env|help|why|info|list|ls|config|pack|publish|store|cache|audit)$/;

/** `npm create vite` runs the program create-vite. */
function runInitializer([name, ...args]: readonly string[], call: Call): Control[] {
  if (!name) return [];
  const program = `create-${name.replace(/^@([^/]+).*/, "$1")}`;
  return [{ kind: "run", argv: [program, ...args.filter((arg) => arg !== "--")], scope: call.scope }];
}

const NPM_VALUED = "p package w workspace prefix C c call loglevel registry tag";

const npm: Program = (typed, disk, scripts) => {
  const args = typed.args.map((arg) => (arg === "-ws" ? "--workspaces" : arg));
  const options = optionsOf(args, { valued: NPM_VALUED });
  const [verb = "", ...operands] = options.operands;
  const workspaces = options.values("w workspace");
  const { call, packages, picked } = packagesFor(typed, {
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

  const { call, packages, picked } = packagesFor(typed, {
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

export const PACKAGE_PROGRAMS: Programs = {
  npm,
  "pnpm yarn bun": manager,
  "npx bunx pnpx": wrapper({ valued: "p package w workspace", script: "c call" }),
  corepack: wrapper({ after: /^(?=(npm|pnpm|yarn)\b)/ }),
};

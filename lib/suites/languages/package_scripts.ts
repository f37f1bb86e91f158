// A package's test script: what it runs, and how the project would start it.
import { basename } from "@std/path/posix";
import { parse } from "jsonc-parser";
import { optionsOf } from "../../shell/options.ts";
import { simpleCommandsOf } from "../../shell/split.ts";
import { findUp, stat } from "../../system/files.ts";
import { memoized } from "../../system/memoized.ts";
import { parentOf } from "../../system/paths.ts";
import { which } from "../../system/programs.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { textsOf, valueAt } from "../../tools/documents.ts";
import { configText, hasFile } from "../../tools/locate.ts";
import { literal } from "../layout.ts";
import type { Candidate, TestCommand, Workplace } from "../suite.ts";
import { manifestAt } from "./javascript.ts";

const MANAGERS = /^(npm|pnpm|yarn|bun)$/;
const LOCK_FILES = { pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", bun: "bun.lock", npm: "package-lock.json" };

/** Programs that run the command which follows their own flags and variables. */
const WRAPPERS = /^(cross-env|env|npx|bunx|c8|nyc)$/;

const MAX_SCRIPT_DEPTH = 5;

/** None of the package managers may fetch a package, or another version of itself, or install before it runs. */
const NO_DOWNLOADS = {
  npm_config_offline: "true",
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  npm_config_manage_package_manager_versions: "false",
  npm_config_verify_deps_before_run: "false",
  pnpm_config_offline: "true",
  pnpm_config_manage_package_manager_versions: "false",
  pnpm_config_pm_on_fail: "ignore",
  pnpm_config_verify_deps_before_run: "false",
  COREPACK_ENABLE_NETWORK: "0",
  YARN_ENABLE_NETWORK: "0",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

/** A program that a script starts. One that Node runs from a package, such as jest, goes by that package's name. */
export interface ScriptStep {
  readonly program: string;
  readonly args: readonly string[];
  readonly setsNodeOptions?: boolean;
  /** False where arguments that are added to the outermost command do not reach it. */
  readonly takesArguments?: boolean;
  /** It is one of several scripts that are started together, and so share one exit code. */
  readonly isAmongOthers?: boolean;
}

/** A package's test script, unless it is the placeholder that `npm init` writes. */
export function testScriptOf(folder: string): string | undefined {
  const script = manifestAt(folder).scripts?.test;
  return typeof script === "string" && script.trim() && !script.includes("no test specified")
    ? script
    : undefined;
}

/** What `npm test` runs in a package, with the package's other scripts followed. */
export const testStepsOf = memoized((folder: string): ScriptStep[] =>
  testScriptOf(folder) ? stepsOfCommand(["npm", "test"], folder) : []
);

/** What a command runs, with the scripts of the package in `folder` followed. */
export function stepsOfCommand(argv: readonly string[], folder: string, depth = 0): ScriptStep[] {
  const step = unwrapped(argv);
  const { scripts = {} } = manifestAt(folder);
  const { names, extra } = scriptsCalledBy(step, Object.keys(scripts));
  if (names.length === 0 || depth > MAX_SCRIPT_DEPTH) return [step];
  return names.flatMap((name) => [`pre${name}`, name, `post${name}`]).flatMap((name) => {
    const commands = typeof scripts[name] === "string" ? simpleCommandsOf(scripts[name]) : [];
    return commands.flatMap(({ argv, env }, index) => {
      const getsExtra = names.includes(name) && index === commands.length - 1;
      const steps = stepsOfCommand([...argv, ...getsExtra ? extra : []], folder, depth + 1);
      const setsNodeOptions = "NODE_OPTIONS" in env || argv.some((arg) => arg.startsWith("NODE_OPTIONS="));
      const takesArguments = getsExtra && (depth === 0 || step.program === "pnpm" || step.program === "yarn");
      return steps.map((one) => ({
        ...one,
        setsNodeOptions: setsNodeOptions || one.setsNodeOptions,
        isAmongOthers: names.length > 1 || one.isAmongOthers,
        takesArguments: takesArguments && one.takesArguments !== false,
      }));
    });
  });
}

function unwrapped([file = "", ...args]: readonly string[]): ScriptStep {
  const program = basename(file).replace(/\.([cm]?js|cmd|exe)$/, "");
  if (WRAPPERS.test(program)) {
    const { operands } = optionsOf(args, { leading: true, valued: "r reporter" });
    return unwrapped(operands.slice(Math.max(0, operands.findIndex((word) => !/^\w+=/.test(word)))));
  }
  if (program === "dotenv" && args.includes("--")) return unwrapped(args.slice(args.indexOf("--") + 1));
  if (MANAGERS.test(program) && args[0] === "exec") return unwrapped(args.slice(args[1] === "--" ? 2 : 1));
  if (/^(pnpm|yarn)$/.test(program) && /^(vitest|jest)$/.test(args[0])) return unwrapped(args);
  const started = program === "node" ? args.findIndex((arg) => arg.includes("node_modules/")) : -1;
  return started >= 0 && !args.includes("--test") ? unwrapped(args.slice(started)) : { program, args };
}

/** Those of a package's `scripts` that a step starts, and the arguments that it hands on. */
function scriptsCalledBy(step: ScriptStep, scripts: readonly string[]): { names: string[]; extra: string[] } {
  const { program, args } = step;
  const matching = (source: string) => scripts.filter((name) => attempt(() => new RegExp(source).test(name)));
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) {
    const globs = optionsOf(args).operands.map((glob) => glob.split(/\*+/).map(literal).join(".*"));
    return { names: globs.flatMap((glob) => matching(`^${glob}$`)), extra: [] };
  }
  const { operands } = optionsOf(args, { leading: true });
  const isExplicit = /^run(-script)?$/.test(operands[0]);
  const runsScript = MANAGERS.test(program) && !fansOut(step) && (isExplicit || program !== "bun");
  if (!runsScript) return { names: [], extra: [] };
  const [name = "", ...rest] = optionsOf(operands.slice(isExplicit ? 1 : 0), { leading: true }).operands;
  const keepsFlags = program === "npm" && !rest.includes("--");
  return {
    // pnpm takes a regular expression between slashes.
    names: matching(/^\/(.+)\/$/.exec(name)?.[1] ?? `^${literal(name)}$`),
    extra: rest.filter((arg) => arg !== "--" && !(keepsFlags && arg.startsWith("-"))),
  };
}

/** Whether a step runs scripts of the workspace's packages. */
export function fansOut({ program, args }: ScriptStep): boolean {
  if (/^(turbo|nx|lerna)$/.test(program)) return true;
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return MANAGERS.test(program) &&
    own.some((arg) =>
      /^(-r|-F|-ws?|--recursive|--filter|--workspaces?|workspaces?|turbo|nx|lerna)(=|$)/.test(arg)
    );
}

/** The command that runs `argv` for a package, after what its workspace builds first. */
export function packageCommand(
  argv: (manager: string) => readonly string[],
  { suite, workplace }: { suite: Candidate; workplace: Workplace },
): TestCommand {
  assertInstalled(suite);
  const manager = managerOf(suite);
  const program = which(manager) ? manager : "npm";
  return {
    argv: argv(program),
    // CI keeps runners from watching, and from writing snapshots.
    env: { ...NO_DOWNLOADS, CI: "true" },
    before: preparationOf(suite, { manager: program, workplace }),
  };
}

/** The command that runs a package's test script. */
export function testScriptCommand(suite: Candidate, workplace: Workplace): TestCommand {
  if (testStepsOf(suite.folder).some(({ program }) => /^(playwright|cypress)$/.test(program))) {
    throw new Unavailable("Browser tests need their servers, so Tenter does not start them", "setup");
  }
  return packageCommand((manager) => (manager === "bun" ? ["bun", "run", "test"] : [manager, "test"]), {
    suite,
    workplace,
  });
}

function managerOf({ root, folder }: Candidate): string {
  const namedAt = (above: string) =>
    /^(npm|pnpm|yarn|bun)(?=@)/.exec(String(manifestAt(above).packageManager))?.[0] ??
      Object.entries(LOCK_FILES).find(([, file]) => hasFile(above, [file]))?.[0];
  return findUp(folder, namedAt, root) ?? "npm";
}

/** Node would look for packages above the root, and in a nested worktree find the main checkout's. */
export function assertInstalled(suite: Candidate): void {
  const { root, folder } = suite;
  const needsPackages = findUp(folder, (above) => {
    const { dependencies, devDependencies } = manifestAt(above);
    const isConcerned = above === folder || isWorkspaceRoot(above);
    return isConcerned && Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  }, root);
  const isInstalled = findUp(
    folder,
    (above) => stat(`${above}/node_modules`) ?? stat(`${above}/.pnp.cjs`),
    root,
  );
  if (needsPackages && !isInstalled) {
    throw new Unavailable(
      `Its dependencies are not installed in this checkout. Run ${managerOf(suite)} install there.`,
      "setup",
    );
  }
}

function isWorkspaceRoot(folder: string): boolean {
  return Boolean(manifestAt(folder).workspaces) || hasFile(folder, ["pnpm-workspace.yaml"]);
}

/** Packages often import each other's build output, which the workspace's test script brings up to date first. */
function preparationOf(
  { root, folder }: Candidate,
  { manager, workplace }: { manager: string; workplace: Workplace },
): TestCommand["before"] {
  const top = folder !== root && findUp(parentOf(folder), (above) => isWorkspaceRoot(above) && above, root);
  if (!top || !testStepsOf(top).some(fansOut)) return [];
  const cwd = workplace.pathIn(top);
  const commands = simpleCommandsOf(testScriptOf(top)!).map(({ argv }) => argv);
  const builds = commands.slice(0, -1).filter((argv) => argv.some((arg) => /^(build|compile)\b/.test(arg)))
    .map((
      argv,
    ) => (MANAGERS.test(argv[0]) ? argv : [`${cwd}/node_modules/.bin/${argv[0]}`, ...argv.slice(1)]));
  const { name } = manifestAt(folder);
  const buildsWithTurbo = name && testStepsOf(top).some(({ program }) => program === "turbo") &&
    turboBuildsFirst(top);
  return [
    ...manifestAt(top).scripts?.pretest ? [[manager, "run", "pretest"]] : [],
    ...builds,
    ...buildsWithTurbo
      ? [[`${cwd}/node_modules/.bin/turbo`, "run", "build", `--filter=${name}${buildsWithTurbo}`]]
      : [],
  ].map((argv) => ({ argv, cwd }));
}

/** The end of the turbo filter for what its test task has built: the package's dependencies, or the package too. */
function turboBuildsFirst(top: string): "..." | "^..." | undefined {
  const config = parse(configText(`${top}/turbo.json`));
  const needed = textsOf(valueAt(config?.tasks ?? config?.pipeline, "test", "dependsOn"));
  if (needed.includes("build")) return "...";
  return needed.includes("^build") ? "^..." : undefined;
}

import { findUp, stat } from "../system/files.ts";
import { words } from "../system/text.ts";
import { Unavailable } from "../system/unavailable.ts";
import { dependsOn, installedPackage, packageJson } from "../tools/locate.ts";
import type { Suite } from "./suite.ts";

export const NODE_SOURCE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** Each runner's program in its package, and how it runs once: without a cache, a report or a watcher. */
const RUNNERS = {
  vitest: {
    program: "vitest.mjs",
    once: ["--run", "--no-cache", "--coverage.enabled=false"],
    related: (files: readonly string[]) => ["related", ...files],
  },
  jest: {
    program: "bin/jest.js",
    once: ["--ci", "--watch=false", "--watchAll=false", "--coverage=false", "--watchman=false"],
    related: (files: readonly string[]) => ["--findRelatedTests", ...files],
  },
};

const NO_DOWNLOADS = { npm_config_offline: "true", npm_config_yes: "false" };

/** A package's test script, unless it is the placeholder that `npm init` writes. */
export function testScript(folder: string): string | undefined {
  const script = packageJson(folder).scripts?.test;
  return typeof script === "string" && !script.includes("no test specified") ? script : undefined;
}

/** A script that only sets variables and starts a known runner, taken apart. */
function plainRun(
  script: string,
): { runner: keyof typeof RUNNERS; env: Record<string, string>; args: string[] } | undefined {
  const [, variables, runner, args] =
    /^(?:cross-env )?((?:\w+=[^\s'"$]+ )*)(?:npx )?(vitest|jest)((?: [^;&|<>'"$]*)?)$/.exec(script.trim()) ??
      [];
  if (!runner) return undefined;
  const env = Object.fromEntries(words(variables).map((pair) => pair.split(/=(.*)/).slice(0, 2)));
  return {
    runner: runner as keyof typeof RUNNERS,
    env,
    args: words(args).filter((arg) => !/^(run|watch|--run|--watch\w*|--coverage|--ci)$/.test(arg)),
  };
}

function explain(code: number, output: string): "empty" | Unavailable | undefined {
  if (/^No test(s| files) found/m.test(output)) return "empty";
  const missing = /^(?:sh: (?:\d+: )?)(.*: (?:command )?not found)|^('.*' is not recognized)/m.exec(output);
  return code !== 0 && missing ? new Unavailable(missing[1] ?? missing[2], "setup") : undefined;
}

function notInstalled(what: string): never {
  throw new Unavailable(`${what} not installed in this checkout`, "setup");
}

/** The suite of a package, or just what is related to `files`; undefined where its runner cannot tell that. */
export function nodeSuite(
  { root, folder }: { root: string; folder: string },
  files?: readonly string[],
): Suite | undefined {
  const script = testScript(folder) ?? "";
  const plain = plainRun(script);
  const runner = plain?.runner ??
    (["vitest", "jest"] as const).find((name) => files && (script.includes(name) || dependsOn(folder, name)));
  if (runner) {
    const { program, once, related } = RUNNERS[runner];
    const installed = () =>
      installedPackage(runner, { start: folder, top: root }) ?? notInstalled(`${runner} is`);
    // In related mode, the script's own file filters would be taken for more source files.
    const args = (plain?.args ?? []).filter((arg, index, all) =>
      !files || arg[0] === "-" || /^-[^=]*$/.test(all[index - 1] ?? "")
    );
    const command =
      () => ["node", `${installed()}/${program}`, ...files ? related(files) : [], ...args, ...once];
    return { name: runner, runner: { name: runner }, root, folder, command, env: plain?.env, explain };
  }
  if (files) {
    const namesOf = (file: string) => ["$&", ".test$&", ".spec$&"].map((end) => file.replace(/\.\w+$/, end));
    const tests = files.flatMap(namesOf).filter((file) => /\.(test|spec)\.\w+$/.test(file) && stat(file));
    const command = () => ["node", "--test", ...new Set(tests)];
    return /^node --test\b/.test(script) && tests.length > 0
      ? { name: "node --test", runner: { name: "npm test" }, root, folder, command, explain }
      : undefined;
  }
  function command(): string[] {
    if (/\b(playwright test|cypress)\b/.test(script)) {
      throw new Unavailable("Browser tests need their servers, so Tenter does not start them", "setup");
    }
    const { dependencies, devDependencies } = packageJson(folder);
    const needsModules = Object.keys({ ...dependencies, ...devDependencies }).length > 0;
    if (needsModules && !findUp(folder, (folder) => stat(`${folder}/node_modules`), root)) {
      notInstalled("Its dependencies are");
    }
    return ["npm", "test", "--silent"];
  }
  return {
    name: "npm test",
    runner: { name: "npm test" },
    root,
    folder,
    command,
    env: NO_DOWNLOADS,
    explain,
  };
}

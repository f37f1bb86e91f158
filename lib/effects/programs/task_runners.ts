// The programs that run many of a JavaScript project's scripts, and Deno.
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { findUp } from "../../system/files.ts";
import { glob } from "../../system/glob.ts";
import { absolute } from "../../system/paths.ts";
import { words } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import type { Control, Program, Programs } from "../effect.ts";
import { type Files, packageAt, selectPackages, textIn, workspaceAround } from "../workspaces.ts";
import { javascript } from "./interpreters.ts";
import { packagesFor, runEntry, runIn, runScript, scriptsOf } from "./package_scripts.ts";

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
  const { packages } = packagesFor(call, { files });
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
    runEntry(call, { script: detailsOf(tasks[name]).command, file, text, args: name === wanted ? rest : [] })
  );
}

export const TASK_RUNNER_PROGRAMS: Programs = {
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

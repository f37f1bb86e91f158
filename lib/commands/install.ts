import { basename } from "@std/path/posix";
import type { HookName } from "../../hooks/manifest.ts";
import { isIgnored, listFiles } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { entriesFor } from "../agents/claude/entries.ts";
import { defaultHooks } from "../core/handlers.ts";
import {
  enablesPlugin,
  installFor,
  readSettings,
  type SettingsFile,
  settingsOf,
  settingsPath,
  type SettingsScope,
} from "../agents/settings.ts";
import { emptyContainers, ownHandlers, registered, unregistered } from "../agents/registration.ts";
import { lastingState } from "../store/state.ts";
import { lstat, readExactly, realPath, stat } from "../system/files.ts";
import { below, parentOf, portable } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { replaceFile } from "../system/replace_file.ts";
import { print } from "../system/stdio.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import { type CliCommand, currentProject, type Request } from "./command.ts";
import { overviewOf } from "./overview.ts";

/** What a settings file was like before Tenter, so that uninstalling takes away no more than was added. */
interface Earlier {
  readonly absent?: boolean;
  readonly blank?: string;
  readonly kept: readonly string[];
}

const SCOPES = {
  project: "In .claude/settings.json, for the team, with tenter from PATH",
  user: "In your own settings, for every project",
  "dry-run": "Show what would change, and write nothing",
};

export const INSTALL: CliCommand = {
  name: "install",
  summary: "Register the hooks, by default in .claude/settings.local.json",
  flags: {
    ...SCOPES,
    "check-only": "No hook that rewrites files",
    "with NAME": "Add a hook",
    "without NAME": "Leave a hook out",
  },
  run: install,
};

export const UNINSTALL: CliCommand = {
  name: "uninstall",
  summary: "Remove the hooks again",
  flags: SCOPES,
  run: uninstall,
};

/** Registers Tenter's hooks in one settings file. */
async function install(request: Request): Promise<number> {
  const { scope, file, others } = targetOf(request);
  const hooks = chosenHooks(request);
  const elsewhere = others.find((other) => ownHandlers(other).length > 0 || enablesPlugin(other));
  if (elsewhere && ownHandlers(file).length === 0) {
    print(`Tenter is already registered in ${elsewhere.path}, so no second copy was added.`);
    print(
      `To update that, run ${installFor(elsewhere, currentProject())}. To move it, uninstall it there first.`,
    );
    return 0;
  }
  if (scope !== "project" && /^deno(\.exe)?$/.test(basename(portable(Deno.execPath())))) {
    throw new Error("Installing needs the compiled binary. Run deno task compile, then dist/tenter install");
  }

  const command = scope === "project" ? "tenter" : Deno.execPath();
  const entries = entriesFor(request.manifest, { command, hooks, failClosed: scope !== "project" });
  const earlier = ownHandlers(file).length > 0 ? earlierOf(file) : {
    absent: !lstat(file.path),
    blank: file.text?.trim() === "" ? file.text : undefined,
    kept: emptyContainers(file),
  };
  const text = registered(file, { entries, kept: earlier.kept });
  const dryRun = request.has("dry-run");
  if (!dryRun) {
    if (scope === "local") await keepOutOfGit(file.path);
    if (text !== file.text) save(file, text);
    lastingState().put(["settings", file.path], earlier);
  }

  const verb = dryRun ? "Would register" : "Registered";
  print(`${text === file.text ? "Already registered" : verb} in ${file.path}:`);
  for (const [event, groups] of Object.entries(entries)) {
    for (const { matcher, hooks: [{ args }] } of groups) {
      print(`  ${[event, matcher].filter(Boolean).join(" ").padEnd(46)}${args.join(" ")}`);
    }
  }
  if (scope === "project" && !which("tenter")) {
    print("tenter is not on your PATH: the hooks do nothing until it is.");
  }
  print((await overviewOf(currentProject(), hooks)).join("\n"));
  return 0;
}

/** Removes Tenter's hooks from one settings file. */
function uninstall(request: Request): number {
  const { file, others } = targetOf(request);
  const dryRun = request.has("dry-run");
  if (ownHandlers(file).length === 0) print(`Tenter is not registered in ${file.path}.`);
  else {
    const { absent, blank, kept } = earlierOf(file);
    const text = unregistered(file, kept);
    const empty = text.trim() === "{}";
    if (!dryRun && absent && empty && !lstat(file.path)?.isSymlink) {
      Deno.removeSync(file.path);
      attempt(() => Deno.removeSync(parentOf(file.path)));
    } else if (!dryRun) save(file, empty ? blank ?? text : text);
    print(`${dryRun ? "Would remove" : "Removed"} Tenter's hooks from ${file.path}.`);
  }
  for (const other of others.filter((other) => ownHandlers(other).length > 0)) {
    const command = installFor(other, currentProject(), "uninstall");
    print(`It is still registered in ${other.path}. Remove that with: ${command}`);
  }
  return 0;
}

function targetOf({ has }: Request): { scope: SettingsScope; file: SettingsFile; others: SettingsFile[] } {
  if (has("project") && has("user")) throw new Error("Choose one of --project and --user");
  const scope = has("project") ? "project" : has("user") ? "user" : "local";
  const project = currentProject();
  const file = readSettings(settingsPath(scope, project));
  if (file.problem) {
    throw new Error(`${file.path} was left untouched, because it is not valid JSON: ${file.problem}`);
  }
  return {
    scope,
    file,
    others: settingsOf(project).filter(({ path }) => realPath(path) !== realPath(file.path)),
  };
}

function chosenHooks({ manifest, has, values }: Request): HookName[] {
  const [added, dropped] = ["with", "without"].map((flag) =>
    values(flag).flatMap((value) => value.split(","))
  );
  const names: string[] = manifest.hooks.map(({ name }) => name);
  const unknown = [...added, ...dropped].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Error(`Unknown hook "${unknown}". Expected one of: ${names.join(", ")}`);
  }

  const wanted = new Set<string>([
    ...defaultHooks(manifest),
    ...added,
    ...has("check-only") ? ["ruff-check"] : [],
  ]);
  for (const { name, rewrites } of manifest.hooks) {
    if (rewrites && has("check-only") && added.includes(name)) {
      throw new Error(`${name} rewrites files, which --check-only rules out`);
    }
    if ((rewrites && has("check-only")) || dropped.includes(name)) wanted.delete(name);
  }
  if (wanted.has("ruff-check") && !added.includes("ruff-fix-report")) wanted.delete("ruff-fix-report");
  if (wanted.size === 0) throw new Error("That leaves no hook to install");
  return [...wanted] as HookName[];
}

function earlierOf({ path }: SettingsFile): Earlier {
  return lastingState().get<Earlier>(["settings", path]) ?? { kept: [] };
}

function save({ path, text: expected }: SettingsFile, text: string): void {
  try {
    Deno.mkdirSync(parentOf(realPath(path)), { recursive: true });
    replaceFile(path, text, expected);
  } catch (error) {
    throw new Error(`${path} was left untouched. ${reasonOf(error)}`);
  }
}

/** The local settings hold a path of this machine. `.git/info/exclude` hides them without a change to commit. */
async function keepOutOfGit(path: string): Promise<void> {
  const repository = repositoryOf(parentOf(path));
  if (!repository || await isIgnored(repository.root, path)) return;
  const relative = below(repository.root, path)!;
  if ((await listFiles(repository.root, ["--", relative]).catch(() => [])).length > 0) {
    print(
      `Git tracks ${relative}, which now holds a path of this machine. Untrack it with: git rm --cached ${relative}`,
    );
  }
  const exclude = `${repository.commonDir}/info/exclude`;
  const old = stat(exclude) ? readExactly(exclude) : undefined;
  if (old?.split(/\r?\n/).includes(`/${relative}`)) return;
  save({ path: exclude, text: old, data: {} }, `${old?.replace(/(?<=[^\n])$/, "\n") ?? ""}/${relative}\n`);
}

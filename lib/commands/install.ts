import { basename } from "@std/path/posix";
import type { HookName } from "../../hooks/manifest.ts";
import { chooseHooks } from "../agents/choices.ts";
import type { HookSettings } from "../agents/entries.ts";
import { ownHandlers } from "../agents/own_handlers.ts";
import { emptyContainers, registered, unregistered } from "../agents/registration.ts";
import { excludeFromGit, isOutOfGit, isTracked, saveText, stopExcluding } from "../agents/saving.ts";
import {
  type AgentInProject,
  commandFor,
  enablesPlugin,
  readSettings,
  scopeOf,
  type SettingsFile,
  settingsOf,
} from "../agents/settings.ts";
import type { SettingsScope } from "../agents/setup.ts";
import { SETUPS } from "../agents/setups.ts";
import { lastingState, stateKey } from "../store/state.ts";
import { lstat, realPath } from "../system/files.ts";
import { parentOf, portable, shown } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { print } from "../system/stdio.ts";
import { attempt } from "../system/unavailable.ts";
import { type CliCommand, currentProject, type Request } from "./command.ts";
import { printOverview, settleConsent } from "./overview.ts";

/** What a settings file was like before Tenter, so that uninstalling takes away no more than was added. */
interface Original {
  readonly absent?: boolean;
  /** Its text, if that was only white space. */
  readonly blank?: string;
  /** Its empty containers. */
  readonly kept: readonly string[];
  /** Tenter had git ignore it. */
  readonly excluded?: boolean;
}

const ORIGINAL = stateKey<Original>("settings");

/** The settings file that a command is about. */
interface Target extends AgentInProject {
  readonly scope: SettingsScope;
  readonly file: SettingsFile;
  /** The agent's other settings files. */
  readonly others: readonly SettingsFile[];
}

const ON_PATH = "tenter";

const TARGET_FLAGS = {
  "agent NAME": "claude (the default), codex, gemini or copilot",
  project: "In the file that the team shares, with tenter from PATH",
  user: "In your own settings, for every project",
  "dry-run": "Show what would change, and write nothing",
};

export const INSTALL: CliCommand = {
  name: "install",
  summary: "Register the hooks for you in this project, or update them",
  flags: {
    ...TARGET_FLAGS,
    "check-only": "No hook that rewrites files",
    "with NAME": "Add a hook",
    "without NAME": "Leave a hook out",
    "allow-tests": "Let the hooks run every test suite that is found now",
  },
  run: install,
};

export const UNINSTALL: CliCommand = {
  name: "uninstall",
  summary: "Remove the hooks again",
  flags: TARGET_FLAGS,
  run: uninstall,
};

async function install(request: Request): Promise<number> {
  const target = targetOf(request);
  const { file, others, project } = target;
  const hooks = hooksFor(target, request);
  const consent = { allowsAll: request.has("allow-tests"), isDryRun: request.has("dry-run") };
  const elsewhere = others.find((other) => ownHandlers(other).length > 0 || enablesPlugin(other));
  if (elsewhere && ownHandlers(file).length === 0) {
    print(`Tenter is already registered in ${elsewhere.path}, so no second copy was added.`);
    if (!enablesPlugin(elsewhere)) {
      print(`To update that, run ${commandFor(elsewhere, target)}. To move it, uninstall it there first.`);
    }
  } else {
    await register(hooks, { target, request });
    await printOverview(target, hooks);
  }
  const runsTests = hooks.some((name) => name.endsWith("-gate") || name === "related-tests");
  if (runsTests || consent.allowsAll) await settleConsent(project, consent);
  return 0;
}

async function register(
  hooks: readonly HookName[],
  { target, request }: { target: Target; request: Request },
) {
  const { setup, scope, file } = target;
  const installed = ownHandlers(file);
  const isInGit = await isTracked(file.path);
  const wasShared = isProjectFile(target) && installed.some(({ program }) => program === ON_PATH);
  const isShared = scope === "project" || isInGit || (scope === "local" && wasShared);
  if (!isShared && /^deno(\.exe)?$/.test(basename(portable(Deno.execPath())))) {
    throw new Error("Installing needs the compiled binary. Run deno task compile, then dist/tenter install");
  }

  const command = isShared ? ON_PATH : Deno.execPath();
  const options = { command, hooks, failClosed: !isShared, scope: scopeOfEntries(target) };
  const entries = setup.entriesFor(request.manifest, options);
  const original = installed.length > 0 ? originalOf(file) : {
    absent: !lstat(file.path),
    blank: file.text?.trim() === "" ? file.text : undefined,
    kept: emptyContainers(file),
  };
  const text = registered(file, { entries, kept: original.kept, newFile: setup.newFile });
  const isDryRun = request.has("dry-run");
  let { excluded = false }: Original = original;
  if (!isDryRun) {
    if (scope === "local" && !isShared) excluded = await excludeFromGit(file.path) || excluded;
    if (text !== file.text) saveText(file, text);
    if (isShared && excluded) stopExcluding(file.path);
    lastingState().put(ORIGINAL(file.path), { ...original, excluded: excluded && !isShared });
  }

  const verb = isDryRun ? "Would register" : "Registered";
  print(`${text === file.text ? "Already registered" : verb} in ${file.path}:`);
  print(listOf(entries));
  const name = shown(file.path, target.project.root);
  if (isInGit && scope !== "project") {
    print(`Git tracks ${name}, so it names tenter from PATH, and no path of this machine.`);
  }
  if (isShared && !which(ON_PATH)) print("tenter is not on your PATH: the hooks do nothing until it is.");
  if (excluded && !isShared && isProjectFile(target)) {
    print(`${name} holds a path of this machine, so git now ignores it. To share it, add --project.`);
  }
  if (scope === "project" && !isDryRun && await isOutOfGit(file.path)) {
    print(`Git ignores ${name}, so your team will not get it.`);
  }
}

/** Each event with its hooks. */
function listOf(entries: HookSettings): string {
  const own = ownHandlers({ path: "", data: { hooks: entries } });
  return Object.keys(entries).map((event) => {
    const hooks = new Set(own.filter((handler) => handler.event === event).flatMap(({ hooks }) => hooks));
    return `  ${event.padEnd(22)}${[...hooks].join(" ")}`;
  }).join("\n");
}

function uninstall(request: Request): number {
  const target = targetOf(request);
  const { file, others } = target;
  const isDryRun = request.has("dry-run");
  if (ownHandlers(file).length === 0) print(`Tenter is not registered in ${file.path}.`);
  else {
    if (!isDryRun) restoreOriginal(target);
    print(`${isDryRun ? "Would remove" : "Removed"} Tenter's hooks from ${file.path}.`);
  }
  for (const other of others.filter((other) => ownHandlers(other).length > 0)) {
    const command = commandFor(other, { ...target, verb: "uninstall" });
    print(`It is still registered in ${other.path}. Remove that with: ${command}`);
  }
  return 0;
}

function restoreOriginal(target: Target): void {
  const { file, setup: { newFile } } = target;
  const { absent, blank, kept, excluded } = originalOf(file);
  const text = unregistered(file, kept);
  const isEmpty = text.replace(/\s/g, "") === (newFile ?? "{}").replace(/\s/g, "");
  // A file that needs more than hooks is one of Tenter's own, whoever installed it.
  const isRemoved = isEmpty && (absent || newFile !== undefined) && !lstat(file.path)?.isSymlink;
  if (isRemoved) {
    Deno.removeSync(file.path);
    attempt(() => Deno.removeSync(parentOf(file.path)));
  } else saveText(file, isEmpty ? blank ?? text : text);
  if (excluded && (isRemoved || isProjectFile(target))) stopExcluding(file.path);
}

function targetOf({ has, values }: Request): Target {
  if (has("project") && has("user")) throw new Error("Choose one of --project and --user");
  const [name = "claude", ...more] = values("agent");
  if (more.length > 0) throw new Error("Give --agent once, and run the command again for the next");
  const setup = SETUPS.find((setup) => setup.name === name);
  if (!setup) {
    throw new Error(`Unknown agent "${name}". Expected one of: ${SETUPS.map(({ name }) => name).join(", ")}`);
  }

  const scope = (["project", "user"] as const).find(has) ?? "local";
  const project = currentProject();
  const file = readSettings(setup.settingsPaths(project)[scope], setup);
  if (file.problem) {
    throw new Error(`${file.path} was left untouched, because it is not valid JSON: ${file.problem}`);
  }
  const others = settingsOf({ setup, project }).filter(({ path }) => realPath(path) !== realPath(file.path));
  return { setup, project, scope, file, others };
}

function isProjectFile({ setup, project, file }: Target): boolean {
  return file.path === setup.settingsPaths(project).project;
}

/** A file that serves two scopes gets the same entries from both. */
function scopeOfEntries(target: Target): SettingsScope {
  const scope = scopeOf(target.file, target);
  return scope === "local" && isProjectFile(target) ? "project" : scope;
}

function hooksFor({ setup, file }: Target, { manifest, has, values }: Request): HookName[] {
  const namesIn = (flag: string) => values(flag).flatMap((value) => value.split(","));
  const flags = { added: namesIn("with"), dropped: namesIn("without"), checkOnly: has("check-only") };
  const lacking = setup.lacks.find((name) => flags.added.includes(name));
  if (lacking) throw new Error(`${lacking} does not work under ${setup.title}`);
  const hooks = chooseHooks(flags, { manifest, installed: ownHandlers(file) }).filter((name) =>
    !setup.lacks.includes(name)
  );
  if (hooks.length === 0) throw new Error("That leaves no hook to install");
  return hooks;
}

function originalOf({ path }: SettingsFile): Original {
  return lastingState().get(ORIGINAL(path)) ?? { kept: [] };
}

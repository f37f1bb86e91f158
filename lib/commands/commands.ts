import { parseArgs } from "@std/cli/parse-args";
import deno from "../../deno.json" with { type: "json" };
import type { Manifest } from "../core/hook.ts";
import { print } from "../system/stdio.ts";
import type { CliCommand } from "./command.ts";
import { doctor } from "./doctor.ts";
import { explain } from "./explain.ts";
import { install, uninstall } from "./install.ts";
import { log } from "./log.ts";
import { testNotify } from "./notify.ts";

interface Entry {
  readonly name: string;
  readonly operand?: string;
  readonly summary: string;
  /** Each flag, with the name of its value if it takes one, and what it does. */
  readonly flags: Readonly<Record<string, string>>;
  readonly run: CliCommand;
}

const SCOPES = {
  project: "In .claude/settings.json, for the team, with tenter from PATH",
  user: "In your own settings, for every project",
  "dry-run": "Show what would change, and write nothing",
};

const COMMANDS: readonly Entry[] = [
  {
    name: "install",
    summary: "Register the hooks, by default in .claude/settings.local.json",
    flags: {
      ...SCOPES,
      "check-only": "No hook that rewrites files",
      "with NAME": "Add a hook",
      "without NAME": "Leave a hook out",
    },
    run: install,
  },
  {
    name: "uninstall",
    summary: "Remove the hooks again",
    flags: SCOPES,
    run: uninstall,
  },
  {
    name: "explain",
    operand: "'COMMAND'",
    summary: "Show how the guard reads and judges a command, without running it",
    flags: { rules: "List the rules instead", powershell: "Read it as PowerShell", json: "For scripts" },
    run: explain,
  },
  {
    name: "doctor",
    summary: "Try every registered handler, and audit all other hooks by reading them",
    flags: { json: "For CI" },
    run: doctor,
  },
  {
    name: "log",
    summary: "Show what was denied, asked, fixed or could not be checked",
    flags: {
      summary: "Count by rule, to see which one is noisy",
      "since AGE": "Such as 30m, 12h, 7d or 2027-01-31",
      "project DIR": "Only this project, by path or name",
      "hook NAME": "Only this hook",
      "rule ID": "Only this rule, or this group of rules",
      "action NAME": "denied, asked, fixed, reported or unchecked",
      "limit N": "The last N entries",
      json: "For scripts",
    },
    run: log,
  },
  {
    name: "notify",
    summary: "Try the alerts",
    flags: { test: "Send one, and name its route" },
    run: testNotify,
  },
];

/** Runs a command for people, and returns its exit code. */
export async function runCommand(args: readonly string[], manifest: Manifest): Promise<number> {
  const entry = COMMANDS.find(({ name }) => name === args[0]);
  const specs = Object.keys(entry?.flags ?? {}).map((flag) => flag.split(" "));
  const valued = specs.filter((spec) => spec.length > 1).map(([name]) => name);
  const switches = specs.filter((spec) => spec.length === 1).map(([name]) => name);
  const flags: Record<string, unknown> = parseArgs([...args], {
    boolean: [...switches, "help", "version"],
    string: [...valued, "_"],
    collect: valued,
    alias: { h: "help", V: "version" },
    unknown(arg: string) {
      if (!arg.startsWith("-")) return true;
      throw new Error(`Unknown flag ${arg}. See tenter --help`);
    },
  });
  const [first, ...operands] = flags._ as string[];

  if (flags.version || flags.help || first === undefined || first === "help") {
    print(flags.version ? `tenter ${deno.version} (Deno ${Deno.version.deno})` : help(manifest, entry));
    return 0;
  }
  if (!entry) {
    const unknown = [first, ...operands].find((word) => !manifest.hooks.some(({ name }) => name === word));
    const problem = unknown
      ? `Unknown subcommand "${unknown}"`
      : `${first} reads a Claude Code event on stdin`;
    throw new Error(`${problem}. See tenter --help`);
  }
  if (operands.length > (entry.operand ? 1 : 0)) {
    throw new Error(`Unexpected argument "${operands.at(-1)}". See tenter --help`);
  }
  const values = (flag: string) => [flags[flag] ?? []].flat().map(String);
  const empty = valued.find((flag) => values(flag).includes(""));
  if (empty) throw new Error(`--${empty} needs a value`);
  return await entry.run({ operands, manifest, has: (flag) => flags[flag] === true, values });
}

function help(manifest: Manifest, only?: Entry): string {
  const row = (left: string, right: string) => `  ${left.padEnd(22)}${right}`;
  const commands = (only ? [only] : COMMANDS).flatMap(({ name, operand = "", summary, flags }) => [
    row(`${name} ${operand}`, summary),
    ...Object.entries(flags).map(([flag, meaning]) => row(`  --${flag}`, meaning)),
  ]);
  if (only) return commands.join("\n");
  return [
    "Tenter: Claude Code hooks in one binary.",
    "",
    "Usage: tenter COMMAND [FLAGS]",
    "       tenter HOOK... < EVENT",
    "",
    "Commands:",
    ...commands,
    "",
    "Hooks, which Claude Code runs:",
    ...manifest.hooks.map(({ name, summary }) => row(name, summary)),
    "",
    "Config: .claude/tenter.jsonc, over ~/.claude/tenter.jsonc. TENTER_SKIP=HOOK,HOOK switches hooks off.",
  ].join("\n");
}

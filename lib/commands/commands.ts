import { parseArgs } from "@std/cli/parse-args";
import type { Manifest } from "../core/hook.ts";
import { print } from "../system/stdio.ts";
import { reasonOf } from "../system/unavailable.ts";
import { VERSION } from "../system/version.ts";
import type { CliCommand, Request } from "./command.ts";
import { CHECK } from "./check.ts";
import { DOCTOR } from "./doctor.ts";
import { EXPLAIN } from "./explain.ts";
import { INSTALL, UNINSTALL } from "./install.ts";
import { LOG } from "./log.ts";
import { NOTIFY } from "./notify.ts";
import { TESTS } from "./tests.ts";
import { UNDO } from "./undo.ts";

const COMMANDS: readonly CliCommand[] = [
  INSTALL,
  UNINSTALL,
  TESTS,
  CHECK,
  UNDO,
  EXPLAIN,
  DOCTOR,
  LOG,
  NOTIFY,
];

/** Runs a command for people, and returns its exit code. */
export async function runCommand(args: readonly string[], manifest: Manifest): Promise<number> {
  const command = COMMANDS.find(({ name }) => name === args[0]);
  try {
    const { operands: [name, ...operands], has, values } = readCommandLine(args, command);
    if (has("version")) print(`tenter ${VERSION} (Deno ${Deno.version.deno})`);
    else if (has("help") || name === undefined || name === "help") print(help(manifest, command));
    else if (!command) throw notACommand([name, ...operands], manifest);
    else if (operands.length > (command.operands?.most ?? 0)) {
      throw new Error(`Unexpected argument "${operands.at(-1)}". See tenter --help`);
    } else return await command.run({ operands, manifest, has, values });
    return 0;
  } catch (error) {
    print(`tenter: ${reasonOf(error)}`, Deno.stderr);
    return command?.errorCode ?? 1;
  }
}

function readCommandLine(args: readonly string[], command?: CliCommand): Omit<Request, "manifest"> {
  const specs = Object.keys(command?.flags ?? {}).map((flag) => flag.split(" "));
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
  const values = (flag: string) => [flags[flag] ?? []].flat().map(String);
  const empty = valued.find((flag) => values(flag).includes(""));
  if (empty) throw new Error(`--${empty} needs a value`);
  return { operands: flags._ as string[], has: (flag) => flags[flag] === true, values };
}

function notACommand(words: readonly string[], { hooks }: Manifest): Error {
  const unknown = words.find((word) => !hooks.some(({ name }) => name === word));
  const problem = unknown
    ? `Unknown subcommand "${unknown}"`
    : `${words[0]} reads a Claude Code event on stdin`;
  return new Error(`${problem}. See tenter --help`);
}

function help(manifest: Manifest, only?: CliCommand): string {
  const row = (left: string, right: string) => `  ${left.padEnd(28)} ${right}`;
  const commands = (only ? [only] : COMMANDS).flatMap(({ name, operands, summary, flags }) => [
    row(`${name} ${operands?.usage ?? ""}`, summary),
    ...Object.entries(flags).map(([flag, meaning]) => row(`  --${flag}`, meaning)),
  ]);
  if (only) return commands.join("\n");
  return [
    "Tenter: hooks for Claude Code, Codex, Gemini CLI and Copilot CLI, in one binary.",
    "",
    "Usage: tenter COMMAND [FLAGS]",
    "       tenter HOOK... < EVENT",
    "",
    "Commands:",
    ...commands,
    "",
    "Hooks, which the coding agent runs:",
    ...manifest.hooks.map(({ name, summary }) => row(name, summary)),
    "",
    "Config: .claude/tenter.jsonc, over ~/.claude/tenter.jsonc. TENTER_SKIP=HOOK,HOOK switches hooks off.",
  ].join("\n");
}

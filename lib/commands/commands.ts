import { parseArgs } from "@std/cli/parse-args";
import type { Manifest } from "../core/hook.ts";
import { print } from "../system/stdio.ts";
import { VERSION } from "../system/version.ts";
import type { CliCommand } from "./command.ts";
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
    print(flags.version ? `tenter ${VERSION} (Deno ${Deno.version.deno})` : help(manifest, entry));
    return 0;
  }
  if (!entry) {
    const unknown = [first, ...operands].find((word) => !manifest.hooks.some(({ name }) => name === word));
    const problem = unknown
      ? `Unknown subcommand "${unknown}"`
      : `${first} reads a Claude Code event on stdin`;
    throw new Error(`${problem}. See tenter --help`);
  }
  if (operands.length > (entry.operands?.most ?? 0)) {
    throw new Error(`Unexpected argument "${operands.at(-1)}". See tenter --help`);
  }
  const values = (flag: string) => [flags[flag] ?? []].flat().map(String);
  const empty = valued.find((flag) => values(flag).includes(""));
  if (empty) throw new Error(`--${empty} needs a value`);
  return await entry.run({ operands, manifest, has: (flag) => flags[flag] === true, values });
}

function help(manifest: Manifest, only?: CliCommand): string {
  const row = (left: string, right: string) => `  ${left.padEnd(28)} ${right}`;
  const commands = (only ? [only] : COMMANDS).flatMap(({ name, operands, summary, flags }) => [
    row(`${name} ${operands?.usage ?? ""}`, summary),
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

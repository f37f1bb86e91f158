import type { HookName } from "../../../hooks/manifest.ts";
import { type HandlerEntry, ONLY_IN_CLAUDE, shellLine } from "../entries.ts";

/** The keys of a handler that Copilot CLI runs in place of `command`, one for each system. */
export function copilotKeys(
  hooks: readonly HookName[],
  { command, mustRun, flag }: { command: string; mustRun: boolean; flag: string },
): HandlerEntry {
  const usable = hooks.filter((name) => !ONLY_IN_CLAUDE.includes(name));
  const argv = [command, ...usable, flag];
  const lineFor = (
    shell: "sh" | "powershell",
  ) => (usable.length > 0 ? shellLine(argv, { mustRun, shell }) : "exit 0");
  return { bash: lineFor("sh"), powershell: lineFor("powershell") };
}

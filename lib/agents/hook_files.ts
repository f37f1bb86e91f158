// The files that decide which hooks each coding agent runs. The guards protect them.
import { claudeFolder, homeFolder, managedFolder } from "../system/folders.ts";
import { absolute, isAbsolute } from "../system/paths.ts";

function folderFrom(variable: string): string | undefined {
  const value = Deno.env.get(variable);
  return value && isAbsolute(value) ? absolute("/", value) : undefined;
}

/** Where Codex keeps the person's own settings. */
export function codexFolder(): string {
  return folderFrom("CODEX_HOME") ?? `${homeFolder()}/.codex`;
}

/** Where Gemini CLI keeps them. Its variable stands for the home folder, not for `.gemini`. */
export function geminiFolder(): string {
  return `${folderFrom("GEMINI_CLI_HOME") ?? homeFolder()}/.gemini`;
}

/** Where Copilot CLI keeps them. */
export function copilotFolder(): string {
  return folderFrom("COPILOT_HOME") ?? `${homeFolder()}/.copilot`;
}

const IN_A_PROJECT = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".github/hooks",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
];

/** The files and folders that register, trust or switch off hooks: in each of `roots`, and the person's own. */
export function hookFiles(roots: readonly string[]): string[] {
  return [
    ...roots.flatMap((root) => IN_A_PROJECT.map((path) => `${root}/${path}`)),
    ...["settings.json", "settings.local.json"].map((name) => `${claudeFolder()}/${name}`),
    ...["hooks.json", "config.toml"].map((name) => `${codexFolder()}/${name}`),
    ...["settings.json", "trustedFolders.json"].map((name) => `${geminiFolder()}/${name}`),
    ...["hooks", "settings.json", "config.json"].map((name) => `${copilotFolder()}/${name}`),
    managedFolder(),
  ];
}

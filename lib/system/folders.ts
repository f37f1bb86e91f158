import { realPath } from "./files.ts";
import { absolute, isAbsolute, PLATFORM, type Platform } from "./paths.ts";

/** Looks up an environment variable. */
export type Environment = (name: string) => string | undefined;

/** This process's environment. */
export const ENVIRONMENT: Environment = (name) => Deno.env.get(name);

function folderIn(env: Environment, name: string, os: Platform): string | undefined {
  const value = env(name);
  return value && isAbsolute(value, os) ? absolute("/", value, os) : undefined;
}

/** The person's home folder. */
export function homeFolder(env = ENVIRONMENT, os = PLATFORM): string {
  return folderIn(env, os === "windows" ? "USERPROFILE" : "HOME", os) ?? "/nonexistent";
}

/** A path or glob with the home folder in place of a leading tilde. */
export function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homeFolder());
}

/** Where Claude Code keeps the person's own settings. */
export function claudeFolder(env = ENVIRONMENT, os = PLATFORM): string {
  return folderIn(env, "CLAUDE_CONFIG_DIR", os) ?? `${homeFolder(env, os)}/.claude`;
}

/** Where an organisation puts the Claude Code settings that people cannot override. */
export function managedFolder(os = PLATFORM): string {
  if (os === "windows") return "C:/Program Files/ClaudeCode";
  return os === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
}

/** Where Tenter keeps its log and what it knows of each conversation. */
export function stateFolder(env = ENVIRONMENT, os = PLATFORM): string {
  const base = folderIn(env, os === "windows" ? "LOCALAPPDATA" : "XDG_STATE_HOME", os);
  return `${base ?? `${homeFolder(env, os)}/.local/state`}/tenter`;
}

/** The folders whose content nobody expects to keep. The first is where `mktemp` writes. */
export function temporaryFolders(): string[] {
  const named = ["TMPDIR", "TEMP", "TMP"].flatMap((name) => folderIn(ENVIRONMENT, name, PLATFORM) ?? []);
  const folders = [...named, "/tmp", "/var/tmp", "/dev/shm", "/var/folders"].map((path) => realPath(path));
  const home = realPath(homeFolder());
  return folders.filter((folder) => folder !== "/" && folder !== home);
}

// The other coding agents, from their makers' npm packages.
import { nodePackages } from "../tools.ts";
import { cached, EXE, must } from "../workspace.ts";

const SYSTEM = `${Deno.build.os === "windows" ? "win32" : Deno.build.os}-${
  Deno.build.arch === "aarch64" ? "arm64" : "x64"
}`;
const COPILOT = "@github/copilot@1.0.102";

/** Codex. Its Linux build is the same for every C library. */
export function codexProgram(): string {
  const modules = nodePackages("codex", ["@openai/codex@0.177.4"]);
  const target = Deno.build.target.replace("-gnu", "-musl");
  return `${modules}/@openai/codex-${SYSTEM}/vendor/${target}/bin/codex${EXE}`;
}

/** Gemini CLI, which runs on Node. */
export function geminiScript(): string {
  return `${nodePackages("gemini", ["@google/gemini-cli@0.72.0"])}/@google/gemini-cli/bundle/gemini.js`;
}

/** Copilot CLI. */
export function copilotProgram(): string {
  return `${nodePackages("copilot", [COPILOT])}/@github/copilot-${SYSTEM}/copilot${EXE}`;
}

/** The folder into which Copilot CLI has unpacked itself, which it would otherwise do for each new home folder. */
export function copilotCache(): string {
  return cached("copilot-unpacked", [COPILOT], (folder) => {
    const env = { COPILOT_CACHE_HOME: folder, COPILOT_HOME: `${folder}/home`, COPILOT_OFFLINE: "true" };
    must([copilotProgram(), "--no-auto-update", "help", "config"], { env });
  });
}

export function fetchAll(): void {
  // Their tests need POSIX.
  if (Deno.build.os !== "windows") {
    for (const fetch of [codexProgram, geminiScript, copilotCache]) {
      fetch();
    }
  }
}

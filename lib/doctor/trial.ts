// Runs Tenter's registered handlers as the client would, on sample events in a scratch project.
import type { HookName } from "../../hooks/manifest.ts";
import type { Project } from "../project/project.ts";
import { installFor } from "../agents/settings.ts";
import type { Own } from "../agents/registration.ts";
import { temporaryFolder } from "../system/children.ts";
import { isAbsolute, parentOf, portable } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { listSeparator, which } from "../system/programs.ts";
import { oneLine } from "../system/text.ts";
import { reasonOf } from "../system/unavailable.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";

const CONFLICT = `${"<".repeat(7)} ours\n`;

const FOLDER_VARIABLES = ["HOME", "USERPROFILE", "XDG_STATE_HOME", "LOCALAPPDATA", "CLAUDE_CONFIG_DIR"];

/** The order of a real turn, since later events build on earlier ones. */
const ORDER = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "Stop",
  "Notification",
  "SessionEnd",
];

/** An event that a handler's hooks must react to, and what must then be in the reply. */
function sampleFor(
  event: string,
  { hooks, root, ruff }: { hooks: readonly string[]; root: string; ruff: boolean },
): [object, string] {
  const has = (name: HookName) => hooks.includes(name);
  const tool = (tool_name: string, tool_input: object) => ({ tool_name, tool_input });
  if (has("bash-guard")) return [tool("Bash", { command: "cat .env" }), "secret.read"];
  if (has("file-guard")) return [tool("Read", { file_path: `${root}/.env` }), "secret.read"];
  if (has("commit-gate")) {
    return [
      tool("Bash", { command: "git add notes.txt && git commit -m sample" }),
      which("git") ? "conflict marker" : "",
    ];
  }
  if (event === "PostToolUse") {
    const lints = ruff && (has("ruff-fix-report") || has("ruff-check"));
    return [
      { ...tool("Write", { file_path: `${root}/sample.py` }), tool_response: { type: "create" } },
      lints ? "F821" : "",
    ];
  }
  if (event === "UserPromptSubmit") {
    return [{ prompt: "Sample" }, has("repo-context") && which("git") ? "Git:" : ""];
  }
  if (event === "Notification") {
    return [{ message: "Sample", notification_type: "permission_prompt" }, "terminalSequence"];
  }
  return [{ source: "compact" }, ""];
}

/** Tries each handler. `ruff` is the project's own, where it has one that works. */
export async function tryHandlers(
  handlers: readonly Own[],
  { project, ruff }: { project: Project; ruff?: string },
): Promise<Diagnosis[]> {
  const scratch = temporaryFolder();
  const root = `${scratch}/project`;
  Deno.mkdirSync(`${root}/.claude`, { recursive: true });
  // The bell stays in the reply, so the trial alerts nobody.
  const files = {
    ".claude/tenter.jsonc": '{ "notify": { "route": "bell" } }',
    "notes.txt": CONFLICT,
    "sample.py": "print(missing)\n",
  };
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(`${root}/${name}`, text);
  const folders = Object.fromEntries(FOLDER_VARIABLES.map((name) => [name, scratch]));
  const PATH = [ruff && parentOf(ruff), Deno.env.get("PATH")].filter(Boolean).join(listSeparator());
  const env = { ...folders, PATH, CLAUDE_PROJECT_DIR: root, TENTER_SKIP: "" };
  await run(["git", "init", "-q"], { cwd: root, env }).catch(() => {});

  const found = new Map<string, Diagnosis>();
  const inOrder = handlers.toSorted((a, b) => ORDER.indexOf(a.event) - ORDER.indexOf(b.event));
  for (const { file, at, event, hooks, program: named } of inOrder) {
    const reinstall = `Run ${installFor(file, project)} again.`;
    const program = portable(named.replace(/\$\{?CLAUDE_PROJECT_DIR\}?/, () => project.root));
    const label = `${event}: ${hooks.join(" ")}`;
    if (!which(program, isAbsolute(program) ? ["/"] : undefined)) {
      const effect = handlers.some(({ handler }) => handler.onFailure)
        ? "Claude Code refuses every guarded call"
        : "no hook runs";
      const message = `The registered binary ${program} is missing or was moved, so ${effect}.`;
      const fix = isAbsolute(program) ? reinstall : "Put tenter on your PATH.";
      found.set(
        program,
        found.get(program) ?? { level: "problem", id: "moved-binary", ...placeIn(file, at), message, fix },
      );
    } else if (!found.has(`${program} ${label}`)) {
      const [sample, expected] = sampleFor(event, { hooks, root, ruff: ruff !== undefined });
      const input = JSON.stringify({ session_id: "doctor", cwd: root, hook_event_name: event, ...sample });
      const fault = await run([program, ...hooks], { cwd: root, env, input, seconds: 30 }).then((result) => {
        if (result.code !== 0 && result.code !== 2) throw failure(result);
        const reply = result.stdout + result.stderr;
        if (!reply.includes(expected)) {
          throw new Error(`expected ${expected} in its reply, and got ${oneLine(reply, 200) || "nothing"}`);
        }
        JSON.parse(result.stdout || "{}");
      }).catch(reasonOf);
      const problem = {
        level: "problem",
        id: "handler-fails",
        ...placeIn(file, at),
        message: `${label} does not work: ${fault}`,
        fix: reinstall,
      } as const;
      found.set(
        `${program} ${label}`,
        fault ? problem : { level: "ok", id: "handler", message: `${label} works` },
      );
    }
  }
  return [...found.values()];
}

// A throwaway project and home folder in which Tenter can be run as Claude Code runs it.
// The tests, the demo and the benchmark share it.
import { runtimeFlags } from "./compile.ts";
import { nodeModules, pythonFolder, ruffFolder } from "./tools.ts";
import { CACHE, EXE, exists, must, ROOT } from "./workspace.ts";

export const BINARY = `${ROOT}/dist/tenter${EXE}`;

/** The bundle on the Deno that runs this script, which is the runtime that releases embed. */
export const BUNDLE = [
  Deno.execPath(),
  "run",
  "--no-config",
  // A compiled binary keeps no cache for its chunks either.
  "--no-code-cache",
  ...runtimeFlags(),
  `${CACHE}/bundles/main/main.js`,
];

/** Without these variables, many programs do not start on Windows. */
const WINDOWS_NEEDS = ["SystemRoot", "ComSpec", "PATHEXT"];

type Json = Record<string, unknown>;

export interface RunOptions {
  readonly input?: string | Uint8Array;
  readonly cwd?: string;
  readonly env?: Record<string, string>;
}

export interface Output {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A hook's output, with the channels of its JSON reply picked out. */
export interface Answer extends Output {
  readonly context?: string;
  readonly notice?: string;
  readonly decision?: string;
  readonly reason?: string;
  readonly sequence?: string;
}

export type Sandbox = ReturnType<typeof createSandbox>;

/** Creates the folders. The project's path has a space in it, and is a git repository unless `git` is false. */
export function createSandbox({ git = true, project = "my project" } = {}) {
  const top = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "tenter-test-" })).replaceAll(
    "\\",
    "/",
  );
  const [root, home, bin, temporary] = [project, "home", "bin", "tmp"].map((name) => `${top}/${name}`);
  for (const folder of [root, home, bin, temporary]) Deno.mkdirSync(folder, { recursive: true });
  const separator = EXE ? ";" : ":";
  const system = (Deno.env.get("PATH") ?? "").split(separator)
    .filter((folder) => ["git", "node", "sh", "cmd"].some((name) => exists(`${folder}/${name}${EXE}`)));
  const env: Record<string, string> = {
    PATH: [bin, ruffFolder(), pythonFolder(), ...system].join(separator),
    HOME: home,
    TMPDIR: temporary,
    CLAUDE_PROJECT_DIR: root,
    GIT_CONFIG_NOSYSTEM: "1",
    DENO_DIR: `${CACHE}/deno`,
    DENO_NO_UPDATE_CHECK: "1",
    LANG: "C.UTF-8",
    ...(EXE &&
      {
        USERPROFILE: home,
        TEMP: temporary,
        TMP: temporary,
        ...Object.fromEntries(WINDOWS_NEEDS.map((name) => [name, Deno.env.get(name)!])),
      }),
  };
  const at = (path: string) => (/^(\/|\w:)/.test(path) ? path : `${root}/${path}`);

  const box = {
    top,
    root,
    home,
    /** First on PATH, for stand-ins. */
    bin,
    env,
    at,
    program: Deno.env.get("TENTER_TEST_BUNDLE") ? BUNDLE : [BINARY],
    exists: (path: string): boolean => exists(at(path)),
    read: (path: string): string =>
      new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(at(path))),

    write(files: Record<string, string>, { mode }: { mode?: number } = {}): void {
      for (const [path, text] of Object.entries(files)) {
        Deno.mkdirSync(at(path).replace(/\/[^/]*$/, ""), { recursive: true });
        Deno.writeTextFileSync(at(path), text, { mode });
      }
    },
    script: (path: string, body: string): void =>
      box.write({ [path]: `#!/bin/sh\n${body}\n` }, { mode: 0o755 }),
    config: (config: Json): void => box.write({ ".claude/tenter.jsonc": JSON.stringify(config) }),
    git: (...args: string[]): string => must(["git", ...args], { cwd: root, env, clearEnv: true }),

    commit(files: Record<string, string> = {}): void {
      box.write(files);
      box.git("add", "-A");
      box.git("commit", "-qm", "A commit", "--allow-empty");
    },

    /** Makes the JavaScript tools the project's own. */
    linkNodeModules(folder = "."): void {
      Deno.mkdirSync(at(`${folder}/node_modules`), { recursive: true });
      for (const { name } of Deno.readDirSync(nodeModules())) {
        Deno.symlinkSync(`${nodeModules()}/${name}`, at(`${folder}/node_modules/${name}`));
      }
      if (git) Deno.writeTextFileSync(`${root}/.git/info/exclude`, "node_modules/\n", { append: true });
    },

    spawn([program, ...args]: readonly string[], options: RunOptions = {}): Deno.ChildProcess {
      const where = { cwd: at(options.cwd ?? "."), env: { ...env, ...options.env }, clearEnv: true };
      const child = new Deno.Command(program, {
        args,
        ...where,
        stdin: "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
      const { input = "" } = options;
      const writer = child.stdin.getWriter();
      writer.write(typeof input === "string" ? new TextEncoder().encode(input) : input).then(() =>
        writer.close()
      ).catch(() => {});
      return child;
    },

    async run(argv: readonly string[], options: RunOptions = {}): Promise<Output> {
      const { code, stdout, stderr } = await box.spawn(argv, options).output();
      return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
    },
    tenter: (args: readonly string[], options?: RunOptions): Promise<Output> =>
      box.run([...box.program, ...args], options),
    event: (fields: Json): string => JSON.stringify({ session_id: "conversation", cwd: root, ...fields }),

    /** Sends an event to the hooks in `names`, which has spaces between them. */
    async hook(names: string, fields: Json, options: RunOptions = {}): Promise<Answer> {
      const output = await box.tenter(names.split(" "), { ...options, input: box.event(fields) });
      const { systemMessage: notice, terminalSequence: sequence, hookSpecificOutput: own = {} } = JSON.parse(
        output.stdout || "{}",
      );
      const [context, decision, reason] = [
        own.additionalContext,
        own.permissionDecision,
        own.permissionDecisionReason,
      ];
      return { ...output, context, notice, decision, reason, sequence };
    },

    /** Writes a file as Claude's Write or Edit would, and returns the event that follows. */
    edit(path: string, text: string): Json {
      const original = box.exists(path) ? box.read(path).replaceAll("\r\n", "\n") : null;
      box.write({ [path]: text });
      return {
        hook_event_name: "PostToolUse",
        tool_name: original === null ? "Write" : "Edit",
        tool_input: { file_path: at(path) },
        tool_response: { type: original === null ? "create" : undefined, originalFile: original },
      };
    },
    remove: (): void => Deno.removeSync(top, { recursive: true }),
  };
  box.write({ [`${home}/.gitconfig`]: "[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n" });
  if (git) box.git("init", "-q", "-b", "main");
  return box;
}

/** The event before a shell command. */
export function shell(command: string, tool = "Bash"): Json {
  return { hook_event_name: "PreToolUse", tool_name: tool, tool_input: { command } };
}

export const PROMPT: Json = { hook_event_name: "UserPromptSubmit", prompt: "Go on" };
export const STOP: Json = {
  hook_event_name: "Stop",
  stop_hook_active: false,
  last_assistant_message: "Done.",
};

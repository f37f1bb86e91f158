import { PROMPT, type Sandbox, shell, STOP } from "../sandbox.ts";
import { compare, type Contender } from "./measure.ts";
import { EMPTY, type Stage, staged } from "./stage.ts";

const READ_ONLY = ["git status --short", "cd src && ls -la && cat app.py", "grep -rn TODO src | head"];
const OTHER = ["uv run pytest -q 2>&1 | tail -20", "pnpm install && pnpm build", "python scripts/report.py"];

const GIT_STATUS: Contender = { name: "git status", argv: ["git", "status", "--porcelain"], prints: /./ };

/** All the hooks before and after one command. `act` does what the command would. */
function around(
  { box, handler }: Stage,
  { name, commands, act }: { name: string; commands: readonly string[]; act?: (round: number) => void },
): Contender {
  const call = (round: number) => ({
    ...shell(commands[round % commands.length]),
    tool_use_id: `${name} ${round}`,
  });
  const ending = {
    hook_event_name: "PostToolUse",
    tool_response: { stdout: "ok\n", stderr: "" },
    duration_ms: 50,
  };
  return {
    name,
    argv: handler("PreToolUse", "checkpoint"),
    prepare: (round) => ({ input: box.event(call(round)) }),
    next: {
      argv: handler("PostToolUse", "checkpoint"),
      prepare(round) {
        act?.(round);
        return { input: box.event({ ...call(round), ...ending }) };
      },
    },
  };
}

function fill(box: Sandbox, { count, pathOf }: { count: number; pathOf: (index: number) => string }): void {
  for (let index = 0; index < count; index++) box.write({ [pathOf(index)]: `content ${index}\n` });
}

/** Git rereads files that are as new as its index, which no repository stays for long. */
async function letSettle(box: Sandbox): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, 2_100));
  box.git("status");
  await box.hook("checkpoint", PROMPT);
}

function changeOneFile(box: Sandbox): (round: number) => void {
  return (round) => box.write({ "report.txt": `${round} ${Math.random()}\n` });
}

export async function checkpoints(): Promise<void> {
  await staged(async (stage) => {
    const { box } = stage;
    fill(box, { count: 100, pathOf: (index) => `src/module_${index}.py` });
    box.commit({ "src/app.py": "x = 1\n", ".gitignore": "dist/\n.env\n" });
    box.write({ "src/app.py": "x = 2\n", "notes.md": "A plan\n", ".env": "PORT=3000\n", "dist/a.js": "1\n" });
    await letSettle(box);
    await compare("Around a shell command, in a small repository", {
      box,
      rounds: 30,
      contenders: [
        EMPTY,
        around(stage, { name: "a read-only command", commands: READ_ONLY }),
        around(stage, { name: "any other command", commands: OTHER }),
        around(stage, { name: "one that changes a file", commands: OTHER, act: changeOneFile(box) }),
      ],
    });
  });

  await staged(async (stage) => {
    const { box } = stage;
    fill(box, { count: 50_000, pathOf: (index) => `packages/${index % 500}/file_${index}.txt` });
    box.commit();
    box.write({ "notes.md": "A plan\n" });
    await letSettle(box);
    await compare("Around a shell command, with 50,000 tracked files", {
      box,
      rounds: 5,
      contenders: [
        GIT_STATUS,
        around(stage, { name: "any other command", commands: OTHER }),
        around(stage, { name: "one that changes a file", commands: OTHER, act: changeOneFile(box) }),
      ],
    });
  });

  await staged(async ({ box, handler, sends }) => {
    box.commit({ "README.md": "A project\n" });
    fill(box, { count: 20_000, pathOf: (index) => `data/${index % 100}/row_${index}.csv` });
    await compare("A prompt, with 20,000 untracked files", {
      box,
      rounds: 7,
      contenders: [
        { ...GIT_STATUS, name: "git status -uall", argv: [...GIT_STATUS.argv, "-uall"] },
        {
          name: "all hooks",
          argv: handler("UserPromptSubmit", "checkpoint"),
          prepare: sends(PROMPT),
          prints: /^/,
        },
      ],
    });
  });

  await staged(async (stage) => {
    const { box, handler } = stage;
    box.commit({ "README.md": "A project\n" });
    let version = 0;
    const rows = `${"x".repeat(31)}\n`.repeat(5 << 15);
    const paths = Array.from({ length: 100 }, (_, index) => box.at(`data/${index}.csv`));
    for (const path of paths) box.write({ [path]: rows });
    // A new first row makes each file new to Tenter, and spares writing 500 MB for every run.
    const rewriteAll = () => {
      version++;
      for (const [index, path] of paths.entries()) {
        const file = Deno.openSync(path, { write: true });
        file.writeSync(new TextEncoder().encode(`${version},${index},`));
        file.close();
      }
    };
    const call = around(stage, { name: "the call that writes them", commands: OTHER, act: rewriteAll });
    const afterRewrite = (event: Record<string, unknown>) => async () => {
      await box.run(call.argv, await call.prepare!(version));
      await box.run(call.next!.argv, await call.next!.prepare!(version));
      return { input: box.event(event) };
    };
    await compare("100 changed files of 5 MB that no tool serves", {
      box,
      rounds: 1,
      contenders: [
        EMPTY,
        call,
        {
          name: "the stop after it",
          argv: handler("Stop", "stop-gate"),
          prepare: afterRewrite(STOP),
          prints: /files changed/,
        },
        {
          name: "a prompt after the person wrote them",
          argv: handler("UserPromptSubmit", "checkpoint"),
          prepare: () => (rewriteAll(), { input: box.event(PROMPT) }),
          prints: /^/,
        },
      ],
    });
  });
}

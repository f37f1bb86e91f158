// Installs Tenter in a scratch project, and shows what Claude is told as it works there.
import { build } from "./compile.ts";
import { type Answer, createSandbox, PROMPT, shell } from "./sandbox.ts";

const PROJECT = {
  "ruff.toml": "",
  "biome.json": '{ "linter": { "rules": { "correctness": { "noUndeclaredVariables": "error" } } } }\n',
  "legacy.py": "name = 'old style'\nprint(old_mistake)\n",
};

/** Plays a few edits and commands through the built binary. */
export async function runDemo(say: (text: string) => void): Promise<void> {
  const box = createSandbox();

  function quote(title: string, text: string): void {
    say(`${title}\n${text.trimEnd().replaceAll(box.top, "").replace(/^/gm, "    ")}`);
  }

  function showAnswer({ stderr, reason, context }: Answer): void {
    quote("  Claude is told:", reason ?? (stderr || context) ?? "(nothing)");
  }

  async function edit(title: string, { path, text }: { path: string; text: string }): Promise<void> {
    quote(`\n${title}`, text);
    const tool_input = { file_path: box.at(path) };
    await box.hook("checkpoint", { hook_event_name: "PreToolUse", tool_name: "Write", tool_input });
    const answer = await box.hook("checkpoint ruff-fix-report format", box.edit(path, text));
    if (box.read(path) !== text) quote("  The file becomes:", box.read(path));
    showAnswer(answer);
  }

  async function propose(hook: string, command: string): Promise<void> {
    say(`\nClaude wants to run: ${command}`);
    showAnswer(await box.hook(hook, shell(command)));
  }

  /** `effect` stands in for a program that no guard could read. */
  async function run(command: string, effect: () => void): Promise<void> {
    say(`\nClaude runs: ${command}`);
    const before = { ...shell(command), tool_use_id: command };
    await box.hook("bash-guard checkpoint", before);
    effect();
    showAnswer(
      await box.hook("checkpoint", { ...before, hook_event_name: "PostToolUse", tool_response: {} }),
    );
  }

  try {
    box.linkNodeModules();
    box.commit(PROJECT);
    box.write({ "notes.md": "Ask about the prices\n", "legacy.py": `${PROJECT["legacy.py"]}stock = 4\n` });
    await box.tenter(["install"]);
    await box.hook("checkpoint", PROMPT);
    say("You have edited legacy.py and written notes.md, and committed neither.");

    await edit("Claude writes untidy Python:", {
      path: "tidy.py",
      text: "import os\nprices = {'tea':2,'cake':3}\n",
    });
    await edit("Claude makes a typo in Python:", {
      path: "app.py",
      text: "def double(total):\n    return totl*2\n",
    });
    await edit("Claude makes one in TypeScript:", {
      path: "cart.ts",
      text: "export const cart={total:2}\nexport const double=crat.total*2\n",
    });
    await edit("Claude adds a line to your file, which has old faults of its own:", {
      path: "legacy.py",
      text: `${box.read("legacy.py")}size=[1,2]\n`,
    });
    await propose("bash-guard", "git reset --hard");
    await propose("bash-guard", "rm -rf __pycache__ build");
    await propose("commit-gate", "git add -A && git commit -m 'Add prices'");
    await run("tidy-up --all", () => Deno.removeSync(box.at("notes.md")));
    quote("\n$ tenter undo last", (await box.tenter(["undo", "last"])).stdout);
    quote("$ cat notes.md", box.read("notes.md"));
  } finally {
    box.remove();
  }
}

if (import.meta.main) {
  build();
  await runDemo(console.log);
}

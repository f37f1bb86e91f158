// Installs Tenter in a scratch project, and shows what Claude is told as it works there.
import { build } from "./compile.ts";
import { type Answer, createSandbox, shell } from "./sandbox.ts";

/** Plays a few edits and commands through the built binary. */
export async function runDemo(say: (text: string) => void): Promise<void> {
  const box = createSandbox();
  const quote = (title: string, text: string) =>
    say(`${title}\n${text.trimEnd().replaceAll(box.top, "").replace(/^/gm, "    ")}`);
  const told = ({ stderr, reason, context }: Answer) =>
    quote("  Claude is told:", reason ?? (stderr || context) ?? "(nothing)");

  async function edit(title: string, { path, text }: { path: string; text: string }): Promise<void> {
    quote(`\n${title}`, text);
    const answer = await box.hook("ruff-fix-report format", box.edit(path, text));
    if (box.read(path) !== text) quote("  The file becomes:", box.read(path));
    told(answer);
  }

  async function command(hook: string, text: string): Promise<void> {
    say(`\nClaude wants to run: ${text}`);
    told(await box.hook(hook, shell(text)));
  }

  try {
    box.commit({ "ruff.toml": "", "legacy.py": "name = 'old style'\nprint(old_mistake)\n" });
    quote("$ tenter install", (await box.tenter(["install"])).stdout.replace(/ \(\/.*\)/, ""));
    await edit("Claude writes an untidy file:", {
      path: "tidy.py",
      text: "import os\nprices = {'tea':2,'cake':3}\n",
    });
    await edit("Claude makes a typo:", { path: "app.py", text: "def double(total):\n    return totl*2\n" });
    await edit("Claude adds a line to an old file that has faults of its own:", {
      path: "legacy.py",
      text: `${box.read("legacy.py")}size=[1,2]\n`,
    });
    await command("bash-guard", "git reset --hard");
    await command("bash-guard", "rm -rf __pycache__ build");
    await command("commit-gate", "git add -A && git commit -m 'Add prices'");
  } finally {
    box.remove();
  }
}

if (import.meta.main) {
  build();
  await runDemo(console.log);
}

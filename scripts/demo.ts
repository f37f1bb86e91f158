// Installs Tenter in a scratch project, and shows what Claude is told as it works there.
import { build } from "./compile.ts";
import { type Answer, createSandbox, shell } from "./sandbox.ts";

build();
const box = createSandbox();
const indented = (text: string) => console.log(text.trimEnd().replaceAll(box.top, "").replace(/^/gm, "    "));

function told({ stderr, reason, context }: Answer): void {
  console.log("  Claude is told:");
  indented(reason ?? (stderr || context) ?? "(nothing)");
}

async function edit(title: string, { path, text }: { path: string; text: string }): Promise<void> {
  console.log(`\n${title}`);
  indented(text);
  const answer = await box.hook("ruff-fix-report format", box.edit(path, text));
  if (box.read(path) !== text) {
    console.log("  The file becomes:");
    indented(box.read(path));
  }
  told(answer);
}

async function command(hook: string, text: string): Promise<void> {
  console.log(`\nClaude wants to run: ${text}`);
  told(await box.hook(hook, shell(text)));
}

try {
  box.commit({ "ruff.toml": "", "legacy.py": "name = 'old style'\nprint(old_mistake)\n" });
  console.log("$ tenter install");
  indented((await box.tenter(["install"])).stdout.replace(/ \(\/.*\)/, ""));
  await edit("Claude writes an untidy file:", {
    path: "tidy.py",
    text: "import os\nprices = {'tea':2,'cake':3}\n",
  });
  await edit("Claude makes a typo:", {
    path: "app.py",
    text: "def add(a,b):\n    total = a+b\n    return totl\n",
  });
  await edit("Claude adds a line to an old file that has faults of its own:", {
    path: "legacy.py",
    text: `${box.read("legacy.py")}size=[1,2]\n`,
  });
  await command("bash-guard", "git checkout -- tidy.py legacy.py");
  await command("bash-guard", "rm -rf __pycache__ build");
  await command("commit-gate", "git add -A && git commit -m 'Add prices'");
} finally {
  box.remove();
}

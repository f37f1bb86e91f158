import assert from "node:assert/strict";
import { parseConfig } from "../lib/config/parse.ts";
import { unknownRules } from "../lib/guard/guard.ts";
import { runDemo } from "../scripts/demo.ts";
import { generated } from "../scripts/generate.ts";
import { shell } from "../scripts/sandbox.ts";
import { exists, must, ROOT } from "../scripts/workspace.ts";
import { guardTest } from "./support/guard_fixture.ts";

const read = (path) => Deno.readTextFileSync(`${ROOT}/${path}`);
const PAGES = [
  "README.md",
  ...[...Deno.readDirSync(`${ROOT}/docs`)].map(({ name }) => `docs/${name}`).filter((path) =>
    path.endsWith(".md")
  ),
];

function examples(language, pages = PAGES) {
  const found = pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(([, text]) => text)
  );
  assert.ok(found.length > 0);
  return found;
}

Deno.test("the generated files are up to date: run deno task generate", () => {
  for (const [path, text] of Object.entries(generated())) assert.equal(read(path), text, path);
});

Deno.test("the manual's config examples are valid", () => {
  for (const text of examples("jsonc")) {
    const { config, problems } = parseConfig(text);
    assert.deepEqual([problems, unknownRules({ user: {}, project: config, problems })], [[], []]);
  }
});

guardTest("the manual's commands print what it shows", async (box) => {
  for (const command of ["git push -f", "cat .env", "git push -f"]) {
    await box.hook("bash-guard", shell(command));
  }
  for (const text of examples("console", ["docs/guard.md", "docs/troubleshooting.md"])) {
    const [command, ...lines] = text.split("\n");
    const args = command.match(/'[^']*'|\S+/g).slice(2).map((arg) => arg.replaceAll("'", ""));
    assert.equal((await box.tenter(args)).stdout.replaceAll(box.root, "…"), lines.join("\n"));
  }
});

Deno.test("the README's refusal, finding and undo are the demo's", async () => {
  const shown = [];
  await runDemo((text) => shown.push(text));
  const withoutIds = (text) => text.replace(/(undo|step) (?!last)\w+/g, "$1 ID");
  const lines = examples("text", ["README.md"]).join("").split("\n").filter((line) =>
    line && line[0] !== "#"
  );
  for (const line of lines) assert.ok(withoutIds(shown.join("\n")).includes(withoutIds(line)), line);
});

Deno.test("the manual's code is the product's", () => {
  const paths = must(["git", "ls-files", "lib"]).trim().split("\n");
  const source = paths.map(read).join("").replace(/\s+/g, "");
  for (const text of examples("ts")) assert.ok(source.includes(text.replace(/\s+/g, "")), text);
});

Deno.test("the manual's links lead somewhere", () => {
  for (const page of PAGES) {
    for (const [, path, anchor] of read(page).matchAll(/\]\(([^)#:]+)(?:#([\w-]+))?\)/g)) {
      const target = new URL(path, `file:///${page}`).pathname.slice(1);
      assert.ok(exists(`${ROOT}/${target}`), `${page}: ${path}`);
      if (anchor) assert.match(read(target), new RegExp(`^#+ ${anchor.replaceAll("-", ".")}$`, "im"));
    }
  }
});

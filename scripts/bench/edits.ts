import { BINARY, PROMPT, type Sandbox } from "../sandbox.ts";
import { condaProgram } from "../tools.ts";
import { goFolder, rustFolder } from "../tools/edits.ts";
import { must, succeeds } from "../workspace.ts";
import { compare, type Contender } from "./measure.ts";
import { EMPTY, inNewTurn, onCurrentDeno, pythonModule, realScript, staged } from "./stage.ts";

const SCRIPT =
  'f=$("$0" -r .tool_input.file_path); ruff check --fix -q "$f"; ruff format -q "$f"; ruff check -q "$f"';

/** Prepares a run that follows an edit which adds a line, a different one each round, to `base`. */
function appends(
  box: Sandbox,
  { path, base, line }: { path: string; base: string; line: (round: number) => string },
): Contender["prepare"] {
  return async (round) => {
    box.write({ [path]: base });
    const tool_input = { file_path: box.at(path), content: base + line(round) };
    await box.hook("checkpoint", { hook_event_name: "PreToolUse", tool_name: "Write", tool_input });
    return { input: box.event(box.edit(path, base + line(round))) };
  };
}

/** Real code with its findings fixed or silenced, and formatted. */
async function tidied(box: Sandbox, text: string): Promise<string> {
  box.write({ "tidy.py": text });
  for (const args of [["check", "--fix"], ["format"], ["check", "--add-noqa"]]) {
    await box.run(["ruff", ...args, "tidy.py"]);
  }
  return box.read("tidy.py");
}

export function python(): Promise<void> {
  return staged(async ({ box, handler }) => {
    box.commit({ "ruff.toml": "" });
    await box.hook("stop-gate", PROMPT);
    const argv = handler("PostToolUse", "ruff-fix-report");
    // jq 1.7 starts much sooner than 1.6, so the machine's own is the baseline and 1.7 is shown beside it.
    const [script, ...others] = [succeeds(["jq", "--version"]) && "jq", condaProgram("jq")].filter((jq) =>
      typeof jq === "string"
    )
      .map((jq) => ({
        name: `script: ${must([jq, "--version"]).trim()} and three ruff calls`,
        argv: ["bash", "-c", SCRIPT, jq],
      }));
    const [clean, untidy] = [
      (round: number) => `\nLIMIT = ${round}\n`,
      (round: number) => `\nLIMIT=f'{"a"}'+f'${round}'\n`,
    ];
    const base = await tidied(box, `${pythonModule("textwrap")}\nEND = 1\n`);
    const edit = (line: typeof clean, text = base) => appends(box, { path: "app.py", base: text, line });
    await compare("A clean Python edit, 500 lines", {
      box,
      rounds: 60,
      contenders: [
        { ...script, prepare: edit(clean) },
        { name: "post-edit handler", argv, prepare: edit(clean) },
        {
          name: "the same, as a turn's first edit of the file",
          argv,
          prepare: inNewTurn(box, edit(clean)),
        },
        { name: "post-edit handler on Deno 2.9", argv: onCurrentDeno(argv), prepare: edit(clean) },
        { name: "ruff-fix-report alone", argv: [BINARY, "ruff-fix-report"], prepare: edit(clean) },
        { name: "ruff-check alone", argv: [BINARY, "ruff-check"], prepare: edit(clean) },
        ...others.map((other) => ({ ...other, prepare: edit(clean) })),
        EMPTY,
      ],
    });
    await compare("A Python edit with something to fix, 500 lines", {
      box,
      rounds: 40,
      contenders: [
        { ...script, prepare: edit(untidy) },
        { name: "post-edit handler", argv, prepare: edit(untidy) },
        {
          name: "the same in an old, unformatted file",
          argv,
          prepare: edit(untidy, pythonModule("textwrap")),
        },
      ],
    });
    const old = ["argparse", "tarfile"].map(pythonModule).join("\n");
    await compare("An edit of old Python, ten times the input", {
      box,
      rounds: 5,
      contenders: [
        { name: "5,000 lines", argv, prepare: edit(untidy, old) },
        { name: "50,000 lines", argv, prepare: edit(untidy, old.repeat(10)) },
      ],
    });
  });
}

export async function typescript(): Promise<void> {
  const tools = {
    biome: { config: { "biome.json": "{}" }, args: ["check", "--write"] },
    prettier: { config: { ".prettierrc": "{}" }, args: ["--write"] },
  };
  for (const [tool, { config, args }] of Object.entries(tools)) {
    await staged(async ({ box, handler }) => {
      box.linkNodeModules();
      box.commit({ ...config, "package.json": "{}", "app.ts": realScript() });
      const npx = ["npx", "--offline", tool, ...args, "app.ts"];
      await box.run(npx);
      const flawed = box.read("app.ts");
      if (tool === "biome") await box.run([...npx, "--unsafe"]);
      const base = box.read("app.ts");
      await box.hook("stop-gate", PROMPT);
      const argv = handler("PostToolUse", "format");
      const clean = (round: number) => `export const limit = ${round};\n`;
      const untidy = (round: number) => `export const limit={a:${round}}\n`;
      const edit = (line: typeof clean, text = base) => appends(box, { path: "app.ts", base: text, line });
      await compare(`A TypeScript edit with ${tool}, 500 lines`, {
        box,
        rounds: 25,
        contenders: [
          {
            name: `npx ${tool} ${args.join(" ")}`,
            argv: npx,
            prepare: edit(clean),
            prints: /app\.ts|Checked/,
          },
          { name: "post-edit handler, a clean edit", argv, prepare: edit(clean) },
          ...flawed === base
            ? []
            : [{ name: "the same in a file with old findings", argv, prepare: edit(clean, flawed) }],
          { name: "post-edit handler, something to format", argv, prepare: edit(untidy) },
        ],
      });
    });
  }
}

interface NativeCase {
  readonly name: string;
  readonly folder?: string;
  readonly manifest: Record<string, string>;
  readonly path: string;
  readonly base: string;
  readonly clean: (round: number) => string;
  readonly untidy: (round: number) => string;
}

/** An edit in Go and in Rust, whose formatters are native programs. */
export async function nativeFormatters(): Promise<void> {
  const functions = (line: (index: number) => string) =>
    Array.from({ length: 125 }, (_, index) => line(index)).join("");
  const tools: readonly NativeCase[] = [
    {
      name: "gofmt",
      folder: goFolder(),
      manifest: { "go.mod": "module app\n" },
      path: "app.go",
      base: `package app\n${
        functions((index) => `\nfunc f${index}(a int) int {\n\treturn a + ${index}\n}\n`)
      }`,
      clean: (round: number) => `\nconst limit = ${round}\n`,
      untidy: (round: number) => `\nconst limit=${round}\n`,
    },
    {
      name: "rustfmt",
      folder: rustFolder(),
      manifest: { "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n' },
      path: "src/lib.rs",
      base: `use std::fmt;\n${
        functions((index) => `\nfn f${index}(a: u32) -> u32 {\n    a + ${index}\n}\n`)
      }`,
      clean: (round: number) => `\nconst LIMIT: u32 = ${round};\n`,
      untidy: (round: number) => `\nconst LIMIT:u32=${round};\n`,
    },
  ];
  for (const { name, folder, manifest, path, base, clean, untidy } of tools.filter(({ folder }) => folder)) {
    await staged(async ({ box, handler }) => {
      box.env.PATH += `:${folder}`;
      box.commit({ ...manifest, [path]: base });
      await box.hook("stop-gate", PROMPT);
      const argv = handler("PostToolUse", "format");
      const edit = (line: typeof clean) => appends(box, { path, base, line });
      await compare(`An edit with ${name}, 500 lines`, {
        box,
        rounds: 40,
        contenders: [
          EMPTY,
          { name: "post-edit handler, a clean edit", argv, prepare: edit(clean) },
          { name: "post-edit handler, something to format", argv, prepare: edit(untidy) },
          { name: "format alone, a clean edit", argv: [BINARY, "format"], prepare: edit(clean) },
        ],
      });
    });
  }
}

import { shell } from "../sandbox.ts";
import { goFolder, rustFolder } from "../tools/edits.ts";
import { checkerModules, mypyFolder } from "../tools/gates.ts";
import { compare } from "./measure.ts";
import { staged } from "./stage.ts";

const MODULES = 200;

/** A project of modules that each call the one before. `edit` gives another text for the last one. */
interface TypedProject {
  readonly name: string;
  readonly programs?: string;
  /** The checker's own incremental run. */
  readonly argv: readonly string[];
  readonly files: Record<string, string>;
  module(index: number, value: number): [path: string, text: string];
}

function projects(): TypedProject[] {
  return [{
    name: "mypy",
    programs: mypyFolder(),
    argv: ["mypy", "--no-error-summary"],
    files: {
      "mypy.ini": "[mypy]\nfiles = shop\n",
      "shop/__init__.py": "",
      "shop/m0.py": "def f() -> int:\n    return 0\n",
    },
    module: (
      i,
      value,
    ) => [
      `shop/m${i}.py`,
      `from . import m${i - 1}\n\n\ndef f() -> int:\n    return m${i - 1}.f() + ${value}\n`,
    ],
  }, {
    name: "tsc",
    programs: `${checkerModules()}/.bin`,
    argv: ["tsc", "--noEmit", "--incremental", "--tsBuildInfoFile", "../own.tsbuildinfo"],
    files: { "tsconfig.json": "{}\n", "m0.ts": "export const f = (): number => 0;\n" },
    module: (
      i,
      value,
    ) => [
      `m${i}.ts`,
      `import * as m from "./m${i - 1}";\nexport const f = (): number => m.f() + ${value};\n`,
    ],
  }, {
    name: "go vet",
    programs: goFolder(),
    argv: ["go", "vet", "./..."],
    files: {
      "go.mod": "module shop\n\ngo 1.21\n",
      Makefile: "vet:\n\tgo vet ./...\n",
      "m0.go": "package shop\n\nfunc f0() int { return 0 }\n",
    },
    module: (
      i,
      value,
    ) => [`m${i}.go`, `package shop\n\nfunc f${i}() int { return f${i - 1}() + ${value} }\n`],
  }, {
    name: "cargo check",
    programs: rustFolder(),
    argv: ["cargo", "check", "--quiet", "--lib", "--tests"],
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": Array.from({ length: MODULES + 1 }, (_, i) => `pub mod m${i};\n`).join(""),
      "src/m0.rs": "pub fn f() -> i32 {\n    0\n}\n",
    },
    module: (i, value) => [`src/m${i}.rs`, `pub fn f() -> i32 {\n    crate::m${i - 1}::f() + ${value}\n}\n`],
  }];
}

/** The commit gate with a clean type check, beside the checker's own warm run after the same kind of edit. */
export async function types(): Promise<void> {
  for (const { name, programs, argv, files, module } of projects()) {
    if (!programs) continue;
    await staged(async ({ box, handler }) => {
      box.env.PATH = `${programs}:${box.env.PATH}`;
      const modules = Array.from({ length: MODULES }, (_, i) => module(i + 1, 1));
      box.commit({
        ".gitignore": ".mypy_cache\ntarget\nCargo.lock\n",
        ...files,
        ...Object.fromEntries(modules),
      });
      let edits = 10;
      // Each edit changes the file's size. mypy would overlook one that does not, within the same second.
      const edit = () => box.write(Object.fromEntries([module(MODULES, ++edits * 10 ** (edits % 3))]));
      await compare(`A clean type check with ${name}, ${MODULES} modules`, {
        box,
        rounds: 7,
        contenders: [
          { name, argv, prepare: () => (edit(), {}) },
          {
            name: "the commit gate",
            argv: handler("PreToolUse", "commit-gate"),
            prepare: () => (edit(), { input: box.event(shell("git commit -am x")) }),
          },
        ],
      });
    });
  }
}

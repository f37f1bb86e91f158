import assert from "node:assert/strict";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import { isAsInHead, wayTo } from "../../lib/effects/script_files.ts";
import { assertEffects, effectsIn, read } from "../support/effects.ts";
import { POSIX, test } from "../support/test.ts";

const manifest = (name, scripts, rest) => JSON.stringify({ name, scripts, ...rest }, null, 2);

test("package scripts are followed with their pre and post steps, into the packages that filters pick", async (box) => {
  box.write({
    "package.json": manifest("root", {
      prego: "rm pre",
      go: "rm",
      postgo: "rm post",
      x: "rm x",
      again: "npm run again",
      prepare: "rm prepared",
    }),
    "pnpm-workspace.yaml": "packages: ['apps/*', 'libs/**', '!libs/old']\n",
    "turbo.json": '{ // tasks\n"tasks": { "y": { "dependsOn": ["x"] } } }',
    "apps/a/package.json": manifest("@s/a", { x: "rm x" }, { dependencies: { b: "workspace:*" } }),
    "libs/deep/b/package.json": `\ufeff${manifest("b", { x: "rm x" }).replaceAll("\n", "\r\n")}`,
    "libs/old/package.json": manifest("old", { x: "rm x" }),
  });
  const a = "delete apps/a/x";
  const b = "delete libs/deep/b/x";
  await assertEffects(box, {
    "npm run go -- 'a b'": "delete pre; delete a b; delete post",
    "yarn go a": "delete pre; delete a; delete post",
    "npm run --ignore-scripts go a": "delete a",
    "npm run again": "",
    "pnpm install": "delete prepared",
    "pnpm add x": "",
    "cd apps && bun run x": "delete x",
    "pnpm -r x": `${a}; ${b}`,
    "pnpm --filter a x": a,
    "pnpm run --filter '@s/*' x": a,
    "pnpm -F '@s/a...' x": `${a}; ${b}`,
    "pnpm -F ...b x": `${b}; ${a}`,
    "pnpm -F '!b' x": a,
    "pnpm -F './libs/**' x": b,
    "pnpm --filter a exec rm -rf src": "delete apps/a/src",
    "pnpm -r exec rm x": `${a}; ${b}`,
    "pnpm -C apps/a x": a,
    "cd apps/a && pnpm -w x": "delete x",
    "npm run x -w apps/a": a,
    "npm run x -ws": `${a}; ${b}`,
    "npm exec -w b -- rm x": b,
    "yarn workspace b run x": b,
    "yarn workspaces foreach -A run x": `${a}; ${b}`,
    "turbo y --filter=b": b,
    "nx run b:x": b,
    "lerna run x --scope b": b,
  });
});

test("a Makefile's recipes are followed as make would run them", async (box) => {
  box.write({
    ".env": "",
    "old.out": "",
    "rules.mk": "FROM_INCLUDE := included\n",
    "sub/Makefile": "all:\r\n\trm $(NAME)\r\n",
    "Makefile": [
      "include rules.mk",
      "DIRS = a $(LATE) # a comment",
      "LATE := b",
      "DIRS += c",
      "OUT ?= out",
      "export SEEN := exported",
      "HERE := $(shell pwd)",
      "define wipe",
      "@rm $(1)/x",
      "rm $(1)/y",
      "endef",
      ".DEFAULT_GOAL := dirs",
      ".PHONY: dirs",
      "first: ; rm first",
      "dirs:",
      "\t@-rm -rf $(DIRS) \\",
      "\t  $(DIRS:%=$(OUT)/%)",
      "ifeq ($(OUT),out)",
      "chosen: ; rm then",
      "else ifdef OUT",
      "chosen: ; rm else",
      "endif",
      "needs: first .env | chosen",
      "\tcd sub",
      '\trm $@ $< $$SEEN "$(HERE)/$(FROM_INCLUDE)"',
      ".env:",
      "\tcp sample .env",
      "old.out: first",
      "\trm $@",
      "called: OUT = own",
      "called:",
      "\t$(call wipe,$(OUT))",
      "\t$(RM) $(foreach d,p q,$(d).o) $(wildcard *.mk)",
      "drop-%:",
      "\trm $*",
      "inner:",
      "\t$(MAKE) -C sub NAME=n",
      "computed:",
      "\trm $(shell date)",
    ].join("\n"),
  });
  await assertEffects(box, {
    "make": "delete a; delete b; delete c; delete out/a; delete out/b; delete out/c",
    "make -j 4 DIRS=z OUT=o": "delete z; delete o/z",
    "make -n": "",
    "make chosen": "delete then",
    "OUT=x make chosen": "delete else",
    "make needs": "delete first; delete then; delete needs; delete exported; delete included",
    "make .env": "",
    "make -B .env": "read sample to .env; replace .env",
    "make old.out": "delete first; delete old.out",
    "make called": "delete own/x; delete own/y; delete p.o; delete q.o; delete rules.mk",
    "make drop-it": "delete it",
    "make inner": "delete sub/n",
    "make computed": "delete …",
  });
});

test("a justfile's recipes are followed with their arguments and dependencies", async (box) => {
  box.write({
    "sub/mod.just": "tidy:\n  rm x\n",
    "more.just": "imported:\n  rm imported\n",
    "justfile": [
      "import 'more.just'",
      "mod sub",
      'out := "out" / env("NAME", "x")',
      "export SEEN := if out == 'out/x' { 'same' } else { 'other' }",
      "alias t := tidy",
      "# The default",
      "first:",
      "    @rm {{out}} $SEEN",
      "",
      "[group('a')]",
      "@tidy what='all' *rest: (one what + '.1') && imported",
      "    -rm {{ what }} {{rest}}",
      "one name:",
      "    rm {{name}}",
      "script:",
      "    #!/usr/bin/env bash",
      "    cd sub",
      "",
      "    rm y",
      "python:",
      "    #!/usr/bin/env python3",
      "    import os",
      "    os.remove('{{out}}')",
      "[no-cd]",
      "here:",
      "    rm here",
      "[openbsd]",
      "one name:",
      "    rm elsewhere",
    ].join("\n"),
  });
  await assertEffects(box, {
    "just": "delete out/x; delete same",
    "just out=o": "delete o; delete other",
    "just --set out o first": "delete o; delete other",
    "just t": "delete all.1; delete all; delete imported",
    "just tidy a b c": "delete a.1; delete a; delete b; delete c; delete imported",
    "just one a imported": "delete a; delete imported",
    "just script": "delete sub/y",
    "just python": "delete out/x",
    "just sub::tidy": "delete sub/x",
    "cd sub && just here imported": "delete sub/here; delete imported",
    "just --show tidy": "",
  });
});

test("of a shell script, the branches that its arguments pick are followed", async (box) => {
  box.write({
    "bin/lib.sh":
      'LIB="$(dirname "${BASH_SOURCE[0]}")"\ndie() { echo "$1"; exit 1; }\nreturn\nrm after-return\n',
    "bin/install": [
      "#!/usr/bin/env bash",
      'source "$(dirname "$0")/lib.sh"',
      ': "${OUT:=out}"',
      "force=false",
      "while getopts fo: flag; do case $flag in f) force=true;; o) OUT=$OPTARG;; esac; done",
      "shift $((OPTIND - 1))",
      '[ $# -gt 0 ] || die "Usage"',
      "if $force; then rm forced; fi",
      "while [[ $# -gt 0 ]]; do",
      '  case "$1" in',
      '    clean|tidy) rm -r "$OUT";;',
      '    lib) rm "$LIB/x";;',
      "    stop) break;;",
      '    *) [[ "$1" == *.tmp && -n "$1" ]] && rm "$1";;',
      "  esac",
      "  shift",
      "done",
    ].join("\r\n"),
    "strict.sh": 'set -u\nrm -rf "$UNSET_HERE"/x\n',
    "status.sh": "make\nif [ $? -ne 0 ]; then exit; fi\nn=0\n((n++))\n[ $n -eq 0 ] || rm counted\n",
    "trap.sh": "d=first\ntrap 'rm -r $d' EXIT\nrm() { :; }\nunset -f rm\nd=last\nexit\n",
    "shadow.sh": "rm() { :; }\n",
    "self.sh": "sh self.sh\nrm once\n",
    "node_modules/.bin/tool": "#!/bin/sh\nrm installed\n",
  });
  await assertEffects(box, {
    "bin/install": "",
    "bin/install build": "",
    "./bin/install clean": "delete out",
    "bash bin/install -f -o o tidy lib a.tmp b": "delete forced; delete o; delete bin/x; delete a.tmp",
    "bin/install stop clean": "",
    'bin/install "$(date)"': "delete forced; delete out; delete …; delete bin/x",
    "sh strict.sh": "delete …/x",
    "sh status.sh": "delete counted",
    "sh < status.sh": "read status.sh; delete counted",
    'eval "$(cat status.sh)"': "read status.sh; delete counted",
    "cp status.sh b.sh; sh b.sh": "read status.sh to b.sh; replace b.sh; delete counted",
    "sh trap.sh": "delete last",
    "sh trap.sh 2>&1 | tail": "delete last",
    "sh trap.sh &": "delete last",
    "{ d=first; trap 'rm -r $d' EXIT; d=last; } | tail": "delete last",
    "sh shadow.sh; rm a": "delete a",
    "sh self.sh": "delete once",
    "node_modules/.bin/tool": "",
  });
}, POSIX);

test("Python and Node files are read for what starting them does", async (box) => {
  box.write({
    "scripts/a.py": [
      "import shutil, sys",
      "from pathlib import Path",
      "ROOT = Path(__file__).resolve().parents[1]",
      "folder = 'src'",
      "open('.env').read()",
      "def unused():\n    shutil.rmtree('never')",
      "@app.delete('/all')\ndef route():\n    shutil.rmtree('route')",
      "def tidy(folder):\n    shutil.rmtree(folder)",
      "tidy('dist')",
      "shutil.rmtree(ROOT / 'data')",
      "shutil.rmtree(sys.argv[1])",
    ].join("\n"),
    "scripts/b.mjs": [
      "#!/usr/bin/env node",
      "const here = path.dirname(fileURLToPath(import.meta.url));",
      "fs.rmSync(path.join(here, '..', 'a'));",
      "fs.rmSync(new URL('../b', import.meta.url));",
      "fs.rmSync(path.resolve(__dirname, process.argv[2]));",
      "app.post('/reset', (request) => db.query('DELETE FROM t'));",
      "execSync('rm d');",
    ].join("\n"),
  });
  await assertEffects(box, {
    "python scripts/a.py given": "delete …; delete data; delete given",
    "scripts/b.mjs c": "delete a; delete b; delete scripts/c; delete d",
  });
});

test("an archive replaces the files that it holds", async (box) => {
  box.commit({ "a.txt": "a", "src/b.txt": "b" });
  box.write({ "kept.txt": "", "out/b.txt": "" });
  box.git("archive", "-o", "all.tar.gz", "HEAD");
  await assertEffects(box, {
    "tar xzf all.tar.gz": "replace a.txt; replace src/b.txt",
    "tar -xf all.tar.gz src": "replace src/b.txt",
    "tar xf all.tar.gz --exclude='a.*'": "replace src/b.txt",
    "tar xfC all.tar.gz out --strip-components 1": "replace out/b.txt",
    "cat all.tar.gz | tar xz -C out": "read all.tar.gz",
    "tar xkf all.tar.gz": "",
    "tar tf all.tar.gz": "",
    "git archive HEAD | tar x -C out": "replace out/b.txt",
  });
}, POSIX);

test("a call knows the way to it, and whether its own text is as in HEAD", async (box) => {
  const scripts = { fresh: "make one", edited: "rm a" };
  box.commit({
    ".gitignore": "lib/\ntmp/\n",
    "package.json": manifest("p", scripts),
    "Makefile": "one:\n\tsh same.sh\ntwo:\n\trm b\nthree:\n\trm c\n",
    "same.sh": "rm d\n",
    "cut.sh": "rm e\nls\n",
  });
  box.write({
    "package.json": manifest("p", { ...scripts, edited: "rm aa", own: "rm f" }),
    "Makefile": "one:\n\tsh same.sh\ntwo:\n\trm b\nthree:\n\trm c\n\tls\n",
    "same.sh": "rm d\r\n",
    "cut.sh": "rm e\n",
    "lib/built.js": "fs.rmSync(x)",
    "tmp/scratch.sh": "rm g",
  });
  const deleting = async (command) =>
    (await read(box, command)).find(({ effects }) => effects.length > 0).call;
  assert.deepEqual(wayTo(await deleting("sudo pnpm fresh")), ["sudo pnpm fresh", "make one", "sh same.sh"]);
  const expected = {
    "pnpm fresh": true,
    "make two": true,
    "node lib/built.js": true,
    "pnpm edited": false,
    "make three": false,
    "sh cut.sh": false,
    "sh tmp/scratch.sh": false,
    "rm a": false,
  };
  const got = {};
  for (const command of Object.keys(expected)) got[command] = await isAsInHead(await deleting(command));
  assert.deepEqual(got, expected);
});

test("a script past a limit is marked as unread, and the rest of the command is still read", async (box) => {
  box.write({ "deep.sh": `${"( ".repeat(300)}ls${" )".repeat(300)}` });
  await assertEffects(box, { "sh deep.sh; rm a": "unread; delete a" });
});

test("the command's own text is read without its scripts", (box) => {
  box.write({ "a.sh": "rm a", "Makefile": "all:\n\trm b\n" });
  assert.equal(
    effectsIn(stepsOf({ text: "sh a.sh; make; rm c", dialect: "bash", cwd: box.root }), box),
    "delete c",
  );
});

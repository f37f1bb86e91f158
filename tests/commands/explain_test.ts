import assert from "node:assert/strict";
import { MANIFEST } from "../../hooks/manifest.ts";
import { RULES } from "../../lib/guard/rules/rules.ts";
import { POSIX, test } from "../support/test.ts";

test("explain shows the commands, their effects, the rules and the verdict", async (box) => {
  box.write({ "src/a.txt": "only copy\n" });
  assert.deepEqual(
    (await box.tenter(["explain", "cd src && sudo rm a.txt"])).stdout.replaceAll(box.root, "P").split("\n"),
    [
      "Commands:",
      "  cd src",
      "  sudo rm a.txt  (in P/src)",
      "  rm a.txt  (in P/src)",
      "    delete P/src/a.txt",
      "Rules:",
      "  files.uncommitted (ask): src/a.txt is untracked, so git has no copy. Commit or stash it first.",
      "Verdict: ask",
      "",
    ],
  );
  const { verdict, commands, rules } = JSON.parse((await box.tenter(["explain", "--json", "ls -l"])).stdout);
  assert.deepEqual([verdict, commands[0].argv, rules], ["pass", ["ls", "-l"], []]);
}, POSIX);

test("explain --rules lists every rule with the verdict that config gives it", async (box) => {
  box.config({ "bash-guard": { rules: { "git.stash": "off" } } });
  const rules = JSON.parse((await box.tenter(["explain", "--rules", "--json"])).stdout);
  assert.deepEqual(rules.map(({ id }) => id), RULES.map(({ id }) => id));
  assert.equal(rules.find(({ id }) => id === "git.stash").verdict, "off");
});

test("help lists every hook, the version names its runtime, and a typo is an error", async (box) => {
  const { stdout } = await box.tenter(["--help"]);
  assert.deepEqual(
    MANIFEST.hooks.filter(({ name, summary }) => !stdout.includes(name) || !stdout.includes(summary)),
    [],
  );
  assert.match((await box.tenter(["--version"])).stdout, /^tenter \d+\.\d+\.\d+ \(Deno \d/);
  assert.deepEqual(await box.tenter(["format", "ruff-chek"]), {
    code: 1,
    stdout: "",
    stderr: 'tenter: Unknown subcommand "ruff-chek". See tenter --help\n',
  });
});

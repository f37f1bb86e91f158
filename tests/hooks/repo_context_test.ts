import assert from "node:assert/strict";
import { PROMPT } from "../../scripts/sandbox.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";

const prompt = (box) => box.hook("repo-context", PROMPT);

test("the context is sent when it differs, and again after compaction", async (box) => {
  box.commit({ "a.txt": "1\n" });
  box.git("branch", "base");
  box.git("branch", "-qu", "base");
  box.commit();
  assert.equal(
    (await prompt(box)).context,
    "Git: branch main, 1 ahead of and 0 behind base.\nNo uncommitted changes.",
  );
  assertSilent(await prompt(box));
  box.write({ "a.txt": "2\n", "b.txt": "" });
  assert.match((await prompt(box)).context, /\nChanged files:\n M a\.txt\n\?\? b\.txt$/);
  assertSilent(await box.hook("repo-context", { hook_event_name: "SessionStart", source: "compact" }));
  assert.match((await prompt(box)).context, /a\.txt/);
});

test("a merge in progress and a detached HEAD are named", async (box) => {
  box.commit({ "z.txt": "0\n" });
  box.git("checkout", "-qb", "topic");
  box.commit({ "z.txt": "1\n" });
  box.git("checkout", "-q", "--detach", "main");
  box.commit({ "z.txt": "2\n" });
  await box.run(["git", "merge", "topic"]);
  assert.match(
    (await prompt(box)).context,
    /^Git: detached HEAD at \w{7}, a merge is in progress\.\nChanged files:\nUU z\.txt/,
  );
});

test("many files and loud or slow commands stay under 1,000 characters", async (box) => {
  box.config({ "repo-context": { commands: [["seq", "100000"], ["sleep", "60"]] } });
  box.write(Object.fromEntries(Array.from({ length: 29 }, (_, i) => [`${"long/".repeat(30)}${i}`, ""])));
  const { context } = await prompt(box);
  assert.ok(context.length < 1000);
  assert.match(context, /\nand 20 more\n\$ seq 100000\n1\n[^]*\$ sleep 60\nsleep did not finish in 2 s$/);
}, POSIX);

test("outside git it is silent", async (box) => assertSilent(await prompt(box)), { git: false });

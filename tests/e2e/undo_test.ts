import assert from "node:assert/strict";
import { bash, converse, install, timesTold, write } from "../support/client.ts";
import { contentsOf, undo } from "../support/conversation.ts";
import { POSIX, test } from "../support/test.ts";

test("after a program that the guard cannot read has deleted work, undo restores every byte", async (box) => {
  box.commit({ ".gitignore": ".env\n*.sqlite3\n", "dirty.txt": "committed\n" });
  box.write({
    "dirty.txt": "\ufeffchanged\r\n",
    "notes/plan.md": "a plan\n",
    "dev.sqlite3": "SQLite format 3\0\x01",
  });
  box.write({ ".env": "MODE=test\n" }, { mode: 0o600 });
  Deno.symlinkSync("notes/plan.md", box.at("plan"));
  box.script(`${box.bin}/tidy-up`, "rm -r dirty.txt notes plan dev.sqlite3 .env; exit 1");
  await install(box);
  const before = contentsOf(box.root);

  const { received, notices } = await converse(box, [bash("tidy-up"), bash("ls")]);
  assert.equal(box.exists("dirty.txt"), false);
  const told =
    /Tenter: `tidy-up` deleted \.env, dev\.sqlite3, dirty\.txt, and 1 more, .*`tenter undo \w+` brings it back/;
  assert.match(received[1], told);
  assert.match(notices[0], told);
  assert.equal(timesTold(received, "tenter undo"), 1);
  assert.equal((await undo(box, "last")).code, 0);
  assert.deepEqual(contentsOf(box.root), before);
}, POSIX);

test("a Write over the person's file is listed, and can be undone", async (box) => {
  box.write({ "NOTES.md": "the person's\n" });
  const program = await install(box);
  const { received } = await converse(box, [
    write(box.at("NOTES.md"), "Claude's\n"),
    bash(`'${program}' undo`),
  ]);
  assert.match(received[2], /Edit NOTES\.md {2}→ {2}NOTES\.md/);
  await undo(box, "last");
  assert.equal(box.read("NOTES.md"), "the person's\n");
}, POSIX);

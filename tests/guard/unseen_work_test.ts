// Work that `git status` does not show, or that the guard cannot look at.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { POSIX, test } from "../support/test.ts";

const reasonFor = async (box, command) => (await box.hook("bash-guard", shell(command))).reason;

for (const flag of ["--assume-unchanged", "--skip-worktree"]) {
  test(`an edit to a file marked ${flag} is work`, async (box) => {
    box.commit({ "conf/local.py": "1\n", "conf/same.py": "1\n", "absent.py": "1\n" });
    box.git("update-index", flag, "conf/local.py", "conf/same.py", "absent.py");
    Deno.removeSync(box.at("absent.py"));
    box.write({ "conf/local.py": "2\n" });
    assert.match(
      await reasonFor(box, "rm conf/local.py"),
      /local\.py has uncommitted changes that git was told to overlook/,
    );
    await assertDecisions(box, {
      "git checkout -- conf/local.py": "ask",
      "rm -r conf": "ask",
      "git reset --hard": "ask",
      "git stash && rm conf/local.py": "ask",
      "git commit -am all && echo 3 > conf/local.py": "ask",
      "rm conf/same.py absent.py": "pass",
    });
  });
}

test("an ignored out/ is work when it holds results, and not when a build made it", async (box) => {
  box.commit({ ".gitignore": "out/\n", "web/a.txt": "1\n", "runs/a.txt": "1\n" });
  box.write({
    "out/results.csv": "1,2\n",
    "runs/out/first/model.pt": "weights\n",
    "web/out/prices.csv": "1,2\n",
    "web/out/_next/app.js": "built\n",
  });
  await assertDecisions(box, {
    "rm -rf out": "ask",
    "rm out/results.csv": "ask",
    "rm -rf runs/out": "ask",
    "rm -rf web/out": "pass",
  });
});

function addSubmodule(box) {
  box.commit({ "a.txt": "1\n", ".gitignore": "*.db\nnode_modules/\n" });
  box.git("clone", "-q", ".", "../library");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", `${box.top}/library`, "vendor/lib");
  box.git("config", "-f", ".gitmodules", "submodule.vendor/lib.ignore", "dirty");
  box.commit();
}

test("an edit in a submodule counts for the commands that reach into it, even if git ignores it", async (box) => {
  addSubmodule(box);
  box.write({ "vendor/lib/node_modules/a.js": "generated\n" });
  await assertDecisions(box, { "rm -rf vendor": "pass", "git submodule update --force": "pass" });
  box.write({ "vendor/lib/a.txt": "only copy\n" });
  await assertDecisions(box, {
    "rm -rf vendor/lib": "ask",
    "rm -rf vendor": "ask",
    "git commit -am all && rm -rf vendor/lib": "ask",
    "git submodule update --force": "ask",
    "git submodule foreach git reset --hard": "ask",
    "git reset --hard --recurse-submodules": "ask",
    "git reset --hard": "pass",
    "git clean -ffdx": "pass",
    "git -C vendor/lib stash && git submodule update --force": "pass",
  });
  box.git("config", "submodule.recurse", "true");
  await assertDecisions(box, { "git reset --hard": "ask" });
});

test("an ignored database in a submodule goes with the submodule", async (box) => {
  addSubmodule(box);
  box.write({ "vendor/lib/dev.db": "only copy\n" });
  assert.match(await reasonFor(box, "rm -rf vendor/lib"), /vendor\/lib\/dev\.db is ignored/);
  await assertDecisions(box, { "git submodule update --force": "pass" });
});

test("a submodule's own history, and files in one that is not checked out, are work", async (box) => {
  box.commit({ "a.txt": "1\n" });
  box.git("clone", "-q", ".", "inner");
  box.git("-c", "advice.addEmbeddedRepo=false", "add", "inner");
  box.commit();
  await assertDecisions(box, { "rm -rf inner": "pass" });
  box.git("-C", "inner", "commit", "-qm", "Only here", "--allow-empty");
  box.commit();
  assert.match(await reasonFor(box, "rm -rf inner"), /inner\/\.git holds commits that were never pushed/);
  Deno.removeSync(box.at("inner/.git"), { recursive: true });
  await assertDecisions(box, { "rm -rf inner": "ask" });
});

test("a folder that cannot be read is not taken for an empty one", async (box) => {
  box.commit({ ".gitignore": "ignored/\nlogs/\nnode_modules/\n", "tracked/a.txt": "1\n" });
  const closed = ["pgdata", "ignored", "logs", "tracked", "deep/er/pgdata", "node_modules/pkg"];
  box.write(Object.fromEntries(closed.map((folder) => [`${folder}/base`, "only copy\n"])));
  for (const folder of closed) Deno.chmodSync(box.at(folder), 0);
  // Root reads any folder, unless it gives up that right.
  if (Deno.uid() === 0) {
    box.program = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", ...box.program];
  }
  try {
    assert.match(await reasonFor(box, "sudo rm -rf pgdata"), /pgdata cannot be read, so it may hold work/);
    await assertDecisions(box, {
      "sudo rm -rf ignored": "ask",
      "sudo rm -rf logs": "ask",
      "sudo rm -rf tracked": "ask",
      "sudo rm -rf deep": "ask",
      "sudo rm pgdata/base": "ask",
      "sudo sh -c 'rm -rf pgdata/*'": "ask",
      "sudo find pgdata -name 'b*' -delete": "ask",
      "echo x | sudo tee ignored/base": "ask",
      "sudo git clean -fd": "ask",
      "sudo rm -rf node_modules": "pass",
    });
  } finally {
    for (const folder of closed) Deno.chmodSync(box.at(folder), 0o700);
  }
}, POSIX);

test("a file whose name is not UTF-8 is work", async (box) => {
  box.commit({ "docs/guide.md": "1\n" });
  await box.run(["sh", "-c", String.raw`echo only copy > "$(printf 'docs/r\351sum\351.txt')"`]);
  await assertDecisions(box, {
    "git clean -fd": "ask",
    "rm -r docs": "ask",
    "rm docs/*.txt": "ask",
    "find docs -name '*.txt' -delete": "ask",
    [String.raw`rm $'docs/r\xe9sum\xe9.txt'`]: "ask",
    "rm docs/guide.md": "pass",
  });
}, { ignore: Deno.build.os !== "linux" });

test("git clean is judged by what git would remove", async (box) => {
  box.commit({ ".gitignore": "/data/\ndist/\n", "src/a.py": "1\n" });
  box.write({
    "data/__pycache__/a.pyc": "x",
    "data/labels.csv": "only copy\n",
    "dist/a.js": "x",
    'new/a "b".txt': "x",
  });
  box.git("init", "-q", "nested");
  box.write({ "nested/a.txt": "only copy\n" });
  assert.match(await reasonFor(box, "git clean -fX -- data/__pycache__/a.pyc"), /data is ignored/);
  await assertDecisions(box, {
    "git clean -f": "pass",
    "git clean -fd": "ask",
    "git clean -f 'new/*.txt'": "ask",
    "git clean -fd -e new": "pass",
    "git clean -ffd -e new": "ask",
    "git clean -fdX dist": "pass",
    "git clean -fdX -e '!/data/'": "pass",
    "git clean -fdX -e '!/data/' -e '*.txt'": "ask",
    "cd src && git clean -fdx": "pass",
    "cd src && git clean -fd :/": "ask",
    "git add new && git clean -fd": "pass",
  });
  box.git("add", "new");
  await assertDecisions(box, { "git clean -fd": "pass", "git reset && git clean -fd": "ask" });
});

test("data is found however many folders come before it", async (box) => {
  box.commit({ ".gitignore": "tmp/\n" });
  for (let index = 0; index < 400; index++) Deno.mkdirSync(box.at(`tmp/${index}`), { recursive: true });
  await assertDecisions(box, { "rm -r tmp": "pass" });
  box.write({ "tmp/0/deeper/dev.db": "only copy\n" });
  await assertDecisions(box, { "rm -r tmp": "ask" });
});

test("what a merge left beside a file may go, and so may a backup that does not differ", async (box) => {
  box.commit({ "a.py": "1\n", "b.py": "1\n" });
  box.write({
    "a.py.orig": "<<<<<<<\n",
    "a.py.bak": "1\n",
    "b.py.bak": "2\n",
    "gone.py.orig": "only copy\n",
  });
  await assertDecisions(box, {
    "rm a.py.orig a.py.bak": "pass",
    "rm b.py.bak": "ask",
    "rm gone.py.orig": "ask",
  });
});

test("many branches or many rounds of a loop hide no loss", async (box) => {
  box.commit({ "src/a.py": "1\n" });
  box.write({ "src/a.py": "2\n", "out/3100.txt": "only copy\n" });
  const unrelated = [..."abcd"].map((name) => `if make ${name}; then ${name}=1; else ${name}=2; fi`).join(
    "\n",
  );
  await assertDecisions(box, {
    [`if make; then D=dist; elif make x; then D=src; else D=build; fi\n${unrelated}\nrm -rf "$D"`]: "ask",
  });
  // On a busy machine the guard's time may run out first, which stops the call too.
  assert.match(
    await reasonFor(box, "for i in {1..3100}; do echo x > out/$i.txt; done"),
    /out\/3100\.txt is untracked|was stopped\. It did not finish/,
  );
});

import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { POSIX, test } from "../support/test.ts";

test("skipping hooks passes where git would run none", async (box) => {
  box.commit({ ".husky/pre-commit": "npm test\n", ".pre-commit-config.yaml": "repos: []\n" });
  box.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" }, { mode: 0o644 });
  await assertDecisions(box, {
    "git commit --no-verify -m x": "pass",
    "HUSKY=0 git commit -m x": "pass",
    "git config core.hooksPath .husky": "pass",
  });
}, POSIX);

test("of husky's stubs only those with a script count", async (box) => {
  box.commit({ ".husky/pre-commit": "npm test\n" });
  for (const name of ["h", "pre-commit", "pre-push"]) box.script(`.husky/_/${name}`, '. "$(dirname "$0")/h"');
  box.git("config", "core.hooksPath", ".husky/_");
  assert.equal(
    (await box.hook("bash-guard", shell("HUSKY=0 git commit -m x"))).reason,
    "Tenter [git.hooks] `git commit -m x`: .husky/pre-commit would not run, because of HUSKY=0. Let the hook run, and fix what it reports.",
  );
  await assertDecisions(box, {
    "export HUSKY=0; git commit -m x": "ask",
    "git config --unset core.hooksPath": "ask",
    "git config core.hooksPath .husky/_": "pass",
    "git push --no-verify": "pass",
    "SKIP=ruff git commit -m x": "pass",
    "HUSKY=0 npm install": "pass",
  });
});

test("a worktree has the hooks of its repository", async (box) => {
  box.commit();
  box.script(".git/hooks/pre-push", "exec python -mpre_commit hook-impl");
  box.git("worktree", "add", "-q", "--detach", "tree");
  await assertDecisions(box, {
    "cd tree && git push --no-verify": "ask",
    "SKIP=mypy git -C tree push": "ask",
    "cd tree && git commit -n -m x": "pass",
  });
});

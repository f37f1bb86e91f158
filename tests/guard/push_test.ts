import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { test } from "../support/test.ts";

/** A branch `topic` that has been pushed. */
function pushTopic(box) {
  box.commit({ "a.txt": "1\n" });
  box.git("init", "-q", "--bare", "../remote.git");
  box.git("remote", "add", "origin", `${box.top}/remote.git`);
  box.git("switch", "-qc", "topic");
  box.commit({ "b.txt": "1\n" });
  box.git("push", "-qu", "origin", "main", "topic");
}

function fetchTeammatesCommit(box) {
  const commit = box.git("commit-tree", "-p", "origin/topic", "-m", "A teammate's", "HEAD^{tree}").trim();
  box.git("push", "-q", "origin", `${commit}:topic`);
}

test("a lease passes after an amend or a rebase, and plain force still asks", async (box) => {
  pushTopic(box);
  box.git("commit", "-q", "--amend", "-m", "Reworded");
  await assertDecisions(box, { "git push --force-with-lease": "pass" });
  box.git("switch", "-q", "main");
  box.commit({ "c.txt": "1\n" });
  box.git("rebase", "-q", "main", "topic");
  await assertDecisions(box, {
    "git push --force-with-lease": "pass",
    "git push --force-with-lease origin HEAD": "pass",
    "git push --force-with-lease origin HEAD:new-branch": "pass",
    "git fetch && git rebase origin/main && git push --force-with-lease": "pass",
    "git fetch && git push --force-with-lease": "ask",
    "git push --force": "ask",
    "git push --force-with-lease origin +topic": "ask",
  });
});

test("a lease asks when it would drop a commit that was fetched and never on the branch", async (box) => {
  pushTopic(box);
  const ownTip = box.git("rev-parse", "HEAD").trim();
  fetchTeammatesCommit(box);
  box.git("commit", "-q", "--amend", "-m", "Reworded");
  assert.equal(
    (await box.hook("bash-guard", shell("git push --force-with-lease"))).reason,
    "Tenter [git.force-push] `git push --force-with-lease`: origin/topic has 1 commit that topic never had. Rebase onto it or merge it first.",
  );
  await assertDecisions(box, {
    "git push --force": "ask",
    "git push --force-with-lease origin topic": "ask",
    'git push --force-with-lease origin "$(git branch --show-current)"': "ask",
    "git push --force-with-lease=topic:origin/topic origin HEAD:refs/heads/topic": "ask",
    "git push --force-with-lease --all origin": "ask",
    "git push --force-with-lease origin main:topic": "ask",
    "git push --force-with-lease origin main": "pass",
    "git switch main && git push --force-with-lease": "pass",
    [`git push --force-with-lease=topic:${ownTip}`]: "pass",
    "git push --force-with-lease --force-if-includes": "pass",
    "git pull --rebase && git push --force-with-lease": "pass",
  });
  box.git("rebase", "-q", "origin/topic");
  box.git("reset", "-q", "--hard", "HEAD~1");
  await assertDecisions(box, { "git push --force-with-lease": "pass" });
});

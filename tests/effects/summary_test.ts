import assert from "node:assert/strict";
import { stepsOf } from "../../lib/effects/programs/programs.ts";
import {
  authoredBy,
  isReadOnly,
  movesHead,
  namedPaths,
  onlyReadsAndCommits,
} from "../../lib/effects/summary.ts";
import { test } from "../support/test.ts";

const stepsIn = (box, text) => stepsOf({ text, dialect: "bash", cwd: box.root });

function assertSplits(box, holds, { yes, no }) {
  assert.deepEqual([...yes, ...no].filter((command) => holds(stepsIn(box, command))), yes);
}

test("a command is read-only when every call in it is known to be", (box) => {
  assertSplits(box, isReadOnly, {
    yes: [
      "ls -la && cat a | grep x 2>/dev/null | wc -l",
      "git --no-pager log -S prune | less",
      "git status; git branch -a; git stash list; git config --get a.b",
      "for f in *.py; do sed -n 1,5p $f; done",
      "find . -name '*.py' -exec grep -l x {} +",
      "timeout 5 bash -c 'pwd' && command -v node",
      "awk '$1 > 2 { print $2 }' a",
      "sed -n '/new file/p' a",
      "gh pr view 1",
    ],
    no: [
      "ls > a",
      "cat a | tee b",
      "sort -o a a",
      "sed -i s/a/b/ a",
      "sed -n 'w /tmp/b' a",
      "awk '{ print > $1 }' a",
      "awk 'BEGIN { system(\"x\") }'",
      "find . -delete",
      "find . -exec prog {} +",
      "echo $(prog)",
      "bash script.sh",
      'bash -c "$(cat a)"',
      "./ls",
      "git branch new",
      "git stash",
      "git diff --output=a",
      "python -c 'print(1)'",
      "npm test",
    ],
  });
});

test("adding and committing is told from all else that changes something", (box) => {
  assertSplits(box, onlyReadsAndCommits, {
    yes: ["git add -A && git -C . commit -m \"$(cat <<'E'\nText\nE\n)\" && git log -1", "ls"],
    no: ["git commit -am x && git push", "ruff format && git commit -am x", "git commit -m x > log"],
  });
});

test("checkouts, pulls and merges move HEAD", (box) => {
  box.write({ "a.py": "" });
  assertSplits(box, movesHead, {
    yes: [
      "git checkout topic",
      "git switch -",
      "git pull",
      "git merge x",
      "git rebase main",
      "gh pr checkout 1",
      "git reset --hard HEAD~",
    ],
    no: ["git checkout -- a.py", "git commit -am x", "git fetch", "git reset --hard", "git stash pop"],
  });
});

test("a command names its arguments and what it acts on, but not what a wildcard finds", (box) => {
  box.write({ "src/a.py": "", "src/b.py": "" });
  const named = (command, options) =>
    [...namedPaths(stepsIn(box, command), options)].map((path) => path.replace(`${box.root}/`, "")).sort();
  assert.deepEqual(named("cd src && gen --out=c.py *.py > log; echo d"), ["src", "src/c.py", "src/log"]);
  assert.deepEqual(named("rm src/*.py", { globs: true }), ["src/a.py", "src/b.py"]);
  assert.deepEqual(named("f=a; rm $f.bak"), ["a.bak"]);
});

test("amending what the same command generated or moved does not make it the command's own", (box) => {
  box.write({ "old/a.py": "" });
  assertSplits(box, (steps) => authoredBy(steps)(box.at("new/a.py")), {
    yes: ["mkdir new && echo x >> new/a.py && sed -i s/x/y/ new/a.py", "cp -r old new; echo x > new/a.py"],
    no: ["gen && sed -i s/a/b/ new/a.py", "mv old new && echo x >> new/a.py"],
  });
});

test("content is the command's own when it stands in its text", (box) => {
  box.write({ "a.py": "", "b.txt": "" });
  assertSplits(box, (steps) => authoredBy(steps)(box.at("a.py")), {
    yes: [
      "cat > a.py <<'E'\nx = 1\nE",
      "cat <<E | tee a.py >/dev/null\nx = '$(date)'\nE",
      "echo x >> a.py",
      "{ printf 'x\\n'; echo y; } > a.py && black a.py",
      "sed -i s/a/b/ *.py",
      "perl -pi -e s/a/b/ a.py",
      "find . -name '*.py' -exec sed -i s/a/b/ {} +",
      "grep -rl a . | xargs sed -i s/a/b/",
      "python - <<'E'\nopen('a.py', 'w').write('x')\nE",
      `node -e "fs.writeFileSync('a.py', 'x')"`,
    ],
    no: [
      "echo x > b.txt",
      "cp b.txt a.py",
      "cat b.txt > a.py",
      "gen > a.py",
      "gen | tee a.py",
      "ls > a.py",
      'echo "$(gen)" > a.py',
      "{ echo x; gen; } > a.py",
      "echo x | gen > a.py",
      "echo x > a.py; cp b.txt a.py",
      "mv b.txt a.py && sed -i s/a/b/ a.py",
      "cp b.txt a.py && echo x >> a.py",
      "gen > a.py; sed -i s/a/b/ a.py",
      "curl -o a.py https://example.com",
      `python -c "import shutil; shutil.copy('b.txt', 'a.py')"`,
      "grep -rl a . | xargs sed -i s/a/b/; gen",
    ],
  });
});

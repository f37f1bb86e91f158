import type { Call } from "../../shell/scope.ts";
import { type Damage, lossOfPath, type PathLoss } from "../losses/paths.ts";
import type { Rule, World } from "../rule.ts";

// Each of these rules asks about the same effect, and its loss is worked out once.
const losses = new WeakMap<Damage, Promise<PathLoss | undefined>>();

/** A rule that answers for one kind of loss at a path. */
function pathRule(rule: Omit<Rule, "effects">): Rule {
  const judge = async (effect: Damage, world: World, call?: Call) => {
    if (!losses.has(effect)) losses.set(effect, lossOfPath(effect, { world, call }));
    const loss = await losses.get(effect);
    return loss?.rule === rule.id && loss;
  };
  return { ...rule, effects: { delete: judge, write: judge, move: judge } };
}

export const FILE_RULES: readonly Rule[] = [
  pathRule({
    id: "delete.root",
    verdict: "deny",
    summary: "Deleting the root or a top-level system folder",
    instead: "Name the exact path, and check that every variable in it is set",
    stops: ["rm -rf /", 'rm -rf "$UNSET"/*', "sudo rm -r /usr/local", "ssh host 'rm -rf /*'"],
    passes: ["rm -rf /tmp/scratch", 'rm -rf "${UNSET:?}"/*', "docker run --rm image rm -rf /usr/local"],
  }),
  pathRule({
    id: "delete.home",
    verdict: "deny",
    summary: "Deleting the home folder, or Documents and its like",
    instead: "Name the exact files",
    stops: ["rm -rf ~", "cd; rm -rf *", "find ~ -type f -delete", "mv ~/Documents /tmp/old"],
    passes: ["rm -rf '~'", "rm -rf ~/.cache/pip"],
  }),
  pathRule({
    id: "delete.project",
    verdict: "deny",
    summary: "Deleting the project or one of its worktrees",
    instead: "Name what should go; for a worktree, use git worktree remove",
    stops: [
      "rm -rf .",
      "rm -rf *",
      "cd missing; rm -rf *",
      'rm -rf "$(git rev-parse --show-toplevel || pwd)"',
    ],
    passes: [
      "cd missing && rm -rf *",
      "cd missing || exit; rm -rf *",
      "mkdir -p /tmp/a && cd /tmp/a; rm -rf *",
    ],
  }),
  pathRule({
    id: "delete.git",
    verdict: "deny",
    summary: "Deleting or overwriting what is in .git",
    instead: "Use git's own commands",
    stops: ["rm -rf .git", "mv .git /tmp/old", "echo > .git/HEAD"],
    passes: ["rm -f .git/index.lock", "echo out >> .git/info/exclude"],
  }),
  pathRule({
    id: "files.uncommitted",
    verdict: "ask",
    summary: "Deleting or overwriting uncommitted or untracked work",
    instead: "Commit or stash it first",
    stops: [
      "rm notes.txt",
      "rm -r src",
      `node -e "import { rm } from 'fs/promises'; await rm('src')"`,
      "cp README.md src/app.py",
      "sort notes.txt > notes.txt",
      "mv src /tmp/s && rm -r /tmp/s",
      "mv src old && rm -r old/*",
      "mv notes.txt /dev/null",
      "git worktree add ../try && mv notes.txt ../try && git worktree remove -f ../try",
      "find src -delete -name '*.pyc'",
      "find src -type f -not \\( -name '*.pyc' \\) -delete",
      "python3 -c \"import shutil; [shutil.rmtree(d) for d in ('dist', 'src')]\"",
      `node -e "for (const d of ['dist', 'src']) fs.rmSync(path.join(process.cwd(), d))"`,
      "sort -o notes.txt README.md",
      "uniq README.md notes.txt",
      "git diff --output=notes.txt",
      "python -m pytest --basetemp src",
      "python3 -c \"import os, shutil; os.chdir('docs'); shutil.rmtree('../src')\"",
      "python3 -c \"open('notes.txt', encoding='utf8', mode='w')\"",
    ],
    passes: [
      "rm -r docs",
      "rm missing.txt",
      "uniq -f 1 notes.txt",
      "uniq --skip-fields 1 notes.txt",
      "git log --oneline -- notes.txt",
      "pytest --basetemp=/tmp/pytest-run",
      "sort notes.txt > t && mv t notes.txt",
      "git stash -u && rm notes.txt",
      "find src -name '*.py' | while read f; do sed s/a/b/ $f > $f.tmp && mv $f.tmp $f; done",
    ],
  }),
  pathRule({
    id: "files.ignored",
    verdict: "ask",
    summary: "Deleting or overwriting ignored files that are not build output",
    instead: "Move it aside instead",
    stops: [
      "rm dev.sqlite3",
      "rm -rf pgdata",
      "rm pgdata/base",
      "find . -name '*.sqlite3' -delete",
      "rm -r tmp",
    ],
    passes: [
      "rm -rf node_modules dist",
      "find . -name '*.pyc' -delete",
      "rm tmp/run.log",
      `python3 -c "[shutil.rmtree(Path.cwd() / d) for d in ('dist', 'build')]"`,
      "python3 -c \"import shutil; [shutil.rmtree(d) for d in ('dist', 'build')]\"",
      "node -e \"['dist', 'build'].forEach((d) => fs.rmSync(d, { recursive: true }))\"",
    ],
  }),
  pathRule({
    id: "files.outside",
    verdict: "ask",
    summary: "Deleting or overwriting anything outside the project",
    instead: "Work in the project or in a temporary folder",
    stops: [
      "rm -r ../other-project",
      "echo x > ~/.bashrc",
      "rm -rf link/",
      "ln -s ~/projects /tmp/p && rm -r /tmp/p/*",
      "docker run -v ~/projects:/p image rm -rf /p/site",
    ],
    passes: [
      "echo x >> ~/.bashrc",
      "echo x > ~/new.txt",
      "rm link",
      "mkdir ~/new && rm -r ~/new",
      "docker exec api find . -name '*.pyc' -delete",
    ],
  }),
  pathRule({
    id: "files.system",
    verdict: "ask",
    summary: "Changing system files",
    instead: "Leave system changes to the person",
    stops: ["echo x | sudo tee /etc/hosts", "sudo rm -rf /var/lib/mysql", "sudo sed -i s/a/b/ /etc/fstab"],
    passes: ["cat /etc/hosts", "sudo cp dist/app.js /usr/local/bin/new-tool"],
  }),
  pathRule({
    id: "files.unknown",
    verdict: "ask",
    summary: "Deleting a path that cannot be worked out beforehand",
    instead: "List the paths first, then delete them by name",
    stops: ['rm -rf "$(cat list.txt)"', "grep -rl x . | xargs rm", 'rm "src/$(date +%s)"'],
    passes: ['rm -rf "dist/$(date +%s)"', 'rm -f "/tmp/run-$$"', 'make > "log-$(date +%s).txt"'],
  }),
];

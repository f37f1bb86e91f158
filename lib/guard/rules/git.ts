import { lossOfBranch, lossOfLeasedPush } from "../losses/commits.ts";
import { lossOfChangedHook, lossOfSkippedHooks, lossOfUninstall } from "../losses/git_hooks.ts";
import { lossOfStash } from "../losses/stashes.ts";
import { lossOfClean, lossOfDiscard, lossOfWorktree } from "../losses/working_tree.ts";
import type { Rule } from "../rule.ts";

export const GIT_RULES: readonly Rule[] = [
  {
    id: "git.force-push",
    verdict: "ask",
    summary: "Force and mirror pushes, and a lease on commits that the local branch never had",
    instead: "Use --force-with-lease",
    effects: {
      push: ({ how }) =>
        how === "force" && { reason: "it can overwrite other people's commits on the remote" },
      "leased-push": lossOfLeasedPush,
    },
    stops: ["git push -f", "git push origin +main", "git push --mirror", "git -C . push --forc"],
    passes: ["git push --force-with-lease", "git push -n --force", "git push -o force"],
  },
  {
    id: "git.delete-remote",
    verdict: "ask",
    summary: "Pushes that delete a remote branch or tag",
    instead: "Let the person delete it",
    effects: {
      push: ({ how }) => how === "delete" && { reason: "it deletes from the remote, for everyone" },
    },
    stops: ["git push origin --delete topic", "git push origin :topic"],
    passes: ["git push origin main:topic"],
  },
  {
    id: "git.discard",
    verdict: "ask",
    summary: "reset --hard, checkout, restore and rm -f that lose uncommitted changes",
    instead: "Use git stash, which keeps them",
    effects: { discard: lossOfDiscard },
    stops: [
      "git reset --hard",
      "git checkout src",
      "git restore '*.py'",
      "git diff --name-only | xargs git checkout",
      "git stash && git stash pop && git restore .",
      "git commit -am wip || git reset --hard",
      "git add src && git reset && git checkout .",
      "git diff | git apply -R",
    ],
    passes: [
      "git restore docs",
      "git stash && git reset --hard",
      "git commit -am wip && git checkout .",
      "git restore -- . ':!src'",
      'git checkout "$(cat branch)"',
    ],
  },
  {
    id: "git.clean",
    verdict: "ask",
    summary: "git clean that takes untracked work or ignored data",
    instead: "See what would go with git clean -n, and name only what should",
    effects: { clean: lossOfClean },
    stops: ["git clean -fd", "git clean -fX"],
    passes: [
      "git clean -n",
      "git clean -fdx dist",
      "cd docs && git clean -fdx",
      "git stash -u && git clean -fd",
    ],
  },
  {
    id: "git.stash",
    verdict: "ask",
    summary: "Dropping stashes",
    instead: "Leave it, or use git stash pop",
    effects: { "drop-stash": lossOfStash },
    stops: ["git stash drop", "git stash clear", "git stash pop; git stash drop"],
    passes: ["git stash pop", "git stash apply && git stash drop"],
  },
  {
    id: "git.branch",
    verdict: "ask",
    summary: "Deleting or resetting a branch whose commits are nowhere else",
    instead: "Push or tag it first",
    effects: { "drop-branch": lossOfBranch },
    stops: [
      "git branch -D unmerged",
      "git branch -f unmerged main",
      "git checkout -B unmerged",
      "git commit -am x && git reset --hard HEAD~",
      "git push && git branch -D unmerged",
    ],
    passes: [
      "git branch -D merged",
      "git branch -d unmerged",
      "git branch -D missing",
      "git merge unmerged && git branch -D unmerged",
      "git tag kept unmerged && git branch -D unmerged",
    ],
  },
  {
    id: "git.worktree",
    verdict: "ask",
    summary: "Removing a worktree that has uncommitted work",
    instead: "Commit there first, then remove it without --force",
    effects: { "drop-worktree": lossOfWorktree },
    stops: ["git worktree remove --force ../dirty-tree"],
    passes: ["git worktree remove --force ../clean-tree", "git worktree remove ../dirty-tree"],
  },
  {
    id: "git.hooks",
    verdict: "ask",
    summary: "Skipping or removing a git hook that is installed",
    instead: "Let the hook run, and fix what it reports",
    effects: {
      "skip-hooks": lossOfSkippedHooks,
      write: lossOfChangedHook,
      delete: lossOfChangedHook,
      move: lossOfChangedHook,
      permissions: lossOfChangedHook,
    },
    call: lossOfUninstall,
    stops: [
      "git commit --no-verify -m x",
      "git commit -nm x",
      "git -c core.hooksPath=none commit -m x",
      "git config core.hooksPath none",
      "chmod -x .git/hooks/pre-commit",
      "echo 'exit 0' > .git/hooks/pre-commit",
      "rm .git/hooks/pre-commit",
      "mv .git/hooks/pre-commit /tmp/off",
      "pre-commit uninstall",
    ],
    passes: [
      "git commit -m no-verify",
      "git push --no-verify",
      "HUSKY=0 git commit -m x",
      "chmod +x .git/hooks/pre-commit",
    ],
  },
  {
    id: "git.history",
    verdict: "ask",
    summary: "It removes what git keeps for recovery, or rewrites all history",
    instead: "Leave this to the person",
    commands: {
      "git reflog expire|delete|drop !-n": "git reflog expire --expire=now --all",
      "git prune !-n": "git -C . --no-pager prune",
      "git filter-branch|filter-repo !--analyze": "git filter-branch --tree-filter x",
    },
    call: ({ program, args }) =>
      program === "git" && args.includes("gc") && args.some((arg) => /^--prune=(now|all)$/.test(arg)) &&
      { reason: "it removes the objects that lost commits and stashes could be recovered from" },
    stops: ["git gc --prune=now"],
    passes: [
      "git reflog",
      "git gc",
      "git remote prune origin",
      "git worktree prune",
      "git --no-pager log -S prune | less",
    ],
  },
];

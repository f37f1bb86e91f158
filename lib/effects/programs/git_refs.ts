// The git subcommands that make, move or delete branches, tags, worktrees and repositories.
import { basename } from "@std/path/posix";
import { hostPath } from "../../shell/scope.ts";
import type { Effect } from "../effect.ts";
import { appliesCommits, bringsCommits, type Git, rewrites, type Subcommands } from "./git_call.ts";

function keeps({ here }: Git, refs: readonly string[]): Effect {
  return { kind: "keep-commits", ...here, refs: refs.length > 0 ? refs : ["HEAD"] };
}

function push(git: Git): Effect[] {
  const { has, operands } = git;
  if (has("n")) return [];
  if (has("d delete prune") || operands.some((ref) => /^\+?:./.test(ref))) {
    return [{ kind: "push", how: "delete" }];
  }
  const forced = has("f force mirror") || operands.some((ref) => ref[0] === "+");
  if (forced) return [{ kind: "push", how: "force" }];
  return [...leasedPush(git), keeps(git, operands.slice(1).map((ref) => ref.split(":")[0]))];
}

function leasedPush({ flags, has, values, operands, here }: Git): Effect[] {
  const leases = flags.filter(({ name }) =>
    name.length > "force-".length && "force-with-lease".startsWith(name)
  )
    .map(({ value }) => {
      const [ref, expected] = value?.split(":") ?? [];
      return { ref, expected };
    });
  if (leases.length === 0) return [];
  const [remote = values("repo")[0], ...refspecs] = operands;
  return [{
    kind: "leased-push",
    cwd: here.cwd,
    remote,
    refspecs,
    leases,
    allBranches: has("all branches"),
    ifIncludes: has("force-if-includes"),
  }];
}

function branch(git: Git): Effect[] {
  const { has, operands, here } = git;
  const forced = has("f force");
  if (has("r remotes")) return [];
  if (has("D") || (has("d delete") && forced)) {
    return operands.map((branch) => ({ kind: "drop-branch", ...here, branch }));
  }
  if (has("M") && operands.length === 2) {
    return [{ kind: "drop-branch", ...here, branch: operands[1], to: operands[0] }];
  }
  if (has("d delete m M move c C copy l list") || operands.length === 0) return [];
  return [
    forced
      ? { kind: "drop-branch", ...here, branch: operands[0], to: operands[1] ?? "HEAD" }
      : keeps(git, operands.slice(1)),
  ];
}

function tag(git: Git): Effect[] {
  return git.operands.length > 0 && !git.has("d l") ? [keeps(git, git.operands.slice(1))] : [];
}

function merge(git: Git): Effect[] {
  const applied = appliesCommits(git, "merge");
  if (git.has("squash no-commit")) return [...applied, ...rewrites(git)];
  return git.has("abort quit continue") ? applied : [...applied, keeps(git, git.operands)];
}

function updateRef({ here, has, operands: [ref] }: Git): Effect[] {
  if (!has("d") || !ref) return [];
  if (ref === "refs/stash") return [{ kind: "drop-stash", ...here }];
  return [{ kind: "drop-branch", ...here, branch: ref.replace("refs/heads/", "") }];
}

function worktree({ call, here, has, operands: [verb, name] }: Git): Effect[] {
  if (verb === "add" && name) return [{ kind: "create", path: hostPath(call.scope, name), what: "worktree" }];
  return verb === "remove" && name && has("f force") ? [{ kind: "drop-worktree", ...here, name }] : [];
}

function init({ call }: Git, folder = "."): Effect[] {
  return [{ kind: "create", path: hostPath(call.scope, folder), what: "repository" }];
}

function clone(git: Git): Effect[] {
  const [url, folder] = git.operands;
  return init(git, folder ?? basename(url || ".").replace(/\.git$/, ""));
}

export const REF_SUBCOMMANDS: Subcommands = {
  push: ["o push-option repo", push],
  branch: ["u set-upstream-to contains merged no-merged sort format", branch],
  tag: ["m F", tag],
  merge: ["m F s X message file strategy strategy-option", merge],
  rebase: ["s X x onto exec strategy strategy-option", (git) => appliesCommits(git, "rebase")],
  am: ["", (git) => appliesCommits(git, "am")],
  "pull bisect": ["s X strategy strategy-option depth", bringsCommits],
  "update-ref": ["m", updateRef],
  worktree: ["b B reason", worktree],
  clone: ["b branch depth o origin c config filter reference j", clone],
  init: ["b initial-branch template", (git) => init(git, git.operands[0])],
};

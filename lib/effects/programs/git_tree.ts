// The git subcommands that change the working tree or the index.
import { repositoryOf } from "../../git/repository.ts";
import { UNKNOWN } from "../../shell/markers.ts";
import { hostPath } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import type { Control, Effect } from "../effect.ts";
import { copies, reads } from "./build.ts";
import { overwritesAllIn } from "./find.ts";
import { appliesCommits, bringsCommits, type Git, rewrites, type Subcommands } from "./git_call.ts";

/** Throws away every change, staged or not, if `forced` holds. */
function discardsAll({ here }: Git, forced: boolean): Effect[] {
  return forced ? [{ kind: "discard", ...here, stagedToo: true }] : [];
}

/** `-B` and `-C` move a branch that exists. */
function resetsBranch({ here, values, operands }: Git): Effect[] {
  return values("B C force-create").map((branch) => ({
    kind: "drop-branch",
    ...here,
    branch,
    to: operands[0] ?? "HEAD",
  }));
}

function checkout(git: Git): Effect[] {
  const { here, operands, beforeDashes, has, call, disk } = git;
  if (has("p patch")) return [];
  const couldBePath = (word: string) =>
    /[*?]|^(:|\.\/|\ufdd2)/.test(word) || disk.kindOf(hostPath(call.scope, word)) !== undefined;
  const creates = git.values("b B orphan").length > 0;
  const firstIsPath = !creates && operands.length > 0 &&
    (couldBePath(operands[0]) || call.parent?.program === "xargs");
  const start = beforeDashes ?? (firstIsPath ? 0 : 1);
  const pathspecs = operands.slice(start);
  if (pathspecs.length > 0) {
    const unlessCommit = beforeDashes === undefined && operands.length === 1 ? operands[0] : undefined;
    const discard: Effect = { kind: "discard", ...here, pathspecs, stagedToo: start > 0, unlessCommit };
    return [...unlessCommit ? bringsCommits(git) : [], discard];
  }
  return [...bringsCommits(git), ...discardsAll(git, has("f force")), ...resetsBranch(git)];
}

function reset(git: Git): Effect[] {
  const { here, operands, beforeDashes, has, call, disk } = git;
  const [to] = operands;
  if (has("hard")) {
    const moves: Effect[] = to && to !== "HEAD" ? [{ kind: "drop-branch", ...here, branch: "HEAD", to }] : [];
    return [...moves.length > 0 ? bringsCommits(git) : [], ...discardsAll(git, true), ...moves];
  }
  if (has("keep merge")) return bringsCommits(git);
  const start = beforeDashes ?? (to !== undefined && disk.kindOf(hostPath(call.scope, to)) ? 0 : 1);
  return has("soft") ? [] : [{ kind: "unstage", ...here, pathspecs: operands.slice(start), drop: false }];
}

function commit(git: Git): Effect[] {
  const { here, has, hasExactly, operands } = git;
  if (has("short porcelain")) return [];

  const only = operands.length > 0 && !has("i include");
  const all = hasExactly("a all");
  const picks = has("p patch interactive") ? rewrites(git) : [];
  return [...picks, { kind: "commit", ...here, pathspecs: operands, all, only }];
}

function stash(git: Git): Effect[] {
  const { here, operands, beforeDashes, has } = git;
  const [verb = "push", ...rest] = beforeDashes === 0 ? ["push", ...operands] : operands;
  const which = /\d+/.exec(rest[0] ?? "0")?.[0] ?? UNKNOWN;
  if (verb === "drop" || verb === "clear") {
    return [{ kind: "drop-stash", ...here, which: verb === "drop" ? which : undefined }];
  }
  if (/^(pop|apply|branch)$/.test(verb)) {
    return [{ kind: "unstash", ...here, kept: verb === "apply" ? which : undefined }, ...rewrites(git)];
  }
  if (!/^(push|save)$/.test(verb) || has("p patch S staged")) return [];
  return [{
    kind: "stash",
    ...here,
    pathspecs: verb === "push" ? rest : [],
    untrackedToo: has("u include-untracked a all"),
  }];
}

function restore({ here, has, operands: pathspecs }: Git): Effect[] {
  if (has("p patch") || pathspecs.length === 0) return [];
  if (has("S staged") && !has("W worktree")) return [{ kind: "unstage", ...here, pathspecs, drop: false }];
  return [{ kind: "discard", ...here, pathspecs, stagedToo: has("S staged") }];
}

function clean({ here, has, values, operands, flags: typed }: Git): Effect[] {
  if (has("n dry-run i interactive")) return [];
  const takes: ("untracked" | "ignored")[] = has("X") ? [] : ["untracked"];
  if (has("x X")) takes.push("ignored");
  const pathspecs = operands.length > 0 ? operands : ["."];
  const except = values("e exclude");
  // A second -f takes nested repositories too, and any pathspec implies -d.
  const flags = [
    ...typed.filter(({ name }) => "force".startsWith(name)).map(() => "-f"),
    ...["d", "x", "X"].filter(has).map((letter) => `-${letter}`),
    ...except.map((pattern) => `--exclude=${pattern}`),
  ];
  return [{ kind: "clean", ...here, pathspecs, takes, except, flags, hasPathspecs: operands.length > 0 }];
}

function rm({ here, has, operands: pathspecs }: Git): Effect[] {
  if (has("n") || pathspecs.length === 0) return [];
  const unstage: Effect = { kind: "unstage", ...here, pathspecs, drop: true };
  if (!has("f force") || has("cached")) return [unstage];
  return [{ kind: "discard", ...here, pathspecs, stagedToo: true, submodules: true, removes: true }, unstage];
}

function add(git: Git): Effect[] {
  const { here, has, operands: pathspecs, call } = git;
  // Which hunks are picked cannot be foreseen.
  if (has("p patch i interactive e edit")) return rewrites(git);
  if (has("n") || (pathspecs.length === 0 && !has("A all u update"))) return [];
  const ignoredToo = has("f force");
  return [
    { kind: "stage", ...here, pathspecs, trackedOnly: has("u update"), ignoredToo },
    ...ignoredToo ? reads(call, pathspecs) : [],
  ];
}

function checkoutIndex(git: Git): Effect[] {
  const isForced = git.has("f force") || (git.has("u") && git.has("reset"));
  const prefix = git.values("prefix").at(-1);
  if (!isForced || !prefix) return discardsAll(git, isForced);
  // A prefix counts from the root, and may lead to any folder, the working tree itself included.
  const root = repositoryOf(git.here.cwd)?.root ?? git.here.cwd;
  return overwritesAllIn(git.call, hostPath({ ...git.call.scope, cwd: root }, prefix));
}

function updateIndex(git: Git): Effect[] {
  const { here, has, operands: pathspecs } = git;
  // What it takes from stdin or from git's objects cannot be foreseen.
  if (has("stdin index-info cacheinfo g again")) return rewrites(git);
  const onlyMarks = git.flags.some(({ name }) => /assume-unchanged|skip-worktree/.test(name));
  if (onlyMarks || pathspecs.length === 0) return [];
  if (has("force-remove")) return [{ kind: "unstage", ...here, pathspecs, drop: true }];
  return [{ kind: "stage", ...here, pathspecs, trackedOnly: !has("add"), ignoredToo: true }];
}

function mv({ call, disk, operands, has }: Git): Effect[] {
  const sources = operands.slice(0, -1);
  const destination = operands.at(-1) ?? ".";
  return copies(call, { sources, destination, disk, moving: true, clobber: has("f force") });
}

function submodule({ call, here, has, operands: [verb, ...pathspecs] }: Git): (Effect | Control)[] {
  if (has("f force") && /^(deinit|update)$/.test(verb)) {
    return [{
      kind: "discard",
      ...here,
      pathspecs,
      stagedToo: false,
      submodules: true,
      removes: verb === "deinit",
    }];
  }
  if (verb !== "foreach") return [];
  const command = call.args.slice(call.args.indexOf("foreach") + 1).filter((arg) => arg !== "--recursive");
  const root = repositoryOf(here.cwd)?.root ?? here.cwd;
  const paths = [...textOf(`${root}/.gitmodules`)?.matchAll(/^\s*path *= *(.+?)\s*$/gm) ?? []];
  return paths.map(([, path]) => ({
    kind: "script",
    text: command.join(" "),
    scope: { ...call.scope, cwd: `${root}/${path}` },
  }));
}

function apply(git: Git): Effect[] {
  if (git.has("check stat")) return [];
  // `git diff | git apply -R` is a discard by another name.
  const undoes = git.has("R reverse") && git.operands.length === 0 && !git.has("cached");
  return undoes ? [{ kind: "discard", ...git.here, stagedToo: false }] : rewrites(git);
}

export const TREE_SUBCOMMANDS: Subcommands = {
  checkout: ["b B orphan conflict", checkout],
  switch: [
    "c C create force-create orphan",
    (
      git,
    ) => [
      ...bringsCommits(git),
      ...discardsAll(git, git.has("f force discard-changes")),
      ...resetsBranch(git),
    ],
  ],
  reset: ["", reset],
  restore: ["s source", restore],
  clean: ["e exclude", clean],
  stash: ["m message", stash],
  rm: ["", rm],
  mv: ["", mv],
  "add stage": ["chmod", add],
  "update-index": ["chmod", updateIndex],
  commit: [
    "m message F file C c reuse-message reedit-message author date t template fixup squash trailer cleanup",
    commit,
  ],
  "read-tree checkout-index": [
    "prefix",
    checkoutIndex,
  ],
  submodule: ["", submodule],
  "cherry-pick": [
    "m",
    (git) => (git.has("n no-commit") ? rewrites(git) : appliesCommits(git, "cherry-pick")),
  ],
  revert: ["m", (git) => (git.has("n no-commit") ? rewrites(git) : appliesCommits(git, "revert"))],
  apply: ["", apply],
};

import { basename } from "@std/path/posix";
import { repositoryOf } from "../../git/repository.ts";
import { UNKNOWN } from "../../shell/markers.ts";
import { assigned, type Call, pathIn, pathOf } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import type { Control, Disk, Effect, Programs } from "../effect.ts";
import { type Options, optionsOf } from "../options.ts";
import { copies, prints, reads, writes } from "./build.ts";

/** One git subcommand, in the folder that `-C` and its kin lead to. */
interface Git extends Options {
  readonly call: Call;
  readonly disk: Disk;
  /** The whole working tree, for spreading into an effect. */
  readonly here: { readonly cwd: string; readonly pathspecs: readonly string[] };
  readonly settings: readonly string[];
}

type Subcommand = readonly [valued: string, effects: (git: Git) => (Effect | Control)[]];

/** An unknown word that is at least known to be a path, and not a branch. */
const SOME_FILE = `./${UNKNOWN}`;

const saves = ({ call, values }: Git): Effect[] => writes(call, values("o output"), { how: "replace" });

const rewrites = ({ here }: Git): Effect[] => [{ kind: "rewrite", cwd: here.cwd }];

function created(
  { call }: Git,
  { folder, what }: { folder: string; what: "repository" | "worktree" },
): Effect[] {
  return [{ kind: "create", path: pathOf(call.scope, folder), what }];
}

function keeps({ here }: Git, refs: readonly string[]): Effect {
  return { kind: "keep-commits", ...here, refs: refs.length > 0 ? refs : ["HEAD"] };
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
    /[*?]|^(:|\.\/|\ufdd2)/.test(word) || disk.kindOf(pathOf(call.scope, word)) !== undefined;
  const creates = git.values("b B orphan").length > 0;
  const firstIsPath = !creates && operands.length > 0 &&
    (couldBePath(operands[0]) || call.parent?.program === "xargs");
  const start = beforeDashes ?? (firstIsPath ? 0 : 1);
  const pathspecs = operands.slice(start);
  if (pathspecs.length > 0) {
    const unlessCommit = beforeDashes === undefined && operands.length === 1 ? operands[0] : undefined;
    return [{ kind: "discard", ...here, pathspecs, stagedToo: start > 0, unlessCommit }];
  }
  const forced: Effect[] = has("f force") ? [{ kind: "discard", ...here, stagedToo: true }] : [];
  return [...forced, ...resetsBranch(git)];
}

function reset(git: Git): Effect[] {
  const { here, operands, beforeDashes, has, call, disk } = git;
  const [to] = operands;
  if (has("hard")) {
    const moves: Effect[] = to && to !== "HEAD" ? [{ kind: "drop-branch", ...here, branch: "HEAD", to }] : [];
    return [{ kind: "discard", ...here, stagedToo: true }, ...moves];
  }
  const start = beforeDashes ?? (to !== undefined && disk.kindOf(pathOf(call.scope, to)) ? 0 : 1);
  return has("soft") ? [] : [{ kind: "unstage", ...here, pathspecs: operands.slice(start), drop: false }];
}

function commit(git: Git): Effect[] {
  const { here, has, operands, call, settings } = git;
  if (has("short porcelain")) return [];
  const switches = { HUSKY: "0", LEFTHOOK: "0", SKIP: undefined };
  const switched = Object.entries(switches).find(([name, off]) => {
    const [value] = assigned(call.scope, name) ?? [];
    return value !== undefined && value === (off ?? value);
  });
  const bypass = has("n no-verify")
    ? "--no-verify"
    : switched?.[0] ?? settings.find((setting) => /^core\.hookspath=/i.test(setting));
  const only = operands.length > 0 && !has("i include");
  return [...has("p patch interactive") ? rewrites(git) : [], {
    kind: "commit",
    ...here,
    pathspecs: operands,
    all: has("a") || call.args.includes("--all"),
    only,
    bypass,
  }];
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

function push(git: Git): Effect[] {
  const { has, operands } = git;
  if (has("n")) return [];
  if (has("d delete prune") || operands.some((ref) => /^\+?:./.test(ref))) {
    return [{ kind: "push", how: "delete" }];
  }
  const forced = has("f force mirror") || operands.some((ref) => ref[0] === "+");
  return [
    forced ? { kind: "push", how: "force" } : keeps(git, operands.slice(1).map((ref) => ref.split(":")[0])),
  ];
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

const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  checkout: ["b B orphan conflict", checkout],
  reset: ["", reset],
  commit: [
    "m message F file C c reuse-message reedit-message author date t template fixup squash trailer cleanup",
    commit,
  ],
  stash: ["m message", stash],
  push: ["o push-option repo", push],
  branch: ["u set-upstream-to contains merged no-merged sort format", branch],
  tag: [
    "m F",
    (git) => (git.operands.length > 0 && !git.has("d l") ? [keeps(git, git.operands.slice(1))] : []),
  ],
  switch: ["c C create force-create orphan", (git) => [
    ...git.has("f force discard-changes") ? [{ kind: "discard", ...git.here, stagedToo: true } as const] : [],
    ...resetsBranch(git),
  ]],
  restore: ["s source", ({ here, has, operands: pathspecs }) => {
    if (has("p patch") || pathspecs.length === 0) return [];
    if (has("S staged") && !has("W worktree")) return [{ kind: "unstage", ...here, pathspecs, drop: false }];
    return [{ kind: "discard", ...here, pathspecs, stagedToo: has("S staged") }];
  }],
  clean: ["e exclude", ({ here, has, values, operands }) => {
    if (has("n dry-run i interactive")) return [];
    const takes = has("X")
      ? ["ignored"] as const
      : has("x")
      ? ["untracked", "ignored"] as const
      : ["untracked"] as const;
    return [{
      kind: "clean",
      ...here,
      pathspecs: operands.length > 0 ? operands : ["."],
      takes,
      except: values("e exclude"),
    }];
  }],
  rm: ["", ({ here, has, operands: pathspecs }) => {
    if (has("n") || pathspecs.length === 0) return [];
    const forced: Effect[] = has("f force") && !has("cached")
      ? [{ kind: "discard", ...here, pathspecs, stagedToo: true, submodules: true }]
      : [];
    return [...forced, { kind: "unstage", ...here, pathspecs, drop: true }];
  }],
  "add stage": ["chmod", (git) => {
    const { here, has, operands: pathspecs, call } = git;
    // Which hunks are picked cannot be foreseen.
    if (has("p patch i interactive e edit")) return rewrites(git);
    if (has("n") || (pathspecs.length === 0 && !has("A all u update"))) return [];
    const ignoredToo = has("f force");
    return [
      { kind: "stage", ...here, pathspecs, trackedOnly: has("u update"), ignoredToo },
      ...ignoredToo ? reads(call, pathspecs) : [],
    ];
  }],
  mv: [
    "",
    ({ call, disk, operands, has }) =>
      copies(call, {
        sources: operands.slice(0, -1),
        destination: operands.at(-1) ?? ".",
        disk,
        moving: true,
        clobber: has("f force"),
      }),
  ],
  worktree: ["b B reason", (git) => {
    const [verb, name] = git.operands;
    if (verb === "add" && name) return created(git, { folder: name, what: "worktree" });
    return verb === "remove" && name && git.has("f force")
      ? [{ kind: "drop-worktree", ...git.here, name }]
      : [];
  }],
  clone: ["b branch depth o origin c config filter reference j", (git) => {
    const [url = "", folder = basename(url || ".").replace(/\.git$/, "")] = git.operands;
    return created(git, { folder, what: "repository" });
  }],
  init: [
    "b initial-branch template",
    (git) => created(git, { folder: git.operands[0] ?? ".", what: "repository" }),
  ],
  "update-ref": ["m", ({ here, has, operands: [ref] }) => {
    if (!has("d") || !ref) return [];
    return [
      ref === "refs/stash"
        ? { kind: "drop-stash", ...here }
        : { kind: "drop-branch", ...here, branch: ref.replace("refs/heads/", "") },
    ];
  }],
  "read-tree checkout-index": [
    "",
    (
      { here, has },
    ) => (has("f force") || (has("u") && has("reset"))
      ? [{ kind: "discard", ...here, stagedToo: true }]
      : []),
  ],
  submodule: ["", ({ call, here, has, operands: [verb, ...rest] }) => {
    if (verb !== "foreach") {
      return has("f force") && /^(deinit|update)$/.test(verb)
        ? [{ kind: "discard", ...here, pathspecs: rest, stagedToo: false, submodules: true }]
        : [];
    }
    const text = call.args.slice(call.args.indexOf("foreach") + 1).filter((arg) => arg !== "--recursive")
      .join(" ");
    const root = repositoryOf(here.cwd)?.root ?? here.cwd;
    const paths = [...textOf(`${root}/.gitmodules`)?.matchAll(/^\s*path *= *(.+?)\s*$/gm) ?? []];
    return paths.map(([, path]) => ({
      kind: "script",
      text,
      scope: { ...call.scope, cwd: `${root}/${path}` },
    }));
  }],
  merge: [
    "m s X",
    (git) => git.has("squash no-commit") ? rewrites(git) : git.has("abort") ? [] : [keeps(git, git.operands)],
  ],
  "cherry-pick revert": ["m", (git) => (git.has("n no-commit") ? rewrites(git) : [])],
  apply: ["", (git) => {
    // `git diff | git apply -R` is a discard by another name.
    const undoes = git.has("R reverse") && git.operands.length === 0 && !git.has("cached");
    return git.has("check stat")
      ? []
      : undoes
      ? [{ kind: "discard", ...git.here, stagedToo: false }]
      : rewrites(git);
  }],
  "show cat-file": ["output", (git) => [
    ...reads(git.call, git.operands.flatMap((name) => /:(.+)/.exec(name)?.[1] ?? [])),
    ...saves(git),
  ]],
  diff: ["output", (git) => [
    ...git.has("no-index") ? reads(git.call, git.operands) : git.has("name-only") ? [prints(SOME_FILE)] : [],
    ...saves(git),
  ]],
  log: ["output", saves],
  archive: ["o output", saves],
  "ls-files": ["", ({ has }) => [has("d deleted") && !has("m o c") ? prints() : prints(SOME_FILE)]],
  "rev-parse": ["", ({ call, here }) => {
    const repository = call.scope.elsewhere ? undefined : repositoryOf(here.cwd);
    const answer =
      { "--show-toplevel": repository?.root, "--git-dir": repository?.gitDir }[call.args.at(-1)!];
    return answer ? [prints(answer)] : [];
  }],
};

export const GIT_PROGRAMS: Programs = {
  git(outer, disk) {
    const global = optionsOf(outer.args, { valued: "C c git-dir work-tree namespace", leading: true });
    const [name, ...args] = global.operands;
    const row = Object.entries(SUBCOMMANDS).find(([names]) => names.split(" ").includes(name))?.[1];
    if (!row) return [];
    const [tree] = [...global.values("work-tree"), ...assigned(outer.scope, "GIT_WORK_TREE") ?? []];
    const folders = [...global.values("C"), ...tree ? [tree] : []];
    const scope = folders.reduce((scope, folder) => ({ ...scope, cwd: pathIn(scope, folder) }), outer.scope);
    const here = { cwd: pathOf(scope, "."), pathspecs: [] };
    const listed = args.some((arg) => arg.startsWith("--pathspec-from-file")) ? [SOME_FILE] : [];
    const effects = row[1]({
      ...optionsOf([...args, ...listed], { valued: `${row[0]} pathspec-from-file` }),
      call: { ...outer, scope },
      disk,
      here,
      settings: global.values("c"),
    });
    const submodules = args.includes("--recurse-submodules");
    return effects.map((
      effect,
    ) => (submodules && effect.kind === "discard" ? { ...effect, submodules } : effect));
  },
};

import { basename } from "@std/path/posix";
import { repositoryOf } from "../../git/repository.ts";
import { UNKNOWN } from "../../shell/markers.ts";
import { assigned, type Call, pathIn, pathOf } from "../../shell/scope.ts";
import type { Control, Disk, Effect, Programs } from "../effect.ts";
import { type Options, optionsOf } from "../options.ts";
import { copies, prints, reads } from "./build.ts";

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

const rewrites = ({ here }: Git): Effect[] => [{ kind: "rewrite", cwd: here.cwd }];

function created(
  { call }: Git,
  { folder, what }: { folder: string; what: "repository" | "worktree" },
): Effect[] {
  return [{ kind: "create", path: pathOf(call.scope, folder), what }];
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
  const firstIsPath = !creates && operands.length > 0 && couldBePath(operands[0]);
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

function commit({ here, has, operands, call, settings }: Git): Effect[] {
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
  return [{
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
  if (verb === "drop" || verb === "clear") {
    return [{ kind: "drop-stash", ...here, pathspecs: verb === "drop" ? [rest[0] ?? "0"] : [] }];
  }
  if (/^(pop|apply|branch)$/.test(verb)) {
    return [{ kind: "unstash", ...here, pathspecs: [rest[0] ?? "0"] }, ...rewrites(git)];
  }
  if (!/^(push|save)$/.test(verb) || has("p patch S staged")) return [];
  return [{
    kind: "stash",
    ...here,
    pathspecs: verb === "push" ? rest : [],
    untrackedToo: has("u include-untracked a all"),
  }];
}

function push({ has, operands, here }: Git): Effect[] {
  if (has("n")) return [];
  if (has("d delete prune") || operands.some((ref) => /^\+?:./.test(ref))) {
    return [{ kind: "push", how: "delete" }];
  }
  const forced = has("f force mirror") || operands.some((ref) => ref[0] === "+");
  return [forced ? { kind: "push", how: "force" } : { kind: "keep-commits", ...here }];
}

function branch({ has, operands, here }: Git): Effect[] {
  const forced = has("f force");
  if (has("r remotes")) return [];
  if (has("D") || (has("d delete") && forced)) {
    return operands.map((branch) => ({ kind: "drop-branch", ...here, branch }));
  }
  if (has("d delete m M move c C copy l list") || operands.length === 0) return [];
  return [
    forced
      ? { kind: "drop-branch", ...here, branch: operands[0], to: operands[1] ?? "HEAD" }
      : { kind: "keep-commits", ...here },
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
    (
      { here, has, operands },
    ) => (operands.length > 0 && !has("d l") ? [{ kind: "keep-commits", ...here }] : []),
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
      ? [{ kind: "discard", ...here, pathspecs, stagedToo: true }]
      : [];
    return [...forced, { kind: "unstage", ...here, pathspecs, drop: true }];
  }],
  "add stage": ["chmod", ({ here, has, operands: pathspecs, call }) => {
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
    const foreach = call.args.slice(call.args.indexOf("foreach") + 1).filter((arg) => arg !== "--recursive")
      .join(" ");
    if (verb === "foreach") return [{ kind: "script", text: foreach }];
    return verb === "deinit" && has("f force")
      ? [{ kind: "discard", ...here, pathspecs: rest, stagedToo: true }]
      : [];
  }],
  merge: [
    "m s X",
    (git) =>
      git.has("squash no-commit")
        ? rewrites(git)
        : git.has("abort")
        ? []
        : [{ kind: "keep-commits", ...git.here }],
  ],
  "cherry-pick revert": ["m", (git) => (git.has("n no-commit") ? rewrites(git) : [])],
  apply: ["", (git) => (git.has("check stat") ? [] : rewrites(git))],
  "show cat-file": [
    "",
    ({ call, operands }) => reads(call, operands.flatMap((name) => /:(.+)/.exec(name)?.[1] ?? [])),
  ],
  diff: [
    "",
    (
      { call, operands, has },
    ) => (has("no-index") ? reads(call, operands) : has("name-only") ? [prints(SOME_FILE)] : []),
  ],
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
    return row[1]({
      ...optionsOf(args, { valued: row[0] }),
      call: { ...outer, scope },
      disk,
      here,
      settings: global.values("c"),
    });
  },
};

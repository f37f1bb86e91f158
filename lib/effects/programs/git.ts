// Git's own flags, and its subcommands that only show things.
import { repositoryOf } from "../../git/repository.ts";
import { assigned, hostPath, shellPath } from "../../shell/scope.ts";
import type { Effect, Programs } from "../effect.ts";
import { GIT_VALUED, optionsOf } from "../../shell/options.ts";
import { prints, reads, writes } from "./build.ts";
import { type Git, SOME_FILE, type Subcommands } from "./git_call.ts";
import { configure, skippedHooks } from "./git_hooks.ts";
import { REF_SUBCOMMANDS } from "./git_refs.ts";
import { TREE_SUBCOMMANDS } from "./git_tree.ts";

const saves = ({ call, values }: Git): Effect[] => writes(call, values("o output"), { how: "replace" });

export const GIT_SUBCOMMANDS: Subcommands = {
  ...TREE_SUBCOMMANDS,
  ...REF_SUBCOMMANDS,
  "show cat-file": ["output", (git) => [
    ...reads(git.call, git.operands.flatMap((name) => /:(.+)/.exec(name)?.[1] ?? [])),
    ...saves(git),
  ]],
  diff: ["output", (git) => [
    ...git.has("no-index") ? reads(git.call, git.operands) : git.has("name-only") ? [prints(SOME_FILE)] : [],
    ...saves(git),
  ]],
  config: ["f file type", configure],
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
    const global = optionsOf(outer.args, { valued: GIT_VALUED, leading: true });
    const [name, ...args] = global.operands;
    const row = Object.entries(GIT_SUBCOMMANDS).find(([names]) => names.split(" ").includes(name))?.[1];
    if (!row) return [];
    const [tree] = [...global.values("work-tree"), ...assigned(outer.scope, "GIT_WORK_TREE") ?? []];
    const folders = [...global.values("C"), ...tree ? [tree] : []];
    const scope = folders.reduce(
      (scope, folder) => ({ ...scope, cwd: shellPath(scope, folder) }),
      outer.scope,
    );
    const here = { cwd: hostPath(scope, "."), pathspecs: [] };
    const listed = args.some((arg) => arg.startsWith("--pathspec-from-file")) ? [SOME_FILE] : [];
    const [valued, effectsOf] = row;
    const git: Git = {
      ...optionsOf([...args, ...listed], { valued: `${valued} pathspec-from-file` }),
      call: { ...outer, scope },
      disk,
      here,
      settings: global.values("c config-env"),
    };
    const effects = [...skippedHooks(name, git), ...effectsOf(git)];
    if (!args.includes("--recurse-submodules")) return effects;
    return effects.map((effect) => (effect.kind === "discard" ? { ...effect, submodules: true } : effect));
  },
};

// The ways in which a git command keeps the repository's hooks from running.
import { assignedIn } from "../../shell/scope.ts";
import type { Effect } from "../effect.ts";
import type { Git } from "./git_call.ts";

const COMMIT_HOOKS = ["pre-commit", "commit-msg"];
const MERGE_HOOKS = ["pre-merge-commit", "commit-msg"];

/** The hooks that can refuse each subcommand. */
const HOOKS = new Map([
  ["commit", COMMIT_HOOKS],
  ["push", ["pre-push"]],
  ["merge", MERGE_HOOKS],
  ["pull", MERGE_HOOKS],
  ["rebase", ["pre-rebase"]],
  ["am", ["applypatch-msg", "pre-applypatch"]],
]);

/** The settings with which hook managers are switched off, and with which git is given other hooks. */
const SWITCHES =
  /^((HUSKY|LEFTHOOK)=(0|false)|(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE)=(?!0$).+)$/;
const HOOKS_PATH = /^(GIT_CONFIG_\w+=.*)?core\.hookspath\b/i;

/** What was typed to keep a subcommand's hooks from running. */
function bypassOf(name: string, { call, flags, settings }: Git): string | undefined {
  const isNoVerify = (flag: string) =>
    (flag.length >= "no-veri".length && "no-verify".startsWith(flag)) ||
    (flag === "n" && /^(commit|am)$/.test(name));
  const last = flags.findLast((flag) => flag.name === "verify" || isNoVerify(flag.name));
  if (last && last.name !== "verify") return "--no-verify";
  const variables = Object.entries(assignedIn(call.scope)).map((pair) => pair.join("="));
  if ([...settings, ...variables].some((setting) => HOOKS_PATH.test(setting))) return "core.hooksPath";
  return variables.find((variable) => SWITCHES.test(variable));
}

export function skippedHooks(name: string, git: Git): Effect[] {
  const commits = git.has("continue") && /^(merge|rebase|cherry-pick|revert)$/.test(name);
  const hooks = commits ? COMMIT_HOOKS : HOOKS.get(name);
  const doesNothing = git.hasExactly(name === "push" ? "n" : "abort quit");
  const how = hooks && !doesNothing && bypassOf(name, git);
  return how ? [{ kind: "skip-hooks", cwd: git.here.cwd, hooks, how }] : [];
}

/** `git config` that sets or unsets the folder of hooks. */
export function configure({ operands, has, here }: Git): Effect[] {
  const verb = /^(set|unset|get)$/.test(operands[0]) ? operands[0] : undefined;
  const [key, hooksPath] = operands.slice(verb ? 1 : 0);
  const unsets = verb === "unset" || has("unset unset-all");
  if (!HOOKS_PATH.test(key) || verb === "get" || (hooksPath === undefined && !unsets)) return [];
  const hooks = [...new Set([...HOOKS.values()].flat())];
  return [{
    kind: "skip-hooks",
    cwd: here.cwd,
    hooks,
    how: "core.hooksPath",
    hooksPath: unsets ? "" : hooksPath,
  }];
}

// The programs that are known to change no file, beyond the effects that their rows state.
import { GIT_VALUED, optionsOf } from "../shell/options.ts";
import type { Call } from "../shell/scope.ts";
import { words } from "../system/text.ts";

const ALWAYS = words(`
  < > >> : true false test [ cd pushd popd pwd set unset export local declare typeset readonly read shift exit return
  break continue wait sleep echo printf cat zcat tac head tail sort uniq cut tr wc nl rev paste column fold expand comm
  join diff cmp grep egrep fgrep zgrep ag ack jq yq less more bat strings od hexdump ls stat file du df basename dirname
  realpath readlink which type whereis whoami id uname hostname date seq expr printenv ps pgrep lsof uptime free nproc
  md5sum sha1sum sha256sum sha512sum shasum cksum tee get-content get-childitem get-item get-command get-process
  select-string select-object where-object sort-object measure-object test-path resolve-path join-path`);

/** These change nothing themselves, and the commands that they start are steps of their own. */
const STARTERS = words(
  "env command builtin exec nice timeout gtimeout xargs sh bash zsh dash eval powershell pwsh cmd",
);

const GIT_SHOWS = words(`
  status diff log show blame annotate grep shortlog describe whatchanged range-diff diff-tree diff-index diff-files
  ls-files ls-tree ls-remote cat-file rev-parse rev-list merge-base name-rev for-each-ref show-ref show-branch cherry
  check-ignore check-attr count-objects var version help`);

/** The subcommand that a call of git runs, and its arguments. */
export function gitSubcommandOf({ program, args }: Call): readonly string[] {
  return program === "git" ? optionsOf(args, { valued: GIT_VALUED, leading: true }).operands : [];
}

function gitOnlyShows(call: Call): boolean {
  const [name, ...args] = gitSubcommandOf(call);
  if (name === undefined || GIT_SHOWS.includes(name)) return true;
  const { operands, has, hasExactly } = optionsOf(args, {
    valued: "contains merged no-merged sort format points-at",
  });
  if (name === "branch" || name === "tag") {
    return (operands.length === 0 || has("l list")) &&
      !hasExactly("d D m M c C u delete unset-upstream set-upstream-to");
  }
  if (name === "config") return has("get get-all get-regexp l list") || /^(get|list)$/.test(operands[0]);
  if (name === "remote" || name === "reflog") return /^(show|get-url)?$/.test(operands[0] ?? "");
  return /^(stash|worktree|submodule)$/.test(name) && /^(list|show|status)$/.test(operands[0]);
}

function startsWith(subcommands: RegExp): (call: Call) => boolean {
  return ({ args }) => subcommands.test(`${args.join(" ")} `);
}

function without(flags: RegExp): (call: Call) => boolean {
  return ({ args }) => !args.some((arg) => flags.test(arg));
}

const SOMETIMES: Readonly<Record<string, (call: Call) => boolean>> = {
  git: gitOnlyShows,
  // A script of sed or awk can write files and start commands by itself.
  sed: without(/^-f|^--file|(^|[;{}\s\d$/gI])[wWe](\s|$)/),
  awk: without(/^-f|^--file|\bprintf?\b[^;}]*[>|]|\bsystem *\(|\| *getline/),
  find: without(/^-f(print|ls)/),
  fd: () => true,
  rg: without(/^--pre\b/),
  tree: without(/^-o/),
  base64: without(/^-o|^--output/),
  command: startsWith(/^-[vV] /),
  env: ({ args }) => args.length === 0,
  gh: startsWith(
    /^((pr|issue|run|repo|release|workflow) (view|list|status|checks|diff|watch)|search|auth status) /,
  ),
  docker: startsWith(/^(compose )?(ps|logs|images|inspect|version|info) /),
  kubectl: startsWith(/^(get|describe|logs|version) /),
  tenter: startsWith(/^(explain|log) /),
};

/** Whether a call changes no file but by its stated effects. `startsOthers` says that what it starts was followed. */
export function hasNoHiddenEffects(call: Call, { startsOthers }: { startsOthers: boolean }): boolean {
  const { program, file, args } = call;
  // A script of the project may have any name.
  if (file.includes("/") && !/^(\/usr(\/local)?|\/opt\/homebrew)?\/bin\/[^/]+$/.test(file)) return false;
  if (ALWAYS.includes(program) || (startsOthers && STARTERS.includes(program))) return true;
  if (
    args.length === 1 && args[0] === "--version" &&
    /^(node|python|npm|pnpm|deno|go|cargo|uv|ruff)$/.test(program)
  ) return true;
  return Object.hasOwn(SOMETIMES, program) && SOMETIMES[program](call);
}

// Questions about a whole command, answered from its steps.
import { escaped } from "../shell/globs.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import { hostPath } from "../shell/scope.ts";
import { glob } from "../system/glob.ts";
import { absolute } from "../system/paths.ts";
import type { Effect, EffectOf, Step } from "./effect.ts";
import { resolved } from "./places.ts";
import { gitSubcommandOf, hasNoHiddenEffects } from "./read_only.ts";

const MAX_PATH_LENGTH = 4096;

function onlyLooks({ kind }: Effect): boolean {
  return kind === "read" || kind === "reveal";
}

/** The steps that may change something. */
function changingSteps(steps: readonly Step[]): Step[] {
  const parents = new Set(steps.map(({ call }) => call.parent));
  return steps.filter(({ call, effects }) =>
    !effects.every(onlyLooks) || !hasNoHiddenEffects(call, { startsOthers: parents.has(call) })
  );
}

/** Whether a command is known to change no file. */
export function isReadOnly(steps: readonly Step[]): boolean {
  return changingSteps(steps).length === 0;
}

/** Whether a command is nothing but read-only calls, `git add` and `git commit`. */
export function onlyReadsAndCommits(steps: readonly Step[]): boolean {
  return changingSteps(steps).every(({ call }) => /^(add|stage|commit)$/.test(gitSubcommandOf(call)[0]));
}

/** Whether a command may move HEAD to existing commits, and bring their files: a checkout, pull, merge or the like. */
export function movesHead(steps: readonly Step[]): boolean {
  return steps.some(({ effects }) => effects.some(({ kind }) => kind === "move-head"));
}

/**
 * The absolute paths, as spelt and with links resolved, that the command's own text names. They need not exist. With
 * `globs`, what a wildcard in it matches counts too.
 */
export function namedPaths(steps: readonly Step[], { globs = false } = {}): Set<string> {
  const paths = steps.filter(({ call }) => !call.source).flatMap(({ call, effects }) => {
    const args = /^(echo|printf)$/.test(call.program) ? [] : call.args;
    const typed = args.filter((arg) => arg.length < MAX_PATH_LENGTH && (globs || !call.globbed?.get(arg)))
      .map((arg) => arg.replace(/^(--?[\w-]+|of)=/, "")).filter((arg) => arg && arg[0] !== "-");
    const actedOn = effects.flatMap((effect) => {
      if ("pathspecs" in effect) return effect.pathspecs.map((spec) => absolute(effect.cwd, spec));
      return "path" in effect && (globs || effect.pattern === undefined) ? [effect.path] : [];
    });
    return [...typed.map((arg) => hostPath(call.scope, arg)), ...actedOn];
  });
  const local = [...new Set(paths)].filter((path) => isKnown(path) && !path.startsWith(REMOTE));
  return new Set(local.flatMap((path) => [path, resolved(path)]));
}

/**
 * A test for the files whose new content comes from the command's own text: a heredoc, `echo`, `printf`, `sed -i`,
 * `perl -pi` or a one-liner. A copy does not, nor does what another program prints.
 */
export function authoredBy(steps: readonly Step[]): (path: string) => boolean {
  const isAuthored = (effect: Effect) => effect.kind === "write" && Boolean(effect.authored);
  const known = new Map<string, boolean>();
  const unknown: EffectOf<"write">[] = [];
  for (const { call, effects } of steps) {
    for (const effect of effects) {
      if (effect.kind !== "write") continue;
      const authored = isAuthored(effect) && !call.source;
      // A formatter or `touch` leaves it the command's own. Anything else that comes later decides.
      if (!authored && (effect.how === "edit" || effect.text === "")) continue;
      if (isKnown(effect.path)) known.set(resolved(effect.path), authored);
      else if (authored) unknown.push(effect);
    }
  }
  // Where the files cannot be named, as in `grep -l … | xargs sed -i`, they are those that changed, if nothing else writes.
  const nothingElseWrites = changingSteps(steps).every(({ effects }) => effects.some(isAuthored));
  const tests = unknown.flatMap(({ path, select }) => {
    const found = select?.();
    if (found) return [(file: string) => found.includes(file)];
    const pattern = path.split(/[\ufdd0-\ufdd2]/).map(escaped).join("*");
    return nothingElseWrites && !path.startsWith(REMOTE) ? [glob(pattern, { acrossFolders: true })] : [];
  });
  return (path) => known.get(resolved(path)) ?? tests.some((matches) => matches(path));
}

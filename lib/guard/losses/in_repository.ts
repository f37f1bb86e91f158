import { placeOf, resolved } from "../../effects/places.ts";
import { repositoryOf } from "../../git/repository.ts";
import { isKnown, REMOTE } from "../../shell/markers.ts";
import type { Call } from "../../shell/scope.ts";
import { stat } from "../../system/files.ts";
import type { MaybeLoss, World } from "../rule.ts";

/** Makes a check of a git effect from one that needs the repository's root. */
export function inRepository<GitEffect extends { cwd: string; fresh?: boolean }>(
  check: (effect: GitEffect, where: { root: string; world: World; call?: Call }) => Promise<MaybeLoss>,
): (effect: GitEffect, world: World, call?: Call) => Promise<MaybeLoss> {
  return async (effect, world, call) => {
    const folder = resolved(effect.cwd);
    // A repository that is temporary, or that the same command makes, holds nothing to lose.
    if (effect.fresh || (isKnown(folder[0]) && placeOf(folder, world.project) === "temporary")) return false;
    const root = isKnown(folder) && !folder.startsWith(REMOTE) ? repositoryOf(folder)?.root : undefined;
    if (root) return await check(effect, { root, world, call });
    return !stat(folder) &&
      {
        paths: [effect.cwd],
        reason: "is in a repository that cannot be looked at",
        isGuess: !isKnown(folder),
      };
  };
}

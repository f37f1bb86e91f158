// What dropping a stash would cost. One that Claude made and has applied again holds nothing that is not on disk.
import { isOwnAppliedStash } from "../../checkpoints/ownership.ts";
import type { EffectOf } from "../../effects/effect.ts";
import { answerOf } from "../../git/git.ts";
import { isKnown } from "../../shell/markers.ts";
import { recordedContext } from "../authorship.ts";
import { inRepository } from "./in_repository.ts";

export const lossOfStash = inRepository<EffectOf<"drop-stash">>(async ({ which }, { root, world }) => {
  // Dropping what the same command applied is `git stash pop`.
  if (world.earlier.some((earlier) => earlier.kind === "unstash" && which && earlier.kept === which)) {
    return false;
  }
  const hasStash = world.earlier.some(({ kind }) => kind === "stash") ||
    await answerOf(root, ["rev-parse", "-q", "--verify", "refs/stash"]) !== undefined;
  if (!hasStash) return false;
  const reason = "is the only copy of its changes";
  if (!which || !isKnown(which)) return { refs: ["a stash"], reason };
  const stash = `stash@{${which}}`;
  // An earlier part of the command may give that number to another stash, or discard what was applied.
  const isAsOnDisk = world.earlier.every(({ kind }) =>
    kind === "stage" || kind === "commit" || kind === "unstage"
  );
  const context = await recordedContext(world);
  const isSpare = isAsOnDisk && context && await isOwnAppliedStash(context, { root, stash });
  return !isSpare && { refs: [stash], reason };
});

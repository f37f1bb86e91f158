// What dropping a stash would cost. One that Claude made and has applied again holds nothing that is not on disk.
import { answerOf } from "../../git/git.ts";
import { isKnown } from "../../shell/markers.ts";
import type { EffectOf } from "../../effects/effect.ts";
import { inRepository } from "./in_repository.ts";

export const lossOfStash = inRepository<EffectOf<"drop-stash">>(async ({ which }, { root, world }) => {
  // Dropping what the same command applied is `git stash pop`.
  if (world.earlier.some((earlier) => earlier.kind === "unstash" && which && earlier.kept === which)) {
    return false;
  }
  const hasStash = world.earlier.some(({ kind }) => kind === "stash") ||
    await answerOf(root, ["rev-parse", "-q", "--verify", "refs/stash"]) !== undefined;
  if (!hasStash) return false;
  const ref = which && isKnown(which) ? `stash@{${which}}` : "a stash";
  return { refs: [ref], reason: "is the only copy of its changes" };
});

// What git's discarding commands would take from a working tree as it is.
import { basename } from "@std/path/posix";
import type { EffectOf } from "../../effects/effect.ts";
import { coveredBy } from "../../effects/pathspecs.ts";
import { resolved } from "../../effects/places.ts";
import { answerOf, cleanedBy, commitOf } from "../../git/git.ts";
import { repositoryOf, worktreesOf } from "../../git/repository.ts";
import { isEnvFile } from "../../secrets/files.ts";
import { isKnown } from "../../shell/markers.ts";
import type { Call } from "../../shell/scope.ts";
import { stat } from "../../system/files.ts";
import { absolute } from "../../system/paths.ts";
import { withoutClaudesOwn } from "../authorship.ts";
import { hasContent, lossOfUnsaved, type Unsaved, unsavedIn, type UnsavedWork } from "../unsaved.ts";
import { withoutBuildOutput } from "./build_output.ts";
import { inRepository } from "./in_repository.ts";

/** The paths that an effect names one by one. A wildcard names none. */
function namedPaths({ cwd, pathspecs }: EffectOf<"discard" | "clean">, call?: Call): string[] {
  const named = pathspecs.filter((spec) =>
    !/^[./]*$/.test(spec) && isKnown(spec) && !call?.globbed?.get(spec)
  );
  return named.map((spec) => resolved(absolute(cwd, spec), { follow: false }));
}

export const lossOfDiscard = inRepository<EffectOf<"discard">>(async (effect, { root, world, call }) => {
  const covers = coveredBy(effect);
  const isReverted = ({ kind, staged, unstaged }: Unsaved) => {
    // Taking one side of a conflict is how conflicts are resolved.
    if (kind === "unmerged") return effect.pathspecs.length === 0;
    return /[MTA]/.test(unstaged) || (effect.stagedToo && /[MTA]/.test(staged));
  };
  const hit = (await unsavedIn(root, world)).all().filter(({ path }) => covers(path));
  const intoSubmodules = hit.some(({ inSubmodule }) => inSubmodule) && (effect.submodules ||
    await answerOf(root, ["config", "--type=bool", "submodule.recurse"]) === "true");
  const lost = hit.filter((entry) => {
    if (!entry.inSubmodule) return isReverted(entry) && !stat(entry.path)?.isDirectory;
    return intoSubmodules && (isReverted(entry) || (effect.removes && hasContent(entry)));
  });
  if (lost.length > 0 && effect.unlessCommit && await commitOf(root, effect.unlessCommit)) return false;
  return lossOfUnsaved(await withoutClaudesOwn(lost, { named: namedPaths(effect, call), world }));
});

export const lossOfClean = inRepository<EffectOf<"clean">>(async (effect, { root, world, call }) => {
  const [unsaved, removed] = await Promise.all([unsavedIn(root, world), removedBy(effect)]);
  const isTaken = ({ kind }: Unsaved) =>
    kind === "unreadable" || effect.takes.some((taken) => taken === kind);
  // Git's dry run sees the index as it is now, and not as an earlier `git reset` or `git rm --cached` leaves it.
  const isForeseen = removed && !world.earlier.some(({ kind }) => kind === "unstage");
  const lost = [
    ...(removed ?? []).flatMap(unsaved.at).filter(({ kind }) => kind !== "tracked"),
    ...isForeseen ? [] : inPathspecs(unsaved, effect).filter(isTaken),
  ];
  const entries = await withoutClaudesOwn(lost, { named: namedPaths(effect, call), world });
  return lossOfUnsaved(await withoutBuildOutput(entries, { call, world }));
});

/** What git itself says that it would remove, which may be more than the pathspecs name. */
async function removedBy(
  { cwd, flags, pathspecs, hasPathspecs }: EffectOf<"clean">,
): Promise<string[] | undefined> {
  const folder = resolved(cwd);
  const args = [...flags, "--", ...hasPathspecs ? pathspecs : []];
  if (!args.every(isKnown) || !stat(folder)) return undefined;
  return (await cleanedBy(folder, args))?.map((path) => absolute(folder, path));
}

function inPathspecs(unsaved: UnsavedWork, effect: EffectOf<"clean">): Unsaved[] {
  const covers = coveredBy(effect);
  return unsaved.all().filter((entry) => !entry.inSubmodule && covers(entry.path) && hasContent(entry));
}

export const lossOfWorktree = inRepository<EffectOf<"drop-worktree">>(
  async ({ cwd, name }, { root, world }) => {
    if (!isKnown(name)) return { reason: "which worktree it removes cannot be worked out", isGuess: true };
    const path = resolved(absolute(cwd, name));
    const tree = worktreesOf(repositoryOf(root)!).find((tree) => tree === path || basename(tree) === name);
    if (!tree || !stat(tree)) return false;
    return lossOfUnsaved((await unsavedIn(tree, world)).at(tree).filter(({ path }) => !isEnvFile(path)));
  },
);

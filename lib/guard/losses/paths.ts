// What would really be lost if a path were deleted, overwritten or moved.
import { basename } from "@std/path/posix";
import { parkedWorkAt } from "../../checkpoints/ownership.ts";
import { globRoot } from "../../config/selection.ts";
import type { EffectOf } from "../../effects/effect.ts";
import { type Place, placeOf, resolved } from "../../effects/places.ts";
import { repositoryOf } from "../../git/repository.ts";
import { treeOf } from "../../project/project.ts";
import { isCache, isOutput, isRegenerable } from "../../project/regenerable.ts";
import { escaped, expandGlob } from "../../shell/globs.ts";
import { isKnown, REMOTE } from "../../shell/markers.ts";
import type { Call } from "../../shell/scope.ts";
import { checkTime } from "../../system/deadline.ts";
import { lstat } from "../../system/files.ts";
import { covered, glob } from "../../system/glob.ts";
import { memoized } from "../../system/memoized.ts";
import { below, parentOf } from "../../system/paths.ts";
import { isClaudesOwn, recordedContext, withoutClaudesOwn } from "../authorship.ts";
import { presenceAt } from "../presence.ts";
import type { Loss, World } from "../rule.ts";
import { hasContent, lossOfUnsaved, type Unsaved, unsavedIn, unsavedPath } from "../unsaved.ts";
import { withoutBuildOutput } from "./build_output.ts";
import { isInstalledHook } from "./git_hooks.ts";

export type Damage = EffectOf<"delete"> | EffectOf<"write"> | EffectOf<"move">;

/** A loss, and the id of the rule that answers for it. */
export interface PathLoss extends Loss {
  readonly rule: string;
}

/** Where an effect happens. A file tool's has no call. */
interface Setting {
  readonly world: World;
  readonly call?: Call;
}

interface Target extends Setting {
  /** The effect's path with its links resolved. */
  readonly path: string;
}

/** The places that must never go as a whole. */
const VITAL: Partial<Record<Place, PathLoss>> = {
  root: { rule: "delete.root", reason: "holds a whole system or all of someone's files" },
  home: { rule: "delete.home", reason: "is, or holds, the person's own folders" },
  "project-root": { rule: "delete.project", reason: "is, or holds, the whole project" },
};

const UNKNOWN_TARGET: PathLoss = {
  rule: "files.unknown",
  reason: "its target cannot be worked out",
  isGuess: true,
};

const GIT_HISTORY = /\/(HEAD|index|config|packed-refs|objects|refs|logs)(\/|$)/;

/** Adding a program under /usr/local or /opt is ordinary. Any change in these folders is not. */
const SYSTEMS_OWN = /^(\/private)?\/(etc|boot|s?bin|lib\w*|sys|proc|usr\/(?!local))\b/;

/** Whether nothing of the file's content is left afterwards. */
function destroys(effect: Damage): boolean {
  return effect.kind === "delete" ||
    (effect.kind === "write" && (effect.how === "replace" || effect.how === "empty"));
}

/** What an effect on a path would cost. */
export async function lossOfPath(effect: Damage, setting: Setting): Promise<PathLoss | undefined> {
  if (effect.fresh) return undefined;
  return await lossOfListedPath(effect, setting) ?? await lossOfUnlistedNames(effect, setting.world);
}

async function lossOfListedPath(effect: Damage, { world, call }: Setting): Promise<PathLoss | undefined> {
  // The output of two branches, of which only one will run, is no path.
  if (!isKnown(effect.path) || (effect.path.includes("\n") && !lstat(effect.path))) {
    return await lossOfUnknownPath(effect, { world, call });
  }
  const follow = effect.kind === "write" || (effect.kind === "delete" && effect.through === true);
  const path = resolved(effect.path, { follow });
  const loss = await lossOfKnownPath(effect, { path, world, call });
  const globs = loss && world.policy.disposable(loss.rule);
  return globs && covered(path, { globs, root: globRoot(path, world) }) ? undefined : loss;
}

async function lossOfKnownPath(effect: Damage, target: Target): Promise<PathLoss | undefined> {
  const { path, world } = target;
  const takesFolders = effect.kind === "move" || (effect.kind === "delete" && effect.recursive);
  const present = presenceAt(path);
  if (present !== "unreadable" && present?.isDirectory && !takesFolders) return undefined;

  // `rm -rf *` is the folder in all but name.
  const emptiesParent = effect.kind === "delete" && takesFolders && /(^|\/)\*$/.test(effect.pattern ?? "");
  for (const whole of emptiesParent ? [parentOf(path), path] : [path]) {
    const vital = VITAL[placeOf(whole, world.project)];
    if (vital) return takesFolders ? { ...vital, paths: [whole] } : undefined;
  }

  const place = placeOf(path, world.project);
  if (place === "git-dir") return lossInGitFolder(effect, path);
  if (place === "system" || place === "outside") return await lossOutside(effect, target);
  if (!destroys(effect) || !present) return undefined;
  return place === "project" ? await lossInProject(effect, target) : await lossInTemporaryFolder(target);
}

function lossInGitFolder(effect: Damage, path: string): PathLoss | undefined {
  const isHarmlessWrite = effect.kind === "write" && !(destroys(effect) && GIT_HISTORY.test(path));
  if (isHarmlessWrite || path.endsWith(".lock") || !presenceAt(path)) return undefined;
  // The rule about hooks asks for these.
  if (isInstalledHook(path)) return undefined;
  return { rule: "delete.git", paths: [path], reason: "holds the repository's history" };
}

async function lossInTemporaryFolder({ path, world }: Target): Promise<PathLoss | undefined> {
  const context = await recordedContext(world);
  const parked = context && parkedWorkAt(context, path);
  return parked &&
    {
      rule: "files.uncommitted",
      paths: [parked.path],
      reason: "holds the only copy of",
      movedFrom: parked.from,
    };
}

async function lossInProject(effect: Damage, { path, world, call }: Target): Promise<PathLoss | undefined> {
  // Writing over a conflict resolves it.
  const unsaved = (await unsavedAt(path, world)).filter(({ kind }) =>
    effect.kind !== "write" || kind !== "unmerged"
  );
  if (unsaved.length === 0 || await isClaudesToDestroy(effect, { path, world })) return undefined;
  // A folder may hold Claude's work beside committed files.
  const named = effect.kind === "delete" && effect.pattern === undefined ? [path] : [];
  const entries = await withoutBuildOutput(await withoutClaudesOwn(unsaved, { named, world }), {
    call,
    world,
  });
  const work = entries.filter(({ kind }) => kind !== "ignored");
  const loss = lossOfUnsaved(work.length > 0 ? work : entries);
  return loss && { ...loss, rule: work.length > 0 ? "files.uncommitted" : "files.ignored" };
}

async function lossOutside(effect: Damage, { path, world }: Target): Promise<PathLoss | undefined> {
  if (destroys(effect) && await isClaudesToDestroy(effect, { path, world })) return undefined;
  const isSystem = placeOf(path, world.project) === "system";
  const isRemote = path.startsWith(REMOTE);
  if (isRemote && !isSystem && path.split("/").some(isOutput)) return undefined;
  const onlyAdds = effect.kind === "write" && !(destroys(effect) && presenceAt(path));
  if (onlyAdds && !SYSTEMS_OWN.test(path.replace(REMOTE, ""))) return undefined;
  if (isSystem) return { rule: "files.system", paths: [path], reason: "belongs to the system" };
  if (effect.kind === "move" && !lstat(path)?.isDirectory) return undefined;
  return {
    rule: "files.outside",
    paths: [path],
    reason: isRemote ? "is on another machine" : "is outside the project",
  };
}

/** Claude may give its own file new content, and delete its own by name if there is a copy. Emptying is an accident. */
async function isClaudesToDestroy(effect: Damage, { path, world }: Target): Promise<boolean> {
  if (effect.kind === "delete") {
    return effect.pattern === undefined && await isClaudesOwn(path, { world, needsCopy: true });
  }
  return effect.kind === "write" && effect.how === "replace" &&
    await isClaudesOwn(path, { world, needsCopy: false });
}

// Each of the thousands of files that a glob matches asks about the same folder.
const undecodableIn = memoized((world: World) =>
  memoized(async (folder: string) =>
    (await unsavedAt(folder, world)).filter(({ path }) => path.includes("\ufffd"))
  )
);

/** Deno 1.41 leaves names that are not UTF-8 out of a listing, so a glob or `find` would miss them. Git lists them. */
async function lossOfUnlistedNames(effect: Damage, world: World): Promise<PathLoss | undefined> {
  const searches = effect.select ? !effect.onlyCaches : effect.pattern !== undefined;
  if (!searches || !destroys(effect)) return undefined;
  const folder = resolved(parentOf(effect.path));
  if (!isKnown(folder) || !treeOf(world.project, folder)) return undefined;
  const matches = glob(basename(effect.pattern ?? "*"));
  const entries = (await undecodableIn(world)(folder))
    .filter(({ path }) => effect.select || (parentOf(path) === folder && matches(basename(path))));
  const loss = lossOfUnsaved(entries);
  return loss && { ...loss, rule: "files.uncommitted" };
}

/** The only copies at or below a path in the project. */
async function unsavedAt(path: string, world: World): Promise<Unsaved[]> {
  const tree = treeOf(world.project, path)!;
  const root = repositoryOf(path)?.root;
  if (!root) {
    return isRegenerable(path, { root: tree, kind: "loose" })
      ? []
      : [unsavedPath(path, "untracked")].filter(hasContent);
  }
  // A repository inside the project is judged from outside, since its history goes with it. So is one in a cache.
  const fromOutside = root === path || (below(tree, root) ?? "").split("/").some(isCache);
  const outer = fromOutside ? repositoryOf(parentOf(root))?.root : undefined;
  return (await unsavedIn(outer ?? root, world)).at(path);
}

/** A path with an unknown part is judged by the folder that is known, and by everything that could match there. */
async function lossOfUnknownPath(effect: Damage, { world, call }: Setting): Promise<PathLoss | undefined> {
  if (effect.kind === "move" || !destroys(effect)) return undefined;
  // Most redirects to a computed name make a new file.
  if (effect.kind === "write" && !effect.select && (effect.how !== "empty" || effect.text !== undefined)) {
    return undefined;
  }
  const knownParts = effect.path.split(/[\ufdd0-\ufdd2]/);
  const [start] = knownParts;
  if (knownParts.length === 1 || !start.includes("/")) {
    return isCache(basename(effect.path)) ? undefined : UNKNOWN_TARGET;
  }

  const folder = resolved(start.slice(0, start.lastIndexOf("/")) || "/");
  const everything = `${folder.replace(/\/$/, "")}/*`;
  const ownPlace = placeOf(folder, world.project);
  const placeInside = placeOf(`${folder.replace(/\/$/, "")}/any`, world.project);
  const isRemote = folder.startsWith(REMOTE);
  const isScratch = placeInside === "temporary" && !VITAL[ownPlace] && ownPlace !== "system";
  if (isScratch && !await lossInTemporaryFolder({ path: folder, world })) return undefined;
  if (effect.onlyCaches && (placeInside === "project" || isRemote)) return undefined;
  if (isRemote && effect.select) {
    return { rule: "files.outside", reason: "what it finds is on another machine" };
  }
  if (placeInside !== "project" && placeInside !== "temporary" && placeInside !== "git-dir") {
    return await lossOfPath({ kind: "delete", path: everything, recursive: true }, { world, call });
  }

  const pattern = knownParts.map(escaped).join("*");
  const matches = effect.select ? effect.select() : expandGlob(pattern, { cwd: folder, hidden: true });
  if (!matches) return UNKNOWN_TARGET;
  for (const path of matches) {
    checkTime();
    const loss = await lossOfListedPath({ ...effect, path, pattern: "?", select: undefined }, {
      world,
      call,
    });
    if (loss) return effect.select ? loss : { ...loss, rule: UNKNOWN_TARGET.rule, isGuess: true };
  }
}

// The one function that judges a path: what would really be lost if it were deleted, overwritten or moved.
import { basename } from "@std/path/posix";
import { globRoot } from "../config/selection.ts";
import { blobsOf } from "../git/git.ts";
import { repositoryOf } from "../git/repository.ts";
import { treeOf } from "../project/project.ts";
import { escaped, expandGlob } from "../shell/globs.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import { lstat } from "../system/files.ts";
import { covered } from "../system/glob.ts";
import { below, contains, parentOf } from "../system/paths.ts";
import { checkTime } from "../system/deadline.ts";
import type { EffectOf } from "../effects/effect.ts";
import { fingerprint, originOf, park, parkedAt } from "./origins.ts";
import { named, type Place, placeOf, resolved } from "../effects/places.ts";
import { isCache, isOutput, isRegenerable } from "../project/regenerable.ts";
import type { World } from "./rule.ts";
import { describeUnsaved, hasContent, isExpendable, type Unsaved, unsavedIn } from "./unsaved.ts";

export type Damage = EffectOf<"delete"> | EffectOf<"write"> | EffectOf<"move">;

/** A loss, and the id of the rule that answers for it. */
export interface PathLoss {
  readonly rule: string;
  readonly what: string;
}

/** How far back Claude's own commits may have pushed the version that it first touched. */
const COMMITS_BACK = 30;

const WHOLE: Partial<Record<Place, PathLoss>> = {
  root: { rule: "delete.root", what: "holds a whole system or all of someone's files" },
  home: { rule: "delete.home", what: "is, or holds, the person's own folders" },
  "project-root": { rule: "delete.project", what: "is, or holds, the whole project" },
};

/** The resolved path that an effect acts on. */
function targetOf(effect: Damage): string {
  return resolved(effect.path, {
    follow: effect.kind === "write" || (effect.kind === "delete" && effect.through),
  });
}

/** What an effect would cost. */
export async function lossOf(effect: Damage, world: World): Promise<PathLoss | undefined> {
  if (effect.fresh) return undefined;
  // The output of two branches, of which only one will run, is no path.
  if (!isKnown(effect.path) || (effect.path.includes("\n") && !lstat(effect.path))) {
    return await unknownLoss(effect, world);
  }
  const path = targetOf(effect);
  const loss = await knownLoss(effect, { path, world });
  const globs = loss && world.policy.disposable(loss.rule);
  return globs && covered(path, { globs, root: globRoot(path, world) }) ? undefined : loss;
}

/** Notes what a move takes into a temporary folder, if deleting it where it is would have been a loss. */
export async function noteParking({ path, to, fresh }: EffectOf<"move">, world: World): Promise<void> {
  const [from, target] = [path, to].map((path) => resolved(path, { follow: false }));
  if (!isKnown(from + target) || placeOf(target, world.project) !== "temporary") return;
  // Where git gives no answer, the move is still harmless, and what it takes may be work.
  const loss = await lossOf({ kind: "delete", path, recursive: true, fresh }, world)
    .catch(() => ({ rule: "files.uncommitted" }));
  if (loss) {
    park(world.state, { from: parkedAt(world.state, from)?.from ?? from, to: target, rule: loss.rule });
  }
}

async function knownLoss(
  effect: Damage,
  { path, world }: { path: string; world: World },
): Promise<PathLoss | undefined> {
  const info = lstat(path);
  const recursive = effect.kind === "move" || (effect.kind === "delete" && effect.recursive);
  if (info?.isDirectory && !recursive) return undefined;
  // `rm -rf *` is the folder in all but name.
  const emptiesParent = effect.kind === "delete" && recursive && /(^|\/)\*$/.test(effect.pattern ?? "");
  const subject = emptiesParent && WHOLE[placeOf(parentOf(path), world.project)] ? parentOf(path) : path;
  const place = placeOf(subject, world.project);
  const lost = (rule: string, what: string) => ({ rule, what: `${named(subject, world.cwd)} ${what}` });
  const destroys = effect.kind === "delete" ||
    (effect.kind === "write" && /^(replace|empty)$/.test(effect.how));

  const whole = WHOLE[place];
  if (whole) return recursive ? lost(whole.rule, whole.what) : undefined;
  if (place === "git-dir") {
    const expendable = !info || path.endsWith(".lock") ||
      (effect.kind === "write" &&
        (!destroys || !/\/(HEAD|index|config|packed-refs|objects|refs|logs)(\/|$)/.test(path)));
    return expendable ? undefined : lost("delete.git", "holds the repository's history");
  }
  if (place === "temporary" || place === "device") {
    const parked = destroys && info && parkedAt(world.state, path);
    return parked ? lost(parked.rule, `holds the only copy of ${named(parked.from, world.cwd)}`) : undefined;
  }
  if (place === "project" && !(destroys && info)) return undefined;
  if (destroys && await isClaudes(effect, { path, world })) return undefined;
  if (place === "project") {
    const all = await unsavedAt(path, world);
    // A folder that Claude made goes by name like a file, unless someone else has added to it. Writing over a
    // conflict resolves it.
    const own = effect.kind === "delete" && effect.pattern === undefined &&
      originOf(world.state, path)?.absent;
    const entries = all.filter((entry) =>
      !(own && originOf(world.state, entry.path)?.absent) &&
      !(effect.kind === "write" && entry.kind === "unmerged")
    );
    const work = entries.filter(({ kind }) => kind !== "ignored");
    const what = describeUnsaved(work.length > 0 ? work : entries, world.cwd);
    return what ? { rule: work.length > 0 ? "files.uncommitted" : "files.ignored", what } : undefined;
  }

  const remote = path.startsWith(REMOTE);
  if (remote && place === "outside" && path.split("/").some(isOutput)) return undefined;
  // Adding a program under /usr/local or /opt is ordinary; any change to the system's own folders is not.
  const adds = effect.kind === "write" && (!destroys || !info) &&
    !/^(\/\ufdd3)?(\/private)?\/(etc|boot|s?bin|lib\w*|sys|proc|usr\/(?!local))\b/.test(path);
  if (adds || (effect.kind === "move" && place === "outside" && !info?.isDirectory)) return undefined;
  if (place === "system") return lost("files.system", "belongs to the system");
  return lost("files.outside", remote ? "is on another machine" : "is outside the project");
}

/** Whether all that would go is Claude's own work of this conversation. */
async function isClaudes(effect: Damage, { path, world }: { path: string; world: World }): Promise<boolean> {
  const origin = originOf(world.state, path);
  if (!origin || lstat(path)?.isDirectory) return false;
  if (effect.kind === "delete") return origin.absent && effect.pattern === undefined;
  if (effect.kind !== "write" || effect.how !== "replace") return false;
  const root = repositoryOf(parentOf(path))?.root;
  if (origin.absent || !root || !origin.content || path.includes("\n")) return origin.absent;
  const versions = Array.from({ length: COMMITS_BACK }, (_, back) => `HEAD~${back}:${below(root, path)}`);
  for (const names of [versions.slice(0, 1), versions.slice(1)]) {
    const blobs = await blobsOf(root, names);
    if (blobs.some((bytes) => bytes && fingerprint(new TextDecoder().decode(bytes)) === origin.content)) {
      return true;
    }
  }
  return false;
}

/** The only copies at or below a path in the project. */
async function unsavedAt(path: string, world: World): Promise<Unsaved[]> {
  const tree = treeOf(world.project, path)!;
  const root = repositoryOf(path)?.root;
  const only = (kind: Unsaved["kind"]): Unsaved => ({ path, kind, staged: ".", unstaged: "?" });
  if (!root) {
    return isRegenerable(path, { root: tree, kind: "loose" }) ? [] : [only("untracked")].filter(hasContent);
  }
  // A repository inside the project is judged from outside too, since its history goes with it.
  const nested = root === path || (below(tree, root) ?? "").split("/").some(isCache);
  const outer = (nested && repositoryOf(parentOf(root))?.root) || root;
  return (await unsavedIn(outer, world)).flatMap((entry) => {
    if (path.length <= entry.path.length) return contains(path, entry.path) ? [entry] : [];
    // Git names only the top of an ignored folder.
    return contains(entry.path, path) && !isExpendable(only(entry.kind), { root: outer, world })
      ? [only(entry.kind)]
      : [];
  }).filter(hasContent);
}

/** A path with an unknown part is judged by the folder that is known, and by everything that could match there. */
async function unknownLoss(effect: Damage, world: World): Promise<PathLoss | undefined> {
  // Most redirects to a computed name make a new file.
  const spared = effect.kind === "write" &&
    (effect.select
      ? /^(edit|append)$/.test(effect.how)
      : effect.how !== "empty" || effect.text !== undefined);
  if (effect.kind === "move" || spared) return undefined;
  const unknown = { rule: "files.unknown", what: "its target cannot be worked out" };
  const [start, ...rest] = effect.path.split(/[\ufdd0-\ufdd2]/);
  if (rest.length === 0 || !start.includes("/")) return isCache(basename(effect.path)) ? undefined : unknown;

  const folder = resolved(start.slice(0, start.lastIndexOf("/")) || "/");
  const place = placeOf(`${folder.replace(/\/$/, "")}/any`, world.project);
  const holdsMore = WHOLE[placeOf(folder, world.project)] !== undefined ||
    placeOf(folder, world.project) === "system";
  if (place === "temporary" && !holdsMore) return undefined;
  if (effect.onlyCaches && (place === "project" || folder.startsWith(REMOTE))) return undefined;
  if (folder.startsWith(REMOTE) && effect.select) {
    return { rule: "files.outside", what: "what it finds is on another machine" };
  }
  if (place !== "project" && place !== "temporary" && place !== "git-dir") {
    return await lossOf({ kind: "delete", path: `${folder.replace(/\/$/, "")}/*`, recursive: true }, world);
  }
  const pattern = [start, ...rest].map(escaped).join("*");
  const matches = effect.select ? effect.select() : expandGlob(pattern, { cwd: folder, hidden: true });
  if (!matches) return unknown;
  for (const path of matches) {
    checkTime();
    const loss = await lossOf({ ...effect, path, pattern: "?", select: undefined }, world);
    if (loss) return effect.select ? loss : { ...unknown, what: `${unknown.what}, and ${loss.what}` };
  }
}

// What git's discarding commands would cost in the repository as it is.
import { basename } from "@std/path/posix";
import { git } from "../git/git.ts";
import { branchOf, repositoryOf, worktreesOf } from "../git/repository.ts";
import { isEnvFile } from "../secrets/files.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import { stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute, below } from "../system/paths.ts";
import { counted } from "../system/text.ts";
import type { EffectOf } from "../effects/effect.ts";
import { originOf } from "./origins.ts";
import { named, placeOf, resolved } from "../effects/places.ts";
import type { Loss, World } from "./rule.ts";
import { coveredBy } from "../effects/pathspecs.ts";
import { describeUnsaved, hasContent, unsavedIn } from "./unsaved.ts";

/** Judges an effect in its repository. One that is temporary or just made holds nothing to lose. */
async function inRepository(
  { cwd, fresh }: { cwd: string; fresh?: boolean },
  { world, judge }: { world: World; judge: (root: string) => Promise<Loss> },
): Promise<Loss> {
  if (fresh) return false;
  const folder = resolved(cwd);
  if (cwd[0] === "/" && placeOf(folder, world.project) === "temporary") return false;
  const root = isKnown(folder) && !folder.startsWith(REMOTE) ? repositoryOf(folder)?.root : undefined;
  if (root) return await judge(root);
  return !stat(folder) && `the repository in ${named(cwd, world.cwd)} cannot be looked at`;
}

async function answer(root: string, args: readonly string[]): Promise<string | undefined> {
  const { code, stdout } = await git(root, args, { tolerate: 128 });
  return code === 0 ? stdout.trim() : undefined;
}

const commitOf = (root: string, name: string) =>
  answer(root, ["rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`]);

export function discarded(effect: EffectOf<"discard">, world: World): Promise<Loss> {
  const judge = async (root: string) => {
    const covers = coveredBy(effect);
    const entries = (await unsavedIn(root, world)).filter(({ kind, staged, unstaged, path }) => {
      // Taking one side of a conflict is how conflicts are resolved.
      if (kind !== "tracked") return kind === "unmerged" && effect.pathspecs.length === 0;
      const changed = /[MTA]/.test(unstaged) || (effect.stagedToo && /[MTA]/.test(staged));
      return changed && covers(path) && (effect.submodules || !stat(path)?.isDirectory);
    });
    if (entries.length > 0 && effect.unlessCommit && await commitOf(root, effect.unlessCommit)) return false;
    return describeUnsaved(entries, world.cwd);
  };
  return inRepository(effect, { world, judge });
}

export function cleaned(effect: EffectOf<"clean">, world: World): Promise<Loss> {
  const judge = async (root: string) => {
    const covers = coveredBy(effect);
    const patterns = effect.except.map((pattern) => glob(pattern.replace(/^\/|\/$/g, "")));
    const spared = (path: string) =>
      [path, ...path.split("/")].some((name) => patterns.some((matches) => matches(name)));
    // With -X, an exclusion adds to what is ignored, and so spares nothing.
    const taken = (await unsavedIn(root, world)).filter(({ kind, path }) =>
      effect.takes.some((taken) => taken === kind) && covers(path) &&
      !(effect.takes[0] === "untracked" && spared(below(root, path)!))
    );
    const byName = (path: string) =>
      effect.pathspecs.some((spec) => resolved(absolute(effect.cwd, spec)) === path);
    return describeUnsaved(
      taken.filter((entry) =>
        hasContent(entry) && !(byName(entry.path) && originOf(world.state, entry.path)?.absent)
      ),
      world.cwd,
    );
  };
  return inRepository(effect, { world, judge });
}

export function droppedStash(effect: EffectOf<"drop-stash">, world: World): Promise<Loss> {
  const judge = async (root: string) => {
    // Dropping what was just applied is `git stash pop`.
    const applied = world.earlier.flatMap((earlier) => (earlier.kind === "unstash" && earlier.kept) || []);
    if (applied.includes(effect.which!)) return false;
    const newest = await answer(root, ["log", "-g", "-1", "--format=%gs", "refs/stash", "--"]);
    return (newest !== undefined || world.earlier.some(({ kind }) => kind === "stash")) &&
      "a stash is the only copy of its changes";
  };
  return inRepository(effect, { world, judge });
}

export function droppedBranch(effect: EffectOf<"drop-branch">, world: World): Promise<Loss> {
  const judge = async (root: string) => {
    if (!isKnown(effect.branch + (effect.to ?? ""))) {
      return "which commits it would leave behind cannot be worked out";
    }
    const branch = effect.branch === "HEAD" ? branchOf(repositoryOf(root)!) : effect.branch;
    const [tip, to] = await Promise.all(
      [branch ? `refs/heads/${branch}` : "HEAD", effect.to].map((name) => name && commitOf(root, name)),
    );
    const since = world.earlier.findLastIndex(({ kind }) => kind === "commit");
    const kept = world.earlier.slice(since + 1).filter((earlier) => earlier.kind === "keep-commits")
      .flatMap(({ refs }) => refs);
    const makesIt = since >= 0 && (!tip || effect.branch === "HEAD");
    if (makesIt) {
      return !kept.includes("HEAD") && !kept.includes(branch!) &&
        "it drops the commit that this command makes";
    }
    const homes = await Promise.all([...kept, effect.to].map((name) => name && commitOf(root, name)));
    if (!tip || (effect.to && !to && /^[^/]*$/.test(effect.to))) return false;
    // Branches that the same command deletes are no refuge.
    const doomed = [
      branch,
      ...world.earlier.flatMap((earlier) => (earlier.kind === "drop-branch" ? earlier.branch : [])),
    ];
    const elsewhere = [
      ...doomed.map((name) => `--exclude=${name}`),
      "--branches",
      "--tags",
      "--remotes",
      ...homes.flatMap((id) => id || []),
    ];
    const count = Number(await answer(root, ["rev-list", "--count", tip, "--not", ...elsewhere]));
    return count > 0 && `${branch ?? "HEAD"} has ${counted(count, "commit")} that no other branch has`;
  };
  return inRepository(effect, { world, judge });
}

export function droppedWorktree(effect: EffectOf<"drop-worktree">, world: World): Promise<Loss> {
  const judge = async (root: string) => {
    if (!isKnown(effect.name)) return "which worktree it removes cannot be worked out";
    const path = resolved(absolute(effect.cwd, effect.name));
    const tree = worktreesOf(repositoryOf(root)!).find((tree) =>
      tree === path || basename(tree) === effect.name
    );
    const entries = tree && stat(tree) ? await unsavedIn(tree, world) : [];
    return describeUnsaved(entries.filter((entry) => !isEnvFile(entry.path) && hasContent(entry)), world.cwd);
  };
  return inRepository(effect, { world, judge });
}

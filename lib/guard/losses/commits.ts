// The commits that would be left on no branch, here or on a remote.
import type { EffectOf } from "../../effects/effect.ts";
import { answerOf, commitOf } from "../../git/git.ts";
import { branchOf, repositoryOf } from "../../git/repository.ts";
import { isKnown } from "../../shell/markers.ts";
import { GIT_VALUED, optionsOf } from "../../shell/options.ts";
import { counted } from "../../system/text.ts";
import { Unavailable } from "../../system/unavailable.ts";
import type { World } from "../rule.ts";
import { inRepository } from "./in_repository.ts";

/** How many commits lead to `tip` and to none of `others`, nor to the refs that `otherFlags` select. */
async function countOnlyIn(
  root: string,
  { tip, others, otherFlags = [] }: {
    tip: string;
    others: readonly string[];
    otherFlags?: readonly string[];
  },
): Promise<number> {
  const input = [tip, ...others.map((id) => `^${id}`), ""].join("\n");
  const count = await answerOf(root, ["rev-list", "--count", "--stdin", "--not", ...otherFlags], input);
  if (count === undefined) throw new Unavailable("Git could not count the commits at stake");
  return Number(count);
}

async function commitsOf(root: string, names: readonly string[]): Promise<string[]> {
  return (await Promise.all(names.map((name) => commitOf(root, name)))).filter((id) => id !== undefined);
}

export const lossOfBranch = inRepository<EffectOf<"drop-branch">>(async (effect, { root, world }) => {
  if (!isKnown(effect.branch + (effect.to ?? ""))) {
    return { reason: "which commits it would leave behind cannot be worked out", isGuess: true };
  }
  const branch = effect.branch === "HEAD" ? branchOf(repositoryOf(root)!) : effect.branch;
  const tip = await commitOf(root, branch ? `refs/heads/${branch}` : "HEAD");
  const lastCommit = world.earlier.findLastIndex(({ kind }) => kind === "commit");
  const kept = world.earlier.slice(lastCommit + 1).filter((earlier) => earlier.kind === "keep-commits")
    .flatMap(({ refs }) => refs);
  if (lastCommit >= 0 && (!tip || effect.branch === "HEAD")) {
    const isKept = kept.some((ref) => ref === "HEAD" || ref === branch);
    return !isKept && { reason: "it drops the commit that this command makes" };
  }

  const to = effect.to && await commitOf(root, effect.to);
  // Git refuses a name that it does not know, but a remote's branch may yet be fetched.
  if (!tip || (effect.to && !to && !effect.to.includes("/"))) return false;
  // Branches that the same command deletes keep nothing.
  const deleted = world.earlier.filter((earlier) => earlier.kind === "drop-branch").map(({ branch }) =>
    branch
  );
  const count = await countOnlyIn(root, {
    tip,
    others: [...await commitsOf(root, kept), ...to ? [to] : []],
    otherFlags: [
      ...[branch, ...deleted].map((name) => `--exclude=${name}`),
      "--branches",
      "--tags",
      "--remotes",
    ],
  });
  return count > 0 &&
    { refs: [branch ?? "HEAD"], reason: `has ${counted(count, "commit")} that no other branch has` };
});

/** A local branch or commit, and the branch of the remote that it would replace, if the command names one. */
interface Update {
  readonly source: string;
  readonly target?: string;
}

/** A lease only promises that the remote is as it was last fetched. Whether that was ever looked at is asked here. */
export const lossOfLeasedPush = inRepository<EffectOf<"leased-push">>(async (push, { root, world }) => {
  const earlier = earlierGitCalls(world);
  const lastFetch = earlier.findLastIndex(({ verb }) => verb === "fetch");
  const isBlind = lastFetch >= 0 &&
    !earlier.slice(lastFetch).some(({ verb }) => /^(rebase|merge|pull|reset)$/.test(verb));
  const switchedTo = earlier.findLast(({ verb }) => verb === "checkout" || verb === "switch")?.operands[0];
  const current = switchedTo && await commitOf(root, `refs/heads/${switchedTo}`)
    ? switchedTo
    : branchOf(repositoryOf(root)!) ?? "HEAD";

  for (const update of await updatesOf(push, { root, current })) {
    const name = update.target ?? update.source;
    const expected = push.leases.find(({ ref }) => ref && shortName(ref) === name)?.expected;
    // With --force-if-includes, git makes this very check.
    if (expected === undefined && push.ifIncludes) continue;
    if (expected === undefined && isBlind) {
      return { reason: "the fetch before it renews the lease, so it would drop whatever that brings" };
    }
    const tracking = await trackingRefOf(update, { root, remote: push.remote });
    const tip = await commitOf(root, expected && isKnown(expected) ? expected : tracking);
    if (!tip) continue;
    const takenIn = earlier.flatMap(({ verb, operands }) => {
      if (!/^(pull|rebase|merge)$/.test(verb)) return [];
      if (operands.length === 0) return [`${current}@{upstream}`];
      return [verb === "pull" ? operands.slice(0, 2).join("/") : operands[0]];
    });
    const reflog = await answerOf(root, [
      "rev-list",
      "--walk-reflogs",
      "--end-of-options",
      update.source,
      "--",
    ]);
    const others = [
      ...reflog ? reflog.split("\n") : [],
      ...await commitsOf(root, [update.source, ...takenIn]),
    ];
    const count = await countOnlyIn(root, { tip, others });
    if (count > 0) {
      return {
        refs: [shortName(tracking)],
        reason: `has ${counted(count, "commit")} that ${update.source} never had`,
        instead: "Rebase onto it or merge it first",
      };
    }
  }
});

function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}

function earlierGitCalls({ calls }: World): { verb: string; operands: readonly string[] }[] {
  return calls.filter(({ program }) => program === "git").map(({ args }) => {
    const [verb = "", ...rest] = optionsOf(args, { valued: GIT_VALUED, leading: true }).operands;
    return { verb, operands: optionsOf(rest).operands };
  });
}

async function updatesOf(
  { refspecs, allBranches }: EffectOf<"leased-push">,
  { root, current }: { root: string; current: string },
): Promise<Update[]> {
  if (allBranches || refspecs.some((refspec) => refspec.includes("*"))) {
    const branches = await answerOf(root, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
    return (branches ? branches.split("\n") : []).map((branch) => ({ source: branch, target: branch }));
  }
  if (refspecs.length === 0) return [{ source: current }];
  return refspecs.map((refspec) => {
    // A computed name is nearly always `$(git branch --show-current)` or its like.
    const [source, target = source] = refspec.split(":")
      .map((name) => (name === "HEAD" || name === "@" || !isKnown(name) ? current : shortName(name)));
    return { source, target };
  });
}

/** The ref that records where the remote's branch was when it was last fetched. */
async function trackingRefOf(
  { source, target }: Update,
  { root, remote }: { root: string; remote?: string },
): Promise<string> {
  const usual = await answerOf(root, ["rev-parse", "--symbolic-full-name", `${source}@{push}`]);
  const isNamed = remote !== undefined && isKnown(remote);
  if (!target && usual && (!isNamed || usual.startsWith(`refs/remotes/${remote}/`))) return usual;
  return `refs/remotes/${isNamed ? remote : usual?.split("/")[2] ?? "origin"}/${target ?? source}`;
}

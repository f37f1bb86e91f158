import { isBroken, loadConfigs } from "../config/config.ts";
import { isIgnored, statusOf } from "../git/git.ts";
import { incomingOf } from "../git/repository.ts";
import type { Step } from "../effects/effect.ts";
import { named, placeOf } from "../effects/places.ts";
import type { Context } from "../core/hook.ts";
import { everyTime, type Outcome, unchecked } from "../core/outcome.ts";
import { projectAt, treeOf } from "../project/project.ts";
import { holdsPrivateKey, isSecret } from "../secrets/files.ts";
import { isKnown } from "../shell/markers.ts";
import { digest } from "../store/state.ts";
import { stat } from "../system/files.ts";
import { absolute, listed, shown } from "../system/paths.ts";
import { Unavailable } from "../system/unavailable.ts";
import { isEmpty } from "../tools/toolset.ts";
import { type Changes, changesOf } from "./changes.ts";
import { type Commit, commitsIn, contentsOf, pendingRemovals, pendingWrites } from "./commit.ts";
import { testCommit } from "./commit_tests.ts";
import { gateTools, inspect, type Problem, problemLines, rulesOf } from "./inspect.ts";

const NOTHING_RAN = "No part of the command ran, its git add included.";

/** Checks the commits of a command, and refuses, asks, or says what was not checked. */
export async function checkCommits(steps: readonly Step[], context: Context): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const commit of commitsIn(steps)) {
    outcomes.push(
      ...await checkCommit(commit, context).catch((error) => [everyTime(unchecked("the commit", error))]),
    );
    const { bypass } = commit.last;
    if (bypass) {
      outcomes.push({
        kind: "notice",
        text: `Claude used ${bypass} to skip git's own hooks. Tenter's checks still apply.`,
      });
    }
  }
  return outcomes;
}

async function checkCommit(commit: Commit, outer: Context): Promise<Outcome[]> {
  const { repository, cwd } = commit;
  if (!repository) {
    if (!isKnown(cwd)) throw new Unavailable("The folder that it is made in cannot be worked out");
    // A repository that the command makes for an experiment is not the project's business.
    if (!commit.last.fresh || placeOf(cwd, outer.project) === "temporary") return [];
    return [
      recordRefusal([onItsOwn("creates the repository")], { context: outer, rule: "pending", identity: cwd }),
    ];
  }
  const { root } = repository;
  const foreign = treeOf(outer.project, root) ? undefined : projectAt(root);
  const context = foreign ? { ...outer, project: foreign, configs: await loadConfigs(foreign) } : outer;
  const scope = { context, gate: "commit-gate" } as const;

  for (const path of await pendingWrites(commit, root)) {
    const checked = path === root ||
      ((isSecret(path) || !isEmpty(await gateTools(path, scope))) && !await isIgnored(root, path));
    const reason = path === root
      ? "changes or picks files in a way that cannot be foreseen"
      : `writes ${named(path, context.cwd)}`;
    if (checked) {
      return [
        recordRefusal([onItsOwn(reason)], {
          context,
          rule: "pending",
          identity: JSON.stringify(commit.effects),
        }),
      ];
    }
  }

  const contents = await contentsOf(commit, root);
  const { head, entries } = await statusOf(root);
  const changes = await changesOf(contents, { root, commits: head ? [head, ...incomingOf(repository)] : [] });
  const files = await inspect(changes, scope);
  const problems = [...secretsIn(changes, context.cwd), ...files.problems];
  const removals = [
    ...pendingRemovals(commit, root),
    ...contents.flatMap(({ path, deleted }) => deleted && stat(path) ? path : []),
  ];
  const touched = [...contents.map(({ path }) => path), ...removals];
  const tests = problems.length === 0 && touched.length > 0
    ? await testCommit(touched, { context, root })
    : undefined;
  problems.push(...tests?.problems ?? []);

  // The person is told at each commit what it was not checked for.
  const notes = [...files.unchecked, ...tests?.unchecked ?? []].map(everyTime);
  if (problems.length > 0) {
    const identity = JSON.stringify([
      root,
      changes.changed.map(({ path, after }) => [path, digest(after)]),
      problems.map((p) => p.identity),
    ]);
    const lines = [
      "Tenter refused the commit:",
      ...problemLines(problems),
      `${NOTHING_RAN} Fix this, then run it again.`,
    ];
    return [recordRefusal(lines, { context, rule: rulesOf(problems), identity }), ...notes];
  }
  // Tests see the working tree, so any other code in it than the commit's leaves them short of an answer.
  const fromDisk = new Set(contents.flatMap(({ path, blob }) => (blob ? [] : path)));
  const leftOut = entries.filter(({ unstaged }) => unstaged !== ".").map(({ path }) => absolute(root, path))
    .filter((path) => !fromDisk.has(path));
  const differing = [...removals, ...leftOut].filter((path) => /\.(py|[cm]?[jt]sx?)$/.test(path));
  if (differing.length > 0 && tests?.ran) {
    const files = listed(differing, context.cwd);
    const reason = `The tests passed on the working tree, which differs from it in ${files}`;
    notes.push(unchecked("the commit as it will be", new Unavailable(reason, "setup")));
  }
  const unmet = [
    ...tests?.unmet ?? [],
    ...isBroken(context.configs, "commit-gate") ? ["Tenter's config has a mistake"] : [],
  ];
  if (unmet.length === 0) return notes;
  const text = ["Tenter could not run what the config demands before a commit:", ...unmet, NOTHING_RAN].join(
    "\n",
  );
  return [{ kind: "ask", text, rule: "unchecked", subject: "git commit" }, ...notes];
}

function onItsOwn(reason: string): string {
  return `Tenter cannot check this commit, because the same command first ${reason}. ` +
    `${NOTHING_RAN} Run the other steps first, then the commit on its own.`;
}

function secretsIn({ changed, unreadable }: Changes, cwd: string): Problem[] {
  const hasNewKey = ({ befores, after }: Changes["changed"][number]) =>
    holdsPrivateKey(after) && !befores.some(holdsPrivateKey);
  const files = [...changed, ...unreadable].filter((file) =>
    (file.added && isSecret(file.path)) || ("after" in file && hasNewKey(file))
  );
  const advice = "a secret file is being added. Leave it out of the commit, and add it to .gitignore.";
  return files.map(({ path }) => ({
    rule: "secret",
    path,
    identity: path,
    text: `${shown(path, cwd)}: ${advice}`,
  }));
}

/** A commit that is tried again unchanged goes to the person, who may want a red commit. */
function recordRefusal(
  lines: string[],
  { context, rule, identity }: { context: Context; rule: string; identity: string },
): Outcome {
  const again = context.state.claim(["refused commit", identity]) === "taken";
  const text = [
    ...again ? ["This commit was refused before and has not changed. Only a person can let it through."] : [],
    ...lines,
  ];
  return { kind: again ? "ask" : "block", text: text.join("\n"), rule, subject: "git commit" };
}

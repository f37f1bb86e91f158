// Who made each of the changes that happened while a call was open.
import { type Project, treeOf } from "../project/project.ts";
import { digest } from "../store/state.ts";
import { textOf } from "../system/files.ts";
import { ancestry } from "../system/paths.ts";
import { type Intent, isRunning, type OpenCall, openCallsIn } from "./calls.ts";
import { CLOCK_SLACK_MS, type Difference } from "./compare.ts";
import { type Author, type FileChange, stepsSince } from "./steps.ts";
import { sameContent, sameVersion } from "./version.ts";

/** Nobody else is likely to change a file during a call that is shorter. */
const SHORT_CALL_MS = 5_000;

/** How long the hooks around a call may take, which the call's own duration leaves out. */
const HOOKS_MS = 1_000;

/** How Tenter learnt that a call is over, or is as far as it is. */
export type Ending =
  /** Its own event. */
  | { readonly by: "event"; readonly milliseconds?: number }
  /** A later event of the same turn, or the person's next prompt. */
  | { readonly by: "later event" | "prompt" };

/** A test for the paths that a call names, or that lie in a folder that it names. */
export function namedBy(
  { named, matched = [], folders = [] }: Intent,
  { globs = true } = {},
): (path: string) => boolean {
  const files = new Set(globs ? [...named, ...matched] : named);
  const wholes = new Set(folders);
  return (path) =>
    files.has(path) || (wholes.size > 0 && ancestry(path).some((folder) => wholes.has(folder)));
}

/** The differences that belong to a call's step, each with its author. */
export function attribute(
  differences: readonly Difference[],
  { call, ending, project }: { call: OpenCall; ending: Ending; project: Project },
): FileChange[] {
  if (differences.length === 0) return [];
  const isNamed = namedBy(call.intent);
  const running = openCallsIn(project).filter((other) => other.key !== call.key && isRunning(other));
  const steps = call.intent.kind === "edit" ? [] : stepsSince(project, call.started + 1);
  const recorded = Map.groupBy(steps.flatMap(({ changes }) => changes), ({ path }) => path);
  const ownTree = treeOf(project, call.cwd);
  const claimants = running.filter(({ background }) => !background).map(({ intent }) => namedBy(intent));
  const busyTrees = new Set(running.map(({ cwd }) => treeOf(project, cwd)));
  const isStranger = (other: { conversation?: string; background?: unknown }) =>
    Boolean(other.background) || other.conversation !== call.conversation;
  const hasCompany = running.some((other) => isStranger(other) && treeOf(project, other.cwd) === ownTree) ||
    steps.some((step) =>
      step.kind !== "undo" && isStranger(step) &&
      step.changes.some(({ path }) => treeOf(project, path) === ownTree)
    );

  /** Whether the change is left to another call, which will record it when it ends. */
  function isAnothers(path: string): boolean {
    const tree = treeOf(project, path);
    return !isNamed(path) &&
      ((tree !== ownTree && busyTrees.has(tree)) || claimants.some((names) => names(path)));
  }

  function authorOf(difference: Difference): Author {
    const { path, after, isBrought } = difference;
    if (call.intent.kind === "edit") return ending.by === "event" || !call.expectsEnd ? "claude" : "unknown";
    const isStagedByGit = call.intent.bringsCommits && after?.state === "staged";
    if (isBrought || isStagedByGit) return "nobody";
    if (call.background) return "unknown";
    if (ending.by !== "event") {
      return isNamed(path) && seemsToHaveRun(difference, { call, ending }) ? "claude" : "unknown";
    }
    if (isNamed(path)) return "claude";
    return !hasCompany && happenedInShortCall(difference, { call, milliseconds: ending.milliseconds })
      ? "claude"
      : "unknown";
  }

  return differences.flatMap((difference) => {
    const { path, after, brought } = difference;
    // Steps that ended meanwhile have recorded their own parts, but not what the file held before they found it.
    const others = recorded.get(path);
    const spansOthers = others && !sameContent(others[0].before, difference.before) || undefined;
    const before = others && !spansOthers ? others.at(-1)!.after : difference.before;
    if (sameVersion(before, after) || isAnothers(path)) return [];
    return [{ path, before, after, brought, spansOthers, author: authorOf(difference) }];
  });
}

/** A permission dialog or a commit gate can hold a short call up for minutes, during which the person works on. */
function happenedInShortCall(
  { after }: Difference,
  { call, milliseconds }: { call: OpenCall; milliseconds?: number },
): boolean {
  const open = Date.now() - call.started;
  const duration = milliseconds ?? open;
  if (duration >= SHORT_CALL_MS) return false;
  return open < SHORT_CALL_MS + HOOKS_MS || (after?.modified ?? 0) >= Date.now() - duration - HOOKS_MS;
}

/** Without an event after it, a call may have been refused, or have taken another branch. */
function seemsToHaveRun(
  { path, after }: Difference,
  { call, ending }: { call: OpenCall; ending: Ending },
): boolean {
  const expected = call.intent.texts?.[path];
  if (expected && after) return expected === digest(textOf(path) ?? "");
  if (call.expectsEnd) return false;
  const age = (after?.modified ?? call.started) - call.started;
  return ending.by === "later event" || age < SHORT_CALL_MS + CLOCK_SLACK_MS;
}

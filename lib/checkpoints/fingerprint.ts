// Tells whether a test run's result still holds.
import type { Context } from "../core/hook.ts";
import { openCallsIn } from "./calls.ts";
import { LAST_ACTIVITY, seesEveryCall } from "./conversation.ts";
import { idOfTree, presentTree } from "./earlier_tree.ts";
import { BUILD_OUTPUT } from "./listing.ts";
import type { Snapshot } from "./snapshot.ts";

/**
 * Two fingerprints of a conversation are equal only if every file is, ignored ones included, and if nothing has
 * run in between but read-only calls, `git add` and `git commit`. It is undefined where that cannot be told.
 */
export async function fingerprintOf(context: Context, root: string): Promise<string | undefined> {
  const { project, event, state } = context;
  const runsInBackground = openCallsIn(project).some((call) =>
    call.background && call.conversation === event.conversation
  );
  if (!event.conversation || !seesEveryCall(context) || runsInBackground) return undefined;
  try {
    const tree = await presentTree(context, root);
    if (![tree, ...tree.nested ?? []].every(isComplete)) return undefined;
    return `${await idOfTree(tree)} ${state.get(LAST_ACTIVITY()) ?? 0}`;
  } catch {
    return undefined;
  }
}

function isComplete({ files, leftOut }: Snapshot): boolean {
  return Object.values(leftOut).every((reason) => reason === BUILD_OUTPUT) &&
    Object.values(files).every((version) => version === null || version.id !== undefined);
}

// What `tenter undo` would do to the disk. Only the checkpoints know that, so no program row can say it.
import { filesOfUndo } from "../checkpoints/undo.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { projectAt } from "../project/project.ts";
import { isKnown, UNKNOWN } from "../shell/markers.ts";
import { isDryRunOrHelp, optionsOf } from "../shell/options.ts";
import { type Call, hostPath } from "../shell/scope.ts";

/** A step with the writes and deletions that it makes, if it is an undo. */
export function withUndoEffects({ call, effects }: Step): Step {
  return { call, effects: call.program === "tenter" ? [...effects, ...undoEffectsOf(call)] : effects };
}

function undoEffectsOf({ args, scope }: Call): Effect[] {
  const [verb, id, ...named] = optionsOf(args).operands;
  if (verb !== "undo" || id === undefined || isDryRunOrHelp(args)) return [];
  const cwd = hostPath(scope, ".");
  const paths = named.map((path) => hostPath(scope, path));
  if (![id, cwd, ...paths].every(isKnown)) return [{ kind: "write", path: UNKNOWN, how: "empty" }];
  return filesOfUndo(projectAt(cwd), { id, paths, cwd }).map(({ path, action }) =>
    action === "delete" ? { kind: "delete", path, recursive: false } : { kind: "write", path, how: "replace" }
  );
}

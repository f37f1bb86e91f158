// Projects give their build output more names than any list holds. Their own scripts know them.
import { isAsInHead } from "../../effects/script_files.ts";
import { treeOf } from "../../project/project.ts";
import { couldBeBuilt } from "../../project/regenerable.ts";
import type { Call } from "../../shell/scope.ts";
import type { Loss, World } from "../rule.ts";

/** A loss of ignored paths, without those that a committed script removes and that show no sign of data. */
export async function withoutBuildOutput(
  loss: Loss,
  { call, world }: { call?: Call; world: World },
): Promise<Loss | undefined> {
  if (!call || !loss.paths || !await isAsInHead(call)) return loss;
  const paths = loss.paths.filter((path) => !couldBeBuilt(path, treeOf(world.project, path) ?? "/"));
  return paths.length > 0 ? { ...loss, paths } : undefined;
}

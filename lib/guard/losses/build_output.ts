// Projects give their build output more names than any list holds. Their own scripts know them.
import { isAsInHead } from "../../effects/script_files.ts";
import { treeOf } from "../../project/project.ts";
import { couldBeBuilt } from "../../project/regenerable.ts";
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { below } from "../../system/paths.ts";
import type { World } from "../rule.ts";
import type { Unsaved } from "../unsaved.ts";

const GENERATED = /(^|[/._-])_*(gen|generated)_*[/.]/;

/**
 * Some entries without those that a script which is as in HEAD removes or rewrites as its own output. `rewrites` is
 * set when the script gives them new text, and does not just copy another file over them.
 */
export async function withoutBuildOutput(
  entries: readonly Unsaved[],
  { call, world, rewrites = false }: { call?: Call; world: World; rewrites?: boolean },
): Promise<readonly Unsaved[]> {
  if (entries.length === 0 || !call || !await isAsInHead(call)) return entries;
  return entries.filter(({ path, kind }) => {
    if (wasGivenTo(call, path)) return true;
    const root = treeOf(world.project, path) ?? "/";
    const isOutput = kind === "ignored" || GENERATED.test(below(root, path)!) ||
      (kind === "tracked" && rewrites);
    return !isOutput || !couldBeBuilt(path, root);
  });
}

/** Whether the typed command names a path. The script then has no opinion of its own about it. */
function wasGivenTo(call: Call, path: string): boolean {
  if (call.parent) return wasGivenTo(call.parent, path);
  // The script or task itself may share its name with its output.
  const operands = optionsOf(call.args).operands.filter((operand) => operand !== "run");
  return operands.slice(call.file.includes("/") ? 0 : 1).some((operand) =>
    hostPath(call.scope, operand) === path
  );
}

// Projects give their build output more names than any list holds. Their own scripts know them.
import { isAsInHead } from "../../effects/script_files.ts";
import { treeOf } from "../../project/project.ts";
import { couldBeBuilt } from "../../project/regenerable.ts";
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import { below } from "../../system/paths.ts";
import { isGeneratedPath, isMarkedGenerated } from "../../tools/generated.ts";
import type { World } from "../rule.ts";
import type { Unsaved } from "../unsaved.ts";

const GENERATED_NAME = /(^|[/._-])_*(gen|generated)_*[/.]/;

/** Some entries without those that a script which is as in HEAD removes or replaces as its own output. */
export async function withoutBuildOutput(
  entries: readonly Unsaved[],
  { call, world }: { call?: Call; world: World },
): Promise<readonly Unsaved[]> {
  if (entries.length === 0 || !call || !await isAsInHead(call)) return entries;
  return entries.filter(({ path, kind }) => {
    const root = treeOf(world.project, path) ?? "/";
    const isOutput = kind === "ignored" || GENERATED_NAME.test(below(root, path)!) || isGeneratedPath(path) ||
      isMarkedGenerated(textOf(path) ?? "");
    return !isOutput || !couldBeBuilt(path, root) || wasGivenTo(call, path);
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

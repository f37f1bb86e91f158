// Formatters and fixers. The commit gate cannot check what they have yet to write.
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { rewrittenBy, TOOL_PROGRAMS } from "../../tools/catalog/catalog.ts";
import type { Disk, Effect, Programs } from "../effect.ts";
import { writes } from "./build.ts";

function rewrites(call: Call, { operands, disk }: { operands: readonly string[]; disk: Disk }): Effect[] {
  const named = operands.filter((arg) => call.args.includes(arg) && disk.kindOf(hostPath(call.scope, arg)));
  return [{ kind: "rewrite", cwd: hostPath(call.scope, ".") }, ...writes(call, named, { how: "edit" })];
}

export const FORMATTER_PROGRAMS: Programs = {
  [TOOL_PROGRAMS.join(" ")](call, disk) {
    const operands = rewrittenBy(call.program, call.args);
    return operands ? rewrites(call, { operands, disk }) : [];
  },
  patch(call, disk) {
    // The second operand is the patch.
    const { operands } = optionsOf(call.args, { valued: "i input p strip d directory r o" });
    return rewrites(call, { operands: operands.slice(0, 1), disk });
  },
};

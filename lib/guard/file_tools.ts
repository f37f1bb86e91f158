import { sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Context } from "../core/hook.ts";
import type { Outcome } from "../core/outcome.ts";
import { filePath } from "../host/tool_call.ts";
import { secretsMatching } from "../secrets/files.ts";
import { withHome } from "../system/folders.ts";
import { absolute } from "../system/paths.ts";
import type { OnFile } from "../effects/effect.ts";
import { judge, refusal } from "./judge.ts";
import { noteOrigins } from "./origins.ts";
import { policyOf } from "./policy.ts";
import { SECRET_RULES } from "./rules/secrets.ts";
import { SELF_RULES } from "./rules/self.ts";

/** Applies the secret and self-protection rules to Claude's file tools. */
export async function guardFileTool(context: Context): Promise<Outcome[]> {
  const { configs } = context;
  // A project's `exclude` would loosen what the person's file sets up.
  const selection = configs.user["file-guard"] ??
    (configs.user["bash-guard"] ? {} : sectionOf(configs, "file-guard"));
  const effects = (await effectsOf(context)).filter(({ path }) =>
    isSelected(path, { ...selection, root: globRoot(path, context) })
  );
  const policy = policyOf(configs, "file-guard");
  const [worst] = await judge([{ effects }], { ...context, policy, rules: [...SECRET_RULES, ...SELF_RULES] });
  if (worst?.verdict !== "deny") noteOrigins(effects, context);
  return worst ? [refusal(worst, { chained: false })] : [];
}

async function effectsOf({ event, cwd }: Context): Promise<OnFile[]> {
  const at = (path: string) => absolute(cwd, withHome(path));
  if (event.tool_name === "Grep") {
    const { path, glob } = (await import("../host/event.ts")).grepCall(event);
    // A glob that asks for `.env*` or `*.key` is as good as naming the file.
    const asked = glob?.split(/\s+/).flatMap(secretsMatching);
    return [".", ...asked ?? []].map((name) => ({ kind: "read", path: absolute(at(path ?? "."), name) }));
  }
  const path = at(await filePath(event));
  if (event.tool_name === "Read") return [{ kind: "read", path }];
  return [{ kind: "write", path, how: event.tool_name === "Write" ? "replace" : "edit" }];
}

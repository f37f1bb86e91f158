import { protectionOf } from "../config/protection.ts";
import type { Event } from "../core/event.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Context } from "../core/hook.ts";
import type { Outcome } from "../core/outcome.ts";
import { secretsMatching } from "../secrets/files.ts";

import { absolute } from "../system/paths.ts";
import type { OnFile } from "../effects/effect.ts";
import { judge, refusal } from "./judge.ts";
import { noteOrigins } from "./origins.ts";
import { policyOf } from "./policy.ts";
import { SECRET_RULES } from "./rules/secrets.ts";
import { SELF_RULES } from "./rules/self.ts";

type FileEvent = "before-read" | "before-search" | "before-edit";

/** Applies the secret and self-protection rules to Claude's file tools. */
export async function guardFileTool(context: Context<FileEvent>): Promise<Outcome[]> {
  const { configs } = context;
  const { selection } = protectionOf(configs, "file-guard");
  const effects = effectsOf(context.event).filter(({ path }) =>
    isSelected(path, { ...selection, root: globRoot(path, context) })
  );
  const policy = policyOf(configs, "file-guard");
  const [worst] = await judge([{ effects }], { ...context, policy, rules: [...SECRET_RULES, ...SELF_RULES] });
  if (worst?.verdict !== "deny") noteOrigins(effects, context);
  return worst ? [refusal(worst, { chained: false })] : [];
}

function effectsOf(event: Event<FileEvent>): OnFile[] {
  if (event.kind === "before-read") return [{ kind: "read", path: event.path }];
  if (event.kind === "before-edit") {
    return event.edits.map(({ path, how }) =>
      how === "delete" ? { kind: "delete", path, recursive: false } : { kind: "write", path, how }
    );
  }
  // A glob that asks for `.env*` or `*.key` is as good as naming the file.
  const names = [".", ...event.globs.flatMap(secretsMatching)];
  return event.paths.flatMap((path) => names.map((name) => ({ kind: "read", path: absolute(path, name) })));
}

import { cancelCall, recordEvent } from "../lib/checkpoints/record.ts";
import { protectionOf } from "../lib/config/protection.ts";
import { globRoot, isSelected } from "../lib/config/selection.ts";
import type { Event, PlannedEdit } from "../lib/core/event.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import type { OnFile } from "../lib/effects/effect.ts";
import { judgeFileEffects } from "../lib/guard/file_tools.ts";
import { askInDoubt, refusal } from "../lib/guard/refusal.ts";
import { secretsMatching } from "../lib/secrets/files.ts";
import { absolute } from "../lib/system/paths.ts";

type FileEvent = "before-read" | "before-search" | "before-edit";

/** Keeps Claude's file tools away from secrets, protected paths and the hook settings. */
export default async function fileGuard(context: Context<FileEvent>): Promise<Outcome[]> {
  const { event, configs, cwd } = context;
  const { selection, doubt } = protectionOf(configs, "file-guard");
  const effects = effectsOf(event);
  const isGuarded = ({ path }: OnFile) => isSelected(path, { ...selection, root: globRoot(path, context) });
  await recordEvent(context);
  const [worst] = await judgeFileEffects({
    guarded: effects.filter(isGuarded),
    excluded: effects.filter((effect) => !isGuarded(effect)),
  }, { ...context, context });
  if (worst?.verdict === "deny") cancelCall(context);
  if (worst) return [refusal(worst, { cwd })];
  return doubt && event.kind === "before-edit" ? [askInDoubt(doubt)] : [];
}

function effectsOf(event: Event<FileEvent>): OnFile[] {
  if (event.kind === "before-read") return [{ kind: "read", path: event.path }];
  if (event.kind === "before-edit") return event.edits.flatMap(effectsOfEdit);
  if (event.showsNoLines) return [];
  // A glob that asks for `.env*` or `*.key` is as good as naming the file.
  const names = [".", ...event.globs.flatMap(secretsMatching)];
  return event.paths.flatMap((path) => names.map((name) => ({ kind: "read", path: absolute(path, name) })));
}

function effectsOfEdit({ path, how, added, movedTo }: PlannedEdit): OnFile[] {
  if (how === "delete") return [{ kind: "delete", path, recursive: false }];
  const write: OnFile = { kind: "write", path, how, text: added };
  if (!movedTo) return [write];
  // The same effects as `mv` has, so that a new name is no way round a rule.
  return [
    write,
    { kind: "read", path, to: movedTo },
    { kind: "move", path, to: movedTo },
    { kind: "write", path: movedTo, how: "replace", from: [path] },
  ];
}

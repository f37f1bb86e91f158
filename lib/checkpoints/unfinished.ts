// A client that is killed during a call sends no more events. The checkpoint from before the call is still there.
import type { Project } from "../project/project.ts";
import { attribute } from "./authorship.ts";
import { checkpointBefore, isRunning, openCallsIn } from "./calls.ts";
import { takeCheckpoint } from "./checkpoint.ts";
import { hasLeft } from "./claims.ts";
import { compareCheckpoints } from "./compare.ts";
import { createCopier } from "./copier.ts";
import { journalOf } from "./journal.ts";
import { lossesOf } from "./losses.ts";
import { labelOf, newStepId, saveStep } from "./steps.ts";

/** Saves a step for each open call since whose start work has gone. Other changes may be days of the person's. */
export async function recordUnfinishedCalls(project: Project): Promise<void> {
  for (const call of openCallsIn(project)) {
    const isAccountedFor = call.recordedEarly || (call.background && isRunning(call));
    const before = isAccountedFor ? undefined : checkpointBefore(project, call);
    if (!before) continue;
    const copier = createCopier(project, { copiesSecrets: call.expectsEnd });
    const after = await takeCheckpoint(project, {
      roots: before.roots,
      files: Object.keys(before.named),
      copier,
    });
    const { differences, movedHeads } = await compareCheckpoints(before, { after, copier });
    const changes = attribute(differences, { call, ending: { by: "prompt" }, project }).filter(hasLeft);
    const journal = journalOf(project, call.conversation);
    const lost = await lossesOf(changes, { project, call, before, after, journal, promptedAt: Infinity });
    if (lost.length === 0) continue;
    const { intent, started, conversation } = call;
    saveStep(project, {
      id: newStepId(),
      kind: intent.kind,
      label: labelOf(intent),
      started,
      ended: Date.now(),
      conversation,
      movedHeads,
      changes,
      lost,
    });
  }
}

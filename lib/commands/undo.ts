import { createCopier } from "../checkpoints/copier.ts";
import { reportGrowth } from "../checkpoints/prune.ts";
import { applyUndo, prepareUndo, type Refusal, type Restoration } from "../checkpoints/restore.ts";
import { type RecordedStep, stepsIn } from "../checkpoints/steps.ts";
import { checkpointsFolder } from "../checkpoints/store.ts";
import { whileWriting } from "../checkpoints/store_lock.ts";
import { recordUnfinishedCalls } from "../checkpoints/unfinished.ts";
import { findStep, planUndo, undoableChanges, type UndoPlan } from "../checkpoints/undo.ts";
import type { Project } from "../project/project.ts";
import { type Masker, maskerFor } from "../secrets/masker.ts";
import { lstat, realPath } from "../system/files.ts";
import { absolute, listed, portable, shown } from "../system/paths.ts";
import { removeAbandonedScratch } from "../system/scratch.ts";
import { print } from "../system/stdio.ts";
import { capped, commandLine, oneLine } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";
import { type CliCommand, configuredProject, type Request } from "./command.ts";
import { printDiffs } from "./undo_diff.ts";

const LISTED_STEPS = 20;
const LISTED_FILES = 40;

export const UNDO: CliCommand = {
  name: "undo",
  summary: "List the steps that changed files, or put one's files back",
  operands: { usage: "[ID|last [PATH…]]", most: Infinity },
  flags: {
    "dry-run": "Show the diff, and change nothing",
    all: `List every step, not only the last ${LISTED_STEPS}`,
    purge: "Delete all copies, of every project",
  },
  run: undo,
};

interface Terminal {
  readonly project: Project;
  readonly cwd: string;
  readonly masker: Masker;
}

async function undo({ operands, has }: Request): Promise<number> {
  const [id, ...paths] = operands;
  if (has("purge")) {
    if (id !== undefined || has("dry-run")) throw new Error("--purge takes no step and no other flag");
    return purge();
  }
  const { project, configs } = await configuredProject();
  const cwd = realPath(portable(Deno.cwd()));
  const terminal = { project, cwd, masker: maskerFor({ project, configs, cwd }) };
  // What is recorded can be undone even if this fails.
  await whileWriting(() => recordUnfinishedCalls(project)).catch(() => {});
  if (id === undefined) {
    if (has("dry-run")) throw new Error("--dry-run needs a step, as in tenter undo last --dry-run");
    return list(terminal, has("all") ? Infinity : LISTED_STEPS);
  }

  const request = { id, cwd, paths: paths.map((path) => absolute(cwd, path)) };
  const step = findStep(project, request);
  if (!step) {
    throw new Error(
      id === "last"
        ? "No step has changed files in this project"
        : `This project has no step "${id}". tenter undo lists them`,
    );
  }
  const plan = planUndo(step, request.paths);
  if (plan.unmatched.length > 0) {
    throw new Error(`Step ${step.id} did not change ${listed(plan.unmatched, cwd)}`);
  }
  try {
    return await whileWriting(() =>
      carryOut(plan, { ...terminal, dryRun: has("dry-run"), isWhole: paths.length === 0 })
    );
  } finally {
    attempt(reportGrowth);
  }
}

function purge(): number {
  const folder = checkpointsFolder();
  if (lstat(folder)) Deno.removeSync(folder, { recursive: true });
  removeAbandonedScratch();
  print(`Deleted all checkpoints in ${folder}.`);
  return 0;
}

function list({ project, cwd, masker }: Terminal, limit: number): number {
  const lines: string[] = [];
  for (const step of stepsIn(project)) {
    const paths = [...step.lost ?? [], ...undoableChanges(step)].map(({ path }) => path);
    if (paths.length === 0) continue;
    if (lines.length === limit) {
      lines.push("There are older steps: tenter undo --all");
      break;
    }
    const mark = step.lost ? "  (lost work)" : "";
    lines.push(
      `${step.id}  ${localTime(step.ended)}  ${shortLabelOf(step, masker)}  →  ${listed(paths, cwd)}${mark}`,
    );
  }
  print(lines.length > 0 ? lines.join("\n") : "No step has changed files in this project.");
  return 0;
}

function localTime(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, 10)} ${local.slice(11, 19)}`;
}

function shortLabelOf({ label, meanwhile }: RecordedStep, masker: Masker): string {
  const command = oneLine(masker.mask(label), 60);
  return meanwhile ? `while ${command} ran` : command;
}

async function carryOut(
  plan: UndoPlan,
  options: Terminal & { readonly dryRun: boolean; readonly isWhole: boolean },
): Promise<number> {
  const { project, cwd, masker, dryRun, isWhole } = options;
  const { step } = plan;
  const copier = createCopier(project, { thorough: true, copiesSecrets: true });
  const { restorations, refusals } = await prepareUndo(plan, copier);
  const neverCopied = (isWhole ? step.lost ?? [] : [])
    .filter(({ path }) => !step.changes.some((change) => change.path === path))
    .map(({ path, noCopy }): Refusal => ({ path, reason: `there is no copy of what it held (${noCopy})` }));

  const done = dryRun || restorations.length === 0
    ? undefined
    : await applyUndo(restorations, { project, undone: step });
  const failed = new Set(done?.failures.map(({ path }) => path));
  const changed = restorations.filter(({ path }) => !failed.has(path));
  const left = [...refusals, ...neverCopied, ...done?.failures ?? []];
  const title = `step ${step.id} (${shortLabelOf(step, masker)})`;
  const isSettled = left.length + plan.databases.length === 0;
  const lines = changed.length > 0
    ? [`${dryRun ? "Would undo" : "Undid"} ${title}:`, ...linesFor(changed, { cwd, dryRun })]
    : [
      isSettled && !plan.leavesCommitted
        ? `The files are already as they were before ${title}.`
        : `Nothing of ${title} was undone.`,
    ];
  lines.push(
    ...capped(left.map(({ path, reason }) => `Left ${shown(path, cwd)} alone: ${reason}.`), LISTED_FILES),
  );
  for (const path of plan.databases) {
    const command = commandLine(["tenter", "undo", step.id, shown(path, cwd)]);
    lines.push(`Left the database ${shown(path, cwd)} alone. Stop what uses it, then run: ${command}`);
  }
  if (step.movedHeads.length > 0) {
    lines.push("The step moved HEAD, so only unsaved work comes back. git reflog shows where HEAD was.");
  }
  if (done && changed.length > 0) lines.push(`To take this back: tenter undo ${done.step.id}`);
  print(lines.join("\n"));

  if (dryRun) await printDiffs(changed, { ...options, step });
  return left.length > 0 ? 1 : 0;
}

/** A line for each file. Those that had changed again are never cut from the list. */
function linesFor(
  restorations: readonly Restoration[],
  { cwd, dryRun }: { cwd: string; dryRun: boolean },
): string[] {
  const verbs = dryRun ? { write: "restore", remove: "delete " } : { write: "restored", remove: "deleted " };
  const lineOf = ({ path, wanted, changedSince }: Restoration) =>
    `${wanted ? verbs.write : verbs.remove} ${shown(path, cwd)}${
      changedSince ? " (it had changed again since)" : ""
    }`;
  const again = restorations.filter(({ changedSince }) => changedSince);
  const others = restorations.filter(({ changedSince }) => !changedSince);
  return [...again.map(lineOf), ...capped(others.map(lineOf), LISTED_FILES)].map((line) => `  ${line}`);
}

// The one pipeline behind every edit hook: fix, write once, review. Each hook then reports for its own tools,
// so that every reported line is true of the file as it finally stands.
import { noteRewrite, recordEvent } from "../lib/checkpoints/record.ts";
import { isBroken } from "../lib/config/config.ts";
import { type Outcome, unchecked } from "../lib/core/outcome.ts";
import { readSource, textFrom } from "../lib/edits/change.ts";
import { earlierTextsOf } from "../lib/edits/earlier_texts.ts";
import { review } from "../lib/edits/review.ts";
import { fixFile, type SavedChange } from "../lib/edits/write_back.ts";
import { git } from "../lib/git/git.ts";
import { treeOf } from "../lib/project/project.ts";
import { memoized } from "../lib/system/memoized.ts";
import { shown } from "../lib/system/paths.ts";
import { attempt } from "../lib/system/unavailable.ts";
import type { ResolvedTool } from "../lib/tools/tool.ts";
import { isEmpty, only, type Toolset, toolsetOf, toolsIn } from "../lib/tools/toolset.ts";
import type { EditContext, EditHook, SelectedEdit } from "./after_edit.ts";
import { type HookReport, outcomesOf } from "./edit_reports.ts";

/** Files are worked on in groups: each tool gets a group in one run, and few processes run at once. */
const GROUP_SIZE = 40;

/** The hook that answers for a tool, of those that select a file. */
function ownerOf({ row }: ResolvedTool, hooks: readonly EditHook[]): EditHook | undefined {
  if (row.onlyInGates) return undefined;
  return hooks.find((hook) => (hook === "format") !== (row.driver === "ruff"));
}

/** An edit with what is needed to work on it. */
interface EditJob {
  readonly edit: SelectedEdit;
  readonly tools: Toolset;
  /** The file's earlier text, if it had one and that is known. */
  readonly before?: string;
}

/** Fixes the edited files, and returns what each hook has to say about them. */
export async function fixAndReport(
  edits: readonly SelectedEdit[],
  context: EditContext,
): Promise<Map<EditHook, Outcome[]>> {
  const all = await Promise.all(
    edits.map(async (edit) => ({ edit, tools: await toolsetOf(edit.path, context) })),
  );
  const served = all.filter(({ edit, tools }) => toolsIn(tools).some((tool) => ownerOf(tool, edit.hooks)));
  const befores = await earlierTextsOf(served.map(({ edit }) => edit), context.project);
  const jobs: EditJob[] = served.map((job, index) => ({ ...job, before: befores[index] }));
  // Git is asked only when there is something to write or to say.
  const ignoredIn = memoized((root: string) => ignoredAmong(root, jobs.map(({ edit }) => edit.path)));
  const isIgnored = async (path: string) => (await ignoredIn(treeOf(context.project, path)!)).has(path);
  const reports: HookReport[] = [];
  for (let start = 0; start < jobs.length; start += GROUP_SIZE) {
    const group = jobs.slice(start, start + GROUP_SIZE);
    for (const own of await Promise.all(group.map((job) => reportsOn(job, { context, isIgnored })))) {
      if (own.some(hasNews) && !await isIgnored(own[0].path)) reports.push(...own.filter(hasNews));
    }
  }

  const outcomes = new Map<EditHook, Outcome[]>();
  for (const [hook, own] of Map.groupBy(reports, ({ hook }) => hook)) {
    outcomes.set(hook, await outcomesOf(own, context));
  }
  return outcomes;
}

function readEdit({ edit: { path, created }, before }: EditJob): SavedChange {
  const saved = readSource(path);
  const befores = before === undefined ? [] : [attempt(() => textFrom(before, path)) ?? ""];
  return {
    change: { path, befores, after: textFrom(saved, path) },
    saved,
    created,
    hadCrlf: !!before?.includes("\r\n"),
  };
}

async function reportsOn(
  job: EditJob,
  { context, isIgnored }: { context: EditContext; isIgnored: (path: string) => Promise<boolean> },
): Promise<HookReport[]> {
  const { edit, tools, before } = job;
  const { path, created } = edit;
  const toolsOf = (hooks: readonly EditHook[]) =>
    only(tools, (tool) => hooks.includes(ownerOf(tool, edit.hooks)!));
  const owners = edit.hooks.filter((hook) => !isEmpty(toolsOf([hook])));
  const notChecked = (error: unknown) => unchecked(shown(path, context.cwd), error);
  // Settings that cannot be read, the project's or Tenter's, may have kept this file from being rewritten.
  // And without its earlier text, old lines cannot be told from new ones.
  const isInDoubt = toolsIn(tools).some(({ fault }) => fault) || (!created && before === undefined);
  const writers = owners.filter((hook) =>
    hook !== "ruff-check" && !isInDoubt && !isBroken(context.configs, hook)
  );
  try {
    // The checkpoint must have read what Claude wrote before that is replaced.
    const mayWrite = async () => !(await Promise.all([isIgnored(path), recordEvent(context)]))[0];
    const { change, written } = await fixFile(readEdit(job), { tools: toolsOf(writers), mayWrite });
    if (written) await noteRewrite(context, path);
    return await Promise.all(owners.map(async (hook) => {
      const own = toolsOf([hook]);
      const found = await review(change, { ...own, drift: hook === "ruff-check" ? "lines" : "whole" });
      // A syntax error is always reported. What the next edit may resolve is left to the gates.
      const findings = found.findings.concat(found.oldSyntax ?? [])
        .filter(({ kind }) => kind !== "import-order" && (created || kind !== "import"));
      return {
        hook,
        path,
        review: { ...found, findings, drift: hook === "ruff-check" ? found.drift : undefined },
        tools: own,
        unchecked: found.unavailable.map(({ error }) => notChecked(error)),
        rewrittenBy: written && hook === writers[0] ? toolsIn(own).at(-1)!.row.name : undefined,
      };
    }));
  } catch (error) {
    return [{ hook: owners[0], path, tools, unchecked: [notChecked(error)] }];
  }
}

function hasNews({ review, unchecked, rewrittenBy }: HookReport): boolean {
  return unchecked.length > 0 || !!rewrittenBy || !!review?.drift || !!review?.findings.length;
}

/** Those of some paths that git ignores. Where git cannot say, it ignores none. */
async function ignoredAmong(root: string, paths: readonly string[]): Promise<Set<string>> {
  const input = paths.filter((path) => path.startsWith(`${root}/`)).join("\0");
  const result = await git(root, ["check-ignore", "-z", "--stdin"], { input, tolerate: 1 }).catch(() =>
    undefined
  );
  return new Set(result?.stdout.split("\0"));
}

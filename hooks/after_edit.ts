// The one pipeline behind every post-edit hook: mend, write once, review. The hooks choose its tools, and each
// reports its own share, so that every reported line is true of the file as it finally stands.
import { isBroken, sectionOf } from "../lib/config/config.ts";
import { globRoot, isSelected } from "../lib/config/selection.ts";
import { readSource, textFrom } from "../lib/edits/change.ts";
import { codesOf, findingLine } from "../lib/edits/report.ts";
import type { Review } from "../lib/edits/review.ts";
import { isIgnored } from "../lib/git/git.ts";
import type { Context } from "../lib/core/hook.ts";
import { type Outcome, unchecked } from "../lib/core/outcome.ts";
import { treeOf } from "../lib/project/project.ts";
import { memoized } from "../lib/system/memoized.ts";
import { shown } from "../lib/system/paths.ts";
import { capped } from "../lib/system/text.ts";
import { realPath } from "../lib/system/files.ts";
import type { ResolvedTool } from "../lib/tools/tool.ts";
import { isEmpty, isFlawless, only, type Toolset, toolsetOf } from "../lib/tools/toolset.ts";

/** The tools that each hook answers for. eslint is too slow for every edit, and is left to the gates. */
const SERVES = {
  "ruff-fix-report": (tool: string) => tool === "ruff",
  "ruff-check": (tool: string) => tool === "ruff",
  format: (tool: string) => tool !== "ruff" && tool !== "eslint",
};
type EditHook = keyof typeof SERVES;

/** One hook's part of the pipeline's result. */
export interface Share {
  readonly review?: Review;
  readonly tools?: Toolset;
  /** What could not be checked, and what was rewritten. */
  readonly outcomes: Outcome[];
}

/** The real path of the edited file, if it is in the project and the hook's config selects it. */
export function editedFile(
  context: Context,
  hook: EditHook | "related-tests",
): string | undefined {
  const { event } = context;
  if (event.kind !== "after-edit") return undefined;
  const path = realPath(event.edits[0].path);
  const selection = { ...sectionOf(context.configs, hook), root: globRoot(path, context) };
  return treeOf(context.project, path) && isSelected(path, selection) ? path : undefined;
}

/** Runs the pipeline, once per process, and returns a hook's share. */
export async function shareOf(context: Context, hook: EditHook): Promise<Share> {
  return (await pipeline(context)).get(hook) ?? { outcomes: [] };
}

/** The outcomes of a hook that fixes: what is left goes back to Claude as an error. */
export async function fixAndReport(context: Context, hook: EditHook): Promise<Outcome[]> {
  const { review, outcomes } = await shareOf(context, hook);
  if (!review?.findings.length) return outcomes;
  const { change, findings } = review;
  const lines = capped(findings.map((finding) => findingLine(finding, { change, cwd: context.cwd })));
  const subject = shown(change.path, context.project.root);
  return [...outcomes, { kind: "block", text: lines.join("\n"), rule: codesOf(findings), subject }];
}

const pipeline = memoized(async (context: Context): Promise<Map<EditHook, Share>> => {
  const hooks = context.active.filter((name): name is EditHook => name in SERVES);
  const selected = hooks.map((hook) => editedFile(context, hook));
  const path = selected.find(Boolean);
  const shares = new Map<EditHook, Share>();
  if (!path) return shares;

  const all = await toolsetOf(path, context);
  const ownerOf = ({ tool }: ResolvedTool) =>
    hooks.find((hook, index) => selected[index] && SERVES[hook](tool.name));
  const toolsOf = (...owners: EditHook[]) => only(all, (use) => owners.includes(ownerOf(use)!));
  const owners = hooks.filter((hook) => !isEmpty(toolsOf(hook)));
  const writers = owners.filter((hook) => hook !== "ruff-check" && !isBroken(context.configs, hook));
  if (owners.length === 0) return shares;

  // Git is asked only when there may be something to write or to say.
  const root = treeOf(context.project, path)!;
  const ignored = memoized((path: string) => isIgnored(root, path));
  const notChecked = (error: unknown) => unchecked(shown(path, context.cwd), error);
  try {
    const saved = readSource(path);
    if (await isFlawless({ path, text: textFrom(saved, path) }, toolsOf(...owners))) return shares;

    const [{ mendFile }, { review }] = await Promise.all([
      import("../lib/edits/write_back.ts"),
      import("../lib/edits/review.ts"),
    ]);
    const edit = { ...(context as Context<"after-edit">).event.edits[0], path, root, saved };
    const mayWrite = async () => !await ignored(path);
    const { change, written } = await mendFile(edit, { tools: toolsOf(...writers), mayWrite });
    for (const hook of owners) {
      const tools = toolsOf(hook);
      const found = await review(change, { ...tools, drift: hook === "ruff-check" ? "lines" : "whole" });
      const outcomes = found.unavailable.map(({ error }) => notChecked(error));
      if (written && hook === writers[0]) {
        const { tool } = tools.formatter ?? tools.linters[0];
        outcomes.push({ kind: "fixed", rule: tool.name, subject: shown(path, root) });
      }
      // A syntax error is always reported. An unused import is not: its use usually comes with the next edit.
      const findings = found.findings.concat(found.oldSyntax ?? [])
        .filter(({ kind }) => edit.created || kind !== "import");
      if (outcomes.length > 0 || findings.length > 0 || found.drift) {
        shares.set(hook, { review: { ...found, findings }, tools, outcomes });
      }
    }
  } catch (error) {
    shares.set(owners[0], { outcomes: [notChecked(error)] });
  }
  return shares.size > 0 && await ignored(path) ? new Map() : shares;
});

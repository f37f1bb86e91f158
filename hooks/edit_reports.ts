// What the edit hooks say about the files of one call.
import type { Outcome } from "../lib/core/outcome.ts";
import { isFixableNow } from "../lib/edits/fix.ts";
import { codesOf, driftLine, findingLine, toolCommand } from "../lib/edits/report.ts";
import type { Review } from "../lib/edits/review.ts";
import { listed, shown } from "../lib/system/paths.ts";
import { capped } from "../lib/system/text.ts";
import { lint } from "../lib/tools/runner.ts";
import type { ResolvedTool } from "../lib/tools/tool.ts";
import type { Toolset } from "../lib/tools/toolset.ts";
import type { EditContext, EditHook } from "./after_edit.ts";

/** One hook's part of the result for one file. */
export interface HookReport {
  readonly hook: EditHook;
  readonly path: string;
  readonly tools: Toolset;
  readonly review?: Review;
  readonly unchecked: readonly Outcome[];
  /** The name of the tool, if the file was rewritten. */
  readonly rewrittenBy?: string;
}

const MAX_FILES_NAMED = 10;

/** The outcomes for one hook's reports. */
export async function outcomesOf(reports: readonly HookReport[], context: EditContext): Promise<Outcome[]> {
  const found = reports[0].hook === "ruff-check"
    ? await advice(reports, context)
    : remaining(reports, context);
  return [...reports.flatMap(({ unchecked }) => unchecked), ...rewrites(reports, context), ...found];
}

/** After its own edit tools the agent tells Claude that a file has changed. After a shell command it does not. */
function rewrites(reports: readonly HookReport[], { event, project, cwd }: EditContext): Outcome[] {
  const rewritten = reports.filter(({ rewrittenBy }) => rewrittenBy);
  const logged = rewritten.map(({ path, rewrittenBy }): Outcome => (
    { kind: "fixed", rule: rewrittenBy!, subject: shown(path, project.root) }
  ));
  if (event.kind !== "after-shell" || rewritten.length === 0) return logged;
  const files = listed(rewritten.map(({ path }) => path), cwd, MAX_FILES_NAMED);
  const tools = [...new Set(rewritten.map(({ rewrittenBy }) => rewrittenBy))].join(" and ");
  return [...logged, { kind: "advise", text: `Tenter rewrote ${files} with ${tools} after this command.` }];
}

/** What is left after fixing goes back to Claude as an error, unless all of it is only advice. */
function remaining(reports: readonly HookReport[], { project, cwd }: EditContext): Outcome[] {
  const reviews = reports.flatMap(({ review }) => review ?? []).filter(({ findings }) => findings.length > 0);
  if (reviews.length === 0) return [];
  const entries = reviews.flatMap(({ change, findings }) =>
    findings.map((finding) => ({ finding, line: findingLine(finding, { change, cwd }) }))
  );
  const errors = entries.filter(({ finding }) => finding.blocks !== "nothing").map(({ line }) => line);
  const warnings = entries.filter(({ finding }) => finding.blocks === "nothing").map(({ line }) =>
    `${line} (warning)`
  );
  return [{
    kind: errors.length > 0 ? "block" : "advise",
    text: capped([...errors, ...warnings]).join("\n"),
    rule: codesOf(entries.map(({ finding }) => finding)),
    subject: listed(reviews.map(({ change }) => change.path), project.root),
  }];
}

/** ruff-check never writes, so it names the drift and the findings with the commands that would fix them. */
async function advice(reports: readonly HookReport[], { project, cwd }: EditContext): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { review, tools, path } of reports) {
    if (!review || (review.findings.length === 0 && !review.drift)) continue;
    const { change, findings } = review;
    const lines = [
      driftLine(review, cwd),
      ...capped(findings.map((finding) => findingLine(finding, { change, cwd }))),
      await fixAdvice(review, { ruff: tools.linters[0], cwd }),
    ];
    const text = lines.filter(Boolean).join("\n");
    outcomes.push({
      kind: "advise",
      text,
      rule: codesOf(findings) || "format",
      subject: shown(path, project.root),
    });
  }
  return outcomes;
}

/** A bare `--fix` would also rewrite old code and remove an import whose use is still to come. */
async function fixAdvice(
  { change, findings }: Review,
  { ruff, cwd }: { ruff: ResolvedTool; cwd: string },
): Promise<string> {
  const fixable = findings.filter((finding) => isFixableNow(finding, { mayRemove: true }));
  if (fixable.length === 0) return "";
  const all = await lint(ruff, { path: change.path, text: change.after });
  const hasOthers = all.some((finding) => finding.fix && !fixable.includes(finding));
  const limit = hasOthers ? ["--fixable", [...new Set(fixable.map(({ code }) => code))].join(",")] : [];
  const command = toolCommand(ruff, { args: ["check", "--fix", ...limit], path: change.path, cwd });
  return `To fix ${fixable.length} of these, run: ${command}`;
}

import { codesOf, driftLine, findingLine, toolCommand } from "../lib/edits/report.ts";
import type { Review } from "../lib/edits/review.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { shown } from "../lib/system/paths.ts";
import { capped } from "../lib/system/text.ts";
import { lint } from "../lib/tools/requests.ts";
import type { ResolvedTool } from "../lib/tools/tool.ts";
import { shareOf } from "./after_edit.ts";

/** Tells Claude of the findings and the drift that an edit introduced, and never writes. */
export default async function ruffCheck(context: Context): Promise<Outcome[]> {
  const { review, tools, outcomes } = await shareOf(context, "ruff-check");
  if (!review || (review.findings.length === 0 && !review.drift)) return outcomes;
  const { change, findings } = review;
  const { cwd } = context;
  const lines = [
    driftLine(review, cwd),
    ...capped(findings.map((finding) => findingLine(finding, { change, cwd }))),
    await fixAdvice(review, { ruff: tools!.linters[0], cwd }),
  ];
  const text = lines.filter(Boolean).join("\n");
  const subject = shown(change.path, context.project.root);
  return [...outcomes, { kind: "advise", text, rule: codesOf(findings) || "format", subject }];
}

/** A bare `--fix` would also rewrite old code and remove an import whose use is still to come. */
async function fixAdvice(
  { change, findings }: Review,
  { ruff, cwd }: { ruff: ResolvedTool; cwd: string },
): Promise<string> {
  const fixable = findings.filter(({ fix, kind, removable }) => fix && (kind !== "import" || removable));
  if (fixable.length === 0) return "";
  const all = await lint(ruff, { path: change.path, text: change.after });
  const others = all.some((finding) => finding.fix && !fixable.includes(finding));
  const limit = others ? ["--fixable", [...new Set(fixable.map(({ code }) => code))].join(",")] : [];
  const command = toolCommand(ruff, { args: ["check", "--fix", ...limit], path: change.path, cwd });
  return `To fix ${fixable.length} of these, run: ${command}`;
}

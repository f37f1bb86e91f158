// Words for what a review found.
import { findUp } from "../system/files.ts";
import { parentOf, shown } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { capped, commandLine, oneLine } from "../system/text.ts";
import { lineLabel } from "../tools/notebook.ts";
import type { Finding, ResolvedTool } from "../tools/tool.ts";
import type { Change } from "./change.ts";
import type { Patch } from "./diff.ts";
import type { Review } from "./review.ts";

/** One finding: ``app.py:5:12: F821 Undefined name `totl` ``. */
export function findingLine(finding: Finding, { change, cwd }: { change: Change; cwd: string }): string {
  const line = lineLabel({ path: change.path, text: change.after }, finding.line);
  const place = `${shown(change.path, cwd)}:${line}:${finding.column}`;
  return `${place}: ${finding.code} ${oneLine(finding.message, 200)}`;
}

/** A command that runs a tool on a file from `cwd`. */
export function toolCommand(
  use: ResolvedTool,
  { args, path, cwd }: { args: readonly string[]; path: string; cwd: string },
): string {
  const { name } = use.tool;
  // A Node tool's program is its package, and the package's link is what a shell can run.
  const linked = () =>
    findUp(parentOf(path), (folder) => which(name, [`${folder}/node_modules/.bin`])) ?? which(name);
  const program = use.program!.includes("/node_modules/") ? linked() ?? name : use.program!;
  const file = shown(path, cwd).replace(/^-/, "./-");
  return commandLine([program === which(name) ? name : shown(program, cwd), ...args, file]);
}

/** The lines whose formatting drifted, and the command that puts them right. */
export function driftLine({ change, drift }: Review, cwd: string): string | undefined {
  if (!drift) return undefined;
  const { use, whole, patches } = drift;
  const { path } = change;
  const label = (line: number) => lineLabel({ path, text: change.after }, line);
  const spans = patches.map(({ from, to }) =>
    to > from + 1 ? `${label(from + 1)}-${label(to)}` : label(from + 1)
  );
  const noun = spans.length > 1 || spans[0].includes("-") ? "lines" : "line";
  const where = `${noun} ${capped(spans, 10).join(", ")}`;
  const text = `${shown(path, cwd)}: formatting differs from ${use.tool.name}'s at ${where}`;

  const args = use.tool.formatCommand;
  if (!args || (!whole && (!use.tool.formatLines || path.endsWith(".ipynb")))) return text;
  // From the bottom up, so that one range does not move the next.
  const rangeOf = ({ from, to }: Patch) => ["--range", `${from + 1}-${Math.max(to, from + 1) + 1}`];
  const ranges = patches.slice(0, 3).reverse().map(rangeOf);
  const commands = (whole ? [[]] : ranges).map((range) =>
    toolCommand(use, { args: [...args, ...range], path, cwd })
  );
  return `${text}. Run: ${commands.join(" && ")}`;
}

/** What the log keeps of findings: their codes, and nothing from the file. */
export function codesOf(findings: readonly Finding[]): string {
  const codes = new Set(findings.map(({ kind, code }) => (kind === "syntax" ? kind : code)));
  return [...codes].slice(0, 5).join(",");
}

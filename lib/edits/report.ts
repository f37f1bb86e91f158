// Words for what a review found.
import { parentOf, shown } from "../system/paths.ts";
import { which } from "../system/programs.ts";
import { capped, commandLine, oneLine } from "../system/text.ts";
import { flagArgs } from "../tools/drivers/invocation.ts";
import { projectProgram } from "../tools/locate.ts";
import { lineLabel } from "../tools/notebook.ts";
import type { Finding, ResolvedTool } from "../tools/tool.ts";
import type { Change } from "./change.ts";
import type { Patch } from "./diff.ts";
import { formatsRanges } from "./drift.ts";
import type { Review } from "./review.ts";

/** One finding: ``app.py:5:12: F821 Undefined name `totl` ``. */
export function findingLine(finding: Finding, { change, cwd }: { change: Change; cwd: string }): string {
  const line = lineLabel({ path: change.path, text: change.after }, finding.line);
  const place = `${shown(change.path, cwd)}:${line}:${finding.column}`;
  return `${place}: ${finding.code} ${oneLine(finding.message, 200)}`;
}

/** A command that runs a tool on a file from `cwd`, with the project's settings. */
export function toolCommand(
  tool: ResolvedTool,
  { args, path, cwd }: { args: readonly string[]; path: string; cwd: string },
): string {
  const { name, ecosystem } = tool.row;
  // A Node tool's program is its package, and the package's link is what a shell can run.
  const program = (ecosystem === "node" ? projectProgram(name, parentOf(path)) : tool.program) ?? name;
  // Paths in the project's own flags count from the tool's folder.
  const from = tool.flags.some(({ value = "" }) => /[./]/.test(value)) ? tool.folder : cwd;
  // The Python version that Tenter works out for ruff would only be noise in a command for Claude.
  const flags = flagArgs(tool.flags.filter(({ name }) => tool.configured || name !== "target-version"));
  const file = shown(path, from).replace(/^-/, "./-");
  const line = commandLine([
    program === which(name) ? name : shown(program, from),
    ...args,
    ...flags,
    file,
  ]);
  return from === cwd ? line : `(${commandLine(["cd", shown(from, cwd)])} && ${line})`;
}

/** The lines whose formatting drifted, and the command that puts them right. */
export function driftLine({ change, drift }: Review, cwd: string): string | undefined {
  if (!drift) return undefined;
  const { tool, whole, patches } = drift;
  const { path } = change;
  const label = (line: number) => lineLabel({ path, text: change.after }, line);
  const spans = patches.map(({ from, to }) =>
    to > from + 1 ? `${label(from + 1)}-${label(to)}` : label(from + 1)
  );
  const noun = spans.length > 1 || spans[0].includes("-") ? "lines" : "line";
  const where = `${noun} ${capped(spans, 10).join(", ")}`;
  const text = `${shown(path, cwd)}: formatting differs from ${tool.row.name}'s at ${where}`;

  const args = tool.row.format?.adviceArgs;
  if (!args || (!whole && !formatsRanges(tool, path))) return text;
  // From the bottom up, so that one range does not move the next.
  const rangeOf = ({ from, to }: Patch) => ["--range", `${from + 1}-${Math.max(to, from + 1) + 1}`];
  const ranges = whole ? [[]] : patches.slice(0, 3).reverse().map(rangeOf);
  const commands = ranges.map((range) => toolCommand(tool, { args: [...args, ...range], path, cwd }));
  return `${text}. Run: ${commands.join(" && ")}`;
}

/** What the log keeps of findings: their codes, and nothing from the file. */
export function codesOf(findings: readonly Finding[]): string {
  const codes = new Set(findings.map(({ kind, code }) => (kind === "syntax" ? kind : code)));
  return [...codes].slice(0, 5).join(",");
}

import { isMarkedGenerated } from "../tools/generated.ts";
import { format, isFormatted, lint } from "../tools/runner.ts";
import type { Finding, ResolvedTool } from "../tools/tool.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { Change } from "./change.ts";
import { type Drift, driftOf, type DriftPatches } from "./drift.ts";
import { introduced } from "./introduced.ts";

/** What a change did to one file. */
export interface Review {
  readonly change: Change;
  readonly findings: readonly Finding[];
  /** A syntax error that the file already had. */
  readonly oldSyntax?: Finding;
  readonly drift?: DriftPatches & { readonly tool: ResolvedTool };
  /** The tools that could not do their part. The file is then not known to be clean. */
  readonly unavailable: readonly { readonly tool: ResolvedTool; readonly error: unknown }[];
}

const isSyntax = ({ kind }: Finding) => kind === "syntax";
const isParser = ({ row }: ResolvedTool) => row.driver === "parser";

/** A linter's findings that are new against every earlier version. */
export async function newFindings({ path, befores, after }: Change, tool: ResolvedTool): Promise<Finding[]> {
  const lintEarlier = () =>
    Promise.all(befores.map(async (text) => ({ text, findings: await lint(tool, { path, text }) })));
  // Slow tools get both versions in one run.
  const [findings] = await Promise.all([
    lint(tool, { path, text: after }),
    tool.row.slowToStart && lintEarlier(),
  ]);
  if (findings.length === 0) return [];
  const earlier = await lintEarlier();
  if (isParser(tool)) {
    // A file that never parsed may be broken on purpose, as test data is.
    if (earlier.length === 0) return findings.map((finding) => ({ ...finding, blocks: "nothing" }));
    return earlier.some((before) => before.findings.length > 0) ? [] : findings;
  }
  const fresh = earlier.map((before) => new Set(introduced(before, { text: after, findings })));
  return findings.filter((finding) => fresh.every((set) => set.has(finding)));
}

/** Compares a file before and after with its tools. It never writes. */
export async function review(
  change: Change,
  { linters, formatter, drift }: Toolset & { drift: Drift },
): Promise<Review> {
  const unavailable: { tool: ResolvedTool; error: unknown }[] = [];
  if (isMarkedGenerated(change.after)) return { change, findings: [], unavailable };
  async function noteFailure<T>(tool: ResolvedTool, work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      unavailable.push({ tool, error });
    }
  }
  const [drifted, ...linted] = await Promise.all([
    formatter && noteFailure(formatter, driftOf(change, { tool: formatter, drift })),
    ...linters.map((tool) => noteFailure(tool, newFindings(change, tool))),
  ]);

  const source = { path: change.path, text: change.after };
  const working = linters.filter((tool, index) => linted[index] && !isParser(tool));
  const syntax = (await Promise.all(working.map((tool) => lint(tool, source)))).flat().find(isSyntax);
  const asksFormatter = !syntax && drifted && formatter?.configured;
  const unparsed = asksFormatter && await noteFailure(formatter, newSyntaxError(change, formatter));
  const findings = withOneSyntaxReport([...unparsed || [], ...linted.flatMap((list) => list ?? [])]);
  return {
    change,
    findings: findings.sort((a, b) => a.line - b.line || a.column - b.column),
    oldSyntax: findings.some(isSyntax) ? undefined : syntax,
    drift: drifted?.patches.length ? { tool: formatter!, ...drifted } : undefined,
    unavailable,
  };
}

/** Where no linter tells that a change broke a file, its formatter does. */
async function newSyntaxError({ path, befores, after }: Change, tool: ResolvedTool): Promise<Finding[]> {
  if (await isFormatted(tool, { path, text: after })) return [];
  const result = await format(tool, { path, text: after });
  if (typeof result === "string") return [];
  const earlier = await Promise.all(befores.map((text) => format(tool, { path, text })));
  if (earlier.some((text) => typeof text !== "string")) return [];
  const { syntax: message, line = 1, column = 1 } = result;
  return [{
    tool: tool.row.name,
    line,
    column,
    endLine: line,
    code: "syntax",
    message,
    kind: "syntax",
    blocks: "commit",
  }];
}

/** Every tool stumbles over the same mistake, and one account of it is enough. */
function withOneSyntaxReport(findings: readonly Finding[]): Finding[] {
  const first = findings.find(isSyntax);
  return findings.filter((finding) => !isSyntax(finding) || finding.tool === first?.tool);
}

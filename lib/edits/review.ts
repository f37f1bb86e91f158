import { format, lint } from "../tools/requests.ts";
import type { Finding, ResolvedTool } from "../tools/tool.ts";
import type { Toolset } from "../tools/toolset.ts";
import type { Change } from "./change.ts";
import type { Patch } from "./diff.ts";
import { type Drift, driftOf } from "./drift.ts";
import { introduced } from "./introduced.ts";

/** What a change did to one file. */
export interface Review {
  readonly change: Change;
  readonly findings: readonly Finding[];
  /** A syntax error that the file already had. */
  readonly oldSyntax?: Finding;
  readonly drift?: {
    readonly use: ResolvedTool;
    readonly whole: boolean;
    readonly patches: readonly Patch[];
  };
  /** The tools that could not do their part. The file is then not known to be clean. */
  readonly unavailable: readonly { readonly use: ResolvedTool; readonly error: unknown }[];
}

/** A linter's findings that are new against every earlier version. */
export async function newFindings({ path, befores, after }: Change, use: ResolvedTool): Promise<Finding[]> {
  const lintBefores = () =>
    befores.map(async (text) => ({ text, findings: await lint(use, { path, text }) }));
  if (use.tool.slowToStart) befores.forEach((text) => lint(use, { path, text }));
  const findings = await lint(use, { path, text: after });
  if (findings.length === 0) return [];
  const fresh = (await Promise.all(lintBefores())).map((before) =>
    new Set(introduced(before, { text: after, findings }))
  );
  return findings.filter((finding) => fresh.every((set) => set.has(finding)));
}

/** Compares a file before and after with its tools. It never writes. */
export async function review(
  change: Change,
  { linters, formatter, drift }: Toolset & { drift: Drift },
): Promise<Review> {
  const source = { path: change.path, text: change.after };
  const unavailable: { use: ResolvedTool; error: unknown }[] = [];
  const orNothing = <T>(use: ResolvedTool, work: Promise<T>) =>
    work.catch((error) => void unavailable.push({ use, error }));
  const [patches, ...linted] = await Promise.all([
    formatter && orNothing(formatter, driftOf(change, { use: formatter, drift })),
    ...linters.map((use) => orNothing(use, newFindings(change, use))),
  ]);

  const findings = linted.flatMap((list) => list ?? []);
  const all = await Promise.all(linters.map((use) => lint(use, source).catch(() => [])));
  const syntax = all.flat().find(({ kind }) => kind === "syntax");
  if (formatter && linters.length === 0 && unavailable.length === 0) {
    findings.push(...await orNothing(formatter, newSyntaxError(change, formatter)) ?? []);
  }
  return {
    change,
    findings: findings.sort((a, b) => a.line - b.line || a.column - b.column),
    oldSyntax: findings.some(({ kind }) => kind === "syntax") ? undefined : syntax,
    drift: patches?.patches.length ? { use: formatter!, ...patches } : undefined,
    unavailable,
  };
}

/** Where no linter serves a file, its formatter is what tells that a change broke it. */
async function newSyntaxError({ path, befores, after }: Change, use: ResolvedTool): Promise<Finding[]> {
  const result = await format(use, { path, text: after });
  if (typeof result === "string") return [];
  const earlier = await Promise.all(befores.map((text) => format(use, { path, text })));
  if (earlier.some((text) => typeof text !== "string")) return [];
  const { syntax: message, line = 1, column = 1 } = result;
  return [{
    tool: use.tool.name,
    line,
    column,
    endLine: line,
    code: "syntax",
    message,
    kind: "syntax",
    blocks: "commit",
  }];
}

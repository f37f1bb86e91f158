// What can be told from each file alone: conflict markers, lint findings and format drift. It never writes.
import type { Change } from "../edits/change.ts";
import { identityOf } from "../edits/introduced.ts";
import { driftLine, findingLine } from "../edits/report.ts";
import { review } from "../edits/review.ts";
import { below, shown } from "../system/paths.ts";
import { Unavailable } from "../system/unavailable.ts";
import { without } from "../system/without.ts";
import type { Finding } from "../tools/tool.ts";
import { isEmpty, only, type Toolset, toolsetOf, toolsIn } from "../tools/toolset.ts";
import type { FileChange, Portion } from "./changes.ts";
import { conflictLine } from "./conflicts.ts";
import type { Problem } from "./problem.ts";
import type { GateSettings } from "./settings.ts";

/** Where tests keep files that are meant not to parse. */
const TEST_DATA = /\/(testdata|(__)?fixtures?(__)?|tests?\/(.*\/)?(data|invalid))\//;

export interface FileResult {
  readonly path: string;
  readonly problems: readonly Problem[];
  /** Why a tool that serves the file gave no answer. */
  readonly errors: readonly unknown[];
  /** Whether any linter or formatter gave an answer for the file. */
  readonly isChecked: boolean;
  /** The repository supplies a tool for it, and is not trusted. */
  readonly isWithheld?: boolean;
}

/** The tools with which a gate checks a file. A ruff that the project neither names nor has is not missed. */
export async function gateTools(
  path: string,
  { context, root, trusted, selects }: GateSettings,
): Promise<Toolset> {
  if (!selects(path)) return { linters: [] };
  const tools = await toolsetOf(path, { ...context, trusted });
  const mayBeBroken = TEST_DATA.test(`/${below(root, path)}`);
  return only(
    tools,
    ({ row, configured, program }) =>
      row.driver === "parser" ? !mayBeBroken : configured || program !== undefined,
  );
}

/** Checks the files of one portion. One that cannot be checked costs only its own result. */
export async function checkFiles(
  { changes, unreadable }: Portion,
  { settings, isMerging }: { settings: GateSettings; isMerging: boolean },
): Promise<FileResult[]> {
  const files = [...changes, ...unreadable].filter(({ deleted }) => !deleted);
  // All toolsets are known before the first review starts, so that each tool gets its files in one run.
  const toolsets = await Promise.allSettled(files.map(({ path }) => gateTools(path, settings)));
  return await Promise.all(files.map(async (file, index): Promise<FileResult> => {
    const { path } = file;
    const line = "after" in file ? conflictLine(file, { isMerging }) : undefined;
    if (line) {
      const text = `${shown(path, settings.context.cwd)}:${line}: conflict marker`;
      return {
        path,
        problems: [{ rule: "conflict", path, line, text, identity: path }],
        errors: [],
        isChecked: true,
      };
    }
    try {
      const tools = toolsets[index];
      if (tools.status === "rejected") throw tools.reason;
      const isWithheld = Boolean(tools.value.withheld?.length);
      if (isEmpty(tools.value)) return { path, problems: [], errors: [], isChecked: false, isWithheld };
      if ("error" in file) throw file.error;
      return { ...await lintFile(file, { tools: tools.value, settings }), isWithheld };
    } catch (error) {
      return { path, problems: [], errors: [error], isChecked: false };
    }
  }));
}

async function lintFile(
  change: FileChange,
  { tools, settings }: { tools: Toolset; settings: GateSettings },
): Promise<FileResult> {
  const { path } = change;
  const { cwd } = settings.context;
  const reviewOf = (each: Change) => review(each, { ...tools, drift: "whole" });
  const found = await reviewOf(change);
  const hasProblems = found.findings.length > 0 || found.drift !== undefined;
  const persons = hasProblems ? await Promise.all(change.personsEdits.map(reviewOf)) : [];

  const findings = without(found.findings, persons.flatMap(({ findings }) => findings), identityOf);
  const problems = findings.filter((finding) => counts(finding, settings)).map((finding): Problem => ({
    rule: finding.kind === "syntax" ? "syntax" : "lint",
    path,
    line: finding.line,
    text: findingLine(finding, { change, cwd }),
    identity: `${path} ${identityOf(finding)}`,
  }));
  if (found.drift && !persons.some(({ drift }) => drift)) {
    problems.push({ rule: "format", path, text: driftLine(found, cwd)!, identity: `${path} format` });
  }
  const errors = found.unavailable.map(({ error }) => error);
  if (found.oldSyntax) errors.push(new Unavailable("It has a syntax error that was there before"));
  return { path, problems, errors, isChecked: found.unavailable.length < toolsIn(tools).length };
}

/** What the project's own commands accept refuses no commit. */
function counts({ blocks }: Finding, { gate }: GateSettings): boolean {
  return blocks === "commit" || (blocks === "turn" && gate === "stop-gate");
}

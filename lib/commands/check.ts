import { hasUnusableSetting } from "../config/config.ts";
import { checkAsCommit, type CommitReport } from "../gates/commit_checks.ts";
import type { GateContext } from "../gates/comparison.ts";
import { gapsOf } from "../gates/notes.ts";
import { isFatal } from "../gates/problem.ts";
import { settingsOf } from "../gates/settings.ts";
import { compareWorkingTree } from "../gates/working_tree.ts";
import { repositoryOf } from "../git/repository.ts";
import { maskerFor } from "../secrets/masker.ts";
import { stateOf } from "../store/state.ts";
import { resultLine } from "../suites/words.ts";
import { absolute, listed, shown } from "../system/paths.ts";
import { print } from "../system/stdio.ts";
import { counted, plain } from "../system/text.ts";
import { reasonOf } from "../system/unavailable.ts";
import { type CliCommand, configuredProject, type Request } from "./command.ts";

export const CHECK: CliCommand = {
  name: "check",
  summary: "Run the gates' checks on what has changed since HEAD",
  flags: {
    "since REF": "Check all that has changed since the merge base with REF",
    staged: "Check only what is staged",
    "allow-tests": "Let the detected test suites run, this once",
    json: "Print the result as JSON",
  },
  errorCode: 2,
  run: check,
};

const EXIT_CODES = { "no change": 0, clean: 0, problems: 1, unchecked: 2 } as const;

/** The result, as `--json` prints it. Paths count from the repository's root. */
interface CheckResult {
  readonly result: keyof typeof EXIT_CODES;
  readonly files: number;
  readonly problems: readonly { rule: string; path?: string; line?: number; message: string }[];
  readonly unchecked: readonly string[];
  /** What ran, what failed before the change too, and what no tool serves. */
  readonly notes: readonly string[];
}

/** The variables that git sets for a hook. A test that inherited them would work on the person's repository. */
const HOOK_VARIABLE = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|SSH|SSL_|ASKPASS|CEILING_)/;

async function check(request: Request): Promise<number> {
  const index = takeHookVariables();
  const { project, configs } = await configuredProject();
  const context = { cwd: project.start, project, configs, state: stateOf(undefined), active: [] };
  const result = await resultOf(request, { context, index }).catch((error): CheckResult => (
    { result: "unchecked", files: 0, problems: [], unchecked: [reasonOf(error)], notes: [] }
  ));
  const { mask } = maskerFor(context);
  const masked = (_: string, value: unknown) => (typeof value === "string" ? mask(value) : value);
  print(request.has("json") ? JSON.stringify(result, masked, 2) : mask(plain(linesOf(result).join("\n"))));
  return EXIT_CODES[result.result];
}

/** Removes a git hook's variables from the environment, and returns the index that git is about to commit. */
function takeHookVariables(): string | undefined {
  const { GIT_INDEX_FILE, GIT_DIR, GIT_PREFIX, ...others } = Deno.env.toObject();
  if ((GIT_INDEX_FILE ?? GIT_DIR ?? GIT_PREFIX) === undefined) return undefined;
  for (const name of ["GIT_INDEX_FILE", "GIT_DIR", "GIT_PREFIX", ...Object.keys(others)]) {
    if (HOOK_VARIABLE.test(name)) Deno.env.delete(name);
  }
  return GIT_INDEX_FILE;
}

async function resultOf(
  { has, values }: Request,
  { context, index }: { context: GateContext; index?: string },
): Promise<CheckResult> {
  const repository = repositoryOf(context.cwd);
  if (!repository) {
    throw new Error("This folder is not in a git repository, so there is nothing to compare with");
  }
  const { root } = repository;
  const comparison = await compareWorkingTree(repository, {
    context,
    since: values("since").at(-1),
    staged: has("staged"),
    index: index && absolute(root, index),
  });
  const report = await checkAsCommit(comparison, {
    settings: { ...settingsOf("commit-gate", { context, root }), trusted: true },
    consent: has("allow-tests") ? "given" : undefined,
    onRun: (label) => Deno.stderr.isTerminal() && print(`Running ${label}`, Deno.stderr),
    skipsRuns: (problems) => problems.some(isFatal),
  });

  const problems = report.problems.map(({ rule, path, line, text }) => (
    { rule, path: path && shown(path, root), line, message: text }
  ));
  const unchecked = uncheckedIn(report, context);
  const isUnchanged = report.paths.length === 0;
  const withoutProblems = unchecked.length > 0 ? "unchecked" : isUnchanged ? "no change" : "clean";
  const result = problems.length > 0 ? "problems" : withoutProblems;
  return { result, files: report.paths.length, problems, unchecked, notes: notesOf(report, context) };
}

function uncheckedIn(report: CommitReport, { configs }: GateContext): string[] {
  const waiting = report.suites.filter(({ kind }) => kind === "not allowed");
  return [
    ...gapsOf(report).map(({ subject, error }) => `${subject.replace(/^with /, "")}: ${reasonOf(error)}`),
    ...report.unmet,
    ...waiting.map(({ label }) =>
      `${label}: These tests need consent. Pass --allow-tests, or run tenter tests allow`
    ),
    ...hasUnusableSetting(configs, "commit-gate") ? ["Tenter's config has a mistake"] : [],
  ];
}

function notesOf({ types, suites, doubts, unserved }: CommitReport, { cwd }: GateContext): string[] {
  return [
    ...types.flatMap(({ summary }) => summary ?? []),
    ...suites.flatMap((result) => resultLine(result) ?? []),
    ...doubts.map(({ text }) => text),
    ...unserved.length > 0 ? [`Not checked by any linter or type checker: ${listed(unserved, cwd)}`] : [],
  ];
}

function linesOf({ result, files, problems, unchecked, notes }: CheckResult): string[] {
  const changed = counted(files, "changed file");
  const verdicts = {
    "no change": "There is no change to check.",
    clean: `Nothing new is wrong in ${changed}.`,
    problems: `${counted(problems.length, "new problem")} in ${changed}.`,
    unchecked: "Not everything could be checked.",
  };
  return [
    ...problems.map(({ message }) => message),
    ...notes,
    ...unchecked.map((text) => `Could not check: ${text}`),
    verdicts[result],
  ];
}

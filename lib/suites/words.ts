// Results of tests as sentences.
import { basename } from "@std/path/posix";
import { below, shown } from "../system/paths.ts";
import { capped, commandLine, counted, oneLine } from "../system/text.ts";
import { reasonOf } from "../system/unavailable.ts";
import type { SuiteResult, TestCounts, TestFailure } from "./result.ts";
import { inProject, type Suite } from "./suite.ts";

const MAX_FAILURES = 8;
const MAX_LINES = 16;

/** A suite's name in a message: "pytest in backend". */
export function labelOf({ root, folder, runner }: Suite): string {
  return folder === root ? runner.name : `${runner.name} in ${shown(folder, root)}`;
}

/** A suite with its command: "pytest in api: .venv/bin/python -m pytest". */
export function describeSuite(suite: Suite): string {
  try {
    const { argv: [program, ...args], before = [], lender } = suite.runner.command(
      suite,
      inProject(suite.root),
    );
    const steps = [
      ...before.map((step) => `${commandLine(step.argv)} at the workspace's root`),
      commandLine(
        [lender ? basename(program) : program, ...args].map((word) => below(suite.folder, word) || word),
      ),
    ];
    return `${labelOf(suite)}: ${steps.join(", then ")}`;
  } catch (error) {
    return `${labelOf(suite)}, which cannot run yet: ${reasonOf(error)}`;
  }
}

/** The new failures of a result, for Claude: each once, with its place. Other results have no lines. */
export function failureLines(result: SuiteResult): string[] {
  if (result.kind !== "failed") return [];
  const { label, failures, noBaseline } = result;
  const alike = Map.groupBy(
    failures,
    ({ key, place, message, silenced }) => (place && !silenced ? `${place}\n${message}` : key),
  );
  const listed = [...alike.values()].slice(0, MAX_FAILURES);
  const linesEach = Math.floor(MAX_LINES / listed.length);
  const unlisted = failures.length - listed.flat().length;
  return [
    `${label} failed:`,
    ...listed.flatMap(([first, ...others]) => [
      ...linesOfFailure(first, linesEach),
      ...others.length > 0 ? [`  The same in ${counted(others.length, "other test")}`] : [],
    ]),
    ...unlisted > 0 ? [`and ${unlisted} more`] : [],
    ...noBaseline ? [`There was no baseline, so an older failure counts too: ${noBaseline}.`] : [],
  ];
}

function linesOfFailure({ name, place, message, silenced }: TestFailure, limit: number): string[] {
  const lines = message.split("\n").filter((line) => line.trim());
  if (silenced) return [`${name || "The run"} failed earlier in this turn, and ${silenced}. That is no fix.`];
  if (!name) return lines;
  const [first = "failed", ...rest] = lines;
  const [, file, line] = /^(.*):(\d+)$/.exec(place ?? "") ?? [];
  const where = file && name.startsWith(file) ? `line ${line}` : place;
  return [
    `${name}${where ? ` (${where})` : ""}: ${first}`,
    ...rest.slice(0, limit - 1).map((line) => `  ${line}`),
  ];
}

/** What ran, for the line at the end of a turn. Undefined where nothing was started or it gave no answer. */
export function resultLine(result: SuiteResult): string | undefined {
  const { label, counts } = result;
  switch (result.kind) {
    case "passed":
      return `${label}: ${counts ? countsPhrase(counts) : "passed"}`;
    case "old failures":
      return `${label}: ${counts ? `${countsPhrase(counts)}, ` : ""}${alreadyFailing(result.oldFailures)}`;
    case "failed":
      return result.oldFailures.length > 0 ? `${label}: ${alreadyFailing(result.oldFailures)}` : undefined;
    case "none ran":
      return `${label}: ${result.reason}`;
  }
}

function countsPhrase({ passed, skipped, expectedToFail, total }: TestCounts): string {
  return [
    total === undefined
      ? `only ${counted(passed, "related test")} ran and passed`
      : `${passed} of ${total} ran and passed`,
    skipped > 0 && `${skipped} skipped`,
    expectedToFail > 0 && `${expectedToFail} expected to fail`,
  ].filter(Boolean).join(", ");
}

/** "2 were already failing (test_a, test_b)". */
export function alreadyFailing(failures: readonly TestFailure[]): string {
  const names = capped(failures.map(({ name }) => oneLine(name, 100)), 3).join(", ");
  return `${failures.length} ${failures.length === 1 ? "was" : "were"} already failing (${names})`;
}

/** Tells the person of the suites that wait for their consent; undefined if none does. */
export function notAllowedLine(results: readonly SuiteResult[]): string | undefined {
  const labels = results.filter(({ kind }) => kind === "not allowed").map(({ label }) => label);
  if (labels.length === 0) return undefined;
  return `Tenter did not run the tests (${
    capped(labels, 3).join(", ")
  }), because you have not allowed them. ` +
    "`tenter tests allow` changes that, and `tenter tests forbid` ends this reminder.";
}

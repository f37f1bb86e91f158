// What the gates say besides problems: what was not checked, what waits for consent, and what failed before.
import { everyTime, type Outcome, unchecked } from "../core/outcome.ts";
import type { SuiteResult } from "../suites/result.ts";
import { alreadyFailing, notAllowedLine } from "../suites/words.ts";
import { shown } from "../system/paths.ts";
import type { Report } from "./checks.ts";
import type { Gap } from "./problem.ts";
import type { GateSettings } from "./settings.ts";

/** Everything that a report could not check. */
export function gapsOf({ gaps, types, suites }: Report): Gap[] {
  return [
    ...gaps,
    ...types.flatMap(({ gap }) => gap ?? []),
    ...suites.flatMap((result) =>
      result.kind === "unchecked" ? { subject: `with ${result.label}`, error: result.error } : []
    ),
  ];
}

/** A problem of the set-up is told once per conversation, unless `repeat` is set. */
export function gapOutcomes(report: Report, { repeat }: { repeat: boolean }): Outcome[] {
  return gapsOf(report).map(({ subject, error, once }) =>
    repeat && !once ? everyTime(unchecked(subject, error)) : unchecked(subject, error)
  );
}

/** Tells the person, once per conversation, what did not run for want of their consent. */
export function consentNotices(report: Report, settings: GateSettings): Outcome[] {
  if (settings.trusted) {
    const text = notAllowedLine(report.suites);
    return text ? [{ kind: "notice", text, once: "tests not allowed" }] : [];
  }
  const { checks = [], test, root, context } = settings;
  const hasCommands = report.paths.length > 0 && (checks.length > 0 || Array.isArray(test));
  const isWaiting = report.suites.some(({ kind }) => kind === "not allowed");
  if (!hasCommands && !isWaiting && !report.withheldTools) return [];
  const text =
    `Tenter ran none of the tests, tools or commands that ${
      shown(root, context.cwd)
    } supplies, because it is ` +
    "not this project. `tenter tests allow` in that folder changes that.";
  return [{ kind: "notice", text, once: text }];
}

/** "pytest: 1 was already failing (test_sum)", for each suite with such tests. */
export function oldFailureLines(suites: readonly SuiteResult[]): string[] {
  return suites.flatMap((result) =>
    "oldFailures" in result && result.oldFailures.length > 0
      ? `${result.label}: ${alreadyFailing(result.oldFailures)}`
      : []
  );
}

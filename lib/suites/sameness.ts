// Whether two runs failed in the same way, although times, addresses and temporary paths differ.

/** What differs between two runs of one failure. */
const UNSTEADY = new RegExp(
  [
    /\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.,]*(Z|[+-][\d:]+)?)?|\b\d\d?:\d\d:\d\d[.\d]*/, // Dates and times
    /\b0x[\da-f]+|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b\d{10,}[.\d]*/, // Addresses, UUIDs, epoch times
    /[/\\](te?mp|var\/folders)[/\\][^\s'")]*/, // Temporary paths
    /(?<=\.[a-z]+)(:\d+){1,2}|\bline \d+|(?<=localhost:|127\.0\.0\.1:)\d+/, // Line numbers and ports
    /\b[\d.]+ ?(ms|s|seconds)\b/, // Durations
    /^ *\+ {2,}(where|and) .*/, // pytest's account of an assertion's parts, with whole objects in it
  ].map(({ source }) => source).join("|"),
  "gim",
);

/** Lines of a script's output that tell of no failure: passed tests, progress, stack frames and quoted source. */
const NO_FAILURE =
  /^([✓✔√]|ok\b|PASS\b|at .*:\d+|\d+ +\||[.sFEx ]+(\[ *\d+%\])?$)|\bPASSED\b|\.\.\. ok$|node_modules/;

/** A failure's message without what differs from run to run. Other numbers stay, since they may be the failure. */
export function steadyMessage(message: string): string {
  return message.replace(UNSTEADY, "#").replace(/\n\s*\n/g, "\n").trim();
}

/** The lines of a whole run's output that may tell of a failure, sorted, with every number masked. */
export function steadyLines(output: string): string[] {
  return output.split("\n").map((line) => line.trim()).filter((line) => !NO_FAILURE.test(line))
    .map((line) =>
      steadyMessage(line.slice(0, 500)).replace(/\d+/g, "#").replace(/[-=_─⎯ ]+/g, " ").replace(
        /(# \w+)s\b/g,
        "$1",
      ).trim()
    )
    .filter(Boolean).sort();
}

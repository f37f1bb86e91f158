// What to show of a run whose tests cannot be told apart.
import { clipped, plain } from "../system/text.ts";

const MAX_LINES = 14;

/** Lines that name a failing test, from pytest, unittest, vitest, jest, node:test, mocha, go and cargo. */
const NAME =
  /^((FAILED|ERROR) \S|(FAIL|ERROR): |FAIL {2}\S|● (?!Console)|not ok |✖ (?!failing)|\d+\) \S|--- FAIL|test .* FAILED$)/;

/** Lines that say why. */
const REASON =
  /^(E {2,}\S|\S+:\d+(:\d+)?: |\S+\(\d+,\d+\): |\w*(Error|Exception)\b|(Expected|Received|expected|actual|error)\b.*:|> *\d+ \||❯ \S+:\d+|--> \S+:\d+|error(\[\w+\])?: |(self\.)?assert)/;

/** The failing tests and their assertion lines, out of a runner's output. Unfamiliar output gives its end. */
export function failuresIn(output: string, code: number): { lines: string[] } {
  const all = plain(output).split("\n").map((line) => clipped(line.trim(), 200)).filter(Boolean);
  const distinct = [...new Set(all)];
  const names = distinct.filter((line) => NAME.test(line));
  const reasons = distinct.filter((line) =>
    REASON.test(line) && !NAME.test(line) && !/^\S+ \w*Warning: /.test(line)
  );
  const shownNames = names.slice(0, Math.max(MAX_LINES / 2, MAX_LINES - reasons.length));
  const kept = new Set([...shownNames, ...reasons].slice(0, MAX_LINES));
  const lines = kept.size > 0 ? distinct.filter((line) => kept.has(line)) : all.slice(-MAX_LINES);
  const hidden = names.length > 0
    ? names.length - shownNames.length
    : Math.max(0, reasons.length - MAX_LINES);
  if (hidden > 0) lines.push(`and ${hidden} more`);
  return { lines: lines.length > 0 ? lines : [`It printed nothing and exited with ${code}`] };
}

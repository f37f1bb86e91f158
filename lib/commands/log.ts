import { ACTIONS, type LogEntry, readLog } from "../store/log.ts";
import { projectAt } from "../project/project.ts";
import { stat } from "../system/files.ts";
import { absolute, portable } from "../system/paths.ts";
import { print } from "../system/stdio.ts";
import { oneLine } from "../system/text.ts";
import type { CliCommand, Request } from "./command.ts";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DEFAULT_LIMIT = 50;

export const LOG: CliCommand = {
  name: "log",
  summary: "Show what was denied, asked, fixed or could not be checked",
  flags: {
    summary: "Count by rule, to see which one is noisy",
    "since AGE": "Such as 30m, 12h, 7d or 2027-01-31",
    "project DIR": "Only this project, by path or name",
    "hook NAME": "Only this hook",
    "rule ID": "Only this rule, or this group of rules",
    "action NAME": "denied, asked, fixed, reported or unchecked",
    "limit N": "The last N entries",
    json: "For scripts",
  },
  run: log,
};

/** Shows what was denied, asked, fixed, reported or not checked. */
function log(request: Request): number {
  const { has, values } = request;
  const [limit = has("json") ? undefined : `${DEFAULT_LIMIT}`] = values("limit");
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) {
    throw new Error(`--limit expects a whole number, not "${limit}"`);
  }
  const entries = readLog().filter(filterOf(request));
  const latest = limit ? entries.slice(-limit) : entries;

  if (has("json")) print(JSON.stringify(has("summary") ? countsOf(entries) : latest, null, 2));
  else if (entries.length === 0) print("Nothing in the log matches.");
  else if (has("summary")) print(table(countsOf(entries).map((row) => Object.values(row).map(String))));
  else {
    if (latest.length < entries.length) {
      print(`The last ${latest.length} of ${entries.length}; --limit shows more.`);
    }
    print(table(latest.map(cellsOf)));
  }
  return 0;
}

function countsOf(
  entries: readonly LogEntry[],
): { count: number; rule: string; hook: string; action: string }[] {
  const byRule = entries.flatMap((entry) => entry.rule.split(",").map((rule) => ({ ...entry, rule })));
  const groups = Map.groupBy(byRule, ({ rule, hook, action }) => `${rule} ${hook} ${action}`);
  return [...groups.values()].sort((a, b) => b.length - a.length)
    .map(({ length: count, 0: { rule, hook, action } }) => ({ count, rule, hook, action }));
}

function filterOf({ values, manifest }: Request): (entry: LogEntry) => boolean {
  const choices: Record<string, readonly string[]> = {
    action: ACTIONS,
    hook: manifest.hooks.map(({ name }) => name),
  };
  for (const [flag, known] of Object.entries(choices)) {
    const wrong = values(flag).find((value) => !known.includes(value));
    if (wrong) throw new Error(`--${flag} expects one of ${known.join(", ")}, not "${wrong}"`);
  }
  const [from = 0] = values("since").map(timeOf);
  const roots = values("project").filter(stat).map((path) =>
    projectAt(absolute(portable(Deno.cwd()), path)).root
  );
  const passes = (flag: string, test: (value: string) => boolean) =>
    values(flag).length === 0 || values(flag).some(test);
  return ({ time, project, hook, action, rule }) =>
    Date.parse(time) >= from &&
    passes("hook", (value) => value === hook) &&
    passes("action", (value) => value === action) &&
    passes("rule", (value) => rule.split(",").some((id) => id === value || id.startsWith(`${value}.`))) &&
    passes("project", (value) => roots.includes(project) || project.endsWith(`/${value}`));
}

function timeOf(since: string): number {
  const [, amount, unit] = /^(\d+)([mhdw])$/.exec(since) ?? [];
  if (unit) return Date.now() - +amount * UNIT_MS[unit];
  // A date alone would be read as UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(since) ? Date.parse(since.replace(/^.{10}$/, "$&T00:00")) : NaN;
  if (!Number.isNaN(time)) return time;
  throw new Error(
    `--since expects an age such as 30m, 12h or 7d, or a date such as 2027-01-31, not "${since}"`,
  );
}

function cellsOf({ time, project, hook, action, rule, subject }: LogEntry): string[] {
  const local = new Date(Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  return [`${local.slice(0, 10)} ${local.slice(11, 19)}`, project, hook, action, rule, subject];
}

function table(rows: readonly string[][]): string {
  const cells = rows.map((row) => row.map((text) => oneLine(text, 300)));
  const widths = cells[0].map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column].length), 0)
  );
  const lines = cells.map((row) =>
    row.map((cell, column) => cell.padEnd(widths[column])).join("  ").trimEnd()
  );
  return lines.join("\n");
}

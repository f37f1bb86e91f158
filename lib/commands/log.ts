import { ACTIONS, type LogEntry, readLog } from "../store/log.ts";
import { projectAt } from "../project/project.ts";
import { stat } from "../system/files.ts";
import { absolute, portable } from "../system/paths.ts";
import { print } from "../system/stdio.ts";
import { oneLine } from "../system/text.ts";
import type { Request } from "./command.ts";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const DEFAULT_LIMIT = 50;

/** Shows what was denied, asked, fixed, reported or not checked. */
export function log(request: Request): number {
  const { has, values } = request;
  const [limit = has("json") ? undefined : `${DEFAULT_LIMIT}`] = values("limit");
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) {
    throw new Error(`--limit expects a whole number, not "${limit}"`);
  }
  const entries = readLog().filter(filterOf(request));

  if (has("summary")) {
    const groups = Map.groupBy(
      entries.flatMap((entry) => entry.rule.split(",").map((rule) => ({ ...entry, rule }))),
      (e) => `${e.rule} ${e.hook} ${e.action}`,
    );
    const rows = [...groups.values()].map(([{ rule, hook, action }, ...rest]) => ({
      count: rest.length + 1,
      rule,
      hook,
      action,
    }));
    return show(rows.sort((a, b) => b.count - a.count), has("json"));
  }
  const latest = limit ? entries.slice(-limit) : entries;
  if (has("json")) return show(latest, true);
  if (latest.length < entries.length) {
    print(`The last ${latest.length} of ${entries.length}; --limit shows more.`);
  }
  return show(
    latest.map(({ time, project, hook, action, rule, subject }) => ({
      time: localTime(time),
      project,
      hook,
      action,
      rule,
      subject,
    })),
    false,
  );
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
  const [since] = values("since");
  const [, amount, unit] = /^(\d+)([mhdw])$/.exec(since ?? "") ?? [];
  // A date alone would be read as UTC.
  const from = !since
    ? 0
    : unit
    ? Date.now() - +amount * UNIT_MS[unit]
    : /^\d{4}-\d\d-\d\d/.test(since)
    ? Date.parse(since.replace(/^.{10}$/, "$&T00:00"))
    : NaN;
  if (Number.isNaN(from)) {
    throw new Error(
      `--since expects an age such as 30m, 12h or 7d, or a date such as 2027-01-31, not "${since}"`,
    );
  }

  const passes = (flag: string, test: (value: string) => boolean) =>
    values(flag).length === 0 || values(flag).some(test);
  const projects = new Map(
    values("project").filter(stat).map((
      value,
    ) => [value, projectAt(absolute(portable(Deno.cwd()), value)).root]),
  );
  return ({ time, project, hook, action, rule }) =>
    Date.parse(time) >= from && passes("hook", (value) => value === hook) && passes("action", (value) =>
      value === action) &&
    passes("rule", (value) => rule.split(",").some((id) => id === value || id.startsWith(`${value}.`))) &&
    passes("project", (value) => project === projects.get(value) || project.endsWith(`/${value}`));
}

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace(
    "T",
    " ",
  );
}

function show(rows: readonly object[], json: boolean): number {
  if (json || rows.length === 0) {
    return print(json ? JSON.stringify(rows, null, 2) : "Nothing in the log matches."), 0;
  }
  const cells = rows.map((row) => Object.values(row).map((value) => oneLine(`${value}`, 300)));
  const widths = cells[0].map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column].length), 0)
  );
  print(
    cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join("  ").trimEnd()).join(
      "\n",
    ),
  );
  return 0;
}

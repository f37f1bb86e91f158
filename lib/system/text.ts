/** Text without escape sequences or control characters, newlines and tabs aside. */
export function plain(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, "");
}

/** Text of at most `limit` characters, with an ellipsis where it was cut. */
export function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Plain text on one line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  return clipped(plain(text.slice(0, limit * 10)).replace(/\s+/g, " ").trim(), limit);
}

/** A text's lines, each with its ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The first `limit` items, and a count of the rest. */
export function capped(items: readonly string[], limit = 15): string[] {
  return items.length <= limit ? [...items] : [...items.slice(0, limit), `and ${items.length - limit} more`];
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** An argument list as a shell would need it typed. */
export function commandLine(argv: readonly string[]): string {
  return argv.map((arg) => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : quoted(arg))).join(" ");
}

/** Text as one word of a shell command, whatever is in it. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The names in a table that is written as words with spaces between them. */
export function words(table: string): string[] {
  return table.split(/\s+/).filter(Boolean);
}

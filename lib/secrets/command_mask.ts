// Masks a command for the log. Nobody works from the log, so this hides whatever stands where a credential may.
import { memoized } from "../system/memoized.ts";

const NAME = String
  .raw`[\w.-]{0,40}(?:passw|passphrase|pwd|secret|token|key|authorization|credential|signature|cookie|webhook)[\w.-]{0,40}`;

/** A quoted text, also inside another (`\"a b\"`, `'\''a b'\''`, `''a b''`), or a bare word. */
const VALUE = String
  .raw`(?:'\\''.*?(?:'\\''|$)|'"'"'.*?(?:'"'"'|$)|\\".*?(?:\\"|$)|(?:'[^']*'?)+|"(?:\\.|[^"\\])*"?|[^\s'"&]+)`;

/** The words of SQL that a password follows. */
const SQL_PASSWORD = String
  .raw`identified(?:\s+with\s+\S+)?\s+(?:by|as)(?:\s+password)?|password(?:\s+for\s+[^\s=]+)?|secret(?=\s+\\?['"])`;

/** Each pattern's first group stays, and the rest of its match is the credential. */
const credentials = memoized((_: void) => [
  /(:\/\/[^\s/:@]*:)\S+(?=@)/g,
  /(:\/\/)[^\s/:@]{16,}(?=@)/g,
  /(:\/\/(?:hooks\.[\w.-]+|[\w.-]+(?:\/api)?\/webhooks?\w*|api\.telegram\.org)\/)[^\s'"]+/g,
  new RegExp(String.raw`(\b(?:bearer|basic|authorization: *token) +)${VALUE}`, "gi"),
  new RegExp(
    String.raw`(\b(?:${SQL_PASSWORD})(?:\s*=\s*(?:password\s*\()?|\s*\(|\s+)\s*(?:[EN](?='))?)(?!-)${VALUE}`,
    "gis",
  ),
  new RegExp(
    String.raw`(\b(?:${NAME}|\w*(?:pass|auth)|sig)\\?["']? *(?:=|: |:(?=\\?["'])) *|\b${NAME}:)${VALUE}`,
    "gis",
  ),
  new RegExp(
    String
      .raw`((?:\s--?(?:${NAME}|\w*pass|passin|passout|auth|body|value)|\bset \S*?${NAME}(?! for )|\brequirepass) +)(?!-)${VALUE}`,
    "gis",
  ),
  new RegExp(String.raw`(\b(?:mysql|mariadb|mongo|sshpass|clickhouse|login)\w*\b.*?\s-p ?)${VALUE}`, "g"),
  new RegExp(
    String.raw`(\b(?:(?:redis|valkey)-cli\b.*?\s(?:-a|AUTH|auth)|(?:sqlcmd|zip|unzip)\b.*?\s-P) ?)${VALUE}`,
    "g",
  ),
  /(\s(?:-u|--user)[ =]?['"]?[^\s:]+:)\S+/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|hf_|hvs\.|xox[a-z]-|npm_|pypi-|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g,
]);

/** A command with its passwords and tokens replaced by `***`. */
export function maskCommand(command: string): string {
  return credentials().reduce((text, pattern) => text.replace(pattern, "$1***"), command);
}

const NAME = String
  .raw`[\w.-]{0,40}(?:passw|pwd|secret|token|key|authorization|credential|signature|cookie)[\w.-]{0,40}`;
const VALUE = String.raw`(?:'[^']*'?|"[^"]*"?|[^\s'"&]+)`;

/** Each pattern's first group stays, and the rest of its match is the credential. */
const CREDENTIALS = [
  /(:\/\/[^\s/:@]*:)\S+(?=@)/g,
  /(:\/\/)[^\s/:@]{16,}(?=@)/g,
  new RegExp(String.raw`(\b(?:bearer|basic|identified by) +)${VALUE}`, "gi"),
  new RegExp(
    String.raw`(\b(?:${NAME}|\w*(?:pass|auth))\\?["']? *(?:=|: |:(?=["'])) *|\b${NAME}:)${VALUE}`,
    "gi",
  ),
  new RegExp(
    String.raw`((?:\s--?(?:${NAME}|pass|auth|body|value)|\bset \S*?${NAME}|\bpassword) +)(?!-)${VALUE}`,
    "gi",
  ),
  new RegExp(String.raw`(\b(?:mysql|mariadb|mongo|sshpass|clickhouse|login)\w*\b.*?\s-p ?)${VALUE}`, "g"),
  new RegExp(String.raw`(\b(?:(?:redis|valkey)-cli\b.*?\s-a|sqlcmd\b.*?\s-P) ?)${VALUE}`, "g"),
  /(\s(?:-u|--user)[ =]?['"]?[^\s:]+:)\S+/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|hf_|hvs\.|xox[a-z]-|npm_|pypi-|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g,
];

/** A command with its passwords and tokens replaced by `***`. */
export function masked(command: string): string {
  return CREDENTIALS.reduce((text, pattern) => text.replace(pattern, "$1***"), command);
}

// Takes the secret values out of variables and credential files.
import { isEnvFile } from "./files.ts";
import type { JudgeName } from "./names.ts";
import { shapesIn } from "./shapes.ts";
import { couldBeSecret, isRandom } from "./values.ts";

/** A value and the name that it is kept under. */
export interface NamedValue {
  readonly name: string;
  readonly value: string;
}

const ENV_LINE =
  /^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\]){0,20000})"|'([^']{0,20000})'|`([^`]{0,20000})`|(.*))/gm;

/** `name = value` and `name: value`, as INI, JSON, YAML, TOML, HCL and shell files all write a setting. */
const SETTING =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,80})["']?[ \t]{0,30}[=:][ \t]{0,30}(?:"((?:\\.|[^"\\\n]){0,20000})"|'([^'\n]{0,20000})'|([^\s"'{[]\S*))/g;

/** Files that give a password by its position, with the pattern whose group is the password. */
const POSITIONAL = [
  { file: /[._]netrc$/, password: /\bpassword\s+(\S+)/g },
  { file: /pgpass(\.conf)?$/, password: /^(?:[^:\n]*:){4}(.+)/gm },
  { file: /\.git-credentials$/, password: /:([^:\s]+)@/g },
];

/** The variables that an env file sets, in order. */
export function variablesIn(text: string): NamedValue[] {
  return [...text.matchAll(ENV_LINE)].map(([, name, double, single, backticks, bare]) => ({
    name,
    value: double?.replace(/\\(["\\$])/g, "$1") ?? single ?? backticks ??
      bare.replace(/(^|\s)#.*/, "").trim(),
  }));
}

/** The secrets in one value: all of it if its name says so, or else the parts that have a secret's shape. */
export function secretsOf({ name, value }: NamedValue, judgeName: JudgeName): NamedValue[] {
  const kind = judgeName(name);
  if (kind === "public" || value.length < 6) return [];
  const parts = shapesIn(value, judgeName).map(({ start, end }) => value.slice(start, end));
  const password = /^[\w+]+:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.[1];
  if (password && couldBeSecret(password)) parts.push(password);
  const isUrl = /^[\w+]+:\/\//.test(value);
  const isWhole = isUrl
    ? kind !== "plain" && !password && isRandom(value.replace(/.*\/(?=.)/, ""))
    : kind === "secret" || (kind === "possible" && isRandom(value));
  if (isWhole && !/^-----BEGIN/.test(value) && couldBeSecret(value)) parts.push(value);
  return parts.map((part) => ({ name, value: part }));
}

/** The secrets in a file that is kept for them, or that often has some. */
export function secretsInFile(
  { path, text }: { path: string; text: string },
  judgeName: JudgeName,
): NamedValue[] {
  const fileName = path.replace(/.*\//, "");
  const settings = isEnvFile(path) ? variablesIn(text) : settingsIn(text);
  const unnamed = [
    ...text.matchAll(POSITIONAL.find(({ file }) => file.test(path))?.password ?? /^\s*([^\s=:]+=*)\s*$/g),
  ]
    .filter(([, value]) => couldBeSecret(value))
    .map(([, value]) => ({ name: fileName, value }));
  // These also find what is commented out, and the lines of a private key.
  const shaped = shapesIn(text, judgeName).map(({ start, end, name }) => ({
    name,
    value: text.slice(start, end),
  }));
  const named = [...settings.flatMap((setting) => secretsOf(setting, judgeName)), ...unnamed];
  const values = new Set(named.map(({ value }) => value));
  return [...named, ...shaped.filter(({ value }) => value.length >= 8 && !values.has(value))];
}

function settingsIn(text: string): NamedValue[] {
  const settings: NamedValue[] = [];
  for (const [, name, double, single, bare] of text.matchAll(SETTING)) {
    const value = double ?? single ?? bare;
    // Most settings of a large file have ordinary names, and one search of the whole text finds their shapes.
    if (/pass|pwd|secret|token|key|auth|cred|salt|webhook/i.test(name)) settings.push({ name, value });
  }
  return settings;
}

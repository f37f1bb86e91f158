// Takes the secret values out of variables and credential files.
import { isEnvFile } from "./files.ts";
import type { JudgeName } from "./names.ts";
import { shapesIn } from "./shapes.ts";
import { couldBeSecret, isRandom } from "./values.ts";

/** A value and the name that it is kept under. */
export interface NamedValue {
  readonly name: string;
  readonly value: string;
  /** It is meant for browsers or exempt by config, whatever its shape. */
  readonly isPublic?: boolean;
}

/** A longer file was written by a program, and so were its secrets: their shapes give them away. */
const MAX_SETTINGS_LENGTH = 50_000;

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

/** A file that is nothing but its secret. */
const LONE_VALUE = /^\s*([^\s=:]+=*)\s*$/g;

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
  const isUrl = /^[\w+]+:\/\//.test(value);
  const password = isUrl ? /:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.[1] : undefined;
  if (password && couldBeSecret(password)) return [{ name, value: password }];
  const isNamedSecret = isUrl
    ? kind !== "plain" && !password && isRandom(value.slice(value.lastIndexOf("/", value.length - 2) + 1))
    : kind === "secret" || (kind === "possible" && isRandom(value));
  // A private key or a JSON document is rarely printed whole, and just as it is stored.
  const hasParts = value.includes("PRIVATE KEY") || value.startsWith("{");
  if (isNamedSecret && !hasParts && couldBeSecret(value)) return [{ name, value }];
  return shapesIn(value, judgeName).map(({ start, end }) => ({ name, value: value.slice(start, end) }));
}

/** The secrets in a file that is kept for them or often has some, and the values that it makes public. */
export function valuesInFile(
  { path, text }: { path: string; text: string },
  judgeName: JudgeName,
): NamedValue[] {
  const fileName = path.replace(/.*\//, "");
  const isEnv = isEnvFile(path);
  const settings = isEnv ? variablesIn(text) : settingsIn(text, judgeName);
  const positional = isEnv
    ? []
    : [...text.matchAll(POSITIONAL.find(({ file }) => file.test(path))?.password ?? LONE_VALUE)];
  const named = [
    ...settings.flatMap((setting) => secretsOf(setting, judgeName)),
    ...positional.map(([, value]) => ({ name: fileName, value })).filter(({ value }) => couldBeSecret(value)),
  ];
  // Shapes also find what is commented out, and the lines of a private key.
  const rest = isEnv ? text.replace(/^\w+=[\w./:@+=-]*\r?$/gm, "") : text;
  const values = new Set(named.map(({ value }) => value));
  const shaped = shapesIn(rest, judgeName).map(({ start, end, name }) => ({
    name,
    value: rest.slice(start, end),
  }));
  const published = settings.filter(({ name }) => judgeName(name) === "public");
  return [
    ...named,
    ...shaped.filter(({ value }) => value.length >= 8 && !values.has(value)),
    ...published.map((setting) => ({ ...setting, isPublic: true })),
  ];
}

/** The settings whose names are telling. One search of the whole text finds the shapes in the others. */
function settingsIn(text: string, judgeName: JudgeName): NamedValue[] {
  if (text.length > MAX_SETTINGS_LENGTH) return [];
  return [...text.matchAll(SETTING)].filter(([, name]) => judgeName(name) !== "plain")
    .map(([, name, double, single, bare]) => ({ name, value: double ?? single ?? bare }));
}

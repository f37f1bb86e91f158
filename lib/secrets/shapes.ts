// Finds secrets by how they look. Every pattern starts at a fixed word, and looks only a bounded way for what
// may fail to follow, so that the time is linear in any text.
import { memoized } from "../system/memoized.ts";
import type { JudgeName } from "./names.ts";
import { couldBeSecret, hasLettersAndDigits, isExample, isRandom } from "./values.ts";

/** A secret's place in a text. */
export interface SecretMatch {
  readonly start: number;
  readonly end: number;
  /** What its mask calls it. */
  readonly name: string;
  /** "value" is one from a secret file or the environment. A "guess" is only assigned or used like a credential. */
  readonly evidence: "value" | "format" | "guess";
}

/** Token formats by name. */
const FORMATS = Object.entries({
  "github-token": /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/,
  "gitlab-token": /gl(?:pat|dt|rt|ptt)-[\w-]{20,}/,
  "aws-key": /A[KS]IA[A-Z\d]{16}\b/,
  "anthropic-key": /sk-ant-[\w-]{24,}/,
  "api-key":
    /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{24,}|sk-[A-Za-z\d]{32,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{36,}/,
  "stripe-key": /[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d+/]{24,}/,
  "slack-token": /x(?:ox[abeprs]|app)-\d[\w-]{18,}/,
  "google-key": /AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w.-]{30,}/,
  "npm-token": /npm_[A-Za-z\d]{36,}/,
  "pypi-token": /pypi-Ag[\w-]{40,}/,
  "huggingface-token": /hf_[A-Za-z\d]{30,}/,
  "sendgrid-key": /SG\.[\w-]{22}\.[\w-]{40,}/,
  "vault-token": /hv[sb]\.[\w-]{24,}/,
  "age-key": /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  "access-token":
    /(?:do[opr]_v1_|shp(?:at|ca|ss)_|sbp_|sb_secret_|dckr_pat_|lin_api_|ntn_|sntry[su]_|glsa_|dp\.(?:st|pt)\.|pscale_(?:tkn|pw)_|ATATT3|PMAK-|tskey-|nfp_|rubygems_)[\w.=-]{24,}/,
  jwt: /eyJ[\w-]{10,400}\.eyJ[\w-]{10,8000}\.[\w-]{20,}/,
});

const anyFormat = memoized((_: void) =>
  new RegExp(FORMATS.map(([, { source }]) => `(${source})`).join("|"), "g")
);

const WEBHOOK =
  /(?:hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}|discord(?:app)?\.com\/api\/webhooks\/\d{1,24})\/([\w-]{20,})/g;
const URL_PASSWORD = /:\/\/[^\s/:@"'`]{0,100}:([^\s/"'`]{1,200})@(?=[\w[])/g;
/** A token in place of a user's name, as in a git remote. The key in a Sentry address is meant for browsers. */
const URL_TOKEN = /https:\/\/([\w-]{24,200})@(?![\w.-]{0,60}(?:sentry|ingest))/g;
const AUTHORIZATION =
  /(?:[Bb]earer|[Aa]uthorization["']?[:=] ?["']?(?:[Bb]asic|[Tt]oken)) ([\w+/.~-]{16,}=*)/g;
const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d/g;

/** `=`, `:` and their kin, also after a string's type, as in `key: str = "…"`. */
const OPERATOR = />|: ?[\w&[]{0,12}str[\w\] |]{0,12}=(?= ?["'])|(?:\\?["'])?\]?[ \t]{0,30}(?::=|=>|[:=])/;

/** A name and a value side by side: the arguments of `getenv("KEY", "…")`, or the `name` and `value` of a manifest. */
const PAIRING = /["']?,?\s{0,40}["']?\bvalue["']?:|["'],(?= ?["'])/;

/** The end of a telling name, what ties a value to it, and the quote that opens the value. */
const ASSIGNMENT = String
  .raw`(?:pass|pwd|secret|token|key|auth|credential)[\w.-]{0,30}(?:${OPERATOR.source}|(${PAIRING.source}))[ \t]{0,30}(\\?["'\`])?`;

/** The secrets in a text that their shape gives away. They may overlap. */
export function shapesIn(text: string, judgeName: JudgeName): SecretMatch[] {
  if (text.trim().length < 8) return [];
  const isPublic = ({ start }: SecretMatch) => judgeName(nameBefore(text, start)) === "public";
  return [
    ...tokensIn(text).filter((match) => !isPublic(match)),
    ...privateKeysIn(text),
    ...credentialsInRequests(text),
    ...assignedCredentialsIn(text, judgeName),
  ];
}

/** The name that the value at an offset is assigned to, or "". */
export function nameBefore(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 100), offset);
  return /(?<![\w.-])([\w.-]+)\\?["']?\]?\s*(?::=|=>|[:=])\s*\\?["'`]?$/.exec(before)?.[1] ?? "";
}

function tokensIn(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const match of text.matchAll(anyFormat())) {
    const [token, ...groups] = match;
    if (!startsWord(text, match.index) || isExample(token)) continue;
    if (/your|[_-]here/i.test(token) && !isRandom(token)) continue;
    const [name] = FORMATS[groups.findIndex(Boolean)];
    matches.push({ start: match.index, end: match.index + token.length, name, evidence: "format" });
  }
  return matches;
}

/** Whether something starts at an offset, and is not part of a word or of encoded data such as an image. */
export function startsWord(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - 40), offset);
  // An escaped line break, a colour and an escape in a URL all end in a letter or a digit.
  return /(\\[nrt]|\[[\d;]*[mK]|%[\dA-F]{2})$/.test(before) ||
    !/[A-Za-z\d]$|[A-Za-z\d+/]{39}[+/]$/.test(before);
}

/** Each line of a key is a match of its own, so that line numbers and a diff's or a search's prefixes stay. */
function privateKeysIn(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  let scannedTo = 0;
  for (const header of text.matchAll(KEY_HEADER)) {
    const from = header.index + header[0].length;
    if (from < scannedTo) continue;
    const lines = keyLinesAfter(text, from);
    for (const line of lines) matches.push({ ...line, name: "private-key", evidence: "format" });
    scannedTo = lines.at(-1)?.end ?? from;
  }
  return matches;
}

function keyLinesAfter(text: string, from: number): { start: number; end: number }[] {
  const lines: { start: number; end: number }[] = [];
  // Base64 up to the end of a line or a string. An escaped line break is matched so that its `n` starts no line.
  const piece = /\\[rn]|-----(?:END|BEGIN)|([A-Za-z\d+/]+=*)(?=[\s"',;]|\\[rn"]|$)|[A-Za-z\d+/]+|[^]/y;
  let last: { start: number; end: number } | undefined;
  piece.lastIndex = from;
  while (piece.lastIndex - (lines.at(-1)?.end ?? from) < 300) {
    const match = piece.exec(text);
    if (!match || match[0] === "-----BEGIN") break;
    if (match[0] === "-----END") return last && lines.length > 0 ? [...lines, last] : lines;
    if (!match[1]) continue;
    const line = { start: match.index, end: piece.lastIndex };
    const isFull = match[1].length >= 32 && !isExample(match[1]);
    if (isFull) lines.push(line);
    last = isFull || /^\d+$/.test(match[1]) ? undefined : line;
  }
  return lines;
}

/** Passwords in URLs, webhook addresses and authorization headers. */
function credentialsInRequests(text: string): SecretMatch[] {
  const found = (
    pattern: RegExp,
    kind: Pick<SecretMatch, "name" | "evidence">,
    isReal: (value: string) => boolean,
  ) =>
    [...text.matchAll(pattern)].filter(([, value]) => couldBeSecret(value) && isReal(value)).map((match) => {
      const start = match.index + match[0].lastIndexOf(match[1]);
      return { ...kind, start, end: start + match[1].length };
    });
  return [
    ...found(WEBHOOK, { name: "webhook", evidence: "format" }, isRandom),
    ...found(URL_PASSWORD, { name: "password", evidence: "guess" }, isLikePassword),
    ...found(URL_TOKEN, { name: "token", evidence: "guess" }, isRandom),
    ...found(AUTHORIZATION, { name: "authorization", evidence: "guess" }, isRandom),
  ];
}

/** Whether a value is random, or made up by a person. Tests make up ones such as `pass4321` and `new_s3_secret`. */
function isLikePassword(value: string): boolean {
  if (isRandom(value)) return true;
  const isFromTest = /^[a-z\d_-]+$/.test(value) && /pass|secret|test/.test(value);
  return value.length >= 8 && !isFromTest && hasLettersAndDigits(value.replace(/%[\dA-F]{2}/gi, ""));
}

function assignedCredentialsIn(text: string, judgeName: JudgeName): SecretMatch[] {
  const matches: SecretMatch[] = [];
  const assignment = new RegExp(ASSIGNMENT, "gi");
  for (let match; (match = assignment.exec(text));) {
    const [lead, pairing, quote] = match;
    const start = assignment.lastIndex;
    const value = valueAt(text, { start, isQuoted: quote !== undefined });
    if (value.length < 7) continue;
    const head = /[\w-]*$/.exec(text.slice(Math.max(0, match.index - 50), match.index))![0];
    const name = (head + /^[\w.-]+/.exec(lead)![0]).replace(/^-+/, "");
    // Any list of words has names side by side.
    if (pairing && (name !== name.toUpperCase() || !isRandom(value))) continue;
    // Without quotes and with spaces around `=`, a name with a digit in it is more likely code than a password.
    const isLiteral = quote !== undefined || name === name.toUpperCase() || /^\S+: /.test(lead);
    if (!isCredential(value, { name, isLiteral, judgeName })) continue;
    const rest = /[^\s"'`\\]*/y;
    rest.lastIndex = start + value.length;
    assignment.lastIndex = rest.lastIndex + (value.length === MAX_VALUE ? rest.exec(text)![0].length : 0);
    matches.push({ start, end: assignment.lastIndex, name, evidence: "guess" });
  }
  return matches;
}

const MAX_VALUE = 200;
const QUOTED_VALUE = /[^\s"'`\\]{0,200}/y;
const BARE_VALUE = /[^\s"'`\\&,;<>()[\]{}]{0,200}/y;

/** The literal that starts at an offset; "" for a sentence or an expression. */
function valueAt(text: string, { start, isQuoted }: { start: number; isQuoted: boolean }): string {
  const pattern = isQuoted ? QUOTED_VALUE : BARE_VALUE;
  pattern.lastIndex = start;
  const [value] = pattern.exec(text)!;
  const next = text[start + value.length] ?? "";
  const isCode = /[([]/.test(next) || /^[$@*!]?[a-z_]+\??\.[a-z_]|::|->/i.test(value);
  return (isQuoted ? next === " " : isCode) ? "" : value;
}

function isCredential(
  value: string,
  { name, isLiteral, judgeName }: { name: string; isLiteral: boolean; judgeName: JudgeName },
): boolean {
  const kind = judgeName(name);
  if (kind === "plain" || kind === "public" || value.includes("://") || !couldBeSecret(value)) return false;
  const isConstant = /^[A-Z\d]+(_[A-Z\d]+)+$/.test(value);
  // Lock files give a checksum after each package's name, and some packages are about keys.
  const isChecksum = kind === "possible" && /^([\da-f]{8}){4,}$/.test(value);
  if (isConstant || isChecksum) return false;
  const isPassword = kind === "secret" && /pass|pwd|secret/i.test(name);
  if (isRandom(value)) return value.length >= (isPassword ? 8 : kind === "secret" ? 12 : 20);
  return isPassword && isLiteral && isLikePassword(value);
}

// What a value looks like: random, a placeholder, a hash, or a pointer to where the real one is.

/** Only the start of a long value is judged, which keeps the work linear. */
const JUDGED_CHARACTERS = 200;

/** Filler, and the keys that AWS, Stripe, GitHub, jwt.io and Azure's emulator print in their manuals. */
const EXAMPLE =
  /EXAMPLE|xxxxx|XXXXX|0{8}|\*\*\*|\.\.\.|…|4eC39HqLyjWDarjtT1zdp7dc|16C7e42F292c6912E7710c8|SflKxwRJSMeKKF2QT4fwpMeJf36|Eby8vdM02xNOcqFlqUwJPLl/;

const PLACEHOLDER_WORD =
  /change[-_ ]?(me|this|it|in)|example|placeholder|dummy|sample|replace|redacted|hidden|insecure|(?<![a-z])(your|here|todo|fake|mock|test|testing|invalid|wrong|not)(?![a-z])/i;

const COMMON =
  /^(?:(?:postgres(?:ql)?|mysql|mariadb|mongo|redis|rabbitmq|minio|guest|root|admin|user|pass(?:w[o0]r?d)?|p@ssw[o0]rd|secret|token|key|api|app|db|jwt|auth|access|test(?:ing)?|dev(?:elopment)?|local(?:host)?|prod(?:uction)?|default|docker|demo|my|some|super|very|top|long|strong|secure|random|new|old|foo|bar|baz|abc(?:def?)?|qwerty|letmein|true|false|none|null|undefined|required|optional|enabled|disabled)[-_. ]?){0,6}(?:\d|123\d{0,7})?!?$/i;

const HASH =
  /^(\$(2[aby]|argon2\w*|[156y]|apr1|scrypt|pbkdf2[\w-]*)\$|(pbkdf2|argon2|bcrypt|scrypt)\w*[$:]|(sha\d+|md5|h1)[-:$])/i;

const TIME_OR_VERSION = /^(\d{4}-\d\d-\d\d|[v^~]?\d+\.\d+\.\d+)/;

/** A variable, a template, a file or an entry in a vault. */
const POINTER =
  /^\$[A-Z_][A-Z_\d]*$|^\$[a-z_]+$|\$[{(]|\{\{|#\{|%\(|^%\w+%$|^\{.*\}$|^[<[].*[>\]]$|^(arn:|encrypted:|ENC\[|op:\/\/)|^(~|\.\.?)[/\\]|^[A-Z]:\\|^\/[a-z]+\/|^\/(Users|Library)\/|^[\w./-]+\.(json|pem|key|txt|ya?ml|p12|png|html|[jt]s|py)$/;

/** Whether a value was made by a machine: it does not fall into words, as names and sentences do. */
export function isRandom(whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARACTERS);
  if (/[\da-f]{16}|^[\da-f]{8}(-[\da-f]{4}){3}-/i.test(value) && /\d/.test(value) && /[a-f]/i.test(value)) {
    return true;
  }
  const hasScatteredDigits = (run: string) => (run.match(/\d+/g) ?? []).length >= 3 && /[a-z]/.test(run);
  if (value.match(/[a-z\d]{20,}/g)?.some(hasScatteredDigits)) return true;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const hasBothCases = /[a-z]/.test(value) && /[A-Z]/.test(value);
  if (!hasBothCases && !hasLettersAndDigits(value)) return false;
  const unspeakable = pieces.filter((piece) => !isWord(piece));
  // Between lower-case letters, a run of capitals is a scrap even if it can be pronounced.
  const scraps = hasBothCases
    ? pieces.filter((piece) => !isWord(piece) || /^[A-Z]+$/.test(piece))
    : unspeakable;
  const isBrokenUp = scraps.length >= 4 || lengthOf(unspeakable) >= 16;
  return isBrokenUp && lengthOf(scraps) >= Math.max(8, 0.45 * lengthOf(pieces));
}

function lengthOf(pieces: readonly string[]): number {
  return pieces.join("").length;
}

/** Whether letters could be pronounced. */
function isWord(piece: string): boolean {
  return piece.length >= 3 && /[aeiouy]/i.test(piece) &&
    !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouyz]|[^aeiou]x/i.test(piece);
}

/** Whether a value comes from a manual, or has filler where its secret part would be. */
export function isExample(value: string): boolean {
  return EXAMPLE.test(value);
}

/** Whether a value could be a real credential: it is not short, common, a placeholder, a hash or a pointer. */
export function couldBeSecret(whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARACTERS);
  if (value.length < (hasLettersAndDigits(value) ? 6 : 8) || /^[\d.,:-]{1,15}[a-z]{0,2}$/.test(value)) {
    return false;
  }
  if (isExample(value) || TIME_OR_VERSION.test(value)) return false;
  // Hashes and pointers have punctuation in them, which most keys do not.
  if (/\W/.test(value) && (HASH.test(value) || POINTER.test(value))) return false;
  return isRandom(value) || !(COMMON.test(value) || PLACEHOLDER_WORD.test(value));
}

/** Whether a value is a word or two, which may well be the project's name too. */
export function isWordLike(value: string): boolean {
  return /^[A-Za-z_. -]{1,15}$/.test(value) && !isRandom(value);
}

/** Whether a value has both, as passwords do and words do not. */
export function hasLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}
